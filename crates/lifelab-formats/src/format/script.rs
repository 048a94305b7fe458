//! LifeViewer's scripts, which stand between `[[` and `]]` in a pattern's comments. They are not run.

use super::text::trimmed;

/// Follows a script through the comments, which it may span.
#[derive(Default)]
pub(super) struct Script<'a> {
    is_open: bool,
    /// The first command that adds, erases or replaces cells.
    pub placing: Option<&'a str>,
    /// The first command that deletes escaping gliders.
    pub kills_gliders: Option<&'a str>,
}

impl<'a> Script<'a> {
    pub fn scan(&mut self, line: &'a str) {
        if !self.is_open && !line.contains("[[") {
            return;
        }
        // Labels and titles are in quotes, and may say anything.
        let mut is_quoted = false;
        for word in line.split_whitespace() {
            match word {
                _ if is_quoted => {}
                "[[" => self.is_open = true,
                "]]" => self.is_open = false,
                _ if !self.is_open => {}
                "KILLGLIDERS" => self.kills_gliders = self.kills_gliders.or(Some(word)),
                "PASTE" | "RANDOMIZE" | "RANDOMIZE2" => self.placing = self.placing.or(Some(word)),
                _ => {}
            }
            is_quoted ^= self.is_open && (word.matches('"').count() - word.matches("\\\"").count()) % 2 == 1;
        }
    }
}

/// Whether `line` opens with a command, so that its brackets and numbers are not taken for a matrix.
pub(super) fn is_script(line: &str) -> bool {
    let command = trimmed(line).strip_prefix("[[ ").and_then(|rest| rest.split_whitespace().next());
    command.is_some_and(|word| {
        word.starts_with(|first: char| first.is_ascii_uppercase())
            && word.chars().all(|next| next.is_ascii_uppercase() || next.is_ascii_digit())
            && !["TRUE", "FALSE"].contains(&word)
    })
}
