//! Reading the pattern from a source, and asking the user where that can be done in more than one way.

use lifelab_core::{
    format::{self, Choice, ReadError, ReadOptions, Syntax, harmless},
    open::with_own_folder,
    rule::RuleSources,
    start::{self, Edges, Overrides},
    wording,
};

use super::{Document, setting::declared_name};
use crate::{
    Activity, Load, Response, Source,
    error::Error,
    question, storage,
    timeline::{Keyframe, Timeline},
};

/// The memory in which a pattern must be read to have a preview.
const PREVIEW_MEMORY: u64 = 4 << 20;

impl Document {
    /// Opens or pastes a pattern, unless a question must be answered first.
    pub(super) fn load(&mut self, load: Load) -> Result<Response, Error> {
        let pick = |load: &Load, number| self.document(load, Some(number)).ok();
        let mut document = match self.document(&load, None) {
            Ok(document) => document,
            Err(error) => {
                let question = question::about(&load, &error, self.world.rule(), &pick).ok_or(error)?;
                return Ok(Response::Question(question.into()));
            }
        };
        // A file opens in its likeliest way, and any others are offered beside that.
        let others = question::about_other_ways(&load, &document, &pick).map(Box::new);
        document
            .warnings
            .retain(|warning| !matches!(warning.choice, Some(Choice::Pattern | Choice::PairOrder)));
        if load.is_paste {
            return others.map_or_else(|| self.start_paste(document, &load), |it| Ok(Response::Question(it)));
        }
        let (notes, opening) = ((&document).into(), self.revisions.next());
        self.start_timeline(Timeline::new(
            Keyframe::new(document.snapshot, 0),
            notes,
            load.source.seed(),
            opening,
        ))?;
        document.warnings.iter().for_each(|warning| self.notice(warning));
        Ok(Response::Opened(others))
    }

    /// Replaces the world with the last edit of a new timeline.
    pub(super) fn start_timeline(&mut self, timeline: Timeline) -> Result<(), Error> {
        let state = timeline.last_edit().clone();
        let (before, world) = (self.now(), self.world_in(&state)?);
        self.run.checkpoint_cost = self.now().saturating_sub(before);

        let old = &self.history.timeline;
        if !old.start().snapshot.pattern.is_empty()
            || old.drawings()[1].revision != 0
            || !old.left_out.is_empty()
        {
            self.remember();
        }
        self.history.redo.clear();
        self.history.adopt(timeline);
        self.set_paste(None);
        self.cancel_tasks(|activity| activity == Activity::Identifying);
        self.enter(world, state);
        self.reset_run();
        self.fit_opening();
        Ok(())
    }

    pub(super) fn remember_rule_file(&self, text: String) {
        let mut rule_files = self.shared.rule_files.borrow_mut();
        rule_files.retain(|known| declared_name(known) != declared_name(&text));
        rule_files.push(text);
    }

    /// The pattern from a source, under the rule and on the grid that are asked for. With `preview`, it is the pattern
    /// of that number, and must be small.
    fn document(&self, load: &Load, preview: Option<usize>) -> Result<format::Document, Error> {
        let Load { source, setting, readings, .. } = load;
        let (overrides, memory) = (self.overrides(setting)?, self.shared.config.options.memory);
        let rule = overrides.rule.as_ref().map(|spec| spec.rule.clone());
        let mut options =
            ReadOptions { rule_sources: self.rule_sources(), rule, memory, ..ReadOptions::default() };
        readings.iter().for_each(|reading| question::apply(reading, &mut options));
        if preview.is_some() {
            (options.pick, options.memory) = (preview, Some(PREVIEW_MEMORY));
        }
        let mut document = match source {
            &Source::Random(fill) => return Ok(overrides.fill(fill, memory)?),
            // It has been set on its grid already.
            Source::Loaded(document, _) => format::Document { frame: None, ..(**document).clone() },
            Source::Empty => format::Document::default(),
            Source::Library(name) => {
                let document = start::named(name, &options).ok_or(Error::UnknownName(harmless(name)))??;
                format::Document { names_rule: document.names_rule || document.name.is_some(), ..document }
            }
            Source::Text(text) => self.read(text.as_bytes(), options)?,
            Source::File { path, bytes } => {
                let name = question::file_name(path);
                let rule_sources = with_own_folder(self.rule_sources(), Some(path));
                let mut document = self
                    .read(bytes, ReadOptions { rule_sources, ..options })
                    .map_err(|error| Error::File(name.clone(), error))?;
                let name = name.strip_suffix(".gz").unwrap_or(&name);
                let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
                document.name = document.name.or(preview.is_none().then(|| stem.to_owned()));
                document
            }
            Source::Link(link) => storage::open_link(link)?,
        };
        document.names_rule |= overrides.rule.is_some();
        let size = overrides.size.filter(|_| overrides.edges != Some(Edges::Infinite));
        Ok(Overrides { size, ..overrides }.apply(document)?)
    }

