//! The marks as CSV.

use lifelab_core::check::Answer;

pub fn row(answer: &Answer) -> String {
    let count = answer.wrong_cells.as_ref().map_or_else(String::new, |count| count.0.to_string());
    let place =
        answer.first_wrong.first().map_or(",".to_owned(), |cell| format!("{},{}", cell.row.0, cell.column.0));
    let mistakes: Vec<_> = answer.mistakes.iter().map(|names| names.join(" and ")).collect();
    let [name, mistakes, details] = [&*answer.file, &mistakes.join(" or "), &answer.details].map(text_field);
    format!("{name},{},{count},{place},{mistakes},{details}\n", answer.verdict)
}

/// Text as a field that a spreadsheet takes for no formula, number or date, whichever separator it expects.
fn text_field(text: &str) -> String {
    let is_formula = |text: &str| text.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']);
    let is_value = !text.is_empty() && text.chars().all(|mark| !mark.is_alphabetic() || "eE".contains(mark));
    let guard = |part: &str| if is_formula(part) { format!("'{part}") } else { part.to_owned() };
    // A spreadsheet that expects semicolons starts a new field after each.
    let guarded = text.split(';').map(guard).collect::<Vec<_>>().join(";");
    let guarded = if is_value && !guarded.starts_with('\'') { format!("'{guarded}") } else { guarded };
    if guarded.contains([',', ';', '"']) { format!("\"{}\"", guarded.replace('"', "\"\"")) } else { guarded }
}
