//! The questions that are put to the user about a file that can be read in more than one way.

use std::path::Path;

use lifelab_core::wording::{self, counted, grouped};
use lifelab_core::{
    Rule,
    format::{
        self, CountFrom, Document, Listed, PairOrder, Problem, ReadError, ReadOptions, Syntax, harmless,
    },
    render::{self, Look},
    start::StartError,
};

use crate::{Choice, Load, OtherAnswer, Preview, Question, Reading, Source, error::Error};

/// The rules with more than two states that are offered by name.
const MULTI_STATE_RULES: [&str; 4] = ["Brian's Brain", "Star Wars", "WireWorld", "LifeHistory"];

/// The file is read again for each preview. Previews are left out if that comes to more bytes than this.
const MAX_PREVIEWED_BYTES: usize = 32 << 20;

/// Reads the pattern of this number, if that is quick.
pub(crate) type Picker<'a> = &'a dyn Fn(&Load, usize) -> Option<Document>;

impl Load {
    /// What is read, if it is a file or a text.
    fn bytes(&self) -> Option<&[u8]> {
        match &self.source {
            Source::File { bytes, .. } => Some(bytes),
            Source::Text(text) => Some(text.as_bytes()),
            _ => None,
        }
    }

    /// `fact` is said of the source.
    fn ask(&self, title: &str, fact: &str, choices: impl IntoIterator<Item = (String, Reading)>) -> Question {
        let subject =
            if let Source::File { path, .. } = &self.source { &file_name(path) } else { "The text" };
        let (title, text) = (title.to_owned(), format!("{subject} {fact}."));
        let choices = choices.into_iter().map(choice).collect();
        Question { title, text, choices, other: None, load: self.clone() }
    }
}

fn choice((label, reading): (String, Reading)) -> Choice {
    Choice { label, reading, preview: None }
}

/// The question whose answer would overcome an error, if there is one.
pub(crate) fn about(load: &Load, error: &Error, rule_in_use: &Rule, pick: Picker) -> Option<Question> {
    let problem = match (error, &load.source) {
        (Error::Start(StartError::UnclearCounting), _) => return Some(which_count(load)),
        (Error::File(_, ReadError { problem, .. }), Source::File { .. }) => problem,
        (Error::Read(ReadError { problem, .. }), Source::Text(_)) => problem,
        _ => return None,
    };
    match problem {
        Problem::Several { count, first } => {
            let other = (*count > first.len()).then_some(OtherAnswer::Number(*count));
            let are_matrices = first.iter().all(|listed| listed.syntax == Syntax::Matrix);
            let hint =
                if are_matrices { ". If they are one matrix, delete the blank lines within it" } else { "" };
            let fact = format!("holds {} patterns{hint}", grouped(count));
            Some(Question { other, ..which_pattern(load, &fact, first, pick) })
        }
        Problem::BarePairs => Some(pairs_or_board(load, rule_in_use)),
        _ => Some(which_rule(load, states_without_rule(problem)?, rule_in_use)),
    }
}

/// The question about a source that has been read in its likeliest way, if the user has not said which is meant.
pub(crate) fn about_other_ways(load: &Load, document: &Document, pick: Picker) -> Option<Question> {
    load.bytes()?;
    let is_open = !load.is_paste;
    let is_picked = load.readings.iter().any(|reading| matches!(reading, Reading::Pattern(_)));
    if document.patterns.len() > 1 && !is_picked {
        let fact =
            if is_open { "holds several patterns. The first is open" } else { "holds several patterns" };
        return Some(which_pattern(load, fact, &document.patterns, pick));
    }
    let may_be_pairs =
        document.warnings.iter().any(|warning| warning.choice == Some(format::Choice::PairOrder));
    (may_be_pairs && is_open && load.setting.rule.is_none())
        .then(|| which_order(load, "is open as a board with two columns, but may be a list of pairs"))
}

/// The question about a paste whose rule is not the world's.
pub(crate) fn about_pasted_rule(load: &Load, pasted: &Rule, own: &Rule) -> Question {
    let (pasted, own) = (wording::rule(pasted), wording::rule(own));
    let choices = [("Switch to its rule", Reading::AdoptRule), ("Keep this rule", Reading::KeepRule)];
    let question = load.ask("Which rule?", "", choices.map(|(label, reading)| (label.to_owned(), reading)));
    Question { text: format!("The pasted pattern is for {pasted}, but this world runs {own}."), ..question }
}

/// How many states a pattern has, if it is refused only because it names no rule with that many.
pub(crate) fn states_without_rule(problem: &Problem) -> Option<u16> {
    let &Problem::State { highest, names_rule: false, .. } = problem else { return None };
    Some(u16::from(highest) + 1)
}

