//! The `rule` operation: choosing a rule as people type it, and explaining it.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use serde::Serialize;

use crate::{
    Error, Lattice, Notice, Remedy, Rule, Space, WithNotices,
    pattern::Density,
    request::{parsed_by, request},
    rule::{
        Chance, Counts, NAMED_RULES, Neighbours, Recipe, RuleError, RuleSources, RuleSpec, Tabulated, aliases,
    },
};

/// The most rules in a range such as `B3/S23..B368/S238`.
const MOST_IN_RANGE: usize = 100_000;

request! {
    /// A rule, written out or given by its parts. The default asks for no rule.
    pub struct Request {
        /// A rule such as B36/S23, a name such as HighLife, or a .rule file. A suffix such as :T30,20 also sets the grid
        /// [default: the pattern's own rule, or Life]
        #[option(long, value_name = "RULE")]
        pub rule: Option<String>,
        /// The shape of the cells. If no rule is given, a Life-like rule for that shape is used
        #[option(long, value_name = "SHAPE")]
        pub lattice: Option<Lattice>,
        /// The numbers of live neighbours that bring a dead cell to life, such as 3,6 or 7-9, or none
        #[option(long, value_name = "COUNTS", conflicts_with = "rule")]
        pub birth: Option<Counts>,
        /// The numbers of live neighbours that keep a cell alive, such as 2,3, or none
        #[option(long, value_name = "COUNTS", conflicts_with = "rule", alias = "survival")]
        pub survive: Option<Counts>,
        /// A folder of Golly's .rule files. It is searched after the pattern's own folder. May be repeated
        #[option(long = "rules-folder", value_name = "FOLDER", value_parser = folder)]
        pub rule_folders: Vec<PathBuf>,
        /// Which cells are neighbours. In JSON it is a text picture.
        #[serde(deserialize_with = "crate::request::parsed")]
        pub neighbourhood: Option<Neighbours>,
        /// The rule as the result for every 3×3 square.
        #[serde(default)]
        pub table: Option<Tabulated>,
        /// The texts of `.rule` files that a pattern may name, for a user who opens them one by one.
        #[serde(rename = "rule_files")]
        pub files: Vec<String>,
        /// A rule that has been parsed already, which takes the place of `rule`.
        #[serde(skip)]
        pub parsed: Option<RuleSpec>,
        /// The rule that the user has now. If it came from a `.rule` file, it can be named without that file.
        #[serde(skip)]
        pub in_use: Option<Rule>,
    }
}

request! {
    /// What to leave to chance. What is left out stays as the rule has it.
    #[derive(Copy)]
    pub struct ChanceRequest {
        /// In each generation, update each cell with this chance, as in 90pct, and otherwise leave it as it is. The seed
        /// decides which cells [default: 100pct]
        #[option(long, value_name = "PERCENT")]
        pub update_chance: Option<Density>,
        /// After each generation, flip each cell with this chance, as in 0.1pct. The grid must be finite [default: 0pct]
        #[option(long, value_name = "PERCENT")]
        pub noise: Option<Density>,
    }
}

impl ChanceRequest {
    /// Whether it asks for anything.
    pub fn is_given(&self) -> bool {
        self.update_chance.is_some() || self.noise.is_some()
    }

    /// `chance`, with what is asked for.
    pub fn added_to(&self, chance: Chance) -> Chance {
        Chance {
            update: self.update_chance.unwrap_or(chance.update),
            noise: self.noise.unwrap_or(chance.noise),
            ..chance
        }
    }
}

/// Refuses a rule with chance for work that rests on what a pattern is sure to do. `work` is its name in a sentence.
pub fn refuse_chance(rule: &Rule, work: &str) -> Result<(), Error> {
    let cause = || format!("{work} needs a rule without chance, but the rule is {rule}");
    rule.chance().map_or(Ok(()), |_| Err(Error::usage(cause(), Some(Remedy::DropChance))))
}

/// The path of a folder that can be read.
#[cfg(feature = "clap")]
pub(crate) fn folder(text: &str) -> std::io::Result<PathBuf> {
    std::fs::read_dir(text).map(|_| text.into())
}

parsed_by!(Counts, |text: &str| match text.eq_ignore_ascii_case("none") {
    true => Ok(Counts::default()),
    false => text.parse(),
});
parsed_by!(Neighbours, |text: &str| Self::from_picture(text.as_bytes()).map_err(|error| error.to_string()));

impl Request {
    /// The rule that is asked for, if one is.
    pub fn spec(&self) -> Result<Option<RuleSpec>, Error> {
        if let Some(table) = &self.table {
            let rule = table.rule(self.lattice.unwrap_or_default())?;
            return Ok(Some(RuleSpec { rule, space: None, warning: None }));
        }
        let written =
            self.parsed.clone().map(Ok).or_else(|| self.rule.as_deref().map(|text| self.parse(text)));
        let written = written.transpose()?;
        match (&written, self.lattice) {
            _ if self.has_counts() => {}
            (None, Some(_)) => {}
            (Some(RuleSpec { rule, .. }), Some(lattice)) if rule.lattice() != lattice => {
                let (its, asked) = (rule.lattice().name(), lattice.name());
                let cause = format!("the rule {rule} is for {its} cells, not {asked} ones");
                return Err(Error::usage(cause, Some(Remedy::DropLattice)));
            }
            _ => return Ok(written),
        }
        let (base, space) = written.map_or((None, None), |spec| (Some(spec.rule), spec.space));
        let Self { lattice, birth, survive: survival, neighbourhood: neighbours, .. } = self.clone();
        let rule = Recipe { base, lattice, birth, survival, neighbours }.rule()?;
        Ok(Some(RuleSpec { rule, space, warning: None }))
    }

