//! What the leader can ask of its followers.

use lifelab_model::{
    Rule,
    rule::{RuleSources, RuleSpec},
};
use serde::{Deserialize, Serialize};

use super::{
    Cluster, LEADER,
    bands::{Parts, Request},
};
use crate::Options;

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
    /// For the band of the grid that has this number.
    Band(u64, Request),
    /// There is no more work.
    Dismiss,
}

impl Cluster {
    /// Follows the leader until it dismisses this rank. `claim` says how this rank may use its machine, and is
    /// called only once there is work.
    pub fn serve(&'static self, claim: impl FnOnce() -> Options, do_jobs: impl Fn(&str, &[u8], &Options)) {
        let options = std::cell::LazyCell::new(|| Options { cluster: None, ..claim() });
        let mut parts = Parts::default();
        loop {
            match self.receive(LEADER) {
                Order::Jobs { kind, spec } => do_jobs(&kind, &spec, &options),
                Order::Band(number, request) => parts.obey(self, number, request, &options),
                Order::Dismiss => return,
            }
        }
    }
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
