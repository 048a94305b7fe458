//! Recognising the lines that declare a rule or a generation, in every spelling that programs and people use.

use lifelab_model::rule::{RuleError, RuleSources, RuleSpec};

use super::{
    PairOrder, Result,
    text::{after, head, is_among, is_digit, is_space, pair, split_while, words},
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

/// The value after a label, and whether a sign such as `=` stands between them.
fn value(rest: &str) -> (&str, bool) {
    let rest = rest.trim_start_matches(is_padding);
    let signed = rest.strip_prefix([':', '=']).or(rest.strip_prefix("<-"));
    (signed.unwrap_or(rest).trim_matches(is_padding), signed.is_some())
}

/// A rule as a file may give it.
pub(super) fn parse_rule(text: &str, sources: &RuleSources) -> Result<RuleSpec, RuleError> {
    RuleSpec::parse(text, sources).or_else(|error| {
        let phrase = Some(text).filter(|text| text.len() < MAX_NOTE && !RuleSpec::is_name(text));
        RuleSpec::parse(&phrase.and_then(rule_in_words).ok_or(error)?, sources)
    })
}

/// The rule string for `B3, S23`, `birth 3,6; survive 2,3` or `Classic Life`, if `text` says nothing else.
fn rule_in_words(text: &str) -> Option<String> {
    // `2-4` is a range, and `B2-a` has Hensel's letters.
    let words = words(text, |next| !next.is_alphanumeric() && !"-+".contains(next));
    let is_life = |word| is_among(word, "life conway conways classic standard normal default usual");
    let is_filler = |word| is_among(word, "the game of s john original rule rules");
    if words.clone().any(is_life) && words.clone().all(|word| is_life(word) || is_filler(word)) {
        return Some("B3/S23".to_owned());
    }
    let labels = ["b birth births born", "s survival survive survives"];
    let (mut counts, mut current) = ([String::new(), String::new()], None);
    for word in words.filter(|word| !is_among(word, "on with at or and neighbours neighbors")) {
        let (label, digits) = word.split_at(word.trim_end_matches(is_digit).len());
        if !label.is_empty() {
            current = Some(labels.iter().position(|known| is_among(label, known))?);
        }
        counts[current?].push_str(digits);
    }
    let [birth, survival] = counts;
    (!birth.is_empty() && !survival.is_empty()).then(|| format!("B{birth}/S{survival}"))
}

/// Whether `rule` is a rule, or a known name of one that lifelab cannot run.
fn is_known(rule: &str, sources: &RuleSources) -> bool {
    (1..MAX_NOTE).contains(&rule.len()) && (RuleSpec::is_name(rule) || parse_rule(rule, sources).is_ok())
}

/// Whether `word` is meant as birth and survival or as Larger than Life, valid or not.
fn is_notation(word: &str) -> bool {
    let opens = word.starts_with(['B', 'b', 'S', 's', 'R', 'r'])
        && word[1..].starts_with(|next: char| next.is_ascii_digit() || next == '/');
    opens && word.contains(['B', 'b']) && word.contains(['S', 's'])
}

/// `text`, if it is a valid rule in such a notation.
fn known_notation<'a>(text: &'a str, sources: &RuleSources) -> Option<&'a str> {
    (is_notation(text) && is_known(text, sources)).then_some(text)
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
    word.starts_with(['B', 'b', 'S', 's']) && word[1..].starts_with(is_digit) && !is_notation(word)
}

/// The rule that `value` is or opens with, as in `B36/S23 (HighLife)`. If `value` names two different rules, or
/// half a rule and then more counts, all of it is returned, so that it fails to parse.
fn rule_in<'a>(value: &'a str, sources: &RuleSources) -> Option<&'a str> {
    if is_known(value, sources) {
        return Some(value);
    }
    let word = split_while(value, |next| !is_space(next) && !matches!(next, '"' | '\'' | ')' | '}')).0;
    let word = word.trim_end_matches([',', ';', '.']);
    let (head, remark) = value.split_once(" (").unwrap_or((value, ""));
    if is_half(word) && value[word.len()..].contains(is_digit) {
        let is_whole = is_known(head, sources) && !is_half(head.trim()) && !remark.contains(is_digit);
        return Some(if is_whole { head } else { value });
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
        None => known_notation(after(note, "R ").unwrap_or(note), sources),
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
    let words = words(head(line, MAX_NOTE), |next| is_space(next) || "()[]\"'=".contains(next));
    let mut words = words.map(|word| word.trim_end_matches([',', ';', '.', ':']));
    words.find(|word| is_notation(word) && word.contains('/'))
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
    let found = known_notation(text.trim_end(), sources).or(rule_in(rule, sources));
    found.or(is_meant.then_some(rule)).filter(|rule| !rule.is_empty() && !is_position)
}

fn after_generation(text: &str) -> Option<&str> {
    after_word(text, "generation").or(after_word(text, "gen"))
}

/// The generation in what follows a `#`, as it is written: `G 12`, `G12`, `Gen=12` and the like.
pub(super) fn generation_line(text: &str) -> Option<&str> {
    let number = value(after_generation(text).or(after_word(text, "G"))?).0.trim_end_matches(':');
    let is_meant = number.trim_start_matches(['-', '+']).starts_with(is_digit);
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
        && !rest.trim_start_matches([',', '.']).starts_with(is_digit)
        && ["pop", "live"].iter().any(|word| rest.to_ascii_lowercase().contains(word));
    // A sentence that was wrapped may leave `generation 100` on a line of its own.
    let is_meant = is_signed || note.starts_with('G') || note.contains([',', ';', ':']);
    (!digits.is_empty() && is_meant && (is_whole || counts_cells)).then_some((digits, is_whole))
}

/// The order of pairs that a title such as `Live cells (row, col):` gives.
pub(super) fn noted_order(note: &str) -> Option<PairOrder> {
    let words = words(head(note, MAX_NOTE), |next| !next.is_alphanumeric());
    words.clone().zip(words.skip(1)).find_map(|(first, second)| {
        let are = |one, other| is_among(first, one) && is_among(second, other);
        let is_xy = are("x", "y") || are("col column", "row");
        let is_row_first = are("y", "x") || are("row", "col column");
        is_xy.then_some(PairOrder::Xy).or(is_row_first.then_some(PairOrder::RowColumn))
    })
}
