//! A census as text: a version, the plan, the number of soups, the tally, and a last line that shows it is whole.

use thiserror::Error;

use super::{Census, Plan, tally::Tally};

const HEADING: &str = "lifelab census ";
const VERSION: &str = "1";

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
    #[error("it is for \"{saved}\", but this census is for \"{wanted}\"")]
    OtherPlan { saved: String, wanted: String },
}

impl Plan {
    fn lines(&self) -> [String; 4] {
        // A rule file can change under one name.
        let digest = self.rule.file_text().map(|text| {
            let mut checksum = flate2::Crc::new();
            text.lines().for_each(|line| checksum.update(line.as_bytes()));
            format!(" with checksum {:08x}", checksum.sum())
        });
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
        format!(
            "{HEADING}{VERSION}\n{}\nsoups {}\n{}end\n",
            self.plan.lines().join("\n"),
            self.searched,
            self.tally
        )
    }

    /// The seed that a checkpoint names, if it does.
    pub fn seed_of(checkpoint: &str) -> Option<u64> {
        checkpoint.lines().find_map(|line| line.strip_prefix("seed ")?.trim().parse().ok())
    }

    /// Takes the state that a census with the same plan was in.
    pub fn resume(&mut self, checkpoint: &str) -> Result<(), CheckpointError> {
        let lines: Vec<_> =
            checkpoint.trim_start_matches('\u{feff}').trim_end().lines().map(str::trim).collect();
        match lines.first().and_then(|line| line.strip_prefix(HEADING)).ok_or(CheckpointError::Foreign)? {
            VERSION => {}
            other => return Err(CheckpointError::Version(other.to_owned())),
        }
        let [_, rule, seed, size, symmetry, soups, ref entries @ .., "end"] = lines[..] else {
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
        (self.searched, self.tally) = (searched.ok_or(CheckpointError::Damaged(6))?, tally);
        Ok(())
    }
}
