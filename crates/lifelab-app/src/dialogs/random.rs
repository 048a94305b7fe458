//! The form for a random fill.

use egui::Ui;
use lifelab_core::{numbers, pattern::Fill, request::Parse, rule::RuleSpec, start::Edges};
use lifelab_session::{Setting, Source};

use crate::{
    lab::{Lab, Leaving, Screen},
    widgets::{self, checked_field, chips, optional},
};

/// A size, an amount and edges, with their name.
const PRESETS: [((&str, &str, Edges), &str); 4] = [
    (("12", "50", Edges::Wrap), "Tiny"),
    (("50", "50%", Edges::Dead), "Walled in"),
    (("100", "35%", Edges::Wrap), "Medium"),
    (("1024", "35%", Edges::Wrap), "Huge"),
];

pub struct RandomForm {
    size: String,
    amount: String,
    edges: Edges,
    seed: String,
    rule: String,
    /// The rule's text as it was last read, which may mean reading a file, and what it means.
    reading: Option<(String, Result<RuleSpec, String>)>,
}

impl RandomForm {
    pub fn new(lab: &Lab) -> Self {
        // The start screen begins afresh, as its empty grid does.
        let in_use = (lab.window.screen != Screen::Start).then(|| lab.doc.client.properties().rule.clone());
        let (rule, settings) = (in_use.unwrap_or_default(), &lab.settings);
        let rule = rule.name().map_or_else(|| rule.to_string(), str::to_owned);
        let edges = Edges::parse(&settings.fill_edges).unwrap_or(Edges::Wrap);
        let (size, amount) = (settings.fill_size.clone(), settings.fill_amount.clone());
        Self { size, amount, edges, seed: String::new(), rule, reading: None }
    }

    /// It stays open until the fill has been made, so that one that is refused can be put right.
    pub fn show(&mut self, ui: &mut Ui, lab: &mut Lab) -> Option<usize> {
        if let Some((size, amount, edges)) = chips(ui, &(&*self.size, &*self.amount, self.edges), PRESETS) {
            (self.size, self.amount, self.edges) = (size.to_owned(), amount.to_owned(), edges);
        }
        let (size, amount) = ui.columns_const(|[left, right]| {
            let size = checked_field(left, "Size", &mut self.size, "100, or 120x80", numbers::size);
            let name = "Live cells: a count or %";
            (size, checked_field(right, name, &mut self.amount, "50, or 30%", numbers::amount))
        });
        widgets::caption(ui, "Edges");
        self.edges = chips(ui, &self.edges, widgets::EDGES).unwrap_or(self.edges);
        let (spec, seed) = ui.columns_const(|[left, right]| {
            let read = |text: &str| {
                self.reading.take_if(|(read, _)| read != text);
                self.reading.get_or_insert_with(|| (text.to_owned(), lab.parse_rule(text))).1.clone()
            };
            let spec = checked_field(left, "Rule", &mut self.rule, "Life, or B36/S23", read);
            (spec, checked_field(right, "Seed", &mut self.seed, "random", optional(numbers::word)))
        });

        let values = size.zip(amount).zip(spec.zip(seed));
        match (super::buttons(ui, &["Fill", "Cancel"], values.is_some())?, values) {
            (0, Some(((size, amount), (_, seed)))) => {
                let settings = &mut lab.settings;
                (settings.fill_size, settings.fill_amount) = (self.size.clone(), self.amount.clone());
                settings.fill_edges = self.edges.name().to_owned();
                let fill = Fill { amount, seed: seed.unwrap_or_else(|| lab.platform.seed()) };
                let rule = self.rule.trim().to_owned();
                let setting = Setting { rule: Some(rule), size: Some(size), edges: Some(self.edges) };
                lab.leave(Leaving::Open(Source::Random(fill), setting));
                None
            }
            (button, _) => Some(button),
        }
    }
}
