//! Recognising the lines that declare a rule or a generation, in every spelling that programs and people use.

use lifelab_model::rule::{RuleError, RuleSources, RuleSpec};

use super::{
    PairOrder, spelt_rule,
    text::{after, head, is_among, is_space, pair, split_while},
};

/// The longest line that is searched for a rule. A MAP rule has about 90 characters.
const MAX_NOTE: usize = 400;

/// What follows `word` at the start of `text`, unless more letters do.
fn after_word<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    after(text, word).filter(|rest| !rest.starts_with(char::is_alphabetic))
}

fn is_padding(character: char) -> bool {
    is_space(character) || matches!(character, '"' | '\'' | ',' | ';' | '`')
}

/// The value after a label, and whether a sign such as `=` parts them.
fn value(rest: &str) -> (&str, bool) {
    let rest = rest.trim_start_matches(is_padding);
    let signed = rest.strip_prefix([':', '=']).or(rest.strip_prefix("<-"));
    (signed.unwrap_or(rest).trim_matches(is_padding), signed.is_some())
}

/// A rule as a file may give it.
pub(super) fn parse_rule(text: &str, sources: &RuleSources) -> Result<RuleSpec, RuleError> {
    RuleSpec::parse(text, sources).or_else(|error| {
        let spelt = Some(text).filter(|text| text.len() < MAX_NOTE && !RuleSpec::is_name(text));
        RuleSpec::parse(&spelt.and_then(spelt_rule::rule_string).ok_or(error)?, sources)
    })
}

/// Whether `rule` is a rule, or the name of one that is refused.
fn is_known(rule: &str, sources: &RuleSources) -> bool {
    !rule.is_empty()
        && rule.len() < MAX_NOTE
        && (RuleSpec::is_name(rule) || parse_rule(rule, sources).is_ok())
}

/// Whether `word` is meant as birth and survival or as Larger than Life, valid or not.
fn is_notation(word: &str) -> bool {
    let has = |letters: [char; 2]| word.contains(letters);
    let opens = word.starts_with(['B', 'b', 'S', 's', 'R', 'r'])
        && word[1..].starts_with(|next: char| next.is_ascii_digit() || next == '/');
    opens && has(['B', 'b']) && has(['S', 's'])
}

/// Whether what follows a label is meant as a rule, even if it is unknown: one word, or a few with a capital.
fn is_one_name(value: &str) -> bool {
    match value.split_whitespace().take(5).count() {
        1 => true,
        2..=4 => value.starts_with(char::is_uppercase) && !value.ends_with(['.', '!']),
        _ => false,
    }
}

/// Whether `word` gives only the births or only the survivals.
fn is_half(word: &str) -> bool {
    word.starts_with(['B', 'b', 'S', 's'])
        && word[1..].starts_with(|next: char| next.is_ascii_digit())
        && !is_notation(word)
}

/// The rule that `value` is or opens with, as in `B36/S23 (HighLife)`. Where it says two things, or half a rule and
/// then more, it is all of `value`, which will be refused.
fn rule_in<'a>(value: &'a str, sources: &RuleSources) -> Option<&'a str> {
    if is_known(value, sources) {
        return Some(value);
    }
    let word = split_while(value, |next| !is_space(next) && !matches!(next, '"' | '\'' | ')' | '}')).0;
    let word = word.trim_end_matches([',', ';', '.']);
    let (head, remark) = value.split_once(" (").unwrap_or((value, ""));
    let has_more_counts = |text: &str| text.contains(|next: char| next.is_ascii_digit());
    if is_half(word) && has_more_counts(&value[word.len()..]) {
        return Some(if is_known(head, sources) && !is_half(head.trim()) && !has_more_counts(remark) {
            head
        } else {
            value
        });
    }
    let is_alone = !value[word.len()..].trim_start().starts_with(char::is_alphabetic);
    let opens = is_notation(word) || ((is_alone || word.contains('/')) && is_known(word, sources));
    let opening = if opens { Some(word) } else { Some(head).filter(|head| is_known(head, sources)) };
    let rule = |text| parse_rule(text, sources).ok().map(|spec| spec.rule);
    match (opening, mentioned_rule(remark)) {
        (Some(name), Some(notation)) if !is_notation(name) && rule(name) != rule(notation) => Some(value),
        (None, Some(notation)) if is_one_name(head) => Some(notation),
        _ => opening,
    }
}

/// Whether `value` opens with the name of a rule other than Life, as `High Life on a torus` does.
fn opens_with_other_rule(value: &str, sources: &RuleSources) -> bool {
    let openings = value.match_indices(is_space).take(4).map(|(end, _)| value[..end].trim_end_matches(','));
    let longest = openings.filter(|name| RuleSpec::is_name(name)).last();
    longest.is_some_and(|name| !parse_rule(name, sources).is_ok_and(|spec| spec.rule == Default::default()))
}

/// The rule in a note that holds nothing else, such as `B36/S23` or `Rule: HighLife`.
pub(super) fn noted_rule<'a>(note: &'a str, sources: &RuleSources) -> Option<&'a str> {
    let note = note.trim_matches(is_padding);
    if let Some(rest) = after_word(note, "rule") {
        let (rule, is_signed) = value(rest);
        let is_meant = (is_one_name(rule) && (is_signed || rule.contains('/')))
            || (is_signed && opens_with_other_rule(rule, sources));
        return rule_in(rule, sources).or(is_meant.then_some(rule));
    }
    match ["rules", "rulestring", "ruleset"].iter().find_map(|label| after_word(note, label)) {
        Some(rest) => rule_in(value(rest).0, sources),
        None => Some(after(note, "R ").unwrap_or(note))
            .filter(|note| is_notation(note) && is_known(note, sources)),
    }
}

