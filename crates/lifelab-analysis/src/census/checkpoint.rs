//! A census as the header of a [`Journal`]: its plan, its number of soups, and its tally.
//!
//! Version 1 has no checksum, so its counts are *unverified*. A later file that was resumed from them says so in a line
//! of its own. Its lines are checked against each other, but that cannot show a changed count. Version 2 has a
//! checksum of another form. Both end with a line `end`.

use std::collections::BTreeSet;

use lifelab_jobs::journal::{Format, Journal, JournalError, Lines, Problem, checksum, lines_before};

use super::{Census, Fate, Plan, is_fate, tally::Tally};
use crate::names::is_true_apgcode;

/// The format of a census's checkpoint.
pub const CHECKPOINT: Format = Format { kind: "census", version: 3, read_earlier };

const UNVERIFIED: &str = "unverified";
const SLOWEST_IN_VERSION_1: u64 = 64;

fn read_earlier(version: u32, lines: Lines<'_>) -> Option<Vec<String>> {
    let (mut header, last) = lines_before("end", lines)?;
    if version == 1 {
        let is_whole = !header.is_empty() && last == "end" && lines.collect::<String>().is_empty();
        return is_whole.then_some(header);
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
        // Writing the lines again shows any that is repeated or out of order.
        let lines = || self.checkpoint().into_iter().filter(|line| line != UNVERIFIED);
        let is_sound = journal.version() > 1 || lines().eq(journal.header().to_vec()) && self.is_consistent();
        is_sound.then_some(()).ok_or_else(damaged)
    }

    /// Whether a search of so many soups could have given this tally.
    fn is_consistent(&self) -> bool {
        let Self { searched, tally: Tally { counts, slowest }, plan, .. } = self;
        let fates: Vec<_> = Fate::ALL.into_iter().filter_map(|fate| self.unfinished(fate)).collect();
        let settled = searched.checked_sub(fates.iter().map(|(count, _)| count).sum());
        // A soup has one fate, or else one time of settling.
        let soups: BTreeSet<u64> =
            slowest.iter().map(|slow| slow.1).chain(fates.iter().map(|fate| fate.1)).collect();
        let is_possible = |(label, &(count, first)): (&String, &(u64, u64))| match is_fate(label) {
            _ if count == 0 || first >= *searched => false,
            true => count <= searched - first,
            false => fates.iter().all(|fate| fate.1 != first) && is_true_apgcode(label, &plan.rule),
        };
        settled.is_some_and(|settled| slowest.len() as u64 == settled.min(SLOWEST_IN_VERSION_1))
            && soups.len() == slowest.len() + fates.len()
            && soups.last().is_none_or(|last| last < searched)
            && counts.iter().all(is_possible)
    }
}
