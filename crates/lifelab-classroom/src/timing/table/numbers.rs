//! Times as people write them: `0.563`, `5.63e-1`, `0,563`, `563 ms`.

lifelab_model::named_enum! {
    /// A unit of time.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    #[allow(missing_docs, reason = "the names say it all")]
    pub enum Unit {
        Minutes = "min",
        Seconds = "s",
        Milliseconds = "ms",
        Microseconds = "us",
        Nanoseconds = "ns",
    }
}

impl Unit {
    /// Its name in full, and other ways to write it.
    pub(super) fn spellings(self) -> &'static [&'static str] {
        match self {
            Self::Minutes => &["minutes", "mins"],
            Self::Seconds => &["seconds", "sec", "secs", "second"],
            Self::Milliseconds => &["milliseconds", "msec", "millis", "millisecond"],
            // The micro sign, Greek mu, and what is left of a micro sign that was not saved as UTF-8.
            Self::Microseconds => {
                &["microseconds", "\u{b5}s", "\u{3bc}s", "\u{fffd}s", "usec", "micros", "microsecond"]
            }
            Self::Nanoseconds => &["nanoseconds", "nsec", "nanos", "nanosecond"],
        }
    }

    pub(super) fn named(word: &str) -> Option<Self> {
        let word = word.trim_matches(['(', ')', '[', ']', ' ']).to_lowercase();
        Self::ALL.into_iter().find(|unit| unit.name() == word || unit.spellings().contains(&&*word))
    }

    pub(super) fn to_seconds(self, value: f64) -> f64 {
        match self {
            Self::Minutes => value * 60.0,
            Self::Seconds => value,
            Self::Milliseconds => value / 1e3,
            Self::Microseconds => value / 1e6,
            Self::Nanoseconds => value / 1e9,
        }
    }
}

/// Whether a field stands for a value that is absent.
pub(super) fn is_missing(field: &str) -> bool {
    ["", "-", "NA", "NaN", "N/A", "#N/A", "<NA>", "null", "None"]
        .iter()
        .any(|mark| mark.eq_ignore_ascii_case(field))
}

/// A number and its unit. A comma is taken for a decimal point.
pub(super) fn quantity(field: &str) -> Option<(f64, Option<Unit>)> {
    let end = field.rfind(|character: char| character.is_ascii_digit() || character == '.')? + 1;
    let (number, unit) = field.split_at(end);
    let unit = if unit.is_empty() { None } else { Some(Unit::named(unit.trim())?) };
    Some((number.replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())?, unit))
}

/// Whether a number could as well be one with its thousands grouped by a comma, as `1,250` could.
pub(super) fn may_be_grouped(field: &str) -> bool {
    field.split_once(',').is_some_and(|(before, after)| {
        let digits = after.bytes().take_while(u8::is_ascii_digit).count();
        (1..=3).contains(&before.len()) && !before.starts_with('0') && digits == 3
    })
}

/// Whether these are 0, 1, 2, ... or 1, 2, 3, ..., written without decimals.
pub(super) fn counts_up<'a>(fields: impl IntoIterator<Item = &'a str>) -> bool {
    let mut numbers = fields.into_iter().map(|field| field.parse::<u64>().ok());
    let Some(Some(first @ (0 | 1))) = numbers.next() else { return false };
    numbers.zip(first + 1..).all(|(number, expected)| number == Some(expected))
}
