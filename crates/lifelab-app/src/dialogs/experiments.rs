//! The forms for a batch, a census and marking, each above what it has found.

use egui::{Label, ProgressBar, RichText, ScrollArea, Stroke, Ui, vec2};
use lifelab_core::{
    lists::List, numbers, pattern::Amount, request::Parse, rule::Detail, start::Edges, wording::name_of,
};
use lifelab_session::Experiment;
use serde_json::{Value, json};

use crate::{
    Request,
    lab::{
        Lab,
        experiments::{Kind, path_of},
    },
    theme,
    widgets::{self, Button, checked_field, chips, optional},
};

const KINDS: [(Kind, &str); 3] =
    [(Kind::Batch, "Batch"), (Kind::Census, "Census"), (Kind::Check, "Check an answer")];

pub fn show(ui: &mut Ui, lab: &mut Lab) -> Option<usize> {
    let kind = chips(ui, &lab.experiments.kind, KINDS).unwrap_or(lab.experiments.kind);
    lab.experiments.kind = kind;
    let (experiment, label) = match kind {
        Kind::Batch => (batch(ui, lab), "Run the batch"),
        Kind::Census => (census(ui, lab), "Take the census"),
        Kind::Check => (check(ui, lab), "Mark"),
    };
    ui.add_space(8.0);
    let row = ui.horizontal_wrapped(|ui| {
        if let Some((_, _, share)) = lab.experiments.running {
            if ui.add(Button::new("Stop").at_least(130.0, 36.0)).clicked() {
                lab.stop_experiment();
            }
            ui.add(ProgressBar::new(share).show_percentage().desired_width(160.0));
        } else {
            let button =
                ui.add_enabled(experiment.is_some(), Button::new(label).primary().at_least(130.0, 36.0));
            if let Some(experiment) = experiment.filter(|_| button.clicked()) {
                let experiment = experiment(lab);
                lab.start_experiment(experiment);
            }
            save_buttons(ui, lab, kind);
        }
        ui.add(Button::new("Close").at_least(80.0, 36.0)).clicked()
    });
    findings(ui, lab, kind);
    row.inner.then_some(0)
}

/// What makes the experiment of a form that is filled in rightly. A seed is drawn only once it is run.
type Maker = Option<Box<dyn FnOnce(&mut Lab) -> Experiment>>;

fn maker(mut request: Value, seed: Option<u64>, kind: fn(String) -> Experiment) -> Maker {
    Some(Box::new(move |lab| {
        request["seed"] = seed.unwrap_or_else(|| lab.platform.seed()).into();
        request["rule_folders"] = lab.rule_folders().into();
        kind(request.to_string())
    }))
}

/// A field whose text goes into a request, if it is a `T`.
fn field<T: Parse>(ui: &mut Ui, name: &str, text: &mut String, hint: &str) -> Option<String> {
    checked_field(ui, name, text, hint, |text| T::parse(text).map(|_| text.to_owned()))
}

fn seed_field(ui: &mut Ui, text: &mut String) -> Option<Option<u64>> {
    checked_field(ui, "Seed", text, "random", optional(numbers::word))
}

fn batch(ui: &mut Ui, lab: &mut Lab) -> Maker {
    ui.label(theme::muted(
        "Run many random grids to their end, and compare how long they live and what is left.",
    ));
    let form = &mut lab.experiments.batch;
    let (sizes, amounts, rules) = ui.columns_const(|[left, middle, right]| {
        (
            field::<List<(u64, u64)>>(left, "Sizes", &mut form.sizes, "30, or 10..50:10"),
            field::<List<Amount>>(middle, "Live cells", &mut form.amounts, "50, or 20%,35%"),
            field::<String>(right, "Rules", &mut form.rules, "Life,HighLife"),
        )
    });
    let (replicates, limit, seed) = ui.columns_const(|[left, middle, right]| {
        (
            field::<u64>(left, "Runs of each", &mut form.replicates, "100"),
            field::<u64>(middle, "Longest run", &mut form.limit, "100,000"),
            seed_field(right, &mut form.seed),
        )
    });
    widgets::caption(ui, "Edges");
    form.edges = chips(ui, &form.edges, widgets::EDGES).unwrap_or(form.edges);
    let request = json!({
        "sizes": sizes?, "amounts": amounts?, "rules": rules.filter(|rules| !rules.is_empty()),
        "edges": form.edges.name(), "replicates": replicates?, "limit": limit?,
    });
    maker(request, seed?, Experiment::Batch)
}

fn census(ui: &mut Ui, lab: &mut Lab) -> Maker {
    ui.label(theme::muted(
        "Run many small random patterns, called soups, to their end, and count the objects that they leave.",
    ));
    let form = &mut lab.experiments.census;
    let (soups, rule, seed) = ui.columns_const(|[left, middle, right]| {
        (
            field::<u64>(left, "Soups", &mut form.soups, "1,000"),
            field::<String>(middle, "Rule", &mut form.rule, "Life, or B36/S23"),
            seed_field(right, &mut form.seed),
        )
    });
    maker(json!({ "soups": soups?, "rule": rule.filter(|rule| !rule.is_empty()) }), seed?, Experiment::Census)
}

