//! A rule string as users and files give it: a rule, perhaps followed by a grid.

use std::path::{Path, PathBuf};

use thiserror::Error;

use super::{
    Rule, RuleError,
    family::{NOTATIONS, Parsed},
    file, names,
};
use crate::Space;

/// Where the `.rule` file that a name stands for may be found. The default is nowhere.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RuleSources {
    /// The folders to search, in order.
    pub folders: Vec<PathBuf>,
    /// The text, from `@RULE` on, of a rule file that came inside the pattern. It is tried first.
    pub embedded: Option<String>,
}

/// What a rule string says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RuleSpec {
    /// The rule.
    pub rule: Rule,
    /// The grid, if the string names one.
    pub space: Option<Space>,
    /// How the rule differs from the one that was written, if it does.
    pub warning: Option<RuleWarning>,
}

/// A way in which a rule is not read quite as it was written.
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
pub enum RuleWarning {
    /// A Super rule is read as History. Pass its pattern's states through [`super_state_as_history`].
    #[error("a Super rule is read as History, so its extra marks and labels are dropped")]
    SuperAsHistory,
}

impl RuleSpec {
    /// Reads a rule in any notation or by name, with or without a grid suffix such as `:T30,20`.
    ///
    /// The grid is not checked against the rule, since the caller may override it: see [`Rule::check_space`].
    pub fn parse(text: &str, sources: &RuleSources) -> Result<Self, RuleError> {
        let (rule, grid) = split_grid(text);
        let space = grid.map(str::parse).transpose()?;
        let (rule, warning) = parse_rule(rule.trim(), sources)?;
        Ok(Self { rule: space.as_ref().map_or_else(|| rule.clone(), |space| rule.on(space)), space, warning })
    }

    /// Whether this is a known name, alone or before `History` or a grid, even one that [`Self::parse`] refuses.
    pub fn is_name(text: &str) -> bool {
        !matches!(read_name(split_grid(text).0.trim()), Ok(None))
    }

    /// Reads the `.rule` file at `path`, on the grid that `suffix` names unless that is empty.
    pub fn from_file(path: &Path, suffix: &str) -> Result<Self, RuleError> {
        let space = (!suffix.is_empty()).then(|| suffix.parse()).transpose()?;
        let rule = file::load(path)?;
        // A name that reads as notation would mean another rule in every pattern that was saved with it.
        if matches!(read_notation(&rule.name), Some(Ok(_))) {
            let reason = "its name is also the notation of a rule; rename the file".to_owned();
            return Err(RuleError::File { name: rule.name, line: None, reason });
        }
        Ok(Self { rule: Rule::new(Box::new(rule)), space, warning: None })
    }
}

type Reading = (Rule, Option<RuleWarning>);

/// The rule, and the grid after its colon. The name `9:43 at Knight` has a colon of its own.
fn split_grid(text: &str) -> (&str, Option<&str>) {
    let Some((rule, grid)) = text.split_once(':') else { return (text, None) };
    let (name, later_grid) = match grid.split_once(':') {
        Some((rest, later_grid)) => (&text[..rule.len() + 1 + rest.len()], Some(later_grid)),
        None => (text, None),
    };
    let is_name = grid.starts_with(|first: char| first.is_ascii_digit()) && names::find(name) != Ok(None);
    if is_name { (name, later_grid) } else { (rule, Some(grid)) }
}

/// Notation comes first, then rule files, as in Golly; names are the last resort.
pub(super) fn parse_rule(text: &str, sources: &RuleSources) -> Result<Reading, RuleError> {
    if let Some((base, chance)) = text.split_once('~').filter(|_| !RuleSpec::is_name(text)) {
        let invalid = |reason: &str| RuleError::Invalid { text: text.to_owned(), reason: reason.to_owned() };
        let (rule, warning) = parse_rule(base.trim_end(), sources)?;
        return Ok((rule.with_chance(chance.parse().map_err(invalid)?)?, warning));
    }
    let fault = match read_notation(text) {
        Some(Ok(reading)) => return Ok(reading),
        other => other,
    };
    if let Some(rule) = file::find(text, sources)? {
        return Ok((Rule::new(Box::new(rule)), None));
    }
    match read_name(text)?.or(fault) {
        Some(result) => result.map_err(|reason| RuleError::Invalid { text: text.to_owned(), reason }),
        None => Err(RuleError::Unknown { name: text.to_owned(), suggestion: names::nearest(text) }),
    }
}

/// Reads a name, which a suffix such as `History` may follow. A suffix alone follows Life.
fn read_name(text: &str) -> Result<Parsed<Reading>, RuleError> {
    let (base, suffix) = split_suffix(text);
    if base.is_empty() && !suffix.is_empty() {
        return Ok(parse_notation("B3/S23", suffix));
    }
    // As in `Life_History`.
    let unjoined = base.strip_suffix(names::is_joiner).filter(|base| base.ends_with(char::is_alphanumeric));
    let found = match names::find(text)? {
        None if !suffix.is_empty() => names::find(unjoined.unwrap_or(base))?.zip(Some(suffix)),
        whole => whole.zip(Some("")),
    };
    let Some((alias, suffix)) = found else { return Ok(None) };
    if alias.rule == file::WIREWORLD {
        return Ok(suffix.is_empty().then(|| Ok((Rule::new(Box::new(file::wireworld())), None))));
    }
    match read_notation(alias.rule) {
        Some(Ok(_)) => Ok(parse_notation(alias.rule, suffix)),
        _ => Err(RuleError::Unsupported { alias }),
    }
}

/// Reads a rule string, of which `LifeHistory` is one, as [`parse_notation`] does.
fn read_notation(text: &str) -> Parsed<Reading> {
    let (base, suffix) = split_suffix(text);
    let is_life = !suffix.is_empty() && base.eq_ignore_ascii_case("life");
    parse_notation(if is_life { "B3/S23" } else { base }, suffix)
}

/// The text before a notation's suffix, such as `History`, and that suffix. It is empty if there is none.
fn split_suffix(text: &str) -> (&str, &'static str) {
    let mut suffixes = NOTATIONS.iter().map(|notation| notation.suffix).filter(|suffix| !suffix.is_empty());
    let split = suffixes.find_map(|suffix| {
        let (base, end) = text.split_at_checked(text.len().checked_sub(suffix.len())?)?;
        end.eq_ignore_ascii_case(suffix).then_some((base.trim_end(), suffix))
    });
    // A MAP's digits may spell anything, so its length decides.
    split.filter(|_| !matches!(parse_notation(text, ""), Some(Ok(_)))).unwrap_or((text, ""))
}

/// Reads a rule string in the first notation with this suffix that recognises it.
fn parse_notation(text: &str, suffix: &str) -> Parsed<Reading> {
    let text: String = text.split_whitespace().collect();
    NOTATIONS.iter().filter(|notation| notation.suffix == suffix).find_map(|notation| {
        Some((notation.parse)(&text)?.map(|family| (Rule::new(family), notation.warning)))
    })
}

/// The History state that stands for a Super state. Live cells stay live and walls stay walls.
pub fn super_state_as_history(state: u8) -> u8 {
    match state {
        // States beyond Super's are kept, so that they are refused later.
        0..=6 | 26.. => state,
        7 => 3,
        8 => 4,
        10 | 12 => 2,
        _ => state & 1,
    }
}
