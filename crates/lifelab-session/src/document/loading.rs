//! Opening and pasting patterns, and asking the user where one can be read in more than one way.

use lifelab_core::{
    Error, ErrorKind, Notice, Options, Remedy, Rule,
    format::{self, Choice, Syntax},
    open::{self, Start},
    rules,
    start::Edges,
    wording,
};

use super::Document;
use crate::{
    Activity, Load, Reading, Response, Setting, Source, question, share_link,
    timeline::{Keyframe, Timeline},
    wording::notice_message,
};

/// The memory in which a pattern must be read to have a preview.
const PREVIEW_MEMORY: u64 = 4 << 20;

impl Document {
    /// Opens or pastes a pattern, unless a question must be answered first.
    pub(super) fn load(&mut self, load: Load) -> Result<Response, Error> {
        let (options, rule) = (self.shared.config.options, self.world.rule().clone());
        let result = self.with_room(|document| document.read(&load, None, options));
        let small = Options { memory: Some(PREVIEW_MEMORY), ..options };
        let preview = |reading: Reading| Some(self.read(&load, Some(&reading), small).ok()?.document);
        let mut start = match result {
            Ok(start) => start,
            Err(error) => {
                return Ok(Response::Question(question::about(&load, &error, &rule, &preview).ok_or(error)?));
            }
        };
        // A file opens in its likeliest way, and any others are offered beside that.
        let others = question::about_other_ways(&load, &start, &preview);
        start.notices.retain(|notice| {
            !matches!(notice.remedy, Some(Remedy::Choose(Choice::Pattern | Choice::PairOrder)))
        });
        let Start { mut document, origin, notices, .. } = start;
        let response = match others {
            Some(question) if load.is_paste => return Ok(Response::Question(question)),
            None if load.is_paste => self.start_paste(document, &load)?,
            others => {
                document.name = document.name.or_else(|| load.source.file_stem());
                let seed = if let Source::Loaded(_, seed) = load.source { seed } else { origin.seed() };
                let (notes, start) = ((&document).into(), Keyframe::new(document.snapshot, 0));
                let timeline = Timeline::new(start, notes, seed, self.revisions.next());
                self.start_timeline(timeline, false)?;
                Response::Opened(others)
            }
        };
        if !matches!(response, Response::Question(_)) {
            notices.iter().for_each(|notice| self.notice(notice_message(notice)));
        }
        Ok(response)
    }

    /// Replaces the world with the last edit of a new timeline. One that `is_unsaved` is never refused for memory.
    pub(super) fn start_timeline(&mut self, timeline: Timeline, is_unsaved: bool) -> Result<(), Error> {
        let (state, before) = (timeline.last_edit().clone(), self.now());
        let world = match self.world_in(&state) {
            Err(error) if is_unsaved && error.kind() == ErrorKind::Memory => {
                self.world_beyond_limit(&state)?
            }
            result => result?,
        };
        self.run.checkpoint_cost = self.now().saturating_sub(before);

        let old = &self.history.timeline;
        let was_drawn_in = old.drawings()[1].revision != 0 || !old.left_out.is_empty();
        if was_drawn_in || !old.start().snapshot.pattern.is_empty() {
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
        rule_files.retain(|known| rules::declared_name(known) != rules::declared_name(&text));
        rule_files.push(text);
    }

    /// A request for no cells, under the rule and on the grid of a setting.
    pub(super) fn request(&self, Setting { rule, size, edges }: &Setting) -> open::Request {
        let rule = rules::Request {
            rule: rule.clone(),
            rule_folders: self.shared.config.rule_folders.clone(),
            files: self.shared.rule_files.borrow().clone(),
            in_use: Some(self.world.rule().clone()),
            ..rules::Request::default()
        };
        open::Request { source: open::Source::Empty, size: *size, edges: *edges, rule, ..Default::default() }
    }

    /// The pattern of a source, read with the answers so far and one `extra`.
    fn read(&self, load: &Load, extra: Option<&Reading>, options: Options) -> Result<Start, Error> {
        let mut request = self.request(&load.setting);
        request.source = match load.source.clone() {
            Source::Empty => open::Source::Empty,
            Source::Random(fill) => {
                (request.random, request.seed) = (Some(fill.amount), Some(fill.seed));
                open::Source::Random
            }
            Source::Library(name) => open::Source::Name(name),
            Source::Text(text) => open::Source::Text(text),
            Source::Path(path) => open::Source::Path(path),
            Source::File { path, bytes } => open::Source::Bytes { path: Some(path), bytes },
            Source::Link(link) => open::Source::Document(share_link::open(&link)?.into()),
            // It has been set on its grid already.
            Source::Loaded(document, _) => {
                open::Source::Document(format::Document { frame: None, ..*document }.into())
            }
            Source::Request(own) => {
                request = *own;
                request.source.clone()
            }
        };
        request.size.take_if(|_| request.edges == Some(Edges::Infinite) && request.seed.is_none());
        load.readings.iter().chain(extra).for_each(|reading| question::apply(reading, &mut request));
        let mut start = open_under(self.world.rule(), request, options)?;
        start.document.names_rule |=
            matches!(load.source, Source::Library(_)) && start.document.name.is_some();
        Ok(start)
    }
}

/// Opens a pattern. One that names no rule takes the rule `in_use`, if that has just the states that it needs.
fn open_under(in_use: &Rule, mut request: open::Request, options: Options) -> Result<Start, Error> {
    let (is_rule_given, rule) = (request.rule.rule.is_some(), wording::rule(in_use));
    let mut result = open::open(&request, options);
    let outcome = match &result {
        _ if is_rule_given => None,
        Err(error) if question::states_without_rule(error) == Some(in_use.states()) => {
            request.rule.rule = Some(in_use.definition().to_owned());
            result = open::open(&request, options);
            Some(format!("the one in use, {rule}"))
        }
        // These formats have no room for a rule, so that one is missing says nothing.
        Ok(Start { document, .. })
            if matches!(document.syntax, Some(Syntax::Matrix | Syntax::Coordinates)) =>
        {
            (!document.names_rule && document.snapshot.rule != *in_use)
                .then(|| format!("Life, and not {rule}"))
        }
        _ => None,
    };
    let mut start = result?;
    start.document.names_rule |= is_rule_given;
    let notice = outcome.map(|rule| format!("The pattern names no rule, so it runs under {rule}."));
    start.notices.extend(notice.map(Notice::from));
    Ok(start)
}
