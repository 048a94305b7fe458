//! Rules as people type them.

use std::path::Path;

use crate::{
    batch::MOST_CONDITIONS,
    rule::{RuleError, RuleSources, RuleSpec},
};

/// A rule string, a name or the path of a `.rule` file, each with or without a grid suffix.
pub fn parse(text: &str, sources: &RuleSources) -> Result<RuleSpec, RuleError> {
    let ending = text.rfind(".rule").filter(|&at| text[at..] == *".rule" || text[at..].starts_with(".rule:"));
    match ending.map(|at| text.split_at(at + ".rule".len())) {
        Some((path, suffix)) => RuleSpec::from_file(Path::new(path), suffix),
        None => RuleSpec::parse(text, sources),
    }
}

/// Rules between commas, of which each may be a range, as in `B3/S23..B368/S238`.
pub fn list(text: &str, sources: &RuleSources) -> Result<Vec<RuleSpec>, RuleError> {
    let parse = |text: &str| parse(text, sources);
    // Some rules have commas or dots of their own, so the whole text is tried first.
    let range = |text: &str| {
        parse(text).map(|spec| vec![spec]).or_else(|error| {
            let Some((Ok(least), Ok(most))) = text.split_once("..").map(|(a, b)| (parse(a), parse(b))) else {
                return Err(error);
            };
            let (rules, space) =
                (least.rule.range_to(&most.rule, MOST_CONDITIONS)?, least.space.or(most.space));
            Ok(rules.into_iter().map(|rule| RuleSpec { rule, space, warning: None }).collect())
        })
    };
    let items = || text.split(',').map(range).collect::<Result<Vec<_>, _>>();
    range(text).or_else(|error| items().map(|items| items.concat()).map_err(|_| error))
}
