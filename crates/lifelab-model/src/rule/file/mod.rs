//! Golly's `.rule` files: a table or a tree of transitions, and the colours of the states.

mod colours;
mod symmetry;
mod table;
mod tree;

pub(super) use tree::MOORE as TREE_ORDER;

use std::{fmt, fs::File, io::Read, path::Path, str::FromStr, sync::Arc};

use lifelab_kernel::{
    Layers, Program,
    bytes::{ByteProgram, LookupRule},
};

use self::{table::Table, tree::Tree};
use super::{
    Explanation, Family, Neighbours, Offset, Parity, RuleError, RuleSources, StateKind,
    background::Background,
    compile::{SQUARE_SHAPES, square},
    diagram::TooLarge,
    error::quoted,
    family::Properties,
};
use crate::Lattice;

pub(super) const WIREWORLD: &str = "WireWorld";

const WIREWORLD_IN_WORDS: &str = "An electron's head (state 1) becomes a tail (state 2), and a tail becomes wire \
    (state 3). Wire becomes a head if 1 or 2 of its neighbours are heads. Empty cells stay empty.";
const FILE_IN_WORDS: &str =
    "The rule's file gives a cell's next state from its own state and those of its neighbours.";

const MOST_BYTES: u64 = 64 << 20;

const STAYS_EMPTY: &str = "state 0 must stay 0 when all its neighbours are 0";
const NO_TRANSITIONS: &str = "it has neither a @TABLE nor a @TREE section";

pub(super) struct FileRule {
    pub name: String,
    /// The whole file, unless it is built in.
    text: Option<String>,
    states: u16,
    lattice: Lattice,
    colours: Vec<Option<[u8; 3]>>,
    /// The cells that the transitions ask about, the centre among them.
    cells: &'static [Offset],
    program: Arc<ByteProgram>,
    transitions: Transitions,
}

/// The next state, given the states of a rule's `cells`. It reads the table or the tree as it was written.
type Transitions = Box<dyn Fn(&[u8]) -> u8 + Send + Sync>;

/// A line with its number, without its comment.
type Line<'a> = (usize, &'a str);

/// What is wrong with a file, and on which line.
struct Fault(Option<usize>, String);

impl From<TooLarge> for Fault {
    fn from(_: TooLarge) -> Self {
        let advice = "use fewer states or repeated variables";
        Self(None, format!("its transitions take more than 256 MiB to prepare; {advice}"))
    }
}

/// Whether a symbol would break a name in a pattern file, or lead it out of a folder.
fn is_unfit(symbol: char) -> bool {
    symbol.is_whitespace() || symbol.is_control() || "/\\:#".contains(symbol)
}

/// The rule in the file that `name` stands for, if there is such a file.
pub(super) fn find(name: &str, sources: &RuleSources) -> Result<Option<FileRule>, RuleError> {
    // As in Golly, these stand for underscores.
    let stem = name.replace(['/', '\\'], "_");
    if stem.is_empty() || stem.contains(is_unfit) {
        return Ok(None);
    }
    if let Some(text) = &sources.embedded
        && text.split_whitespace().nth(1).is_some_and(|declared| declared == name || declared == stem)
    {
        return FileRule::parse(&stem, text).map(Some);
    }
    let paths = sources.folders.iter().map(|folder| folder.join(format!("{stem}.rule")));
    let mut without_transitions = None;
    for path in paths.filter(|path| path.is_file()) {
        match load(&path) {
            // As in Golly, a file that only has colours or icons leaves the rule to a later folder.
            Err(error) if matches!(&error, RuleError::File { reason, .. } if reason == NO_TRANSITIONS) => {
                without_transitions = Some(error);
            }
            result => return result.map(Some),
        }
    }
    without_transitions.map_or(Ok(None), Err)
}

/// The rule in a file, which is named after it.
pub(super) fn load(path: &Path) -> Result<FileRule, RuleError> {
    let unreadable = |reason: String| RuleError::Unreadable { path: path.to_owned(), reason };
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(MOST_BYTES + 1).read_to_end(&mut bytes));
    if read.map_err(|error| unreadable(error.to_string()))? as u64 > MOST_BYTES {
        return Err(unreadable(format!("it is larger than {} MiB", MOST_BYTES >> 20)));
    }
    let name = path.file_stem().unwrap_or_default().to_string_lossy().replace(is_unfit, "_");
    FileRule::parse(&name, &encoding_rs::UTF_8.decode(&bytes).0)
}

pub(super) fn wireworld() -> FileRule {
    let rule =
        FileRule::parse(WIREWORLD, include_str!("WireWorld.rule")).expect("the built-in table is valid");
    FileRule { text: None, ..rule }
}

impl FileRule {
    fn parse(name: &str, text: &str) -> Result<Self, RuleError> {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let in_file = |Fault(line, reason)| RuleError::File { name: name.to_owned(), line, reason };
        Self::read(name, &text).map_err(in_file)
    }

