//! Opening a pattern, and changing the rule or the grid under one.

use lifelab_core::{
    Lattice, Pattern, Rule, Snapshot,
    format::{self, Document, ReadOptions, harmless},
    rule::{RuleSources, RuleSpec},
    start::{self, Edges, Overrides},
};
use lifelab_front::{rules, start::with_own_folder};

use super::{Session, editing::visible};
use crate::{
    Event, Notes, Setting, Source, Task,
    history::{Mark, Story},
    refusal::Refusal,
    storage,
};

impl Session {
    pub(super) fn open(&mut self, source: Source, setting: &Setting) -> Result<(), Refusal> {
        let seed = match source {
            Source::Random(fill) => Some(fill.seed),
            Source::Loaded(_, seed) => seed,
            _ => None,
        };
        let (earlier, document, edition) = match source {
            Source::Recovery(blob) => {
                let (earlier, document) = storage::open_recovery(&blob, self.config.options.memory)?;
                (earlier, document, self.safekeeping.next_edition())
            }
            source => (None, self.load(source, &self.overrides(setting)?)?, 0),
        };
        let Document { snapshot, name, author, comments, warnings, .. } = document;
        let state = Mark::new(snapshot, edition);
        let (before, world) = (self.now(), self.world_in(&state)?);
        self.run.checkpoint_cost = self.now().saturating_sub(before);
        let start = earlier
            .map_or(state.clone(), |earlier| Mark::new(earlier.snapshot, self.safekeeping.next_edition()));
        let (notes, opening) = (Notes { name, author, comments }, self.safekeeping.next_edition());
        // The edits between a recovered start and the last one are not known.
        let story = Story::new(start, notes, seed, opening).after_gap(state.clone());

        let old = &self.history.story;
        if !(old.start().snapshot.pattern.is_empty() && old.drawings()[1].edition == 0) {
            self.remember();
        }
        self.history.redo.clear();
        self.history.adopt(story);
        self.set_paste(None);
        self.errands.retain(|(task, _)| *task != Task::Identifying);
        self.enter(world, state);
        self.start_afresh();
        self.fit_opening();
        self.events.push(Event::Opened);
        warnings.iter().for_each(|warning| self.notice(warning));
        Ok(())
    }

    /// The pattern from a source, under the rule and on the grid that are asked for.
    pub(super) fn load(&self, source: Source, overrides: &Overrides) -> Result<Document, Refusal> {
        let (memory, rule) =
            (self.config.options.memory, overrides.rule.as_ref().map(|spec| spec.rule.clone()));
        let options =
            ReadOptions { rule_sources: self.rule_sources(), rule, memory, ..ReadOptions::default() };
        let document = match source {
            Source::Random(fill) => return Ok(overrides.fill(fill, memory)?),
            // It has been set on its grid already.
            Source::Loaded(document, _) => Document { frame: None, ..*document },
            Source::Empty => Document::default(),
            Source::Library(name) => {
                let document =
                    start::named(&name, &options).ok_or(Refusal::UnknownName(harmless(&name)))??;
                Document { names_rule: document.names_rule || document.name.is_some(), ..document }
            }
            Source::Text(text) => format::read(text.as_bytes(), &options)?,
            Source::File { path, bytes } => {
                let name = harmless(&path.file_name().unwrap_or_default().to_string_lossy());
                let rule_sources = with_own_folder(self.rule_sources(), Some(&path));
                let mut document = format::read(&bytes[..], &ReadOptions { rule_sources, ..options })
                    .map_err(|error| Refusal::File(name.clone(), error))?;
                let name = name.strip_suffix(".gz").unwrap_or(&name);
                document
                    .name
                    .get_or_insert_with(|| name.rsplit_once('.').map_or(name, |(stem, _)| stem).to_owned());
                document
            }
            Source::Link(link) => storage::open_link(&link)?,
            Source::Recovery(blob) => storage::open_recovery(&blob, memory)?.1,
        };
        let size = overrides.size.filter(|_| overrides.edges != Some(Edges::Infinite));
        Ok(Overrides { size, ..overrides.clone() }.apply(document)?)
    }

    pub(super) fn overrides(&self, Setting { rule, size, edges }: &Setting) -> Result<Overrides, Refusal> {
        let parse = |text: &String| match text.trim_start().strip_prefix("@RULE") {
            Some(file) => {
                let sources =
                    RuleSources { embedded: Some(text.trim_start().to_owned()), folders: Vec::new() };
                RuleSpec::parse(file.split_whitespace().next().unwrap_or_default(), &sources)
            }
            // The world's own rule may have come inside its pattern.
            None => {
                let embedded = self.world.rule().file_text().map(str::to_owned);
                rules::parse(text, &RuleSources { embedded, ..self.rule_sources() })
            }
        };
        Ok(Overrides { rule: rule.as_ref().map(parse).transpose()?, size: *size, edges: *edges })
    }

    /// Keeps the visible cells. They stay where they are if they lie on the new grid, and are centred if not.
    pub(super) fn change(&mut self, mut overrides: Overrides) -> Result<(), Refusal> {
        let old = self.state().snapshot.clone();
        let names_grid = overrides.rule.as_ref().is_some_and(|spec| spec.space.is_some());
        let own_edges = Some(Edges::of(&old.space)).filter(|&edges| edges != Edges::Infinite && !names_grid);
        overrides.edges = overrides.edges.or(own_edges);
        overrides.size.take_if(|&mut size| {
            overrides.edges == Some(Edges::Infinite) || (!names_grid && Some(size) == old.space.size())
        });
        let empty = overrides.apply(Snapshot { pattern: Pattern::default(), ..old.clone() }.into())?.snapshot;

        let pattern = self.in_states_of(&empty.rule, visible(&old), &old.rule);
        let stays = pattern.bounding_box().is_none_or(|bounds| empty.space.holds(&bounds))
            && (empty.rule.lattice() != Lattice::Triangular
                || old.space.corner().is_odd() == empty.space.corner().is_odd());
        let placed = if stays {
            pattern
        } else {
            let rule = RuleSpec { rule: empty.rule.clone(), space: Some(empty.space), warning: None };
            let cells = Snapshot { pattern, space: old.space, ..empty.clone() };
            Overrides { rule: Some(rule), ..Overrides::default() }.apply(cells.into())?.snapshot.pattern
        };
        self.replace(empty.edited(|_| placed), false)?;
        if old.space != empty.space && (!stays || empty.space.size().is_some()) {
            self.fit_opening();
        }
        if let Some(warning) = overrides.rule.and_then(|spec| spec.warning) {
            self.notice(warning);
        }
        Ok(())
    }

    /// Cells that were under the rule `from`, in states that `rule` has.
    pub(super) fn in_states_of(&mut self, rule: &Rule, cells: Pattern, from: &Rule) -> Pattern {
        if from.is_history() && !rule.is_history() {
            return cells.odd_states();
        }
        let exists = |state: u8| u16::from(state) < rule.states();
        if rule.states() >= from.states() || exists(cells.highest_state()) {
            return cells;
        }
        self.notice(format!(
            "{rule} has {} states, so the cells in higher ones are now in state 1.",
            rule.states()
        ));
        cells.map_states(|state| if exists(state) { state } else { 1 })
    }

    fn rule_sources(&self) -> RuleSources {
        RuleSources { folders: self.config.rule_folders.clone(), embedded: None }
    }
}
