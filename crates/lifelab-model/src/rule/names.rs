//! The rules that are known by name.

use std::{cmp::Reverse, sync::LazyLock};

use super::{Rule, RuleError, file::WIREWORLD};

/// A rule that can be asked for by name, in any case and with or without blanks, hyphens and apostrophes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NamedRule {
    /// Its names, the usual one first.
    pub names: &'static [&'static str],
    /// Its canonical form.
    pub rule: &'static str,
}

const fn named(names: &'static [&'static str], rule: &'static str) -> NamedRule {
    NamedRule { names, rule }
}

/// The best-known rules. [`aliases`] has many more.
pub const NAMED_RULES: &[NamedRule] = &[
    named(&["Life", "Conway", "Conway's Life", "Game of Life", "Conway's Game of Life"], "B3/S23"),
    named(&["HighLife"], "B36/S23"),
    named(&["Day & Night"], "B3678/S34678"),
    named(&["Life without Death"], "B3/S012345678"),
    named(&["3-4 Life"], "B34/S34"),
    named(&["AntiLife"], "B0123478/S01234678"),
    named(&["Persian Rug", "Serviettes"], "B234/S"),
    named(&["Seeds"], "B2/S"),
    named(&["Replicator"], "B1357/S1357"),
    named(&["Fredkin"], "B1357/S02468"),
    named(&["Morley", "Move"], "B368/S245"),
    named(&["Diamoeba"], "B35678/S5678"),
    named(&["LongLife"], "B345/S5"),
    named(&["Plow World"], "B378/S012345678"),
    named(&["Maze"], "B3/S12345"),
    named(&["Mazectric"], "B3/S1234"),
    named(&["Coral"], "B3/S45678"),
    named(&["Anneal"], "B4678/S35678"),
    named(&["2x2"], "B36/S125"),
    named(&["DryLife"], "B37/S23"),
    named(&["Pedestrian Life"], "B38/S23"),
    named(&["Gnarl"], "B1/S1"),
    named(&["tlife"], "B3/S2-i34q"),
    named(&["Just Friends"], "B2-a/S12"),
    named(&["Hexagonal Life"], "B2/S34H"),
    named(&["Life 4644"], "B4/S456L"),
    named(&["Brian's Brain"], "/2/3"),
    named(&["Star Wars"], "345/2/4"),
    named(&["Bosco's Rule", "Bosco"], "R5,C0,M1,S34..58,B34..45,NM"),
    named(&[WIREWORLD], WIREWORLD),
];

/// The rules that Golly's help calls by a name which LifeViewer gives to another.
const GOLLY: [(&str, &str); 2] =
    [("Bugs", "R5,C0,M1,S34..58,B34..45,NM"), ("Majority", "R4,C0,M1,S41..81,B41..81,NM")];

/// A name of a rule, and the program that uses it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Alias {
    /// The name, as that program spells it.
    pub name: &'static str,
    /// The rule, in canonical form if lifelab can run it.
    pub rule: &'static str,
    /// `lifelab`, `Golly` or `LifeViewer`.
    pub program: &'static str,
}

/// Every name with its [`key`], our own first. A rule that is given in notation never needs this list.
static NAMES: LazyLock<Vec<(String, Alias)>> = LazyLock::new(|| {
    let alias = |program, rule| move |name| Alias { name, rule, program };
    let own = NAMED_RULES.iter().flat_map(|own| own.names.iter().copied().map(alias("lifelab", own.rule)));
    let golly = GOLLY.map(|(name, rule)| alias("Golly", rule)(name));
    let lines = include_str!("aliases.tsv").lines().filter_map(|line| line.split_once('\t'));
    let viewer = lines.flat_map(|(rule, names)| names.split('\t').map(alias("LifeViewer", rule)));
    own.chain(golly).chain(viewer).map(|alias| (key(alias.name), alias)).collect()
});

/// Every name that is known, including those that are refused because they are ambiguous or cannot run.
pub fn aliases() -> impl Iterator<Item = Alias> {
    NAMES.iter().map(|&(_, alias)| alias)
}

impl Rule {
    /// The name by which the rule is commonly known, if it is one of [`NAMED_RULES`].
    pub fn name(&self) -> Option<&'static str> {
        let entry = NAMED_RULES.iter().find(|entry| entry.rule == self.0.canonical)?;
        self.file_text().is_none().then_some(entry.names[0])
    }

    /// Every name that stands for this rule and no other, the usual one first.
    pub fn names(&self) -> Vec<&'static str> {
        let mut names = Vec::new();
        for Alias { name, rule, .. } in aliases().filter(|_| self.file_text().is_none()) {
            if rule == self.0.canonical && !names.contains(&name) && find(name).is_ok() {
                names.push(name);
            }
        }
        names
    }
}

/// Whether a symbol may stand for the blank between two words.
pub(super) fn is_joiner(symbol: char) -> bool {
    "-_.–".contains(symbol)
}

/// A name without its case, blanks and apostrophes, or the hyphens that join its words. Other punctuation
/// tells rules apart: `Conway`, `Conway++` and `Conway--` are three.
fn key(name: &str) -> String {
    let name = name.replace('&', "and").to_lowercase();
    let symbols: Vec<char> =
        name.chars().filter(|&symbol| !symbol.is_whitespace() && !"'’‘`´".contains(symbol)).collect();
    let is_word = |place: usize| symbols.get(place).is_some_and(|symbol| symbol.is_alphanumeric());
    let joins =
        |place: usize| is_joiner(symbols[place]) && place > 0 && is_word(place - 1) && is_word(place + 1);
    (0..symbols.len()).filter(|&place| !joins(place)).map(|place| symbols[place]).collect()
}

/// The alias that a name stands for. Some differ only in case or blanks, so the closest spelling decides.
pub(super) fn find(name: &str) -> Result<Option<Alias>, RuleError> {
    // A pattern that was copied from a page's source has the entity.
    let name = name.replace("&amp;", "&").split_whitespace().collect::<Vec<_>>().join(" ");
    let wanted = key(&name);
    let mut found: Vec<Alias> =
        NAMES.iter().filter(|(key, _)| *key == wanted).map(|&(_, alias)| alias).collect();
    let distance = |alias: &Alias| (alias.name != name, !alias.name.eq_ignore_ascii_case(&name));
    let least = found.iter().map(distance).min();
    found.retain(|alias| Some(distance(alias)) == least);
    if found.iter().any(|alias| alias.rule != found[0].rule) {
        return Err(RuleError::Ambiguous { name, meanings: found });
    }
    Ok(found.first().copied())
}

/// The name that this one is most likely a slip for.
pub(super) fn nearest(name: &str) -> Option<&'static str> {
    let typed: String = key(name).chars().take(40).collect();
    let names = NAMES.iter().map(|(key, alias)| (key.as_str(), alias.name, alias.program != "lifelab"));
    let near = names.chain([("lifehistory", "LifeHistory", false)]).filter_map(|(key, name, is_rare)| {
        // Among hundreds of rare names, one is near to almost any word by chance.
        let most = if is_rare { typed.len() / 4 } else { typed.len() * 2 / 5 };
        let distance =
            (key.len().abs_diff(typed.len()) <= most).then(|| strsim::damerau_levenshtein(&typed, key))?;
        (distance <= most).then_some((distance, is_rare, Reverse(name.len()), name))
    });
    near.min().map(|(.., name)| name)
}
