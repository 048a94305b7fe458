//! Random rules of each family, with grids and soups to run them on. The same seed gives the same ones.

use base64::{Engine, prelude::BASE64_STANDARD_NO_PAD};
use lifelab_core::{
    Pattern, Rule, Snapshot, Space,
    rule::{RuleSources, RuleSpec},
};
use rand_xoshiro::{
    Xoshiro256PlusPlus,
    rand_core::{Rng, SeedableRng},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// Moore, von Neumann or hexagonal counts.
    BirthSurvival,
    /// The same with B0, with or without Smax.
    BirthOnZero,
    Hensel,
    /// LifeViewer's hexagonal letters and tripod, sometimes with more states.
    HexagonalExtras,
    Map,
    Wolfram,
    /// Any of the seven neighbourhoods, sometimes with B0 or more states.
    Triangular,
    Generations,
    History,
    /// What Golly 3.3 has of it: Moore, von Neumann and circular, without B0.
    LargerThanLife,
    /// Every built-in shape.
    Hrot,
    Custom,
    Weighted,
    Table,
    Tree,
}

impl Family {
    pub const ALL: [Self; 15] = [
        Self::BirthSurvival,
        Self::BirthOnZero,
        Self::Hensel,
        Self::HexagonalExtras,
        Self::Map,
        Self::Wolfram,
        Self::Triangular,
        Self::Generations,
        Self::History,
        Self::LargerThanLife,
        Self::Hrot,
        Self::Custom,
        Self::Weighted,
        Self::Table,
        Self::Tree,
    ];
}

/// Reads a rule string, or the text of a rule file.
pub fn parse(text: &str) -> Rule {
    let name = text.strip_prefix("@RULE").and_then(|rest| rest.split_whitespace().next());
    let sources = RuleSources { embedded: name.map(|_| text.to_owned()), ..Default::default() };
    RuleSpec::parse(name.unwrap_or(text), &sources).unwrap_or_else(|error| panic!("{error}\n{text}")).rule
}

