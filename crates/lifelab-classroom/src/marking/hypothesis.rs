//! A guess at what a program does: which cells it counts, what it makes of each count, and what it does at the edges.

use lifelab_model::{
    Detail, Lattice, Rule, Space,
    rule::{Counts, Neighbour, Neighbours, Recipe},
    space::Topology,
};

use super::{
    Mistake, Task,
    simulation::{Board, Counter, Edges, Side},
};

/// What a program gives for a dead cell and for a live one, by its count.
pub(super) type Table = [Vec<u8>; 2];

#[derive(Clone, Debug)]
pub(super) struct Hypothesis {
    pub neighbours: Vec<Neighbour>,
    /// For each step but the last, it is the rule. For the last, it is what the task asks for.
    pub table: Table,
    pub edges: Edges,
    /// A mistake of updating in place.
    pub order: Option<Mistake>,
}

impl Hypothesis {
    /// The cells that it gives after so many steps.
    pub fn run(&self, board: &Board, start: &[u8], steps: u64) -> Vec<u8> {
        let (counter, mut cells) = (Counter::new(board, &self.neighbours, self.edges), start.to_vec());
        let result = |state: u8, count: i32| self.table[usize::from(state)][count as usize];
        (0..steps).for_each(|_| counter.step(&mut cells, self.order, result));
        cells
    }

    /// The kinds of mistake in which it differs from the `right` program.
    pub fn mistakes(&self, right: &Self, space: &Space) -> Vec<Mistake> {
        let edges = (self.edges != right.edges)
            .then(|| named_edges(self.edges, space).unwrap_or(Mistake::OtherEdges));
        let itself = (self.weight(0, 0) > right.weight(0, 0)).then_some(Mistake::CountsItself);
        let neighbours = (!self.changed_neighbours(right).is_empty()).then_some(Mistake::OtherNeighbours);
        let is_other_rule =
            (0..2).any(|state| (0..2).any(|result| !self.wrong_counts(right, state, result).is_empty()));
        [edges, self.order, itself, neighbours, is_other_rule.then_some(Mistake::OtherRule)]
            .into_iter()
            .flatten()
            .collect()
    }

    /// Those kinds, where a wrong table is one for each state and result that it gives wrongly.
    pub fn faults(&self, right: &Self, space: &Space) -> Vec<(Mistake, usize, u8)> {
        let entries = [(0, 0), (0, 1), (1, 0), (1, 1)]
            .into_iter()
            .filter(|&(state, result)| !self.wrong_counts(right, state, result).is_empty());
        let others = self.mistakes(right, space).into_iter().filter(|&mistake| mistake != Mistake::OtherRule);
        entries
            .map(|(state, result)| (Mistake::OtherRule, state, result))
            .chain(others.map(|mistake| (mistake, 0, 0)))
            .collect()
    }

    /// Each of those differences, in words for the program's author.
    pub fn findings(&self, right: &Self, board: &Board, task: &Task) -> Vec<String> {
        let findings =
            self.mistakes(right, &board.space).into_iter().map(|mistake| match (mistake, self.edges) {
                (Mistake::OtherEdges, Edges::Sides(sides)) => side_findings(sides, &board.space),
                (Mistake::OtherEdges, Edges::Helix) => vec!["you shift the grid as one long row, as numpy.roll does without axis=".into()],
                (Mistake::OtherEdges, Edges::WrappedShort) => vec!["you wrap round one row and one column too soon, as % (n - 1) does".into()],
                (Mistake::OtherEdges, Edges::Inset(at_end)) => {
let lines = if at_end { "along the edges" } else { "of the first row and the first column" };
vec![format!("you never count the cells {lines} as neighbours, as happens with < in place of <= in a test of bounds")]
}
                (Mistake::OtherNeighbours, _) => self.neighbour_findings(right, board),
                (Mistake::OtherRule, _) => self.table_findings(right, task),
                _ => vec![format!("your program {mistake}")],
            });
        findings.flatten().collect()
    }

    /// The rule string under which lifelab does the same, if there is one. It names a grid only if the edges are wrong.
    pub fn rule_string(&self, right: &Self, board: &Board) -> Option<String> {
        let topology = match self.edges {
            _ if self.order.is_some() || board.layout != Default::default() => return None,
            edges if edges == right.edges => None,
            Edges::Sides([Side::Dead, Side::Dead, Side::Dead, Side::Dead]) => Some(Topology::Dead),
            Edges::Sides([Side::Wrapped, Side::Wrapped, Side::Wrapped, Side::Wrapped]) => {
                Some(Topology::Torus)
            }
            _ => return None,
        };
        let grid = topology
            .map_or(Ok(Space::PLANE), |edges| Space::finite(board.width as u64, board.height as u64, edges));
        Some(format!("{}{}", self.rule(board.lattice)?, grid.ok()?))
    }

