//! What the leader can ask of its followers.

use lifelab_model::{
    Rule,
    rule::{RuleSources, RuleSpec},
};
use serde::{Deserialize, Serialize};

/// What the leader tells a follower to do.
#[derive(Serialize, Deserialize)]
pub enum Order {
    /// Numbered jobs of some kind, and all that is needed to make them.
    Jobs {
        /// The name of the kind.
        kind: String,
        /// Its encoded description.
        spec: Vec<u8>,
    },
    /// An encoded request for the band of the grid that has this number.
    Band(u64, Vec<u8>),
    /// There is no more work.
    Dismiss,
}

/// A rule, for a rank that may not have its file.
#[derive(Serialize, Deserialize)]
pub struct RuleText {
    name: String,
    file: Option<String>,
}

impl RuleText {
    /// The rule's name and file.
    pub fn of(rule: &Rule) -> Self {
        Self { name: rule.to_string(), file: rule.file_text().map(str::to_owned) }
    }

    /// The rule that they give.
    pub fn rule(self) -> Rule {
        let sources = RuleSources { folders: Vec::new(), embedded: self.file };
        RuleSpec::parse(&self.name, &sources).expect("a rule reads back").rule
    }
}