fn check(ui: &mut Ui, lab: &mut Lab) -> Maker {
    const EDGES: [(Option<Edges>, &str); 4] = [
        (Some(Edges::Wrap), "Wrap round"),
        (Some(Edges::Dead), "Dead"),
        (Some(Edges::Border), "Dead border"),
        (None, "As the file says"),
    ];
    const ANSWERS: [(Option<Detail>, &str); 5] = [
        (None, "The new grid"),
        (Some(Detail::Counts), "Neighbour counts"),
        (Some(Detail::Births), "Births"),
        (Some(Detail::Deaths), "Deaths"),
        (Some(Detail::Survivals), "Survivals"),
    ];
    ui.label(theme::muted("Give the grid that your program started from, and the answer that it saved. lifelab says what is wrong, if anything is."));
    files(ui, lab);
    let form = &mut lab.experiments.check;
    let before = (form.rule.clone(), form.generations.clone(), form.edges, form.answer);
    let (rule, generations) = ui.columns_const(|[left, right]| {
        let rule = field::<String>(left, "Rule", &mut form.rule, "the file’s, or Life");
        (rule, field::<u64>(right, "Generations", &mut form.generations, "1"))
    });
    widgets::caption(ui, "Edges");
    form.edges = chips(ui, &form.edges, EDGES).unwrap_or(form.edges);
    widgets::caption(ui, "The answer is");
    form.answer = chips(ui, &form.answer, ANSWERS).unwrap_or(form.answer);
    let (edges, answer, is_ready) = (form.edges, form.answer, form.files.len() > 1);
    if before != (form.rule.clone(), form.generations.clone(), edges, answer) {
        lab.forget_marks();
    }
    let mut request = json!({
        "rule": rule.filter(|rule| !rule.is_empty()), "generations": generations?,
        "edges": edges.map(Edges::name), "answer": answer.map(Detail::name),
    });
    let make = move |lab: &mut Lab| {
        request["rule_folders"] = lab.rule_folders().into();
        let files = &lab.experiments.check.files;
        Experiment::Check(request.to_string(), files[0].clone(), files[1..].to_vec())
    };
    is_ready.then(|| Box::new(make) as _)
}

/// The place to drop a start and its answers.
fn files(ui: &mut Ui, lab: &mut Lab) {
    let is_hovered = ui.input(|input| !input.raw.hovered_files.is_empty());
    let edge = Stroke::new(1.5, if is_hovered { theme::ACCENT } else { theme::LINE });
    egui::Frame::new().stroke(edge).corner_radius(10).inner_margin(12).show(ui, |ui| {
        ui.set_width(ui.available_width());
        let files = &mut lab.experiments.check.files;
        let names =
            Vec::from_iter(files.iter().map(|file| name_of(path_of(file).file_name().unwrap_or_default())));
        let start = names.first().map_or("Drop its file here", String::as_str);
        let answers = names.get(1..).filter(|names| !names.is_empty()).map(|names| names.join(", "));
        let answers = answers.as_deref().unwrap_or("Then drop its file here, or several");
        widgets::facts(ui, "checked", [("Start", start), ("Answer", answers)].into_iter());
        let pressed = ui.horizontal_wrapped(|ui| {
            let pick = if files.is_empty() { "Choose the start…" } else { "Choose an answer…" };
            let buttons =
                [(pick, true), ("Swap them", files.len() == 2), ("Remove the files", !files.is_empty())];
            buttons.map(|(label, is_enabled)| ui.add_enabled(is_enabled, Button::new(label)).clicked())
        });
        match pressed.inner {
            [true, ..] => return lab.platform.request(Request::PickFile),
            [_, true, _] => files.reverse(),
            [.., true] => files.clear(),
            _ => return,
        }
        lab.forget_marks();
    });
}

fn save_buttons(ui: &mut Ui, lab: &mut Lab, kind: Kind) {
    let Some((found, _)) = &lab.experiments.found[kind as usize] else { return };
    let picture = if kind == Kind::Batch {
        ("Save the plot…", "batch.png")
    } else {
        ("Save the gallery…", "census.png")
    };
    let files = [
        (("Save the runs as CSV…", "runs.csv"), found.table.as_ref()),
        (picture, found.chart.as_ref().map(|chart| &chart.png)),
    ];
    let mut chosen = None;
    for ((label, name), bytes) in files {
        if bytes.is_some() && ui.add(Button::new(label).at_least(0.0, 36.0)).clicked() {
            chosen = bytes.map(|bytes| (name, bytes.clone()));
        }
    }
    if ui.add(Button::new("Copy the report").at_least(0.0, 36.0)).clicked() {
        lab.platform.request(Request::Copy(found.text.clone()));
        lab.notify("Copied");
    }
    chosen.into_iter().for_each(|(name, bytes)| lab.save_bytes(name, bytes));
}

fn findings(ui: &mut Ui, lab: &Lab, kind: Kind) {
    /// Laying out more would hold up every frame.
    const MOST_LINES: usize = 400;
    let Some((found, texture)) = &lab.experiments.found[kind as usize] else { return };
    ui.add_space(8.0);
    if let Some((chart, texture)) = found.chart.as_ref().zip(texture.as_ref()) {
        let size = vec2(chart.size[0] as f32, chart.size[1] as f32) / 2.0;
        let size = size * (ui.available_width() / size.x).min(1.0);
        let name =
            if kind == Kind::Batch { "A plot of the tables below" } else { "A gallery of the objects below" };
        ui.add(egui::Image::new((texture.id(), size)).alt_text(name));
    }
    let mut text = String::from_iter(found.text.split_inclusive('\n').take(MOST_LINES));
    if text.len() < found.text.len() {
        text += "…\nCopy the report to see the rest.";
    }
    ScrollArea::horizontal()
        .show(ui, |ui| ui.add(Label::new(RichText::new(text).monospace()).extend().selectable(true)));
}