    /// The rule and the grid that are asked for, or else Life and the plane.
    pub(crate) fn or_life(&self) -> Result<(Rule, Space, Vec<Notice>), Error> {
        let Some(RuleSpec { rule, space, warning }) = self.spec()? else { return Ok(Default::default()) };
        Ok((rule, space.unwrap_or_default(), Vec::from_iter(warning.map(Notice::from))))
    }

    /// Whether only the shape of the cells is asked for, so that a pattern's own rule for that shape stays.
    pub(crate) fn is_lattice_alone(&self) -> bool {
        self.lattice.is_some() && self.rule.is_none() && self.parsed.is_none() && !self.has_counts()
    }

    fn has_counts(&self) -> bool {
        self.birth.is_some() || self.survive.is_some() || self.neighbourhood.is_some()
    }

    fn parse(&self, text: &str) -> Result<RuleSpec, RuleError> {
        if let Some(name) = declared_name(text) {
            let embedded = Some(text.trim_start().to_owned());
            return RuleSpec::parse(name, &RuleSources { embedded, ..RuleSources::default() });
        }
        let embedded = self.in_use.as_ref().and_then(Rule::file_text).map(str::to_owned);
        parse(text, &RuleSources { embedded, folders: self.rule_folders.clone() })
    }
}

/// The name of the rule, if `text` is a `.rule` file.
pub fn declared_name(text: &str) -> Option<&str> {
    Some(text.trim_start().strip_prefix("@RULE")?.split_whitespace().next().unwrap_or_default())
}

/// What a rule is and does.
#[derive(Clone, Debug, Serialize)]
#[allow(missing_docs, reason = "docs/rules.md describes the keys")]
pub struct Report {
    pub rule: String,
    pub name: Option<String>,
    pub aliases: Vec<&'static str>,
    pub family: &'static str,
    pub lattice: &'static str,
    pub states: u16,
    pub neighbourhood: String,
    pub neighbours: Vec<[i64; 3]>,
    pub background: [u8; 2],
    pub explanation: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
}

/// Explains the rule that is asked for, or else Life.
pub fn explain(request: &Request) -> WithNotices<Report> {
    let (rule, space, notices) = request.or_life()?;
    let explanation = rule.explain();
    if space != Space::PLANE {
        rule.check_space(&space)?;
    }
    let report = Report {
        rule: format!("{rule}{space}"),
        name: rule.name().map(str::to_owned),
        aliases: rule.names().into_iter().filter(|&name| Some(name) != rule.name()).collect(),
        family: explanation.family,
        lattice: rule.lattice().name(),
        states: rule.states(),
        neighbourhood: explanation.neighbourhood,
        neighbours: rule.neighbours().cells().iter().map(|cell| [cell.dx, cell.dy, cell.weight]).collect(),
        background: [0u8, 1].map(|generation| rule.is_background_alive(&generation.into()).into()),
        explanation: explanation.sentences.join(" "),
        file: rule.file_text().filter(|_| request.table.is_some()).map(str::to_owned),
    };
    Ok((report, notices))
}

/// A rule in the list of those that have names.
#[derive(Clone, Debug, Serialize)]
#[allow(missing_docs, reason = "docs/rules.md describes the keys")]
pub struct Named {
    pub name: &'static str,
    pub aliases: Vec<&'static str>,
    pub rule: &'static str,
}

/// The best-known rules, or `all` that have names in alphabetical order.
pub fn named(all: bool) -> Vec<Named> {
    let entry = |names: &[&'static str], rule| {
        Some(Named { name: names.first()?, aliases: names[1..].to_vec(), rule })
    };
    if !all {
        return NAMED_RULES.iter().filter_map(|named| entry(named.names, named.rule)).collect();
    }
    let mut seen = HashSet::new();
    let rules = aliases().map(|alias| alias.rule).filter(|&rule| seen.insert(rule));
    let mut entries: Vec<_> =
        rules.filter_map(|text| entry(&text.parse::<Rule>().ok()?.names(), text)).collect();
    entries.sort_by_key(|entry| entry.name.to_lowercase());
    entries
}

/// A rule string, a name or the path of a `.rule` file, each with or without a grid suffix.
fn parse(text: &str, sources: &RuleSources) -> Result<RuleSpec, RuleError> {
    let ending = text.rfind(".rule").filter(|&at| text[at..] == *".rule" || text[at..].starts_with(".rule:"));
    match ending.map(|at| text.split_at(at + ".rule".len())) {
        Some((path, suffix)) => RuleSpec::from_file(Path::new(path), suffix),
        None => RuleSpec::parse(text, sources),
    }
}

/// Rules between commas, of which each may be a range, as in `B3/S23..B368/S238`.
pub(crate) fn list(text: &str, sources: &RuleSources) -> Result<Vec<RuleSpec>, RuleError> {
    let parse = |text: &str| parse(text, sources);
    // Some rules have commas or dots of their own, so the whole text is tried first.
    let range = |text: &str| {
        parse(text).map(|spec| vec![spec]).or_else(|error| {
            let Some((Ok(least), Ok(most))) = text.split_once("..").map(|(a, b)| (parse(a), parse(b))) else {
                return Err(error);
            };
            let (rules, space) =
                (least.rule.range_to(&most.rule, MOST_IN_RANGE)?, least.space.or(most.space));
            Ok(rules.into_iter().map(|rule| RuleSpec { rule, space, warning: None }).collect())
        })
    };
    let items = || text.split(',').map(range).collect::<Result<Vec<_>, _>>();
    range(text).or_else(|error| items().map(|items| items.concat()).map_err(|_| error))
}