    fn rule(&self, lattice: Lattice) -> Option<Rule> {
        let others = || self.neighbours.iter().filter(|cell| (cell.dx, cell.dy) != (0, 0));
        let most: i64 = others().map(|cell| cell.weight).sum();
        let [birth, survival]: [Counts; 2] = [(0, 0), (1, self.weight(0, 0))].map(|(state, own)| {
            (0..=most).filter(|count| self.table[state][(count + own) as usize] == 1).collect()
        });
        if others().all(|cell| cell.weight == 1) {
            let neighbours = Some(Neighbours::unweighted(others().map(|cell| (cell.dx, cell.dy))));
            return Recipe {
                base: None,
                lattice: Some(lattice),
                birth: Some(birth),
                survival: Some(survival),
                neighbours,
            }
            .rule()
            .ok();
        }
        let range = others().map(|cell| cell.dx.abs().max(cell.dy.abs())).max()?;
        let square = (-range..=range).flat_map(|dy| (-range..=range).map(move |dx| (dx, dy)));
        let digit =
            |(dx, dy)| char::from_digit(if (dx, dy) == (0, 0) { 0 } else { self.weight(dx, dy) as u32 }, 8);
        let suffix = ["", "H", "L"][lattice as usize];
        format!(
            "R{range},C0,S{survival},B{birth},NW{}{suffix}",
            square.map(digit).collect::<Option<String>>()?
        )
        .parse()
        .ok()
    }

    fn weight(&self, dx: i64, dy: i64) -> i64 {
        self.neighbours.iter().filter(|cell| (cell.dx, cell.dy) == (dx, dy)).map(|cell| cell.weight).sum()
    }

    /// The cells but the centre that count for something else than they should, each with what it counts for.
    fn changed_neighbours(&self, right: &Self) -> Vec<Neighbour> {
        let mut cells: Vec<_> =
            self.neighbours.iter().chain(&right.neighbours).map(|cell| (cell.dy, cell.dx)).collect();
        cells.sort_unstable();
        cells.dedup();
        let changed = cells
            .into_iter()
            .filter(|&(dy, dx)| (dx, dy) != (0, 0) && self.weight(dx, dy) != right.weight(dx, dy));
        changed.map(|(dy, dx)| Neighbour { dx, dy, weight: self.weight(dx, dy) }).collect()
    }

    /// The counts at which it gives `result` for a cell in `state`, and should not.
    fn wrong_counts(&self, right: &Self, state: usize, result: u8) -> Vec<usize> {
        let is_wrong =
            |&count: &usize| self.table[state][count] == result && right.table[state][count] != result;
        (0..self.table[state].len()).filter(is_wrong).collect()
    }

    fn neighbour_findings(&self, right: &Self, board: &Board) -> Vec<String> {
        let changed = self.changed_neighbours(right);
        let is_just = |is_missing: fn(&Neighbour) -> bool| {
            let missing = right
                .neighbours
                .iter()
                .filter(|cell| is_missing(cell))
                .map(|&cell| Neighbour { weight: 0, ..cell });
            right.neighbours.len() == 8 && missing.eq(changed.iter().copied())
        };
        if is_just(|cell| cell.dx != 0 && cell.dy != 0) {
            return vec!["you count only the four neighbours that share a side with the cell, and not the diagonal ones".into()];
        } else if is_just(|cell| cell.dx == 0 || cell.dy == 0) {
            return vec!["you count only the four diagonal neighbours".into()];
        } else if is_just(|cell| cell.dx == 1 || cell.dy == 1) {
            return vec!["you count no neighbour below the cell or to its right, as range(-1, 1) does in Python: it ends at 0".into()];
        }
        let phrase = |lead: &str, end: &str, is_so: &dyn Fn(&Neighbour) -> bool| {
            let places = changed
                .iter()
                .filter(|cell| is_so(cell))
                .map(|cell| direction(board.layout.offset((cell.dx, cell.dy), 0)));
            let places: Vec<_> = places.collect();
            match places.len() {
                0 => None,
                1 => Some(format!("you {lead} the cell {}{end}", places[0])),
                2..=8 => Some(format!("you {lead} the cells {}{end}", listed(places, "and"))),
                many => Some(format!("you {lead} {many} cells{end}")),
            }
        };
        let is_neighbour = |cell: &Neighbour| right.weight(cell.dx, cell.dy) > 0;
        let phrases = [
            phrase("do not count", "", &|cell| cell.weight == 0),
            phrase("count", " twice", &|cell| cell.weight == 2),
            phrase("count", ", outside the neighbourhood", &|cell| !is_neighbour(cell)),
        ];
        phrases.into_iter().flatten().collect()
    }