pub struct Random(Xoshiro256PlusPlus);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// A number from `low` to `high`, both included.
    pub fn between(&mut self, low: u64, high: u64) -> u64 {
        low + self.0.next_u64() % (high - low + 1)
    }

    pub fn chance(&mut self, percent: u64) -> bool {
        self.between(0, 99) < percent
    }

    pub fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.between(0, options.len() as u64 - 1) as usize].clone()
    }

    pub fn rule(&mut self, family: Family) -> Rule {
        parse(&self.rule_text(family))
    }

    /// A rule string, not always canonical, or the text of a rule file.
    pub fn rule_text(&mut self, family: Family) -> String {
        let (suffix, size) = self.pick(&[("", 8), ("", 8), ("V", 4), ("H", 6)]);
        match family {
            Family::BirthSurvival => format!("B{}/S{}{suffix}", self.counts(1, size), self.counts(0, size)),
            Family::BirthOnZero => format!("B0{}/S{}{suffix}", self.counts(1, size), self.counts(0, size)),
            Family::Hensel => {
                let zero = self.pick(&["", "", "", "0"]);
                format!(
                    "B{zero}{}/S{}{}",
                    self.lettered(&SQUARE_LETTERS),
                    self.counts(0, 0),
                    self.lettered(&SQUARE_LETTERS)
                )
            }
            Family::HexagonalExtras => {
                let (birth, survival, suffix) = match self.chance(70) {
                    true => (self.lettered(&HEXAGONAL_LETTERS), self.lettered(&HEXAGONAL_LETTERS), "H"),
                    false => (self.counts(1, 3), self.counts(0, 3), "HT"),
                };
                self.layered(&birth, &survival, suffix)
            }
            Family::Map => {
                let zero = self.chance(25);
                self.map(zero)
            }
            Family::Wolfram => format!("W{}", 2 * self.between(0, 127)),
            Family::Triangular => {
                let (suffix, size) =
                    self.pick(&[("L", 12), ("LE", 3), ("LV", 9), ("LI", 6), ("LO", 6), ("LB", 9), ("LR", 3)]);
                let (birth, survival) = (self.counts(1, size), self.counts(0, size));
                self.layered(&birth, &survival, suffix)
            }
            Family::Generations => match (self.between(0, 3), self.states()) {
                (0, states) => format!("{}/{states}", self.map(false)),
                (1, states) => {
                    format!("{}/{}/{states}", self.lettered(&SQUARE_LETTERS), self.lettered(&SQUARE_LETTERS))
                }
                (_, states) => format!("{}/{}/{states}{suffix}", self.counts(0, size), self.counts(1, size)),
            },
            Family::History => match self.between(0, 4) {
                0 => "LifeHistory".to_owned(),
                1 => self.map(false) + "History",
                2 => {
                    format!("B{}/S{}History", self.lettered(&SQUARE_LETTERS), self.lettered(&SQUARE_LETTERS))
                }
                _ => self.rule_text(Family::BirthSurvival) + "History",
            },
            Family::LargerThanLife => {
                let (range, states) = (self.between(1, 9), self.wide_states());
                let (middle, shape) = (self.between(0, 1), self.pick(&["M", "M", "N", "C"]));
                let most = most_counted(range, &format!("N{shape}"));
                let [survival, birth] = [(); 2].map(|()| {
                    let low = self.between(1 + most / 8, 1 + most / 2);
                    format!("{low}..{}", self.between(low, most))
                });
                format!("R{range},C{states},M{middle},S{survival},B{birth},N{shape}")
            }
            Family::Hrot => {
                let shape = self.pick(&"MMNC2BD+X*#HA3LG".chars().collect::<Vec<_>>());
                let range = self.between(1, if "LG".contains(shape) { 4 } else { 9 });
                let states = self.wide_states();
                self.hrot(range, states, &format!("N{shape}"))
            }
            Family::Custom => {
                let (range, states) = (self.between(1, 4), self.wide_states());
                let shape =
                    format!("N@f{}{}", self.digits(range * (range + 1) - 1, 15), self.pick(&["", "H", "L"]));
                self.hrot(range, states, &shape)
            }
            Family::Weighted => {
                let (range, states, digits) = (self.between(1, 3), self.wide_states(), self.between(1, 2));
                let highest = self.pick(&[7, 9]);
                let weights = self.digits((2 * range + 1).pow(2) * digits - 1, highest);
                let by_state = if self.chance(40) {
                    format!(",01{}", self.digits(states.max(2) - 2, 3))
                } else {
                    String::new()
                };
                let shape = format!("NW1{weights}{by_state}{}", self.pick(&["", "", "H", "L"]));
                self.hrot(range, states, &shape)
            }
            Family::Table => self.table(),
            Family::Tree => {
                let (states, neighbours, breadth) =
                    (self.pick(&[2, 3, 5, 12, 70]), self.pick(&[4, 8]), self.between(2, 6));
                self.tree(states, neighbours, breadth)
            }
        }
    }

    /// The plane, or a grid of any topology that suits the rule, with sides of up to `longest` cells.
    pub fn space(&mut self, rule: &Rule, shortest: u64, longest: u64) -> Space {
        loop {
            let (width, height) = (self.between(shortest, longest), self.between(shortest, longest));
            let shift = self.between(0, 10) as i64 - 5;
            let suffix = self.pick(&[
                String::new(),
                format!("P{width},{height}"),
                format!("T{width},{height}"),
                format!("T{width},{height}"),
                format!("T0,{height}"),
                format!("T{width},0"),
                format!("P{width},0"),
                format!("T{width}{shift:+},{height}"),
                format!("T{width},{height}{shift:+}"),
                format!("K{width}*,{height}"),
                format!("K{width}*+1,{height}"),
                format!("K{width},{height}*"),
                format!("K{width},{height}*+1"),
                format!("C{width},{height}"),
                format!("S{width}"),
            ]);
            let space = suffix.parse().expect("a grid");
            if rule.check_space(&space).is_ok() {
                return space;
            }
        }
    }

    /// Cells in all of the rule's states, which fill each finite side, and `extent` cells of an infinite one.
    pub fn soup(&mut self, rule: &Rule, space: Space, extent: u64) -> Snapshot {
        let (width, height) = (space.width().unwrap_or(extent), space.height().unwrap_or(extent));
        let density = self.between(20, 60);
        let refuses_walls = rule.has_marks() && rule.has_live_background();
        let highest = u64::from(rule.states()) - 1 - u64::from(refuses_walls);
        let mut cells = Vec::new();
        for index in 0..width * height {
            if self.chance(density) {
                let state = if self.chance(70) { 1 } else { self.between(1, highest) };
                cells.push(((index % width) as i64, (index / width) as i64, state as u8));
            }
        }
        let corner = space.corner();
        let pattern = Pattern::from_cells(cells).translated(corner.x, corner.y);
        Snapshot { pattern, rule: rule.clone(), space, ..Snapshot::default() }
    }

    fn counts(&mut self, low: usize, high: usize) -> String {
        "0123456789xyz"[low..=high].chars().filter(|_| self.chance(40)).collect()
    }

    fn lettered(&mut self, letters: &[&str]) -> String {
        let mut text = String::new();
        for (count, letters) in (1..).zip(letters) {
            if self.chance(60) {
                let chosen: String = letters.chars().filter(|_| self.chance(40)).collect();
                text += &format!(
                    "{count}{}{chosen}",
                    if !chosen.is_empty() && self.chance(40) { "-" } else { "" }
                );
            }
        }
        text
    }

    fn layered(&mut self, birth: &str, survival: &str, suffix: &str) -> String {
        match self.between(0, 5) {
            0 => format!("B0{birth}/S{survival}{suffix}"),
            1 => format!("{survival}/{birth}/{}{suffix}", self.states()),
            2 => format!("B{birth}/S{survival}{suffix}History"),
            _ => format!("B{birth}/S{survival}{suffix}"),
        }
    }

    fn states(&mut self) -> u64 {
        self.pick(&[3, 3, 4, 4, 5, 6, 8, 9, 17, 100, 256])
    }

    fn wide_states(&mut self) -> u64 {
        if self.chance(60) { 0 } else { self.states() }
    }

    fn map(&mut self, birth_on_zero: bool) -> String {
        let mut bytes: Vec<_> =
            (0..self.pick(&[64, 64, 16, 4])).map(|_| self.between(0, 255) as u8).collect();
        bytes[0] = bytes[0] & 0x7f | u8::from(birth_on_zero) << 7;
        format!("MAP{}", BASE64_STANDARD_NO_PAD.encode(bytes))
    }

    fn digits(&mut self, length: u64, highest: u64) -> String {
        (0..length).map(|_| format!("{:x}", self.between(0, highest))).collect()
    }

    fn hrot(&mut self, range: u64, states: u64, shape: &str) -> String {
        let most = most_counted(range, shape);
        let [survival, mut birth] = [0, 1].map(|lowest| {
            let runs = self.pick(&[1, 1, 2, 3, 6, 100]).min(most);
            let run = |_| {
                let low = self.between(lowest, 1 + most * 2 / 3).min(most);
                format!("{low}-{}", most.min(low + self.between(0, most / runs / 3)))
            };
            (0..runs).map(run).collect::<Vec<_>>()
        });
        if states == 0 && self.chance(20) {
            birth.push("0".to_owned());
        }
        format!("R{range},C{states},S{},B{},{shape}", survival.join(","), birth.join(","))
    }

    fn table(&mut self) -> String {
        let (neighbourhood, neighbours, symmetries) = self.pick(&[
            ("vonNeumann", 4, &["rotate4", "rotate4reflect", "reflect_horizontal"][..]),
            ("Moore", 8, &["rotate4", "rotate8", "rotate4reflect", "rotate8reflect", "reflect_horizontal"]),
            ("hexagonal", 6, &["rotate2", "rotate3", "rotate6", "rotate6reflect"]),
            ("oneDimensional", 2, &["reflect"]),
        ]);
        let symmetry = self.pick(&[symmetries, &["none", "permute"]].concat());
        let states = self.pick(&[2, 3, 4, 5, 7]);
        let mut text = format!(
            "@RULE Random\n@TABLE\nn_states:{states}\nneighborhood:{neighbourhood}\nsymmetries:{symmetry}\n"
        );
        // Few distinct sets keep down the permutations that Golly has to list.
        let sets = [(); 3].map(|()| {
            (0..states)
                .filter(|_| self.chance(70))
                .chain([0])
                .map(|state| state.to_string())
                .collect::<Vec<_>>()
        });
        for variable in 0..9 {
            text += &format!("var v{variable}={{{}}}\n", self.pick(&sets).join(","));
        }
        text += &format!("{}0\n", "0,".repeat(neighbours + 1));
        for _ in 0..self.between(1, 12) {
            let word = |place| match self.between(0, 9) {
                0 | 1 => self.between(0, states - 1).to_string(),
                2 => format!("v{}", self.between(0, 1)),
                _ => format!("v{place}"),
            };
            let words: Vec<_> = (0..=neighbours).map(word).collect();
            let result =
                if self.chance(30) { self.pick(&words) } else { self.between(0, states - 1).to_string() };
            text += &format!("{},{result}\n", words.join(","));
        }
        text
    }

    /// A rule file whose tree has `breadth` nodes on each level below its root.
    pub fn tree(&mut self, states: u64, neighbours: u64, breadth: u64) -> String {
        let mut text = format!(
            "@RULE Random\n@TREE\nnum_states={states}\nnum_neighbors={neighbours}\nnum_nodes={}\n",
            neighbours * breadth + 1
        );
        for node in 0..=neighbours * breadth {
            let level = node / breadth;
            let (low, high) =
                if level == 0 { (0, states - 1) } else { ((level - 1) * breadth, level * breadth - 1) };
            // The first branch of each level's first node keeps empty space empty.
            let branch = |state| {
                if state == 0 && node % breadth == 0 { low } else { self.between(low, high) }.to_string()
            };
            text += &format!("{} {}\n", level + 1, (0..states).map(branch).collect::<Vec<_>>().join(" "));
        }
        text
    }
}

const SQUARE_LETTERS: [&str; 8] =
    ["ce", "aceikn", "aceijknqry", "aceijknqrtwyz", "aceijknqry", "aceikn", "ce", ""];
const HEXAGONAL_LETTERS: [&str; 6] = ["", "omp", "omp", "omp", "", ""];

/// The highest count that a shape allows, found by asking the parser.
fn most_counted(range: u64, shape: &str) -> u64 {
    let states = shape.split_once(',').map_or(0, |(_, weights)| weights.trim_end_matches(['H', 'L']).len());
    let allowed = |count: u64| format!("R{range},C{states},S{count},B,{shape}").parse::<Rule>().is_ok();
    (0..20).rev().fold(0, |most, bit| if allowed(most | 1 << bit) { most | 1 << bit } else { most })
}
