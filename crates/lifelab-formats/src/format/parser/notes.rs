//! What a file says in words: its name, its comments, and the lines that declare its rule and generation.
//!
//! A line of the format, such as `#R`, is a declaration, and two that disagree are refused. A comment or a title
//! that only holds a rule or a generation is a note, which counts where nothing is declared.

use std::borrow::Cow;

use lifelab_model::Rule;
use num_bigint::BigUint;

use super::Parser;
use crate::format::{
    Choice, PairOrder, Problem,
    declaration::{
        generation_line, labelled_rule, mentioned_rule, noted_generation, noted_order, noted_rule, rule_line,
    },
    harmless,
    limits::MAX_COMMENTS,
    script::Script,
    table::is_coordinate_header,
    text::{Fault, after, is_space, number, offset, quoted, trimmed},
};

/// The notes of each kind that are looked at.
const MAX_NOTES: usize = 100;

#[derive(Default)]
pub(super) struct Notes<'a> {
    /// The declared rule, and the text that it came from.
    rule: Option<(Cow<'a, str>, &'a str)>,
    /// Whether that rule gives way to a later one.
    rule_yields: bool,
    generation: Option<BigUint>,
    /// Whether the format would have declared any generation but 0.
    ignores_generations: bool,
    rules: Vec<Note<'a>>,
    generations: Vec<Note<'a>>,
    mentions: Vec<&'a str>,
    pub order: Option<PairOrder>,
    script: Script<'a>,
    /// The first declaration that cannot be obeyed.
    fault: Option<Fault>,
    /// The first text that the document does not hold.
    pub unread: Option<&'a str>,
}

/// A value, and the number of the comment that holds it.
type Note<'a> = (&'a str, Option<usize>);

impl<'a> Notes<'a> {
    /// The file's rule, and the text that it came from.
    pub fn rule(&self) -> Option<(Cow<'a, str>, &'a str)> {
        self.rule.clone().or(self.rules.first().map(|&(rule, _)| (rule.into(), rule)))
    }
}

impl<'a> Parser<'a> {
    /// Takes `text` as the declared rule. A blank one is none.
    pub fn set_rule(&mut self, text: &'a str) {
        let text = text.trim();
        if !text.is_empty() {
            self.translate_rule(text, text);
        }
    }

    /// Takes the text at `place` to declare `rule`.
    pub fn translate_rule(&mut self, place: &'a str, rule: impl Into<Cow<'a, str>>) {
        let rule = rule.into();
        let yields = std::mem::take(&mut self.notes.rule_yields);
        let differs =
            |(earlier, _): &(Cow<str>, _)| !yields && *earlier != rule && self.notes.fault.is_none();
        if let Some((earlier, earlier_place)) = self.notes.rule.clone().filter(differs) {
            match (self.parse_rule(&earlier), self.parse_rule(&rule)) {
                (Err(_), _) if earlier.contains(is_space) => self.remark(earlier_place),
                (Ok(old), Ok(new)) if old.rule == new.rule && new.space.is_none() => return,
                (Ok(old), Ok(new))
                    if old.rule == new.rule && (old.space.is_none() || old.space == new.space) => {}
                _ if self.overrides_rule() => {}
                _ => {
                    let (earlier, later) = (quoted(&earlier), quoted(&rule));
                    let message =
                        format!("the file declares two rules, {earlier} and {later}; delete the wrong one");
                    self.refuse(Fault::malformed(place, message));
                }
            }
        }
        self.notes.rule = Some((rule, place));
    }

    /// Takes the text at `place` to declare Life, unless a later line declares another rule.
    pub fn set_usual_rule(&mut self, place: &'a str) {
        let is_first = self.notes.rule.is_none();
        self.translate_rule(place, "B3/S23");
        self.notes.rule_yields = is_first;
    }

    pub fn declares_rule(&self) -> bool {
        self.notes.rule.is_some()
    }

    /// Takes `text` as the declared generation.
    pub fn set_generation(&mut self, text: &'a str) {
        match number::<BigUint>(text.trim(), "a generation") {
            Ok(generation)
                if self.notes.generation.as_ref().is_some_and(|earlier| *earlier != generation) =>
            {
                self.refuse(Fault::malformed(
                    text,
                    "the file declares two generations; delete the wrong one",
                ));
            }
            Ok(generation) => self.notes.generation = Some(generation),
            Err(fault) => self.refuse(fault),
        }
    }

    /// Leaves the generation at 0 unless one is declared, whatever the comments say.
    pub fn ignore_noted_generations(&mut self) {
        self.notes.ignores_generations = true;
    }

    fn refuse(&mut self, fault: Fault) {
        self.notes.fault.get_or_insert(fault);
    }

    /// Notes that the document does not hold `text`, so that its file is not replaced unasked.
    pub fn note_unread(&mut self, text: &'a str) {
        if !text.trim().is_empty() && self.notes.unread.is_none_or(|first| text.as_ptr() < first.as_ptr()) {
            self.notes.unread = Some(text.trim_start());
        }
    }

    /// Looks for a script in a line that is not kept.
    pub fn scan_script(&mut self, line: &'a str) {
        self.notes.script.scan(line);
    }

    pub fn pair_order(&self) -> Option<PairOrder> {
        self.options.pairs.or(self.notes.order)
    }