/// Puts an answer into effect. A rule is part of the setting instead.
pub(crate) fn apply(reading: &Reading, options: &mut ReadOptions) {
    match *reading {
        Reading::Pattern(number) => options.pick = Some(number),
        Reading::Pairs(order) => options.pairs = Some(order),
        Reading::CountFrom(way) => options.count_from = Some(way),
        Reading::Rule(_) | Reading::AdoptRule | Reading::KeepRule => {}
    }
}

pub(crate) fn file_name(path: &Path) -> String {
    harmless(&path.file_name().unwrap_or_default().to_string_lossy())
}

fn which_pattern(load: &Load, fact: &str, patterns: &[Listed], pick: Picker) -> Question {
    let is_small = load.bytes().is_some_and(|bytes| bytes.len() <= MAX_PREVIEWED_BYTES / patterns.len());
    let choice = |(number, Listed { line, title, .. }): (usize, &Listed)| {
        let document = is_small.then(|| pick(load, number)).flatten();
        // A title that is not a name is only the pattern's first line, which a preview betters.
        let title = if document.as_ref().is_some_and(|it| it.name.is_none()) { "Unnamed" } else { title };
        let label = format!("{number}. {title} (line {})", grouped(line));
        Choice { label, reading: Reading::Pattern(number), preview: document.map(preview) }
    };
    Question { choices: (1..).zip(patterns).map(choice).collect(), ..load.ask("Which pattern?", fact, []) }
}

fn preview(Document { snapshot, .. }: Document) -> Preview {
    let size = snapshot.pattern.bounding_box().map(|area| [area.width, area.height].map(grouped).join(" × "));
    let facts = [counted(snapshot.pattern.population(), "cell"), wording::rule(&snapshot.rule)];
    let [width, height] = Preview::SIZE;
    Preview {
        summary: Vec::from_iter(size.into_iter().chain(facts)).join(" · "),
        pixels: render::thumbnail(&snapshot, width, height, Look::Dark).pixels.into_flattened(),
    }
}

fn which_order(load: &Load, fact: &str) -> Question {
    let choices = [
        ("x, y: across, then down", PairOrder::Xy),
        ("Row, column: down, then across", PairOrder::RowColumn),
    ];
    let choices = choices.map(|(label, order)| (label.to_owned(), Reading::Pairs(order)));
    load.ask("What are the numbers?", fact, choices)
}

/// Pairs of small numbers may also be the rows of a board that is two cells wide.
fn pairs_or_board(load: &Load, in_use: &Rule) -> Question {
    let mut question = which_order(load, "lists pairs of numbers, and does not say what they are");
    let mut options = ReadOptions { rule: "/2/8".parse().ok(), ..ReadOptions::default() };
    load.readings.iter().for_each(|reading| apply(reading, &mut options));
    let short = load.bytes().filter(|bytes| bytes.len() < 4096);
    if let Some(board) = short.and_then(|bytes| format::read(bytes, &options).ok()) {
        let states = u16::from(board.snapshot.pattern.highest_state()).max(2) + 1;
        let rules = rules_with(states, in_use).take(2);
        question
            .choices
            .extend(rules.map(|(name, rule)| choice((format!("A board of states under {name}"), rule))));
    }
    question
}

fn which_count(load: &Load) -> Question {
    let choices =
        [("From 0, as in Python and C", CountFrom::Zero), ("From 1, as in R and MATLAB", CountFrom::One)];
    let choices = choices.map(|(label, way)| (label.to_owned(), Reading::CountFrom(way)));
    load.ask(
        "Where does it count from?",
        "does not show whether its first row and column are 0 or 1",
        choices,
    )
}

fn which_rule(load: &Load, states: u16, in_use: &Rule) -> Question {
    let fact = format!("names no rule, and its cells need one with at least {states} states");
    let question = load.ask("Which rule is it for?", &fact, rules_with(states, in_use));
    Question { other: Some(OtherAnswer::Rule(states)), ..question }
}

/// The likely rules that have at least so many states, each with its label.
fn rules_with(states: u16, in_use: &Rule) -> impl Iterator<Item = (String, Reading)> {
    let named = MULTI_STATE_RULES.into_iter().filter_map(|name| Some((name.to_owned(), name.parse().ok()?)));
    let own = (format!("{}, the rule in use", in_use.name().unwrap_or(&in_use.to_string())), in_use.clone());
    let rules = [own].into_iter().chain(named.filter(move |(_, rule): &(_, Rule)| rule != in_use));
    rules
        .filter(move |(_, rule)| rule.states() >= states)
        .map(|(name, rule)| (name, Reading::Rule(rule.to_string())))
}
