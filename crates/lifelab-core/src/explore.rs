//! What a search of rules gathers, its report for programs, and its contact sheet.

use std::{collections::HashSet, sync::LazyLock};

use serde_json::{Map, Value, json};

use crate::{
    Lattice, Options, Snapshot, World,
    analysis::{
        Object,
        explore::{Candidate, Class, Exploration, rank},
    },
    pattern::{Amount, Fill},
    plot::{Figure, Gallery, GalleryItem},
    rule::{CountedRule, NAMED_RULES, RuleSpec},
    start::Overrides,
    wording::{self, counted},
};

static NAMED: LazyLock<HashSet<CountedRule>> = LazyLock::new(|| {
    NAMED_RULES.iter().filter_map(|named| CountedRule::of(&named.rule.parse().ok()?)).collect()
});

/// How many small soups to sift for rare spaceships. On hexagons, all are rare.
pub fn default_sift(lattice: Lattice) -> u64 {
    if lattice == Lattice::Hexagonal { 16_384 } else { 1024 }
}

/// What a search has found.
#[derive(Default)]
pub struct Findings {
    /// How many rules are of each class.
    pub classes: [u64; Class::ALL.len()],
    /// Best first, once they are ranked.
    pub ranking: Vec<Candidate>,
    /// The other rules that have names.
    landmarks: Vec<Candidate>,
    /// How many rules the second pass has been through.
    pub searched: u64,
    /// How long the first pass took.
    pub first_pass_seconds: f64,
    /// Whether the user stopped the search.
    pub is_interrupted: bool,
}

impl Findings {
    /// Takes in a rule from the first pass.
    pub fn add(&mut self, candidate: Candidate) {
        self.classes[candidate.measures.class() as usize] += 1;
        if candidate.is_promising() {
            self.ranking.push(candidate);
        } else if NAMED.contains(&candidate.rule) {
            self.landmarks.push(candidate);
        }
    }

    /// Makes the second pass over so many of the most promising rules, and ranks them all.
    pub fn examine(
        &mut self,
        exploration: &Exploration,
        shortlist: u64,
        options: Options,
        monitor: &dyn crate::Monitor,
    ) -> Result<(), crate::WorldError> {
        rank(&mut self.ranking);
        let length = shortlist.min(self.ranking.len() as u64);
        let shortlist = &mut self.ranking[..length as usize];
        exploration.second_pass(shortlist, options, monitor)?;
        self.searched = shortlist.iter().filter(|rule| rule.finds.is_some()).count() as u64;
        rank(shortlist);
        let unranked = self.ranking.extract_if(.., |candidate| !candidate.is_ranked());
        self.landmarks.extend(unranked.filter(|candidate| NAMED.contains(&candidate.rule)));
        Ok(())
    }
}

/// The rules that have names, with their ranks if they have any.
pub fn named(findings: &Findings) -> impl Iterator<Item = (Option<usize>, &Candidate)> {
    let ranked = (1..).zip(&findings.ranking).map(|(rank, candidate)| (Some(rank), candidate));
    let others = findings.landmarks.iter().map(|candidate| (None, candidate));
    ranked.chain(others).filter(|(_, candidate)| candidate.rule.rule().name().is_some())
}

/// The classes, the `top` rules of the ranking, and the rules that have names.
pub fn json(exploration: &Exploration, findings: &Findings, top: usize) -> Value {
    let object = |Object { apgcode, period, dx, dy, count, .. }: &Object| json!({"apgcode": apgcode, "period": period, "dx": dx, "dy": dy, "count": count});
    let entry = |(rank, candidate): (Option<usize>, &Candidate)| {
        let (rule, measures, finds) = (candidate.rule.rule(), candidate.measures, candidate.finds.as_ref());
        json!({
            "rank": rank,
            "rule": rule.to_string(),
            "name": rule.name(),
            "class": measures.class().name(),
            "spread": measures.spread,
            "density": measures.density,
            "activity": measures.activity,
            "mobility": measures.mobility,
            "spaceships": finds.map(|_| candidate.spaceships().map(object).collect::<Vec<_>>()),
            "oscillators": finds.map(|_| candidate.oscillators().map(object).collect::<Vec<_>>()),
        })
    };
    let classes = Class::ALL.map(|class| (class.name().to_owned(), findings.classes[class as usize].into()));
    json!({
        "lattice": exploration.lattice.name(),
        "seed": exploration.seed,
        "rules": findings.classes.iter().sum::<u64>(),
        "classes": Map::from_iter(classes),
        "searched": findings.searched,
        "soups": exploration.soups,
        "sifted": exploration.sifted,
        "ranking": (1..).map(Some).zip(&findings.ranking).take(top).map(entry).collect::<Vec<_>>(),
        "named": named(findings).map(entry).collect::<Vec<_>>(),
        "interrupted": findings.is_interrupted,
        "first_pass_seconds": findings.first_pass_seconds,
    })
}

/// The most rules on a contact sheet.
const MOST_SHOWN: usize = 100;

/// The side of the torus that shows what a rule makes of a soup, and how long it runs.
const SOUP_SIDE: u64 = 48;
const SOUP_GENERATIONS: u64 = 100;

/// A contact sheet of the `top` rules: what each makes of the same soup, beside its commonest find.
pub fn figure(exploration: &Exploration, findings: &Findings, top: usize) -> Figure {
    let fill = Fill { amount: Amount::Count(SOUP_SIDE * SOUP_SIDE * 35 / 100), seed: exploration.seed };
    let item = |(rank, candidate): (usize, &Candidate)| {
        let rule = candidate.rule.rule();
        let spec = RuleSpec { rule: rule.clone(), space: None, warning: None };
        let start =
            Overrides { rule: Some(spec), size: Some((SOUP_SIDE, SOUP_SIDE)), edges: None }.fill(fill, None);
        let mut world =
            World::new(start.expect("a soup fits").snapshot, Options::default()).expect("a soup can run");
        world.step(SOUP_GENERATIONS).expect("a soup can run");

        let find = candidate.spaceships().chain(candidate.oscillators()).next();
        let cells = find.map(|find| Snapshot { rule: rule.clone(), ..Snapshot::new(find.pattern.clone()) });
        let finds = match candidate.finds {
            Some(_) => format!(
                "{}, {}",
                counted(candidate.spaceships().count(), "spaceship"),
                counted(candidate.oscillators().count(), "oscillator")
            ),
            None => format!("{}, not searched", candidate.measures.class().name()),
        };
        let code = find.map(|find| find.apgcode.clone());
        GalleryItem {
            pictures: [world.snapshot()].into_iter().chain(cells).collect(),
            lines: [format!("{rank}. {}", wording::rule(&rule)), finds].into_iter().chain(code).collect(),
        }
    };
    let gallery = Gallery {
        title: format!("The best of {}", counted(findings.classes.iter().sum::<u64>(), "rule")),
        subtitle: format!(
            "Birth/survival rules for {} cells; seed {}",
            exploration.lattice.name(),
            exploration.seed
        ),
        items: (1..).zip(&findings.ranking).take(top.min(MOST_SHOWN)).map(item).collect(),
        note: format!(
            "Each rule is shown with the same 35% soup on a {SOUP_SIDE}×{SOUP_SIDE} torus after {SOUP_GENERATIONS} \
             generations, and with its commonest spaceship, or else oscillator, if any was found."
        ),
    };
    gallery.figure()
}
