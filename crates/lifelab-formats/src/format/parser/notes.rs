//! What a file says in words: its name, its comments, and the lines that declare its rule and generation.
//!
//! A line of the format, such as `#R`, is a declaration, and two that disagree are refused. A comment or a title
//! that only holds a rule or a generation is a note, which counts where nothing is declared.

use std::borrow::Cow;

use lifelab_model::Rule;
use num_bigint::BigUint;

use super::Parser;
use crate::format::{
    Choice, PairOrder, Problem, ReadError, Result,
    declaration::{
        generation_line, labelled_rule, mentioned_rule, noted_generation, noted_order, noted_rule, rule_line,
    },
    harmless,
    limits::MAX_COMMENTS,
    script::Script,
    table::is_coordinate_header,
    text::{after, following, is_space, number, quoted, trimmed},
};

/// The notes of each kind that are looked at.
const MAX_NOTES: usize = 100;

#[derive(Default)]
pub(in crate::format) struct Notes<'a> {
    /// The declared rule, and the text that it came from.
    pub declared_rule: Option<(Cow<'a, str>, &'a str)>,
    /// Whether that rule gives way to a later one.
    rule_yields: bool,
    generation: Option<BigUint>,
    /// Whether notes of a generation are ignored, because the format declares any generation but 0.
    pub ignores_generations: bool,
    rules: Vec<Note<'a>>,
    generations: Vec<Note<'a>>,
    mentions: Vec<&'a str>,
    pub order: Option<PairOrder>,
    pub script: Script<'a>,
    /// The first declaration that cannot be obeyed.
    error: Option<ReadError>,
    /// The first text that the document does not hold.
    pub unread: Option<&'a str>,
}

/// A value, and the number of the comment that holds it.
type Note<'a> = (&'a str, Option<usize>);

impl<'a> Notes<'a> {
    /// The file's rule, and the text that it came from.
    pub fn rule(&self) -> Option<(Cow<'a, str>, &'a str)> {
        self.declared_rule.clone().or(self.rules.first().map(|&(rule, _)| (rule.into(), rule)))
    }
}

impl<'a> Parser<'a> {
    /// Takes `text` as the declared rule. A blank one is none.
    pub fn set_rule(&mut self, text: &'a str) {
        let text = text.trim();
        if !text.is_empty() {
            self.declare_rule(text, text);
        }
    }

    /// Takes the text at `place` to declare `rule`.
    pub fn declare_rule(&mut self, place: &'a str, rule: impl Into<Cow<'a, str>>) {
        let rule = rule.into();
        let yields = std::mem::take(&mut self.notes.rule_yields);
        let earlier = self.notes.declared_rule.clone().filter(|_| !yields && self.notes.error.is_none());
        if let Some((earlier, earlier_place)) = earlier.filter(|(earlier, _)| *earlier != rule) {
            match (self.parse_rule(&earlier), self.parse_rule(&rule)) {
                (Err(_), _) if earlier.contains(is_space) => self.keep_comment(earlier_place),
                (Ok(old), Ok(new)) if old.rule == new.rule && new.space.is_none() => return,
                (Ok(old), Ok(new)) if old.rule == new.rule && old.space.or(new.space) == new.space => {}
                _ if self.overrides_rule() => {}
                _ => {
                    let rules = format!("{} and {}", quoted(&earlier), quoted(&rule));
                    self.refuse(place, format!("the file declares two rules, {rules}; delete the wrong one"));
                }
            }
        }
        self.notes.declared_rule = Some((rule, place));
    }

    /// Takes the text at `place` to declare Life, unless a later line declares another rule.
    pub fn set_default_rule(&mut self, place: &'a str) {
        let is_first = self.notes.declared_rule.is_none();
        self.declare_rule(place, "B3/S23");
        self.notes.rule_yields = is_first;
    }

    /// Takes `text` as the declared generation.
    pub fn set_generation(&mut self, text: &'a str) {
        match (number::<BigUint>(text.trim(), "a generation"), &self.notes.generation) {
            (Ok(generation), Some(earlier)) if *earlier != generation => {
                self.refuse(text, "the file declares two generations; delete the wrong one")
            }
            (Ok(generation), _) => self.notes.generation = Some(generation),
            (Err(error), _) => _ = self.notes.error.get_or_insert(error),
        }
    }

    /// Keeps an error until the cells have been read.
    fn refuse(&mut self, place: &str, message: impl Into<String>) {
        self.notes.error.get_or_insert(ReadError::at(place, Problem::Malformed(message.into())));
    }

