//! A census as the header of a [`Journal`]: its plan, its number of soups, and its tally.
//!
//! Version 1 has no checksum, so its counts are *unverified*. A later file that was resumed from them says so in a line
//! of its own. Version 2 has a checksum of another form. Both end with a line `end`.

use lifelab_jobs::journal::{Format, Journal, JournalError, Lines, Problem, checksum, lines_before};

use super::{Census, Plan, tally::Tally};

/// The format of a census's checkpoint.
pub const CHECKPOINT: Format = Format { kind: "census", version: 3, read_earlier };

const UNVERIFIED: &str = "unverified";

fn read_earlier(version: u32, lines: Lines<'_>) -> Option<Vec<String>> {
    let mut header = lines_before("end", lines)?.0;
    if version == 1 {
        return Some(header).filter(|header| !header.is_empty());
    }
    let found = header.pop().filter(|_| version == 2)?;
    let covered = ["lifelab census 2"].into_iter().chain(header.iter().map(String::as_str));
    (found == format!("checksum {:08x}", checksum(covered))).then_some(header)
}

impl Plan {
    fn settings(&self) -> Vec<String> {
        // A rule file can change under one name.
        let file = self.rule.file_text().map(|text| format!(" with checksum {:08x}", checksum(text.lines())));
        vec![
            format!("rule {}{}", self.rule, file.unwrap_or_default()),
            format!("seed {}", self.seed),
            format!("size {}x{}", self.size.0, self.size.1),
            format!("symmetry {}", self.symmetry.name()),
        ]
    }
}

impl Census {
    /// The header of a checkpoint from which it can [resume](Self::resume).
    pub fn checkpoint(&self) -> Vec<String> {
        let mut header = self.plan.settings();
        header.push(format!("soups {}", self.searched));
        header.extend((!self.is_verified).then(|| UNVERIFIED.to_owned()));
        header.extend(self.tally.lines());
        header
    }

    /// Takes the state that a census with the same plan has saved, unless the checkpoint is new.
    pub fn resume(&mut self, journal: &Journal) -> Result<(), JournalError> {
        if journal.header().is_empty() {
            return Ok(());
        }
        let (settings, damaged) = (self.plan.settings(), || journal.error(Problem::Damaged));
        let searched = journal.number("soups").ok_or_else(damaged)?;
        journal.check_settings(&settings)?;
        let entries = journal.header().get(settings.len() + 1..).ok_or_else(damaged)?;
        let is_marked = entries.first().is_some_and(|line| line == UNVERIFIED);
        self.tally = Tally::from_lines(&entries[usize::from(is_marked)..]).ok_or_else(damaged)?;
        (self.searched, self.is_verified) = (searched, journal.version() > 1 && !is_marked);
        Ok(())
    }
}
