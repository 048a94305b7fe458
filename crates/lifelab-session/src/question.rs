//! The questions that are put to the user about a file that can be read in more than one way.

use lifelab_core::{
    Error, Remedy, Rule,
    format::{self, CountFrom, Document, Listed, PairOrder, Problem, harmless},
    open::{self, Start},
    render::{self, Look},
    wording::{self, counted, grouped},
};

use crate::{Choice, Load, OtherAnswer, Preview, Question, Reading};

/// The rules with more than two states that are offered by name.
const MULTI_STATE_RULES: [&str; 4] = ["Brian's Brain", "Star Wars", "WireWorld", "LifeHistory"];

/// The file is read again for each preview. Previews are left out if that comes to more bytes than this.
const MAX_PREVIEWED_BYTES: u64 = 32 << 20;

/// Reads the source again with one more answer, if the pattern is small.
pub(crate) type Reader<'a> = &'a dyn Fn(Reading) -> Option<Document>;

/// The question whose answer would overcome an error, if there is one.
pub(crate) fn about(load: &Load, error: &Error, in_use: &Rule, read: Reader) -> Option<Box<Question>> {
    use format::Choice::*;
    let Some(Remedy::Choose(open)) = load.source.file_length().and(error.remedy()) else { return None };
    let problem = if let Error::Read { error, .. } = error { Some(&error.problem) } else { None };
    let offer = |title, label, reading| Question {
        text: format!("{error}."),
        ..ask(load, title, "", [choice(label, reading)])
    };
    Some(Box::new(match (open, problem) {
        (Pattern, Some(Problem::Several { count, first })) => {
            let hint = Listed::hint(first).map(|hint| format!("; {hint}")).unwrap_or_default();
            let question =
                which_pattern(load, &format!("holds {} patterns{hint}", grouped(count)), first, read);
            Question { other: (*count > first.len()).then_some(OtherAnswer::Number(*count)), ..question }
        }
        (PairOrder, _) => pairs_or_board(load, in_use, read),
        (CountFrom, _) => which_count(load),
        (OneGrid, _) => offer("Is it one grid?", "Read the table as one grid", Reading::OneGrid),
        (IgnoreScripts, _) => {
            offer("Open it without its script?", "Open only the cells", Reading::IgnoreScripts)
        }
        (Invert, Some(Problem::CutOut { .. })) => {
            offer("Which pixels are alive?", "Invert the picture", Reading::Invert)
        }
        _ => which_rule(load, states_without_rule(error)?, in_use),
    }))
}

/// The question about a source that has been read in its likeliest way, if the user has not said which is meant.
pub(crate) fn about_other_ways(load: &Load, start: &Start, read: Reader) -> Option<Box<Question>> {
    load.source.file_length()?;
    let is_picked = load.readings.iter().any(|reading| matches!(reading, Reading::Pattern(_)));
    if start.document.patterns.len() > 1 && !is_picked {
        let fact = if load.is_paste {
            "holds several patterns"
        } else {
            "holds several patterns. The first is open"
        };
        return Some(which_pattern(load, fact, &start.document.patterns, read).into());
    }
    let may_be_pairs =
        start.notices.iter().any(|it| it.remedy == Some(Remedy::Choose(format::Choice::PairOrder)));
    let is_rule_given =
        load.setting.rule.is_some() || load.readings.iter().any(|it| matches!(it, Reading::Rule(_)));
    (may_be_pairs && !load.is_paste && !is_rule_given).then(|| {
        which_order(load, "is open as a grid with two columns, but it may be a list of coordinates").into()
    })
}

/// The question about a paste whose rule is not the world's.
pub(crate) fn about_pasted_rule(load: &Load, pasted: &Rule, own: &Rule) -> Box<Question> {
    let (pasted, own) = (wording::rule(pasted), wording::rule(own));
    let choices =
        [choice("Switch to its rule", Reading::AdoptRule), choice("Keep this rule", Reading::KeepRule)];
    let text = format!("The pasted pattern is for {pasted}, but this world runs {own}.");
    Question { text, ..ask(load, "Which rule?", "", choices) }.into()
}

/// How many states a pattern has, if it is refused only because it names no rule with that many.
pub(crate) fn states_without_rule(error: &Error) -> Option<u16> {
    let Error::Read { error, .. } = error else { return None };
    let Problem::State { highest, names_rule: false, .. } = error.problem else { return None };
    Some(u16::from(highest) + 1)
}