    /// Notes that the document does not hold `text`, so that its file is not replaced unasked.
    pub fn note_unread(&mut self, text: &'a str) {
        if !text.trim().is_empty() && self.notes.unread.is_none_or(|first| text.as_ptr() < first.as_ptr()) {
            self.notes.unread = Some(text.trim_start());
        }
    }

    /// Reads a title, or a line of the prose around the pattern. Says whether all of it was understood.
    pub fn prose(&mut self, line: &'a str) -> bool {
        let line = trimmed(line);
        self.notes.script.scan(line);
        let is_generation = self.note_generation_and_order(line, None);
        let is_understood = self.prose_rule(line) || is_generation || is_coordinate_header(line);
        if !is_understood || self.notes.rules.len() > 1 {
            self.note_unread(line);
        }
        is_understood
    }

    /// Takes only the rule from a line of prose. Says whether it holds nothing else.
    pub fn prose_rule(&mut self, line: &'a str) -> bool {
        let is_whole = self.note_rule(line, None);
        if !is_whole && self.notes.rules.len() < MAX_NOTES {
            self.notes.rules.extend(labelled_rule(line, &self.options.rule_sources).map(|rule| (rule, None)));
        }
        is_whole
    }

    /// Takes the generation and the order of pairs from a note. Says whether it holds a generation and nothing else.
    fn note_generation_and_order(&mut self, note: &'a str, comment: Option<usize>) -> bool {
        let Notes { generations, order, .. } = &mut self.notes;
        let generation = noted_generation(note).filter(|_| generations.len() < MAX_NOTES);
        generations.extend(generation.map(|(digits, is_whole)| (digits, comment.filter(|_| is_whole))));
        *order = order.or_else(|| noted_order(note));
        matches!(generation, Some((_, true)))
    }

    fn note_rule(&mut self, note: &'a str, comment: Option<usize>) -> bool {
        let Notes { rules, mentions, .. } = &mut self.notes;
        let rule = (rules.len() < MAX_NOTES).then(|| noted_rule(note, &self.options.rule_sources)).flatten();
        // A note that says more than the rule is kept.
        let is_whole = rule.is_some_and(|rule| !following(note, rule).contains(char::is_alphanumeric));
        rules.extend(rule.map(|rule| (rule, comment.filter(|_| is_whole))));
        if mentions.len() < MAX_NOTES {
            mentions.extend(mentioned_rule(note));
        }
        is_whole
    }

    pub fn set_name(&mut self, text: &'a str) {
        self.set_once(text, |document| &mut document.name);
    }

    pub fn set_author(&mut self, text: &'a str) {
        self.set_once(text, |document| &mut document.author);
    }

    fn set_once(&mut self, text: &'a str, field: fn(&mut super::Document) -> &mut Option<String>) {
        match field(&mut self.document) {
            _ if text.trim().is_empty() => {}
            Some(_) => self.comment(text),
            empty => {
                *empty = Some(harmless(text.trim()));
                self.notes.script.scan(text);
                self.notes.mentions.extend(mentioned_rule(text));
            }
        }
    }

    /// Keeps a comment, less the space that follows its marker, and takes no note from it.
    pub fn keep_comment(&mut self, text: &'a str) {
        self.notes.script.scan(text);
        if self.document.comments.len() < MAX_COMMENTS {
            self.document.comments.push(harmless(text.strip_prefix(' ').unwrap_or(text).trim_end()));
        } else {
            self.warn(text, "there are too many comments, so this one and the later ones are dropped");
            self.note_unread(text);
        }
    }

    /// Keeps a comment, which may be a note.
    pub fn comment(&mut self, text: &'a str) {
        let index = Some(self.document.comments.len());
        self.note_rule(text, index);
        self.note_generation_and_order(text, index);
        self.keep_comment(text);
    }

    /// Keeps a comment of a format that marks the name and author with `Name:` and `Author:`.
    pub fn labelled_comment(&mut self, text: &'a str) {
        match (after(text.trim_start(), "Name:"), after(text.trim_start(), "Author:")) {
            (Some(name), _) => self.set_name(name),
            (_, Some(author)) => self.set_author(author),
            _ => self.comment(text),
        }
    }

    /// Reads a whole comment line, which starts with `#`, `!` or `%`.
    pub fn comment_line(&mut self, line: &'a str) {
        let (marker, text) = trimmed(line).split_at(1);
        match after(text, "Rule:").and_then(|_| noted_rule(text, &self.options.rule_sources)) {
            _ if marker == "#" => self.hash_line(text, &[]),
            Some(rule) if text.ends_with(rule) => self.set_rule(rule),
            _ => self.labelled_comment(text),
        }
    }

