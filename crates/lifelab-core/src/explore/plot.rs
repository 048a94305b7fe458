//! The gallery of the best rules.

use super::{Report, RuleReport};
use crate::{
    Options, Snapshot, World,
    pattern::{Amount, Fill},
    plot::{Figure, Gallery, GalleryItem},
    rule::RuleSpec,
    start::Overrides,
    wording::{self, counted},
};

/// The most rules in a gallery.
const MOST_SHOWN: usize = 100;

/// The side of the torus that shows what a rule makes of a soup, and how long it runs.
const SOUP_SIDE: u64 = 48;
const SOUP_GENERATIONS: u64 = 100;

impl Report {
    /// A gallery of the best rules. It shows what each makes of the same soup, beside its commonest object.
    pub fn figure(&self) -> Figure {
        let fill = Fill { amount: Amount::Count(SOUP_SIDE * SOUP_SIDE * 35 / 100), seed: self.seed };
        let item = |(rank, entry): (usize, &RuleReport)| {
            let rule = entry.counts.rule();
            let spec = RuleSpec { rule: rule.clone(), space: None, warning: None };
            let start = Overrides { rule: Some(spec), size: Some((SOUP_SIDE, SOUP_SIDE)), edges: None }
                .fill(fill, None);
            let mut world =
                World::new(start.expect("a soup fits").snapshot, Options::default()).expect("a soup can run");
            world.step(SOUP_GENERATIONS).expect("a soup can run");

            let find = entry.spaceships.iter().chain(&entry.oscillators).flatten().next();
            let cells =
                find.map(|find| Snapshot { rule: rule.clone(), ..Snapshot::new(find.pattern.clone()) });
            let finds = match entry.spaceships.as_ref().zip(entry.oscillators.as_ref()) {
                Some((ships, oscillators)) => {
                    counted(ships.len(), "spaceship") + ", " + &counted(oscillators.len(), "oscillator")
                }
                None => format!("{}, not searched", entry.class),
            };
            let code = find.map(|find| find.apgcode.clone());
            GalleryItem {
                pictures: [world.snapshot()].into_iter().chain(cells).collect(),
                lines: [format!("{rank}. {}", wording::rule(&rule)), finds].into_iter().chain(code).collect(),
            }
        };
        let gallery = Gallery {
            title: format!("The best of {}", counted(self.rules, "rule")),
            subtitle: format!("Birth/survival rules for {} cells; seed {}", self.lattice, self.seed),
            items: (1..).zip(&self.ranking).take(MOST_SHOWN).map(item).collect(),
            note: format!(
                "Each rule is shown with the same 35% soup on a {SOUP_SIDE}×{SOUP_SIDE} torus after {SOUP_GENERATIONS} \
                 generations, and with its commonest spaceship, or else oscillator, if any was found."
            ),
        };
        gallery.figure()
    }
}
