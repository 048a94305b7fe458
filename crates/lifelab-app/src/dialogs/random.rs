//! The form for a random fill.

use egui::Ui;
use lifelab_core::{Rule, numbers, pattern::Fill, rule::RuleSpec, start::Edges};
use lifelab_session::{Setting, Source};

use crate::{
    lab::{Lab, Leaving, Screen},
    widgets,
};

/// A name, and a size, an amount and edges.
const PRESETS: [(&str, (&str, &str, Edges)); 4] = [
    ("Tiny", ("12", "50", Edges::Wrap)),
    ("Walled in", ("50", "50%", Edges::Dead)),
    ("Medium", ("100", "35%", Edges::Wrap)),
    ("Huge", ("1024", "35%", Edges::Wrap)),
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
        let rule = if lab.window.screen == Screen::Start {
            Rule::default()
        } else {
            lab.doc.client.properties().rule.clone()
        };
        let settings = &lab.settings;
        Self {
            size: settings.fill_size.clone(),
            amount: settings.fill_amount.clone(),
            edges: Edges::ALL
                .into_iter()
                .find(|edges| edges.name() == settings.fill_edges)
                .unwrap_or(Edges::Wrap),
            seed: String::new(),
            rule: rule.name().map_or_else(|| rule.to_string(), str::to_owned),
            reading: None,
        }
    }

    /// It stays open until the fill has been made, so that one that is refused can be put right.
    pub fn show(&mut self, ui: &mut Ui, lab: &mut Lab) -> Option<usize> {
        let presets = PRESETS.map(|(name, preset)| (preset, name));
        if let Some((size, amount, edges)) =
            widgets::chips(ui, &(&*self.size, &*self.amount, self.edges), presets)
        {
            (self.size, self.amount, self.edges) = (size.to_owned(), amount.to_owned(), edges);
        }
        let (size, amount) = ui.columns_const(|[left, right]| {
            (
                widgets::checked_field(left, "Size", &mut self.size, "100, or 120x80", numbers::size),
                widgets::checked_field(
                    right,
                    "Live cells: a count or %",
                    &mut self.amount,
                    "50, or 30%",
                    numbers::amount,
                ),
            )
        });
        widgets::caption(ui, "Edges");
        self.edges = widgets::chips(ui, &self.edges, widgets::EDGES).unwrap_or(self.edges);
        let (spec, seed) = ui.columns_const(|[left, right]| {
            let read = |text: &str| {
                self.reading.take_if(|(read, _)| read != text);
                self.reading.get_or_insert_with(|| (text.to_owned(), lab.parse_rule(text))).1.clone()
            };
            (
                widgets::checked_field(left, "Rule", &mut self.rule, "Life, or B36/S23", read),
                widgets::checked_field(
                    right,
                    "Seed",
                    &mut self.seed,
                    "random",
                    widgets::optional(numbers::word),
                ),
            )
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
