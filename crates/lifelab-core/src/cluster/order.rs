//! What the leader can ask of its followers.

use serde::{Deserialize, Serialize};

use super::{
    Cluster, LEADER,
    bands::{Parts, Request},
    following::follow,
};
use crate::{
    Options, Rule,
    analysis::{batch, census, explore},
    rule::{RuleSources, RuleSpec},
};

#[derive(Serialize, Deserialize)]
pub(crate) enum Order {
    Census(census::Brief),
    Batch(batch::Brief),
    Survey(explore::Exploration),
    Examine(explore::Brief),
    /// For the band of the grid that has this number.
    Band(u64, Request),
    Dismiss,
}

impl Cluster {
    /// Follows the leader until it dismisses this rank. `claim` says how this rank may use its machine, and is
    /// called only once there is work.
    pub fn serve(&'static self, claim: impl FnOnce() -> Options) {
        let options = std::cell::LazyCell::new(|| Options { cluster: None, ..claim() });
        let mut parts = Parts::default();
        loop {
            match self.receive(LEADER) {
                Order::Census(brief) => follow(self, &brief.jobs(*options), &options),
                Order::Batch(brief) => follow(self, &brief.jobs(*options), &options),
                Order::Survey(exploration) => follow(self, &exploration.first_pass(*options), &options),
                Order::Examine(brief) => follow(self, &brief.jobs(*options), &options),
                Order::Band(number, request) => parts.obey(self, number, request, &options),
                Order::Dismiss => return,
            }
        }
    }
}

/// A rule, for a rank that may not have its file.
#[derive(Serialize, Deserialize)]
pub(crate) struct RuleText {
    name: String,
    file: Option<String>,
}

impl RuleText {
    pub fn of(rule: &Rule) -> Self {
        Self { name: rule.to_string(), file: rule.file_text().map(str::to_owned) }
    }

    pub fn rule(self) -> Rule {
        let sources = RuleSources { folders: Vec::new(), embedded: self.file };
        RuleSpec::parse(&self.name, &sources).expect("a rule reads back").rule
    }
}
