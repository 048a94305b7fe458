//! What the name of a column says about it.

use super::Unit;

/// What a column holds, by its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Method,
    /// The time on the wall, which beats any other time.
    Elapsed,
    Time,
    /// What R's `system.time` gives besides.
    ProcessorTime,
    Unit,
    Size,
    Height,
    /// The number of the run, or something else that differs from run to run.
    Run,
    /// Something that may change what a run takes.
    Condition,
    Summary,
    /// A summary as the name of a row, but as likely a method as the name of a column.
    Total,
    Unknown,
}

const ROLES: &[(Role, &str)] = &[
    (
        Role::Method,
        "method engine version expr ind variable name algorithm algo implementation impl function variant program group label",
    ),
    (Role::Elapsed, "elapsed elapsedtime timeelapsed wall walltime real realtime"),
    (Role::Time, "time times timing timings duration runtime value values"),
    (Role::ProcessorTime, "user system sys userself sysself userchild syschild"),
    (Role::Unit, "unit units"),
    (Role::Size, "size n side width cells gridsize boardsize"),
    (Role::Height, "height"),
    (
        Role::Run,
        "replicate rep replication repetition repeat run trial iteration iter index id no nr sample seed repeats unnamed0",
    ),
    (Role::Total, "sum total count"),
    (Role::Condition, "generations gens steps density population threads date timestamp"),
    (
        Role::Summary,
        "mean average avg median min minimum max maximum sd std stdev stddev standarddeviation variance lq uq 25% 50% 75% 1stqu 3rdqu",
    ),
];

/// The name of a column or a row.
#[derive(Clone, Debug)]
pub(super) struct Heading {
    /// As it was written.
    pub text: String,
    /// Without its unit.
    pub name: String,
    pub unit: Option<Unit>,
    pub role: Role,
}

impl Heading {
    pub fn new(text: &str) -> Self {
        let (name, unit) = without_unit(text);
        let key: String =
            name.to_lowercase().chars().filter(|&mark| mark.is_alphanumeric() || mark == '%').collect();
        let listed = ROLES.iter().find(|(_, words)| words.split(' ').any(|word| word == key));
        let role = if key.is_empty() && unit.is_some() {
            Role::Time
        } else {
            listed.map_or(Role::Unknown, |entry| entry.0)
        };
        Self { text: text.to_owned(), name: name.to_owned(), unit, role }
    }

    /// Whether it says nothing of the method, as `x`, `V1`, `Var1` and `time` do not.
    pub fn is_anonymous(&self) -> bool {
        matches!(self.role, Role::Time | Role::Elapsed)
            || ["", "x", "X", "V", "Var", "t"].contains(&self.name.trim_end_matches(char::is_numeric))
    }
}

/// `Time (ms)`, `time_ms`, `timeMs` and `time in ms` as a name and a unit.
fn without_unit(text: &str) -> (&str, Option<Unit>) {
    let is_gap = |mark: char| !mark.is_alphanumeric() && !['\'', char::REPLACEMENT_CHARACTER].contains(&mark);
    let trimmed = text.trim_end_matches(is_gap);
    let after_gap = trimmed.trim_end_matches(|mark| !is_gap(mark)).len();
    let capital = trimmed.rfind(char::is_uppercase).filter(|&at| trimmed[..at].eq_ignore_ascii_case("time"));
    let split =
        [after_gap].into_iter().chain(capital).find_map(|at| Some((at, Unit::named(&trimmed[at..])?)));
    match split {
        // Alone, that is the minimum.
        Some((at, unit)) if !text.trim_end_matches('.').eq_ignore_ascii_case("min") => {
            let name = text[..at].trim_end_matches([' ', '(', '[', '_', '.', ',', '/', '-']);
            (name.strip_suffix(" in").unwrap_or(name), Some(unit))
        }
        _ => (text, None),
    }
}

/// Whether these differ only in a number at their ends, as `V1`, `V2` and `run 1`, `run 2` do.
pub(super) fn are_numbered<'a>(names: impl IntoIterator<Item = &'a str> + Clone) -> bool {
    let stem = |name: &'a str| name.trim_end_matches(|mark: char| mark.is_ascii_digit());
    let first = names.clone().into_iter().next().map(stem);
    names.clone().into_iter().all(|name| Some(stem(name)) == first)
        && super::numbers::counts_up(names.into_iter().map(|name| &name[stem(name).len()..]))
}