    /// A pattern that names no rule takes the world's, if that has just the states that it uses.
    fn read(&self, bytes: &[u8], options: ReadOptions) -> Result<format::Document, ReadError> {
        let (mut result, rule) = (self.read_with_rule_files(bytes, &options), self.world.rule());
        // These formats have no room for a rule, so that one is missing says nothing.
        if let Ok(
            document @ format::Document {
                names_rule: false,
                syntax: Some(Syntax::Matrix | Syntax::Coordinates),
                ..
            },
        ) = &mut result
            && document.snapshot.rule != *rule
            && options.rule.is_none()
        {
            let words =
                format!("The pattern names no rule, so it runs under Life, and not {}.", wording::rule(rule));
            document.warnings.push(words.into());
        }
        let states = result.as_ref().err().and_then(|error| question::states_without_rule(&error.problem));
        if options.rule.is_some() || states != Some(rule.states()) {
            return result;
        }
        let mut document = format::read(bytes, &ReadOptions { rule: Some(rule.clone()), ..options })?;
        let rule = wording::rule(rule);
        document
            .warnings
            .push(format!("The pattern names no rule, so it runs under the one in use, {rule}.").into());
        Ok(document)
    }

    /// A rule file that has been opened comes after one that lies beside the pattern, and before any other rule of
    /// its name. The world's own serves where nothing else does.
    fn read_with_rule_files(
        &self,
        bytes: &[u8],
        options: &ReadOptions,
    ) -> Result<format::Document, ReadError> {
        let plain = format::read(bytes, options);
        let own_folder = options
            .rule_sources
            .folders
            .first()
            .filter(|first| !self.shared.config.rule_folders.contains(first));
        let is_beside =
            |name: &str| own_folder.is_some_and(|folder| folder.join(format!("{name}.rule")).is_file());
        let may_be_meant = |text: &&str| match (declared_name(text), &plain) {
            (Some(name), _) if is_beside(name) => false,
            (Some(name), Ok(format::Document { snapshot, names_rule: true, .. })) => {
                name == snapshot.rule.to_string() || name.parse().as_ref() == Ok(&snapshot.rule)
            }
            (_, Err(error)) => error.problem.choice() == Some(Choice::Rule),
            _ => false,
        };
        let own = self.world.rule().file_text().filter(|_| plain.is_err());
        let rule_files = self.shared.rule_files.borrow();
        let texts = rule_files.iter().map(String::as_str).chain(own).filter(may_be_meant);
        let mut results = texts.map(|text| {
            let rule_sources =
                RuleSources { embedded: Some(text.to_owned()), ..options.rule_sources.clone() };
            format::read(bytes, &ReadOptions { rule_sources, ..options.clone() })
        });
        // A file that the pattern does not name makes no difference.
        let outcome = |result: &Result<format::Document, ReadError>| {
            result.as_ref().map(|document| document.snapshot.rule.clone()).map_err(ToString::to_string)
        };
        results.find(|result| outcome(result) != outcome(&plain)).unwrap_or(plain)
    }
}
