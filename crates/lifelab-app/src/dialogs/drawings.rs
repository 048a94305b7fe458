//! The list of drawings that were left unsaved.

use std::time::Duration;

use egui::Ui;
use lifelab_core::wording::counted;

use crate::{
    lab::{Lab, Leaving},
    theme,
    widgets::Button,
};

pub fn show(ui: &mut Ui, lab: &mut Lab) -> Option<usize> {
    ui.label("These drawings have not been saved to a file. Each stays here until you save or discard it.");
    let (mut opened, mut discarded) = (None, None);
    for (copy, summary) in &lab.recovery.drawings {
        ui.separator();
        ui.label(theme::strong(summary.name.as_deref().unwrap_or("A drawing"), 14.5));
        let cells = summary.cells.map(|cells| counted(cells, "cell") + ", ").unwrap_or_default();
        ui.label(theme::muted(format!("{cells}last changed {}", ago(copy.age))));
        ui.horizontal(|ui| {
            if ui.add(Button::new("Open my drawing")).clicked() {
                opened = Some(copy.clone());
            }
            if ui.add(Button::new("Discard it")).clicked() {
                discarded = Some(copy.id.clone());
            }
        });
    }
    let is_closed = super::buttons(ui, &["Keep for later"], true).is_some();
    let is_over = is_closed || opened.is_some();
    if let Some(copy) = opened {
        lab.leave(Leaving::Recover(copy));
    }
    if let Some(id) = discarded {
        lab.discard_copy(id);
    }
    (is_over || lab.recovery.drawings.is_empty()).then_some(0)
}

fn ago(age: Duration) -> String {
    let units = [(86_400, "day"), (3600, "hour"), (60, "minute")];
    match units.into_iter().find(|&(seconds, _)| age.as_secs() >= seconds) {
        Some((seconds, unit)) => format!("{} ago", counted(age.as_secs() / seconds, unit)),
        None => "a moment ago".to_owned(),
    }
}