    /// Reads what follows a `#`: a declaration, `N` and a name, `O` and an author, or a comment. The format
    /// keeps the `reserved` letters for its rule.
    pub fn hash_line(&mut self, text: &'a str, reserved: &[char]) {
        if let Some(keys) = after(text, "CXRLE") {
            let unread_position = self.extended_keys(keys).map(|_| text);
            return self.note_unread(unread_position.unwrap_or_default());
        }
        let letter = text.split_at_checked(1).filter(|(_, rest)| !rest.starts_with(char::is_alphanumeric));
        match (rule_line(text, reserved, &self.options.rule_sources), generation_line(text), letter) {
            (Some(rule), ..) => {
                self.set_rule(rule);
                self.note_unread(following(text, rule).trim_matches([',', ';', '"']));
            }
            (_, Some(generation), _) => self.set_generation(generation),
            (.., Some(("N", name))) => self.set_name(name),
            (.., Some(("O", author))) => self.set_author(author),
            (.., Some(("C" | "c" | "D", comment))) => self.comment(comment),
            _ => self.labelled_comment(text),
        }
    }

    /// Reads the keys after `#CXRLE`, and returns the value of `Pos`.
    pub fn extended_keys(&mut self, mut keys: &'a str) -> Option<&'a str> {
        let mut position = None;
        self.notes.ignores_generations = true;
        // A value runs up to the next key, so it may hold blanks.
        while let Some((key, rest)) = keys.split_once('=') {
            let before_key = rest.split_once('=').map(|(value, _)| value.trim_end());
            let value = before_key.map_or(rest, |value| value.trim_end_matches(char::is_alphabetic));
            match &*key.trim().to_ascii_lowercase() {
                "pos" => position = Some(value),
                "gen" | "generation" => self.set_generation(value.trim().trim_end_matches(',')),
                "rule" => self.set_rule(value),
                _ => self.unknown_key(key),
            }
            keys = &rest[value.len()..];
        }
        self.unknown_key(keys);
        position
    }

    fn unknown_key(&mut self, key: &'a str) {
        if ["gen", "rule"].iter().any(|known| key.to_ascii_lowercase().contains(known)) {
            self.refuse(key.trim_start(), "this key cannot be read; write it as in #CXRLE Pos=0,0 Gen=12");
        }
        self.note_unread(key);
    }

    /// Obeys the notes that no declaration overrides, drops their comments, and returns the generation.
    pub(super) fn apply_notes(&mut self, rule: &Rule) -> Result<BigUint> {
        self.notes.error.take().map_or(Ok(()), Err)?;
        let script = if self.options.ignore_scripts { &Script::default() } else { &self.notes.script };
        if let Some(command) = script.placing {
            return Err(ReadError::at(command, Problem::Script(command.to_owned())));
        } else if let Some(place) = script.kills_gliders {
            self.warn(place, "this script has LifeViewer delete escaping gliders, but lifelab keeps them");
        }
        self.warn_of_other_rules(rule);
        let notes = &self.notes;
        let obeyed_rule = notes.rules.first().filter(|_| notes.declared_rule.is_none());
        // Notes of several different generations only describe the pattern.
        let obeyed_generation = notes.generations.first().filter(|(first, _)| {
            let is_only = notes.generations.iter().all(|(other, _)| other == first);
            is_only && notes.generation.is_none() && !notes.ignores_generations
        });
        let obeyed = [obeyed_rule, obeyed_generation].map(|note| note?.1);
        let mut indices = 0..;
        self.document.comments.retain(|_| !obeyed.contains(&indices.next()));
        let noted = obeyed_generation.map(|(digits, _)| number(digits, "a generation")).transpose()?;
        Ok(notes.generation.clone().or(noted).unwrap_or_default())
    }

    /// Warns of the first note that names another rule than the one that is run.
    fn warn_of_other_rules(&mut self, rule: &Rule) {
        let noted = self.notes.rules.iter().map(|&(rule, _)| rule);
        let mentioned = self.notes.mentions.iter().copied().filter(|_| self.notes.rule().is_none());
        let is_other = |text: &&str| self.parse_rule(text).is_ok_and(|spec| spec.rule != *rule);
        if let Some(other) = noted.chain(mentioned).filter(|_| self.options.rule.is_none()).find(is_other) {
            let named = harmless(other);
            let message = format!("this line mentions the rule {named}, but the pattern runs under {rule}");
            self.offer(other, message, Choice::Rule);
        }
    }
}