    fn read(name: &str, text: &str) -> Result<Self, Fault> {
        let lines: Vec<Line<'_>> = (1..)
            .zip(text.lines())
            .map(|(number, line)| (number, line.split('#').next().unwrap_or_default()))
            .map(|(number, line)| (number, line.trim().trim_end_matches(';').trim_end()))
            .filter(|(_, line)| !line.is_empty())
            .collect();
        let section = |titles: &[&str]| {
            // Golly sees only a title that is alone on its line, so a description may mention one before it.
            let exact = text.lines().position(|line| titles.contains(&line)).unwrap_or(0);
            let lines = &lines[lines.partition_point(|&(number, _)| number <= exact)..];
            lines.chunk_by(|_, (_, next)| !next.starts_with('@')).find_map(|lines| {
                let title = lines[0].1.split_whitespace().next()?;
                titles.contains(&title).then_some((title, &lines[1..]))
            })
        };
        let (lattice, lookup, transitions): (_, _, Transitions) = match section(&["@TABLE", "@TREE"]) {
            Some(("@TABLE", lines)) => {
                let table = Table::parse(lines)?;
                (table.layout.lattice, table.lookup()?, Box::new(move |states| table.next_state(states)))
            }
            Some((_, lines)) => {
                let tree = Tree::parse(lines)?;
                (Lattice::Square, tree.lookup()?, Box::new(move |states| tree.next_state(states)))
            }
            None => return Err(Fault(None, NO_TRANSITIONS.to_owned())),
        };
        let LookupRule { states, cells, .. } = lookup;
        let rule = Self {
            name: name.to_owned(),
            text: Some(titled(name, text)),
            states,
            lattice,
            colours: colours::parse(section(&["@COLORS"]).map_or(&[], |(_, lines)| lines), states),
            cells,
            program: Arc::new(ByteProgram::lookup(&lookup)),
            transitions,
        };
        match rule.next_state(&|_, _| 0, Parity::default()) {
            0 => Ok(rule),
            state => Err(Fault(None, format!("it turns empty space into state {state}; {STAYS_EMPTY}"))),
        }
    }
}

impl Family for FileRule {
    fn properties(&self) -> Properties {
        Properties { states: self.states, lattice: self.lattice, reach: (1, 1), background: Background::Dead }
    }

    fn state_kind(&self, state: u8) -> StateKind {
        match (state, self.states) {
            (0, _) => StateKind::Dead,
            (1, 2) => StateKind::Alive,
            _ => StateKind::Other,
        }
    }

    fn state_names(&self) -> &[&str] {
        if self.text.is_none() { &["Electron head", "Electron tail", "Wire"] } else { &[] }
    }

    fn colour(&self, state: u8) -> Option<[u8; 3]> {
        *self.colours.get(usize::from(state))?
    }

    fn neighbours(&self) -> Neighbours {
        Neighbours::unweighted(self.cells.iter().copied())
    }

    fn file_text(&self) -> Option<&str> {
        self.text.as_deref()
    }

    fn next_state(&self, state_at: &dyn Fn(i64, i64) -> u8, _: Parity) -> u8 {
        let mut states = [0; 9];
        states.iter_mut().zip(self.cells).for_each(|(state, &(dx, dy))| *state = state_at(dx, dy));
        (self.transitions)(&states[..self.cells.len()])
    }

    fn compile(&self) -> Program {
        match self.states {
            2 => Program::Bits(square(self, Layers::Plain, &SQUARE_SHAPES)),
            _ => Program::Bytes(self.program.clone()),
        }
    }

    fn is_symmetric_under(&self, _: &dyn Fn(Offset) -> Offset) -> bool {
        self.text.is_none()
    }

    fn explain(&self) -> Explanation {
        let name = match self.cells.len() {
            3 => "one-dimensional",
            5 => "von Neumann",
            7 => "hexagonal",
            _ => "Moore",
        };
        let sentence = if self.text.is_some() { FILE_IN_WORDS } else { WIREWORLD_IN_WORDS };
        Explanation { family: "rule file", neighbourhood: name.into(), sentences: vec![sentence.into()] }
    }
}

impl fmt::Display for FileRule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.name)
    }
}

/// The text under a first line that gives the name it was found by, so that it is found again if embedded.
fn titled(name: &str, text: &str) -> String {
    let text = text.trim();
    let body =
        if text.starts_with("@RULE") { text.split_once('\n').map_or("", |(_, body)| body) } else { text };
    format!("@RULE {name}\n{body}\n")
}

/// What follows `key`, in any case, and then `sign` at the start of a line.
fn setting_value<'a>(text: &'a str, key: &str, sign: char) -> Option<&'a str> {
    let (_, rest) = text.split_at_checked(key.len()).filter(|(start, _)| start.eq_ignore_ascii_case(key))?;
    rest.trim_start().strip_prefix(sign).map(str::trim)
}

fn last_setting<'a>(lines: &[Line<'a>], key: &str, sign: char) -> Option<Line<'a>> {
    lines.iter().rev().find_map(|&(line, text)| Some((line, setting_value(text, key, sign)?)))
}

/// Reads a number that `allowed` accepts, or says that the line should have had `expected` there.
///
/// As in Golly, what follows the digits is ignored. A range such as `0-3` is refused, since Golly would read it
/// as 0, which its author cannot have meant.
fn number<T: FromStr>((line, text): Line, allowed: impl Fn(&T) -> bool, expected: &str) -> Result<T, Fault> {
    let is_digit = |symbol: char| symbol.is_ascii_digit();
    let unsigned = text.strip_prefix('+').unwrap_or(text);
    let rest = unsigned.trim_start_matches(is_digit);
    let digits = &unsigned[..unsigned.len() - rest.len()];
    let is_range =
        ["-", ".."].iter().any(|sign| rest.strip_prefix(sign).is_some_and(|end| end.starts_with(is_digit)));
    let value = digits.parse().ok().filter(|value| allowed(value) && !is_range);
    value.ok_or_else(|| Fault(Some(line), format!("{} is not {expected}", quoted(text))))
}

fn state_count(line: Line<'_>) -> Result<u16, Fault> {
    number(line, |states| (2..=256).contains(states), "a number of states from 2 to 256")
}