    fn table_findings(&self, right: &Self, task: &Task) -> Vec<String> {
        let finding = |(state, result): (usize, u8)| {
            let counts = self.wrong_counts(right, state, result);
            let runs = counts.chunk_by(|one, next| one + 1 == *next).flat_map(|run| match run {
                [first, _, .., last] => vec![format!("{first} to {last}")],
                _ => run.iter().map(usize::to_string).collect(),
            });
            let (kind, noun) =
                (["dead", "live"][state], if counts == [1] { "neighbour" } else { "neighbours" });
            let cells = format!("{kind} cells with {} {noun}", listed(runs.collect(), "or"));
            let fates = [["stay dead", "are born"], ["die", "survive"]][state];
            let should = [["be born", "stay dead"], ["survive", "die"]][state][usize::from(result)];
            (!counts.is_empty()).then(|| match task.detail.map(Detail::name) {
                None => format!("your {cells} {}, but they should {should}", fates[usize::from(result)]),
                Some(mask) if result == 1 => format!("your {mask} include the {cells}, but should not"),
                Some(mask) => format!("your {mask} leave out the {cells}"),
            })
        };
        [(1, 0), (1, 1), (0, 0), (0, 1)].into_iter().filter_map(finding).collect()
    }
}

/// The mistake that has these edges, if one has.
fn named_edges(edges: Edges, space: &Space) -> Option<Mistake> {
    edge_mistakes().find(|&mistake| Edges::of(Some(mistake), space) == edges)
}

/// The mistakes with the edges that keep to the matrix.
pub(super) fn edge_mistakes() -> impl Iterator<Item = Mistake> {
    Mistake::all()
        .filter(|&mistake| mistake.part() == super::mistake::Part::Edges && mistake != Mistake::NoEdges)
}

/// What the right program does along every edge, if a [`Side`] can say.
pub(super) fn right_side(space: &Space) -> Option<Side> {
    match space.topology() {
        Topology::Dead => Some(Side::Dead),
        Topology::Torus => Some(Side::Wrapped),
        Topology::Border => Some(Side::Cleared),
        _ => None,
    }
}

fn side_findings(sides: [Side; 4], space: &Space) -> Vec<String> {
    let first_of_kind = (0..4)
        .filter(|&edge| Some(sides[edge]) != right_side(space) && !sides[..edge].contains(&sides[edge]));
    let finding = |edge: usize| {
        let names = ["left", "right", "top", "bottom"]
            .into_iter()
            .zip(sides)
            .filter(|&(_, side)| side == sides[edge]);
        let names: Vec<_> = names.map(|(name, _)| name.to_owned()).collect();
        let noun = if names.len() == 1 { "edge" } else { "edges" };
        let edges = format!("the {} {noun}", listed(names, "and"));
        match sides[edge] {
            Side::Dead => format!("you take the cells beyond {edges} to be dead"),
            Side::Alive => format!("you take the cells beyond {edges} to be alive"),
            Side::Wrapped => format!("you wrap round at {edges}"),
            Side::Cleared => format!("your cells along {edges} are always dead"),
            Side::Frozen => format!("you never update the cells along {edges}"),
            Side::Repeated => {
                format!("you take the cells beyond {edges} to be copies of the outermost cells")
            }
            Side::Mirrored => format!("you reflect the grid at {edges}"),
        }
    };
    first_of_kind.map(finding).collect()
}

/// `above left`, `to the right`, `2 below and 1 left`.
fn direction((dx, dy): (i64, i64)) -> String {
    let (across, down) = (if dx < 0 { "left" } else { "right" }, if dy < 0 { "above" } else { "below" });
    match (dx.abs(), dy.abs()) {
        (0, 1) => down.to_owned(),
        (1, 0) => format!("to the {across}"),
        (1, 1) => format!("{down} {across}"),
        (0, rows) => format!("{rows} {down}"),
        (columns, 0) => format!("{columns} to the {across}"),
        (columns, rows) => format!("{rows} {down} {columns} {across}"),
    }
}

/// `a, b and c`.
fn listed(mut items: Vec<String>, word: &str) -> String {
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} {word} {last}", items.join(", ")) }
}