/// The rule in a line that holds other things too, such as `size=20 rule=B36/S23`.
pub(super) fn labelled_rule<'a>(line: &'a str, sources: &RuleSources) -> Option<&'a str> {
    let start = head(line, MAX_NOTE);
    start.match_indices(['r', 'R']).find_map(|(at, _)| {
        let (rule, is_signed) = value(after_word(&start[at..], "rule")?);
        let is_label = is_signed && !start[..at].ends_with(char::is_alphabetic);
        let word = split_while(rule, |next| !is_padding(next)).0;
        is_label.then(|| rule_in(rule, sources).or(rule_in(word, sources))).flatten()
    })
}

/// A rule that a line only speaks of, as `Replicator (B36/S23)` does.
pub(super) fn mentioned_rule(line: &str) -> Option<&str> {
    let words = head(line, MAX_NOTE).split(|character| is_space(character) || "()[]\"'=".contains(character));
    words
        .map(|word| word.trim_end_matches([',', ';', '.', ':']))
        .find(|word| is_notation(word) && word.contains('/'))
}

/// The rule in what follows a `#`: `RULE B36/S23`, `rB36/S23` and the like. After one of the `reserved` letters
/// a single word is a rule, known or not, as it is to Golly.
pub(super) fn rule_line<'a>(text: &'a str, reserved: &[char], sources: &RuleSources) -> Option<&'a str> {
    if let Some(rest) = after(text, "rule").or(after_word(text, "GOLLY")) {
        let rule = value(rest).0;
        // `#Rules` and `#Ruler` are words, and LifeViewer takes all that follows `#RULE`.
        let is_meant = (is_one_name(rule) && !rest.starts_with(char::is_lowercase))
            || (text.starts_with("RULE ") && !rule.is_empty());
        return noted_rule(text, sources).or(rule_in(rule, sources)).or(is_meant.then_some(rule));
    }
    let rest = text.strip_prefix(['R', 'r'])?;
    let rule = value(rest).0;
    let is_position = pair(rule).is_ok_and(|(x, y)| x.parse::<i64>().is_ok() && y.parse::<i64>().is_ok());
    // `#Replicator` and `#README` are titles, and `#RNonesuch` is not.
    let is_named = rule.starts_with(char::is_uppercase) && !rule.chars().all(char::is_uppercase);
    let is_meant = !rule.contains(is_space)
        && (text.starts_with(reserved) || rest.starts_with(is_space) || is_named || rule.contains('/'));
    let whole = Some(text.trim_end()).filter(|text| is_notation(text) && is_known(text, sources));
    whole
        .or(rule_in(rule, sources))
        .or(is_meant.then_some(rule))
        .filter(|rule| !rule.is_empty() && !is_position)
}

fn after_generation(text: &str) -> Option<&str> {
    after_word(text, "generation").or(after_word(text, "gen"))
}

/// The generation in what follows a `#`, as it is written: `G 12`, `G12`, `Gen=12` and the like.
pub(super) fn generation_line(text: &str) -> Option<&str> {
    let number = value(after_generation(text).or(after_word(text, "G"))?).0.trim_end_matches(':');
    let is_meant = number.trim_start_matches(['-', '+']).starts_with(|first: char| first.is_ascii_digit());
    // `#Gen 12 is the largest` is a comment.
    (is_meant && (after_word(text, "G").is_some() || !number.contains(is_space))).then_some(number)
}

/// The digits in a note such as `Generation: 12`, and whether it holds nothing else. It may also give a population.
pub(super) fn noted_generation(note: &str) -> Option<(&str, bool)> {
    let note = note.trim_matches(|character| is_padding(character) || "-=*".contains(character));
    let (number, is_signed) = value(after_generation(note)?);
    let (digits, rest) = split_while(number, |next| next.is_ascii_digit());
    let is_whole = rest.is_empty() || rest == ":";
    let counts_cells = rest.len() < 40
        && !rest.trim_start_matches([',', '.']).starts_with(|next: char| next.is_ascii_digit())
        && ["pop", "live"].iter().any(|word| rest.to_ascii_lowercase().contains(word));
    // A sentence that was wrapped may leave `generation 100` on a line of its own.
    let is_meant = is_signed || note.starts_with('G') || note.contains([',', ';', ':']);
    (!digits.is_empty() && is_meant && (is_whole || counts_cells)).then_some((digits, is_whole))
}

/// The order of pairs that a title such as `Live cells (row, col):` gives.
pub(super) fn noted_order(note: &str) -> Option<PairOrder> {
    let words =
        head(note, MAX_NOTE).split(|next: char| !next.is_alphanumeric()).filter(|word| !word.is_empty());

    let axes: [(&[&str], &[&str]); 2] = [(&["x"], &["y"]), (&["col", "column"], &["row"])];
    words.clone().zip(words.skip(1)).find_map(|(first, second)| {
        axes.iter().find_map(|(across, down)| match () {
            () if is_among(first, across) && is_among(second, down) => Some(PairOrder::Xy),
            () => (is_among(first, down) && is_among(second, across)).then_some(PairOrder::RowColumn),
        })
    })
}
