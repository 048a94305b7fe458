//! What the app remembers between runs.

use std::{collections::BTreeSet, path::PathBuf};

use lifelab_core::render::Look;
use serde::{Deserialize, Serialize};

/// Stored as JSON. A missing key takes its default and an unknown one is passed over, so adding one needs no
/// new `version`; changing the meaning of one does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    version: u32,
    pub look: String,
    /// `None` leaves them to the look.
    pub grid_lines: Option<bool>,
    pub counts: bool,
    pub folder: Option<PathBuf>,
    /// The last random fill, as it was typed.
    pub fill_size: String,
    pub fill_amount: String,
    pub fill_edges: String,
    /// How densely a selection is filled.
    pub selection_percent: u8,
    /// The checksums of the recovery copies that the user has kept for later, which are not offered at the start.
    pub kept_for_later: BTreeSet<u32>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            version: 1,
            look: Look::default().name().into(),
            grid_lines: None,
            counts: false,
            folder: None,
            fill_size: "100".into(),
            fill_amount: "35%".into(),
            fill_edges: "wrap".into(),
            selection_percent: 50,
            kept_for_later: BTreeSet::new(),
        }
    }
}
