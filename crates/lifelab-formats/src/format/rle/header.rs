//! The `x = 3, y = 3, rule = B3/S23` line.

use lifelab_model::rule::RuleSpec;

use super::is_data;
use crate::format::text::{head, is_blank, is_space, offset, split_while};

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
            let (value, rest) = if key.eq_ignore_ascii_case("rule") {
                split_rule(rest)
            } else {
                split_while(rest, |character| !is_separator(character) && character != '<')
            };
            match &*key.to_ascii_lowercase() {
                "x" if header.width.is_none() => header.width = Some(value),
                "y" if header.height.is_none() => header.height = Some(value),
                // A second width or height starts the next header.
                "x" | "y" => break,
                "rule" => header.rule = Some(value),
                "gen" | "generation" => header.generation = Some(value),
                _ if value.parse::<f64>().is_err() => header.unknown = header.unknown.or(Some(key)),
                _ => {}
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
    let (key, rest) = split_while(text.trim_start_matches(is_separator), |next| next.is_ascii_alphabetic());
    let is_rule = key.eq_ignore_ascii_case("rule");
    let sign = rest.trim_start_matches(if is_rule { is_space } else { is_blank });
    let signed = sign.strip_prefix(|sign| sign == '=' || (is_rule && sign == ':'));
    let value = signed.or((is_rule && sign.len() < rest.len()).then_some(sign))?;
    // The line may have been wrapped after the sign.
    let wrapped = value.trim_start_matches(is_space);
    let is_empty_rule = is_rule && (wrapped.starts_with('#') || is_data(word(head(wrapped, 200))));
    let value = if is_empty_rule { value.trim_start_matches(is_blank) } else { wrapped };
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
