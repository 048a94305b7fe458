//! Reading the pattern from a source, and asking the user where that can be done in more than one way.

use lifelab_core::{
    format::{self, Choice, Document, ReadError, ReadOptions, Syntax, harmless},
    rule::RuleSources,
    start::{self, Edges, Overrides, with_own_folder},
    wording,
};

use super::{Session, setting::declared_name};
use crate::{
    Event, Purpose, Reading, Source,
    question::{self, Load},
    refusal::Refusal,
    storage,
};

impl Session {
    /// Opens or pastes a pattern, unless a question must be answered first.
    pub(super) fn load(&mut self, load: Load) -> Result<(), Refusal> {
        self.asked_about = None;
        let question = match self.document(&load) {
            Ok(mut document) => {
                // A file opens in its likeliest way, and any others are offered beside that.
                let others = question::about_other_ways(&load, &document);
                document
                    .warnings
                    .retain(|warning| !matches!(warning.choice, Some(Choice::Pattern | Choice::PairOrder)));
                match (load.purpose, &others) {
                    (Purpose::Open, _) => self.open(document, load.source.seed())?,
                    (Purpose::Paste, None) => self.start_paste(document)?,
                    (Purpose::Paste, Some(_)) => {}
                }
                others
            }
            Err(refusal) => Some(question::about(&load, &refusal, self.world.rule()).ok_or(refusal)?),
        };
        if let Some(question) = question {
            self.events.push(Event::Question(question));
            self.asked_about = Some(load);
        }
        Ok(())
    }

    pub(super) fn read_as(&mut self, reading: Option<Reading>) -> Result<(), Refusal> {
        let Some((mut load, reading)) = self.asked_about.take().zip(reading) else { return Ok(()) };
        match reading {
            Reading::Rule(rule) => load.setting.rule = Some(rule),
            reading => load.readings.push(reading),
        }
        self.load(load)
    }

    pub(super) fn remember_rule_file(&mut self, text: String) {
        self.rule_files.retain(|known| declared_name(known) != declared_name(&text));
        self.rule_files.push(text);
    }

    /// The pattern from a source, under the rule and on the grid that are asked for.
    fn document(&self, Load { source, setting, readings, .. }: &Load) -> Result<Document, Refusal> {
        let (overrides, memory) = (self.overrides(setting)?, self.config.options.memory);
        let rule = overrides.rule.as_ref().map(|spec| spec.rule.clone());
        let mut options =
            ReadOptions { rule_sources: self.rule_sources(), rule, memory, ..ReadOptions::default() };
        readings.iter().for_each(|reading| question::apply(reading, &mut options));
        let mut document = match source {
            &Source::Random(fill) => return Ok(overrides.fill(fill, memory)?),
            // It has been set on its grid already.
            Source::Loaded(document, _) => Document { frame: None, ..(**document).clone() },
            Source::Empty => Document::default(),
            Source::Library(name) => {
                let document = start::named(name, &options).ok_or(Refusal::UnknownName(harmless(name)))??;
                Document { names_rule: document.names_rule || document.name.is_some(), ..document }
            }
            Source::Text(text) => self.read(text.as_bytes(), options)?,
            Source::File { path, bytes } => {
                let name = question::file_name(path);
                let rule_sources = with_own_folder(self.rule_sources(), Some(path));
                let mut document = self
                    .read(bytes, ReadOptions { rule_sources, ..options })
                    .map_err(|error| Refusal::File(name.clone(), error))?;
                let name = name.strip_suffix(".gz").unwrap_or(&name);
                document
                    .name
                    .get_or_insert_with(|| name.rsplit_once('.').map_or(name, |(stem, _)| stem).to_owned());
                document
            }
            Source::Link(link) => storage::open_link(link)?,
        };
        document.names_rule |= overrides.rule.is_some();
        let size = overrides.size.filter(|_| overrides.edges != Some(Edges::Infinite));
        Ok(Overrides { size, ..overrides }.apply(document)?)
    }

    /// A pattern that names no rule takes the world's, if that has just the states that it uses.
    fn read(&self, bytes: &[u8], options: ReadOptions) -> Result<Document, ReadError> {
        let (mut result, rule) = (self.read_with_rule_files(bytes, &options), self.world.rule());
        // These formats have no room for a rule, so that one is missing says nothing.
        if let Ok(
            document @ Document {
                names_rule: false, syntax: Some(Syntax::Matrix | Syntax::Coordinates), ..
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
    fn read_with_rule_files(&self, bytes: &[u8], options: &ReadOptions) -> Result<Document, ReadError> {
        let plain = format::read(bytes, options);
        let own_folder =
            options.rule_sources.folders.first().filter(|first| !self.config.rule_folders.contains(first));
        let is_beside =
            |name: &str| own_folder.is_some_and(|folder| folder.join(format!("{name}.rule")).is_file());
        let may_be_meant = |text: &&str| match (declared_name(text), &plain) {
            (Some(name), _) if is_beside(name) => false,
            (Some(name), Ok(Document { snapshot, names_rule: true, .. })) => {
                name == snapshot.rule.to_string() || name.parse().as_ref() == Ok(&snapshot.rule)
            }
            (_, Err(error)) => error.problem.choice() == Some(Choice::Rule),
            _ => false,
        };
        let own = self.world.rule().file_text().filter(|_| plain.is_err());
        let texts = self.rule_files.iter().map(String::as_str).chain(own).filter(may_be_meant);
        let mut results = texts.map(|text| {
            let rule_sources =
                RuleSources { embedded: Some(text.to_owned()), ..options.rule_sources.clone() };
            format::read(bytes, &ReadOptions { rule_sources, ..options.clone() })
        });
        // A file that the pattern does not name makes no difference.
        let outcome = |result: &Result<Document, ReadError>| {
            result.as_ref().map(|document| document.snapshot.rule.clone()).map_err(ToString::to_string)
        };
        results.find(|result| outcome(result) != outcome(&plain)).unwrap_or(plain)
    }
}
