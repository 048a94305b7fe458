//! The experiment that is under way, and what each kind has found.

use std::path::Path;

use egui::{ColorImage, TextureHandle, TextureOptions};
use lifelab_core::{rule::Detail, start::Edges};
use lifelab_session::{Chart, Experiment, ExperimentEvent, Findings, RequestId, Source};

use super::{Dialog, Lab};
use crate::{Request, widgets};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Kind {
    #[default]
    Batch,
    Census,
    Check,
}

#[derive(Default)]
pub struct Experiments {
    /// The kind whose form is shown.
    pub kind: Kind,
    pub batch: BatchForm,
    pub census: CensusForm,
    pub check: CheckForm,
    /// The request and the kind of what is under way, and the share that is done.
    pub running: Option<(RequestId, Kind, f32)>,
    /// The last findings of each kind, with the picture of their chart.
    pub found: [Option<(Findings, Option<TextureHandle>)>; 3],
}

pub struct BatchForm {
    pub sizes: String,
    pub amounts: String,
    pub edges: Edges,
    pub rules: String,
    pub replicates: String,
    pub limit: String,
    pub seed: String,
}

impl Default for BatchForm {
    fn default() -> Self {
        let [sizes, amounts, rules, replicates, limit, seed] =
            ["30", "10%..90%:10%", "Life", "100", "100,000", ""].map(str::to_owned);
        Self { sizes, amounts, edges: Edges::Wrap, rules, replicates, limit, seed }
    }
}

pub struct CensusForm {
    pub soups: String,
    pub rule: String,
    pub seed: String,
}

impl Default for CensusForm {
    fn default() -> Self {
        Self { soups: "1,000".into(), rule: "Life".into(), seed: String::new() }
    }
}

pub struct CheckForm {
    /// The start, and then the answers.
    pub files: Vec<Source>,
    /// Without any, the start's file says.
    pub edges: Option<Edges>,
    pub answer: Option<Detail>,
    pub rule: String,
    pub generations: String,
}

impl Default for CheckForm {
    fn default() -> Self {
        Self {
            files: Vec::new(),
            edges: Some(Edges::Wrap),
            answer: None,
            rule: String::new(),
            generations: "1".into(),
        }
    }
}

pub fn is_named_like_a_start(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.to_string_lossy().to_lowercase().contains("start"))
}

impl Lab {
    pub(super) fn show_experiments(&mut self, is_check: bool) {
        let kind = &mut self.experiments.kind;
        if is_check != (*kind == Kind::Check) {
            *kind = if is_check { Kind::Check } else { Kind::Batch };
        }
        self.ask(Dialog::Experiments);
    }

    /// Whether a file that comes now is to be marked, and not opened.
    pub(super) fn is_checking(&self) -> bool {
        matches!(self.messages.dialog, Some(Dialog::Experiments)) && self.experiments.kind == Kind::Check
    }

    /// A file that comes again takes the place of its older self.
    pub(super) fn take_checked_file(&mut self, file: Source) {
        let files = &mut self.experiments.check.files;
        match files.iter().skip(1).position(|other| path_of(other) == path_of(&file)) {
            Some(index) => files[index + 1] = file,
            None => files.push(file),
        }
        self.forget_marks();
        self.read_next_dropped();
    }

    /// Marks must not stand beside other files or settings than their own.
    pub fn forget_marks(&mut self) {
        self.experiments.found[Kind::Check as usize] = None;
        if matches!(self.experiments.running, Some((_, Kind::Check, _))) {
            self.stop_experiment();
        }
    }

    pub fn start_experiment(&mut self, experiment: Experiment) {
        let request = self.doc.client.new_id();
        self.experiments.running = Some((request, self.experiments.kind, 0.0));
        self.platform.request(Request::Experiment(Some((request, experiment))));
    }

    pub fn stop_experiment(&mut self) {
        self.experiments.running = None;
        self.platform.request(Request::Experiment(None));
    }

    pub(super) fn take_experiment_event(&mut self, request: RequestId, event: ExperimentEvent) {
        let Some((_, kind, _)) = self.experiments.running.take_if(|(own, ..)| *own == request) else {
            return;
        };
        match event {
            ExperimentEvent::Progress(share) => self.experiments.running = Some((request, kind, share)),
            ExperimentEvent::Ended(Err(error)) => self.messages.error = Some(error),
            ExperimentEvent::Ended(Ok(findings)) => {
                let most = self.ctx.input(|input| input.max_texture_side);
                let load =
                    |chart| self.ctx.load_texture("chart", fitted(chart, most), TextureOptions::LINEAR);
                let texture = findings.chart.as_ref().map(load);
                self.experiments.found[kind as usize] = Some((findings, texture));
                if !matches!(self.messages.dialog, Some(Dialog::Experiments)) {
                    self.notify("The experiment has ended. Choose Experiments to see what it found");
                }
            }
        }
    }

    /// Where the user's rule files are, for a request.
    pub fn rule_folders(&self) -> Vec<String> {
        self.files.rule_folders.iter().map(|folder| folder.to_string_lossy().into_owned()).collect()
    }
}

pub fn path_of(file: &Source) -> &Path {
    if let Source::Path(path) | Source::File { path, .. } = file { path } else { Path::new("") }
}

/// A chart's picture, with rows and columns left out if it is larger than a texture may be.
fn fitted(chart: &Chart, most: usize) -> ColorImage {
    let stride = (chart.size[0].max(chart.size[1]) as usize).div_ceil(most);
    let rows = chart.pixels.as_chunks::<4>().0.chunks(chart.size[0] as usize).step_by(stride);
    let pixels = Vec::from_iter(rows.flat_map(|row| row.iter().step_by(stride).copied()));
    widgets::image(chart.size.map(|side| side.div_ceil(stride as u32)), pixels.as_flattened())
}
