//! Rules as people spell them in comments: `B3, S23`, `birth 3,6; survive 2,3` or `Classic Life`.

/// Words that say "Life" in any combination, and words that add nothing to them.
const LIFE: [&str; 8] = ["life", "conway", "conways", "classic", "standard", "normal", "default", "usual"];
const AROUND_LIFE: [&str; 8] = ["the", "game", "of", "s", "john", "original", "rule", "rules"];

const BIRTH: [&str; 4] = ["b", "birth", "births", "born"];
const SURVIVAL: [&str; 4] = ["s", "survival", "survive", "survives"];
const AROUND_COUNTS: [&str; 7] = ["on", "with", "at", "or", "and", "neighbours", "neighbors"];

/// The rule string that `text` spells, if it says nothing else.
pub(super) fn rule_string(text: &str) -> Option<String> {
    let text = text.to_ascii_lowercase();
    // `2-4` is a range, and `B2-a` has Hensel's letters.
    let words = text.split(|next: char| !next.is_alphanumeric() && !"-+".contains(next));
    let words = words.filter(|word| !word.is_empty());
    if words.clone().any(|word| LIFE.contains(&word))
        && words.clone().all(|word| LIFE.contains(&word) || AROUND_LIFE.contains(&word))
    {
        return Some("B3/S23".to_owned());
    }
    let (mut counts, mut current) = ([None::<String>, None], None);
    for word in words.filter(|word| !AROUND_COUNTS.contains(word)) {
        let (label, digits) = word.split_at(word.trim_end_matches(|last: char| last.is_ascii_digit()).len());
        if !label.is_empty() {
            current = Some([BIRTH, SURVIVAL].iter().position(|labels| labels.contains(&label))?);
        }
        counts[current?].get_or_insert_default().push_str(digits);
    }
    let [birth, survival] = counts.map(|digits| digits.filter(|digits| !digits.is_empty()));
    Some(format!("B{}/S{}", birth?, survival?))
}
