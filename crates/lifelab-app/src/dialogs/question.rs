//! The choice between the ways to read a file.

use egui::{Ui, vec2};
use lifelab_session::{OtherAnswer, Question, Reading};

use crate::{
    lab::Lab,
    theme::{self, GROUND, TEXT},
    widgets::{self, checked_field, optional},
};

/// Gives the answer, or `Some(None)` if the user cancels.
pub fn show(ui: &mut Ui, lab: &Lab, question: &Question, typed: &mut String) -> Option<Option<Reading>> {
    ui.label(&question.words);
    let is_clicked = |(label, _): &&(String, Reading)| {
        let card = widgets::card(ui, label, vec2(ui.available_width(), 40.0), GROUND, false);
        widgets::paint_text(ui, card.rect.shrink2(vec2(14.0, 11.0)), label, theme::regular(14.0), TEXT, 1);
        card.on_hover_text(label).clicked()
    };
    let chosen = question.choices.iter().filter(is_clicked).last().map(|(_, reading)| reading.clone());
    let other = match question.other {
        None => return super::buttons(ui, &["Cancel"], true).map(|_| None).or(chosen.map(Some)),
        Some(OtherAnswer::Number(most)) => {
            let parse = optional(|text| {
                let number = text.parse().ok().filter(|number| (1..=most).contains(number));
                number.map(Reading::Pattern).ok_or_else(|| format!("write a number from 1 to {most}"))
            });
            checked_field(ui, "Another, by its number", typed, &format!("1 to {most}"), parse)
        }
        Some(OtherAnswer::Rule(states)) => {
            let parse = optional(|text| match lab.parse_rule(text)?.rule.states() {
                own if own < states => Err(format!("that rule has only {own} states")),
                _ => Ok(Reading::Rule(text.to_owned())),
            });
            checked_field(ui, "Another rule", typed, &format!("B2/S/C{states}"), parse)
        }
    };
    let other = other.flatten();
    let pressed = super::buttons(ui, &["Use that", "Cancel"], other.is_some());
    pressed.map(|button| other.filter(|_| button == 0)).or(chosen.map(Some))
}
