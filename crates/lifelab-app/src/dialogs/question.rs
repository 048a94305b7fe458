//! The choice between the ways to read a file, or between the patterns in it.

use std::collections::HashMap;

use egui::{Image, Rect, TextureHandle, TextureOptions, Ui, vec2};
use lifelab_session::{Choice, OtherAnswer, Preview, Question, Reading};

use crate::{
    lab::Lab,
    theme::{self, MUTED, TEXT},
    widgets::{self, checked_field, optional},
};

#[derive(Default)]
pub struct QuestionForm {
    typed: String,
    /// The previews, by their choices' labels.
    textures: HashMap<String, TextureHandle>,
}

impl QuestionForm {
    /// Sends the answer once there is one.
    pub fn show(&mut self, ui: &mut Ui, lab: &mut Lab, question: &Question) -> Option<usize> {
        ui.label(&question.text);
        let chosen = question.choices.iter().filter(|choice| self.card(ui, choice)).last();
        let typed = question.other.and_then(|other| self.other(ui, lab, other));
        let labels = if question.other.is_some() { &["Use that", "Cancel"][..] } else { &["Cancel"] };
        let pressed = super::buttons(ui, labels, typed.is_some());
        let reading = typed.filter(|_| pressed == Some(0)).or(chosen.map(|choice| choice.reading.clone()));
        let Some(reading) = reading else { return pressed };
        lab.doc.send(question.clone().answer(reading));
        Some(0)
    }

    /// Whether it was clicked.
    fn card(&mut self, ui: &mut Ui, Choice { label, preview, .. }: &Choice) -> bool {
        let size = vec2(ui.available_width(), if preview.is_some() { 64.0 } else { 40.0 });
        let name = preview.as_ref().map_or(label.clone(), |preview| format!("{label}: {}", preview.summary));
        let card = widgets::card(ui, &name, size, false);
        let mut text = card.rect.shrink2(vec2(14.0, 11.0));
        if let Some(Preview { summary, pixels }) = preview {
            let texture = self.textures.entry(label.clone()).or_insert_with(|| {
                ui.ctx().load_texture(label, widgets::image(Preview::SIZE, pixels), TextureOptions::LINEAR)
            });
            let place = Rect::from_min_size(card.rect.shrink(8.0).min, vec2(72.0, 48.0));
            Image::new(&*texture).corner_radius(6).paint_at(ui, place);
            text.min.x = place.right() + 12.0;
            widgets::paint_text(ui, text.translate(vec2(0.0, 23.0)), summary, theme::regular(12.5), MUTED, 1);
        }
        widgets::paint_text(ui, text, label, theme::regular(14.0), TEXT, 1);
        card.on_hover_text(name).clicked()
    }

    fn other(&mut self, ui: &mut Ui, lab: &Lab, other: OtherAnswer) -> Option<Reading> {
        match other {
            OtherAnswer::Number(most) => {
                let parse = optional(|text| {
                    let number = text.parse().ok().filter(|number| (1..=most).contains(number));
                    number.map(Reading::Pattern).ok_or_else(|| format!("write a number from 1 to {most}"))
                });
                let hint = format!("1 to {most}");
                checked_field(ui, "The number of another pattern", &mut self.typed, &hint, parse)?
            }
            OtherAnswer::Rule(states) => {
                let parse = optional(|text| match lab.parse_rule(text)?.rule.states() {
                    own if own < states => Err(format!("that rule has only {own} states")),
                    _ => Ok(Reading::Rule(text.to_owned())),
                });
                checked_field(ui, "Another rule", &mut self.typed, &format!("B2/S/C{states}"), parse)?
            }
        }
    }
}