    /// Reads a title, or a line of the prose around the pattern. Says whether all of it was understood.
    pub fn prose(&mut self, line: &'a str) -> bool {
        let line = trimmed(line);
        self.notes.script.scan(line);
        let generation = noted_generation(line).filter(|_| self.notes.generations.len() < MAX_NOTES);
        self.notes.generations.extend(generation.map(|(digits, _)| (digits, None)));
        self.notes.order = self.notes.order.or(noted_order(line));
        let is_rule = self.prose_rule(line);
        let is_understood =
            is_rule || generation.is_some_and(|(_, is_whole)| is_whole) || is_coordinate_header(line);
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

    fn note_rule(&mut self, note: &'a str, comment: Option<usize>) -> bool {
        let Notes { rules, mentions, .. } = &mut self.notes;
        let rule = (rules.len() < MAX_NOTES).then(|| noted_rule(note, &self.options.rule_sources)).flatten();
        // A note that says more than the rule is kept.
        let is_whole = rule.is_some_and(|rule| {
            note.trim_end_matches(|end: char| !end.is_alphanumeric()).len() <= offset(note, rule) + rule.len()
        });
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
    pub fn remark(&mut self, text: &'a str) {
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
        if let Some((digits, is_whole)) =
            noted_generation(text).filter(|_| self.notes.generations.len() < MAX_NOTES)
        {
            self.notes.generations.push((digits, index.filter(|_| is_whole)));
        }
        self.notes.order = self.notes.order.or_else(|| noted_order(text));
        self.remark(text);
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
            return self.extended_keys(keys, |parser, _| parser.note_unread(text));
        }
        let letter = text.split_at_checked(1).filter(|(_, rest)| !rest.starts_with(char::is_alphanumeric));
        match (rule_line(text, reserved, &self.options.rule_sources), generation_line(text), letter) {
            (Some(rule), ..) => {
                self.set_rule(rule);
                self.note_unread(text[offset(text, rule) + rule.len()..].trim_matches([',', ';', '"']));
            }
            (_, Some(generation), _) => self.set_generation(generation),
            (.., Some(("N", name))) => self.set_name(name),
            (.., Some(("O", author))) => self.set_author(author),
            (.., Some(("C" | "c" | "D", comment))) => self.comment(comment),
            _ => self.labelled_comment(text),
        }
    }

    /// Reads the keys after `#CXRLE`, and hands the value of `Pos` to `position`.
    pub fn extended_keys(&mut self, mut keys: &'a str, mut position: impl FnMut(&mut Self, &'a str)) {
        self.ignore_noted_generations();
        // A value runs up to the next key, so it may hold blanks.
        while let Some((key, rest)) = keys.split_once('=') {
            let value = rest
                .split_once('=')
                .map_or(rest, |(value, _)| value.trim_end().trim_end_matches(char::is_alphabetic));
            match &*key.trim().to_ascii_lowercase() {
                "pos" => position(self, value),
                "gen" | "generation" => self.set_generation(value.trim().trim_end_matches(',')),
                "rule" => self.set_rule(value),
                _ => self.unknown_key(key),
            }
            keys = &rest[value.len()..];
        }
        self.unknown_key(keys);
    }

    fn unknown_key(&mut self, key: &'a str) {
        if ["gen", "rule"].iter().any(|known| key.to_ascii_lowercase().contains(known)) {
            self.refuse(Fault::malformed(
                key.trim_start(),
                "the keys of #CXRLE are written as in Pos=0,0 Gen=12",
            ));
        }
        self.note_unread(key);
    }

    /// Obeys the notes that count, drops their comments, and returns the generation.
    pub(super) fn settle_notes(&mut self, rule: &Rule) -> Result<BigUint, Fault> {
        self.notes.fault.take().map_or(Ok(()), Err)?;
        if !self.options.ignore_scripts {
            if let Some((command, place)) = self.notes.script.placing {
                return Err(Fault::at(place, Problem::Script(command)));
            }
            if let Some(place) = self.notes.script.kills_gliders {
                self.warn(
                    place,
                    "this script tells LifeViewer to delete escaping gliders, but lifelab keeps them",
                );
            }
        }
        self.warn_of_other_rules(rule);
        let notes = &self.notes;
        let obeyed_rule = notes.rules.first().filter(|_| notes.rule.is_none());
        // Notes of several different generations only describe the pattern.
        let obeyed_generation = notes.generations.first().filter(|(first, _)| {
            notes.generation.is_none()
                && !notes.ignores_generations
                && notes.generations.iter().all(|(other, _)| other == first)
        });
        let mut spent: Vec<usize> =
            obeyed_rule.into_iter().chain(obeyed_generation).filter_map(|note| note.1).collect();
        spent.retain(|&index| index < self.document.comments.len());
        spent.sort_unstable();
        spent.into_iter().rev().for_each(|index| drop(self.document.comments.remove(index)));
        let noted = obeyed_generation.map(|(digits, _)| number(digits, "a generation")).transpose()?;
        Ok(notes.generation.clone().or(noted).unwrap_or_default())
    }

    /// Warns of the first note that names another rule than the one that is run.
    fn warn_of_other_rules(&mut self, rule: &Rule) {
        let noted = self.notes.rules.iter().map(|&(rule, _)| rule);
        let mentioned = self.notes.mentions.iter().copied().filter(|_| self.notes.rule().is_none());
        let is_other = |text: &&str| self.parse_rule(text).is_ok_and(|spec| spec.rule != *rule);
        if let Some(other) = noted.chain(mentioned).filter(|_| self.options.rule.is_none()).find(is_other) {
            let message = format!(
                "this line mentions the rule {}, but the pattern is read under {rule}",
                harmless(other)
            );
            self.offer(other, message, Choice::Rule);
        }
    }
}
