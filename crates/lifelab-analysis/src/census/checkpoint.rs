//! A census as text: a version, the plan, the number of soups, the tally, a checksum of all those, and `end`.
//!
//! Version 1 has no checksum. It is checked against itself, and against its first soups.

use lifelab_model::Rule;
use thiserror::Error;

use super::{Census, Fate, Plan, tally::Tally};

const HEADING: &str = "lifelab census ";
const VERSION: &str = "2";

/// How many soups of a checkpoint of version 1 are searched again.
const SAMPLE: u64 = 512;

/// A checkpoint that a census cannot go on from.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum CheckpointError {
    #[error("it is not a checkpoint of a census")]
    Foreign,
    #[error("it has version {0}, which only a later lifelab can read")]
    Version(String),
    #[error("it is damaged or cut short at line {0}")]
    Damaged(usize),
    #[error("it is damaged: a line has been changed or is missing")]
    Altered,
    #[error("it is for \"{saved}\", but this census is for \"{wanted}\"")]
    OtherPlan { saved: String, wanted: String },
}

impl Plan {
    fn lines(&self) -> [String; 4] {
        // A rule file can change under one name.
        let digest = self.rule.file_text().map(|text| format!(" with {}", checksum(text.lines())));
        [
            format!("rule {}{}", self.rule, digest.unwrap_or_default()),
            format!("seed {}", self.seed),
            format!("size {}x{}", self.size.0, self.size.1),
            format!("symmetry {}", self.symmetry.name()),
        ]
    }
}

impl Census {
    /// All that is needed to [go on](Self::resume) later.
    pub fn checkpoint(&self) -> String {
        let plan = self.plan.lines().join("\n");
        let text = format!("{HEADING}{VERSION}\n{plan}\nsoups {}\n{}", self.searched, self.tally);
        format!("{text}{}\nend\n", checksum(text.lines()))
    }

    /// The seed that a checkpoint names, if it does.
    pub fn seed_of(checkpoint: &str) -> Option<u64> {
        checkpoint.lines().find_map(|line| line.strip_prefix("seed ")?.trim().parse().ok())
    }

    /// Takes the state that a census with the same plan was in.
    pub fn resume(&mut self, checkpoint: &str) -> Result<(), CheckpointError> {
        let lines: Vec<_> =
            checkpoint.trim_start_matches('\u{feff}').trim_end().lines().map(str::trim).collect();
        let version =
            lines.first().and_then(|line| line.strip_prefix(HEADING)).ok_or(CheckpointError::Foreign)?;
        let body = match (version, &lines[..]) {
            ("1", [body @ .., "end"]) => body,
            (VERSION, [body @ .., found, "end"]) if *found == checksum(body.iter().copied()) => body,
            (VERSION, [.., "end"]) => return Err(CheckpointError::Altered),
            ("1" | VERSION, _) => return Err(CheckpointError::Damaged(lines.len())),
            (other, _) => return Err(CheckpointError::Version(other.to_owned())),
        };
        let [_, rule, seed, size, symmetry, soups, ref entries @ ..] = *body else {
            return Err(CheckpointError::Damaged(lines.len()));
        };
        let mut plan = [rule, seed, size, symmetry].into_iter().zip(self.plan.lines());
        if let Some((saved, wanted)) = plan.find(|(saved, wanted)| saved != wanted) {
            return Err(CheckpointError::OtherPlan { saved: saved.to_owned(), wanted });
        }
        let searched = soups.strip_prefix("soups ").and_then(|count| count.parse().ok());
        let mut tally = Tally::default();
        for (number, line) in (7..).zip(entries) {
            tally.read_line(line).ok_or(CheckpointError::Damaged(number))?;
        }
        // No search comes near this, and more could not be added to.
        if tally.counts.values().map(|&(count, _)| u128::from(count)).sum::<u128>() > 1 << 63 {
            return Err(CheckpointError::Damaged(lines.len()));
        }
        let searched = searched.ok_or(CheckpointError::Damaged(6))?;
        if version != VERSION {
            let is_sound =
                tally.to_string().lines().eq(entries.iter().copied()) && tally.could_be_of(searched);
            tally =
                is_sound.then(|| self.confirm(tally, searched)).flatten().ok_or(CheckpointError::Altered)?;
        }
        (self.searched, self.tally) = (searched, tally);
        Ok(())
    }

    /// The tally of so many soups, unless their first ones contradict it. If those are all, it is theirs.
    fn confirm(&self, tally: Tally, soups: u64) -> Option<Tally> {
        let mut sample = Self::new(self.plan.clone(), self.options).ok()?;
        sample.search(soups.min(SAMPLE));
        if soups <= SAMPLE {
            return Some(sample.tally);
        }
        // Releases may differ in how they tell rare and complex objects apart, so only what is common counts.
        let common: Vec<_> = sample.tally.counts.iter().filter(|(_, (count, _))| *count >= 4).collect();
        let is_counted = |&(label, &(count, _)): &(&String, &(u64, u64))| {
            let is_simple = ["xs", "xp2_", "xp3_", "xq4_"].iter().any(|kind| label.starts_with(kind));
            let saved = tally.counts.get(label).map_or(0, |saved| saved.0);
            // In other rules, one soup may leave thousands of an object.
            let is_steady = self.plan.rule == Rule::default() && count >= SAMPLE;
            let ratio = saved as f64 / soups as f64 / (count as f64 / SAMPLE as f64);
            (saved >= count / 2 || (!is_simple && count < SAMPLE / 4))
                && (!is_steady || (0.5..2.0).contains(&ratio))
        };
        let has_same_first = |&&(label, &(_, first)): &&(&String, &(u64, u64))| {
            tally.counts.get(label).is_some_and(|saved| saved.1 == first)
        };
        let agrees = common.iter().all(is_counted)
            && 3 * common.iter().filter(has_same_first).count() >= 2 * common.len();
        agrees.then_some(tally)
    }
}

impl Tally {
    /// Whether it names only soups below this number, and has a slow one for each that settled, up to the most.
    fn could_be_of(&self, soups: u64) -> bool {
        let unfinished =
            Fate::ALL.iter().filter_map(|fate| self.counts.get(fate.name())).map(|entry| entry.0);
        let settled = soups.checked_sub(unfinished.sum());
        settled.is_some_and(|settled| self.slowest.len() as u64 == settled.min(Self::SLOWEST as u64))
            && self.counts.values().all(|&(count, first)| count > 0 && first < soups)
            && self.slowest.iter().all(|&(_, soup)| soup < soups)
    }
}

fn checksum<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    let mut checksum = flate2::Crc::new();
    lines.for_each(|line| checksum.update(line.as_bytes()));
    format!("checksum {:08x}", checksum.sum())
}
