//! Fields of CSV tables, which stay text in a spreadsheet.

/// A rule string as a field that a spreadsheet takes for neither a date nor a formula.
pub fn rule_field(rule: &str) -> String {
    let text = match rule.splitn(3, '/').collect::<Vec<_>>()[..] {
        // Generations rules are canonical as S/B/C, which looks like a date.
        [survival, birth, states] if !rule.starts_with(['B', 'M']) => {
            format!("B{birth}/S{survival}/{states}")
        }
        _ if !rule.starts_with(char::is_alphabetic) => format!("'{rule}"),
        _ => rule.to_owned(),
    };
    quoted(text, &[',', '"', '\n', '\r'])
}

/// Text as a field that a spreadsheet takes for no formula, number or date, whichever separator it expects.
pub fn text_field(text: &str) -> String {
    let is_formula = |text: &str| text.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']);
    let is_value = !text.is_empty() && text.chars().all(|mark| !mark.is_alphabetic() || "eE".contains(mark));
    let guard = |part: &str| if is_formula(part) { format!("'{part}") } else { part.to_owned() };
    // A spreadsheet that expects semicolons starts a new field after each.
    let guarded = text.split(';').map(guard).collect::<Vec<_>>().join(";");
    let guarded = if is_value && !guarded.starts_with('\'') { format!("'{guarded}") } else { guarded };
    quoted(guarded, &[',', ';', '"'])
}

fn quoted(text: String, special: &[char]) -> String {
    if text.contains(special) { format!("\"{}\"", text.replace('"', "\"\"")) } else { text }
}
