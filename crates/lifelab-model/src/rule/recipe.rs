//! Making a rule from its parts, for those who know no notation.

use super::{
    Counts, Neighbours, Rule, RuleError,
    family::CountTest,
    near::Neighbourhood,
    wide::{BUILT_IN, WideShape},
};
use crate::Lattice;

/// The parts of a rule that counts its neighbours. A part that is left out comes from the lattice's usual rule.
///
/// ```
/// # use lifelab_model::{Lattice, rule::Recipe};
/// let recipe = Recipe { lattice: Some(Lattice::Hexagonal), birth: "2,4-5".parse().ok(), ..Recipe::default() };
/// assert_eq!(recipe.rule().unwrap().to_string(), "B245/S34H");
/// ```
#[derive(Clone, Debug, Default)]
pub struct Recipe {
    /// A birth/survival or Generations rule that supplies the parts that are left out.
    pub base: Option<Rule>,
    /// The shape of a cell.
    pub lattice: Option<Lattice>,
    /// The counts at which a dead cell is born.
    pub birth: Option<Counts>,
    /// The counts at which a live cell survives.
    pub survival: Option<Counts>,
    /// Which cells are counted.
    pub neighbours: Option<Neighbours>,
}

impl Recipe {
    /// Every part of `rule`, if it only counts its live neighbours.
    pub fn of(rule: &Rule) -> Option<Self> {
        let [birth, survival] = plain_counts(rule)?;
        Some(Self {
            base: format!("B3/S23/{}", rule.states()).parse().ok(),
            lattice: Some(rule.lattice()),
            birth: Some(birth),
            survival: Some(survival),
            neighbours: Some(rule.neighbours()),
        })
    }

    /// This recipe with the cell at an offset added to its [`neighbours`](Self::neighbours) or taken from them,
    /// and without the counts that can then not occur. The last neighbour stays.
    pub fn with_neighbour_toggled(self, dx: i64, dy: i64) -> Self {
        let cells = self.neighbours.iter().flat_map(Neighbours::cells);
        let mut cells: Vec<_> = cells.map(|cell| (cell.dx, cell.dy)).collect();
        match cells.iter().position(|&cell| cell == (dx, dy)) {
            Some(_) if cells.len() == 1 => {}
            Some(index) => drop(cells.remove(index)),
            None => cells.push((dx, dy)),
        }
        let size = cells.len() as i64;
        let possible = |set: Counts| set.within(0, size);
        Self {
            birth: self.birth.map(possible),
            survival: self.survival.map(possible),
            neighbours: Some(Neighbours::unweighted(cells)),
            ..self
        }
    }

    /// The rule, in the simplest notation that can express it.
    pub fn rule(&self) -> Result<Rule, RuleError> {
        let lattice = self.lattice.or(self.base.as_ref().map(Rule::lattice)).unwrap_or(Lattice::Square);
        let usual: Rule = match lattice {
            Lattice::Square => "B3/S23".parse()?,
            Lattice::Hexagonal => "B2/S34H".parse()?,
            Lattice::Triangular => "B4/S456L".parse()?,
        };
        let base = self.base.as_ref().unwrap_or(&usual);
        let [birth, survival] = plain_counts(base).filter(|_| base.reach().1 == 1).ok_or_else(|| {
            RuleError::Recipe(format!("{base} is not a birth/survival rule that only counts, as B3/S23 is"))
        })?;
        let (birth, survival) =
            (self.birth.as_ref().unwrap_or(&birth), self.survival.as_ref().unwrap_or(&survival));
        let own = || if base.lattice() == lattice { base } else { &usual }.neighbours();
        let neighbours = self.neighbours.clone().unwrap_or_else(own);

        let size = neighbours.cells().len();
        if let Some(count) = birth.highest().max(survival.highest()).filter(|&count| count > size as i64) {
            return Err(RuleError::Recipe(format!(
                "a cell has only {size} neighbours, so the count {count} cannot occur; give counts from 0 to \
                 {size}, separated by commas as in 2,3"
            )));
        }
        let states = base.states();
        let is_it = |near: &&Neighbourhood| {
            near.lattice == lattice && Neighbours::unweighted(near.cells.iter().copied()) == neighbours
        };
        if let Some(near) = Neighbourhood::ALL.into_iter().find(is_it) {
            return near
                .rule_string([birth, survival].map(|set| |count| set.contains(count)), states)
                .parse();
        }
        let (range, shape) = wide_shape(&neighbours, lattice);
        format!("R{range},C{states},S{survival},B{birth},N{shape}").parse()
    }
}