/// Puts an answer into effect.
pub(crate) fn apply(reading: &Reading, open::Request { reading: options, rule, .. }: &mut open::Request) {
    match *reading {
        Reading::Pattern(number) => options.pick = Some(number),
        Reading::Pairs(order) => options.pairs = Some(order),
        Reading::CountFrom(way) => options.count_from = Some(way),
        Reading::OneGrid => options.one_grid = true,
        Reading::IgnoreScripts => options.ignore_scripts = true,
        Reading::Invert => options.invert = true,
        Reading::Rule(ref text) => rule.rule = Some(text.clone()),
        Reading::AdoptRule | Reading::KeepRule => {}
    }
}

/// `fact` is said of the source.
fn ask(load: &Load, title: &str, fact: &str, choices: impl IntoIterator<Item = Choice>) -> Question {
    let name = load.source.path().and_then(|path| Some(harmless(&path.file_name()?.to_string_lossy())));
    let (title, text) = (title.to_owned(), format!("{} {fact}.", name.as_deref().unwrap_or("The text")));
    Question { title, text, choices: Vec::from_iter(choices), other: None, load: load.clone() }
}

fn choice(label: impl Into<String>, reading: Reading) -> Choice {
    Choice { label: label.into(), reading, preview: None }
}

fn which_pattern(load: &Load, fact: &str, patterns: &[Listed], read: Reader) -> Question {
    let is_small = load.source.file_length() <= Some(MAX_PREVIEWED_BYTES / patterns.len() as u64);
    let choice = |(number, Listed { line, title, .. }): (usize, &Listed)| {
        let document = is_small.then(|| read(Reading::Pattern(number))).flatten();
        // The title of a pattern with no name is its first line, which says less than the preview.
        let title = if document.as_ref().is_some_and(|it| it.name.is_none()) { "Unnamed" } else { title };
        let label = format!("{number}. {title} (line {})", grouped(line));
        Choice { label, reading: Reading::Pattern(number), preview: document.map(preview) }
    };
    ask(load, "Which pattern?", fact, (1..).zip(patterns).map(choice))
}

fn preview(Document { snapshot, .. }: Document) -> Preview {
    let size = snapshot.pattern.bounding_box().map(|area| [area.width, area.height].map(grouped).join(" × "));
    let facts = [counted(snapshot.pattern.population(), "cell"), wording::rule(&snapshot.rule)];
    let [width, height] = Preview::SIZE;
    Preview {
        summary: Vec::from_iter(size.into_iter().chain(facts)).join(" · "),
        pixels: render::thumbnail(&snapshot, None, width, height, Look::Dark).pixels.into_flattened(),
    }
}

fn which_order(load: &Load, fact: &str) -> Question {
    let xy = choice("x, y: across, then down", Reading::Pairs(PairOrder::Xy));
    let row_column = choice("Row, column: down, then across", Reading::Pairs(PairOrder::RowColumn));
    ask(load, "What are the numbers?", fact, [xy, row_column])
}

/// Pairs of small numbers may also be the rows of a grid that is two cells wide.
fn pairs_or_board(load: &Load, in_use: &Rule, read: Reader) -> Question {
    let mut question = which_order(load, "lists pairs of numbers, and does not say what they are");
    let is_short = load.source.file_length() < Some(4096);
    if let Some(board) = is_short.then(|| read(Reading::Rule("/2/8".into()))).flatten() {
        let rules = rules_with(u16::from(board.snapshot.pattern.highest_state()).max(2) + 1, in_use).take(2);
        let boards = rules.map(|it| choice(format!("A grid of states under {}", it.label), it.reading));
        question.choices.extend(boards);
    }
    question
}

fn which_count(load: &Load) -> Question {
    let zero = choice("From 0, as in Python and C", Reading::CountFrom(CountFrom::Zero));
    let one = choice("From 1, as in R and MATLAB", Reading::CountFrom(CountFrom::One));
    let fact = "does not show whether its first row and column are 0 or 1";
    ask(load, "Where does it count from?", fact, [zero, one])
}

fn which_rule(load: &Load, states: u16, in_use: &Rule) -> Question {
    let fact = format!("names no rule, and its cells need one with at least {states} states");
    let question = ask(load, "Which rule is it for?", &fact, rules_with(states, in_use));
    Question { other: Some(OtherAnswer::Rule(states)), ..question }
}

/// The likely rules that have at least so many states.
fn rules_with(states: u16, in_use: &Rule) -> impl Iterator<Item = Choice> {
    let named = MULTI_STATE_RULES.into_iter().filter_map(|name| Some((name.to_owned(), name.parse().ok()?)));
    let own = (format!("{}, the rule in use", in_use.name().unwrap_or(&in_use.to_string())), in_use.clone());
    let rules = [own].into_iter().chain(named.filter(move |(_, rule): &(_, Rule)| rule != in_use));
    let rules = rules.filter(move |(_, rule)| rule.states() >= states);
    rules.map(|(name, rule)| choice(name, Reading::Rule(rule.to_string())))
}
