//! The `x = 3, y = 3, rule = B3/S23` line.

use lifelab_model::rule::RuleSpec;

use super::is_data;
use crate::format::text::{head, is_among, is_blank, is_space, offset, split_while};

/// The values in a header, as they are written.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::format) struct Header<'a> {
    pub width: Option<&'a str>,
    pub height: Option<&'a str>,
    pub rule: Option<&'a str>,
    pub generation: Option<&'a str>,
    /// A key that may be a misspelt `rule`, since its value is no number.
    pub unknown: Option<&'a str>,
}

impl<'a> Header<'a> {
    /// The header at the start of `text`, and what follows it. It may be wrapped, or share a line with data.
    pub fn split(mut text: &'a str) -> (Self, &'a str) {
        let mut header = Self::default();
        while let Some((key, rest)) = key(text) {
            let slot = match key {
                "x" | "X" => &mut header.width,
                "y" | "Y" => &mut header.height,
                _ if key.eq_ignore_ascii_case("rule") => &mut header.rule,
                _ if is_among(key, &["gen", "generation"]) => &mut header.generation,
                _ => &mut None,
            };
            // A second width starts the next header.
            if slot.is_some() && key.len() == 1 {
                break;
            }
            let (value, rest) = if key.eq_ignore_ascii_case("rule") {
                split_rule(rest)
            } else {
                split_while(rest, |character| !is_separator(character) && character != '<')
            };
            *slot = Some(value);
            let known = [header.width, header.height, header.rule, header.generation]
                .iter()
                .flatten()
                .any(|known| known.as_ptr() == value.as_ptr());
            if !known && value.parse::<f64>().is_err() {
                header.unknown.get_or_insert(key);
            }
            text = rest;
        }
        (header, text.trim_start_matches(|character| is_blank(character) || matches!(character, ',' | ';')))
    }
}

fn is_separator(character: char) -> bool {
    is_space(character) || matches!(character, ',' | ';' | '>')
}

/// The key at the start of `text`, and what follows its `=`. After `rule`, people also write a colon.
fn key(text: &str) -> Option<(&str, &str)> {
    let (key, rest) =
        split_while(text.trim_start_matches(is_separator), |character| character.is_ascii_alphabetic());
    let is_rule = key.eq_ignore_ascii_case("rule");
    let sign = rest.trim_start_matches(if is_rule { is_space } else { is_blank });
    let value = sign
        .strip_prefix(|sign| sign == '=' || (is_rule && sign == ':'))
        .or((is_rule && sign.len() < rest.len()).then_some(sign))?;
    // The line may have been wrapped after the sign.
    let wrapped = value.trim_start_matches(is_space);
    let value = if is_rule && (wrapped.starts_with('#') || is_data(word(head(wrapped, 200)))) {
        value.trim_start_matches(is_blank)
    } else {
        wrapped
    };
    (!key.is_empty()).then_some((key, value))
}

fn word(text: &str) -> &str {
    split_while(text, |character| !is_space(character) && character != '<').0
}

fn bare_rule(text: &str) -> &str {
    text.trim_end_matches([',', ';']).trim_matches(['"', '\''])
}

/// A rule may hold blanks and commas. It ends with its line, or at a comment, another key, or data.
fn split_rule(text: &str) -> (&str, &str) {
    // Some names hold a word that looks like a key or like data, as `Bosco's Rule` and `Hexrule b2o` do.
    let line = head(text, 80).split(['\n', '\r', '<']).next().unwrap_or_default();
    let word_ends = line.split(is_blank).skip(1).map(|word| offset(line, word) + word.len());
    let mut end = word_ends.filter(|&end| RuleSpec::is_name(bare_rule(&line[..end]))).last().unwrap_or(0);
    loop {
        let rest = text[end..].trim_start_matches(is_blank);
        let next = word(rest);
        let ends = next.starts_with('#') || is_data(next) || key(head(rest, 40)).is_some();
        if next.is_empty() || (end > 0 && ends) {
            return (bare_rule(&text[..end]), &text[end..]);
        }
        end = offset(text, next) + next.len();
    }
}