/// The numbers of live neighbours that give birth and survival, if the rule goes by nothing else.
fn plain_counts(rule: &Rule) -> Option<[Counts; 2]> {
    let (CountTest { birth, survival, own_weight }, neighbours) =
        (rule.family().count_test()?, rule.neighbours());
    let counts = |set: Counts, own: i64| {
        let possible = 0..=neighbours.cells().len() as i64;
        possible.filter(|count| set.contains(count + own)).collect()
    };
    let is_unweighted = neighbours.cells().iter().all(|cell| cell.weight == 1);
    is_unweighted.then(|| [counts(birth, 0), counts(survival, own_weight)])
}

/// The range, and what follows `N`: the letter of a built-in shape if it is one, or else every cell.
fn wide_shape(neighbours: &Neighbours, lattice: Lattice) -> (i64, String) {
    let (across, down) = neighbours.reach();
    let is_it = |&&(letter, _, its_lattice): &&(char, &str, Lattice)| {
        let shape =
            WideShape::parse(&letter.to_string(), down as u32, 2).ok().filter(|_| its_lattice == lattice);
        shape.is_some_and(|shape| {
            Neighbours::weighted(shape.offsets(), |offset| shape.weight(offset)) == *neighbours
        })
    };
    if let Some((letter, ..)) = BUILT_IN.iter().find(is_it) {
        return (down, letter.to_string());
    }
    let range = across.max(down);
    let square = (-range..=range).flat_map(|dy| (-range..=range).map(move |dx| (dx, dy)));
    let bits: Vec<_> =
        square.filter(|&cell| cell != (0, 0)).map(|(dx, dy)| neighbours.weight(dx, dy)).collect();
    let digit = |bits: &[i64]| format!("{:X}", bits.iter().fold(0, |digit, bit| 2 * digit + bit));
    let digits: String = bits.chunks(4).map(digit).collect();
    (range, format!("@{digits}{}", Neighbourhood::usual(lattice).suffix))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rule_comes_back_from_its_parts_after_a_neighbour_is_added_and_removed() {
        for text in ["B3/S23", "B2/S34H", "B4/S456L", "B1/S13V", "345/2/4", "B03/S23", "R2,C3,S2-4,B3,7,NC"] {
            let rule: Rule = text.parse().unwrap();
            let toggled =
                |rule: &Rule| Recipe::of(rule).unwrap().with_neighbour_toggled(2, -2).rule().unwrap();
            let wider = toggled(&rule);
            assert_eq!((wider.neighbours().weight(2, -2), wider.lattice()), (1, rule.lattice()), "{text}");
            assert_eq!(toggled(&wider), rule);
        }
    }

    #[test]
    fn a_cell_that_counts_itself_survives_with_one_neighbour_fewer() {
        let life = Recipe::of(&"R1,C0,M1,S3..4,B3..3,NM".parse().unwrap()).unwrap();
        assert_eq!(life.rule().unwrap(), Rule::default());
    }

    #[test]
    fn rules_that_do_more_than_count_have_no_recipe() {
        for text in ["B3/S2-i34q", "WireWorld", "LifeHistory", "W30"] {
            assert!(Recipe::of(&text.parse().unwrap()).is_none(), "{text}");
        }
    }
}
