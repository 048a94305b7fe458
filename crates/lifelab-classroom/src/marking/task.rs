//! What a program is asked to work out from a start.

use lifelab_model::{Detail, Lattice, Snapshot, rule::ByCount};

use super::results::MOST_VISITS;

lifelab_model::named_enum! {
    /// How a matrix stands for hexagons.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
    #[serde(rename_all = "kebab-case")]
    #[allow(missing_docs, reason = "`description` documents the variants")]
    pub enum Layout {
        #[default]
        Falling = "falling",
        Rising = "rising",
        OddRows = "odd-rows",
        EvenRows = "even-rows",
        OddColumns = "odd-columns",
        EvenColumns = "even-columns",
    }
}

impl Layout {
    /// The end of the sentence "The hexagons are stored so that ...".
    pub fn description(self) -> &'static str {
        match self {
            Self::Falling => "each cell touches the cells above left and below right of it",
            Self::Rising => "each cell touches the cells above right and below left of it",
            Self::OddRows => "the second row, the fourth and so on lie half a cell to the right",
            Self::EvenRows => "the first row, the third and so on lie half a cell to the right",
            Self::OddColumns => "the second column, the fourth and so on lie half a cell lower",
            Self::EvenColumns => "the first column, the third and so on lie half a cell lower",
        }
    }

    /// Where the neighbour at an offset lies in the matrix, from a cell in a row or column of this number.
    pub(super) fn offset(self, (dx, dy): (i64, i64), line: i64) -> (i64, i64) {
        let indent =
            |line: i64| (line + i64::from(matches!(self, Self::OddRows | Self::OddColumns))).div_euclid(2);
        match self {
            Self::Falling => (dx, dy),
            Self::Rising => (-dx, dy),
            Self::OddRows | Self::EvenRows => (dx - indent(line + dy) + indent(line), dy),
            Self::OddColumns | Self::EvenColumns => (dx, dy - indent(line + dx) + indent(line)),
        }
    }
}

/// What an answer holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Task {
    /// The steps from the start.
    pub generations: u64,
    /// What it gives of the last of those steps, if it does not give the cells after it.
    pub detail: Option<Detail>,
    /// How hexagons are stored. `None` accepts any way.
    pub layout: Option<Layout>,
}

impl Task {
    /// The cells after so many steps.
    pub fn cells(generations: u64) -> Self {
        Self { generations, detail: None, layout: None }
    }

    /// Whether the engines cannot give the right answer, so that it is worked out a cell at a time.
    pub(super) fn is_simulated(&self) -> bool {
        self.detail.is_some() || self.layout.is_some_and(|layout| layout != Layout::Falling)
    }

    /// Says why it cannot be marked from `start`, if it cannot.
    pub fn check(&self, start: &Snapshot) -> Result<(), String> {
        if self.layout.is_some() && start.rule.lattice() != Lattice::Hexagonal {
            return Err(format!(
                "the rule {} is not for hexagons, so its cells have no layout to choose",
                start.rule
            ));
        } else if !self.is_simulated() {
            return Ok(());
        }
        let rule = ByCount::of(&start.rule).ok().filter(|_| !start.rule.has_live_background());
        let need = match (rule.as_ref().map(|rule| rule.neighbours(0, 0)), start.space.size()) {
            (_, None) => "a grid with a finite width and height",
            (None, _) => "a rule that only counts neighbours, and has no B0",
            _ if self.detail.is_some() && self.generations == 0 => "at least one generation",
            (Some(cells), _)
                if self.detail == Some(Detail::Counts)
                    && (cells.len() > 255 || cells.iter().any(|cell| cell.weight != 1)) =>
            {
                "a rule with at most 255 neighbours, which have no weights"
            }
            (Some(cells), Some((width, height))) => {
                let visits = [height, self.generations.saturating_add(1), cells.len() as u64 + 1]
                    .into_iter()
                    .fold(width, u64::saturating_mul);
                if visits <= MOST_VISITS {
                    return Ok(());
                }
                "a smaller grid or fewer generations: cells × generations × neighbours must be below 10^8"
            }
        };
        Err(format!("marking {} needs {need}", self.detail.map_or("hexagons in this layout", Detail::name)))
    }

    /// What it gives for a cell in `state`, with this count, whose next state is `next`.
    pub(super) fn output(&self, state: u8, count: i32, next: u8) -> u8 {
        let fate = lifelab_model::CellFate { count: count.into(), alive: state == 1, lives: next == 1 };
        self.detail.map_or(next, |detail| fate.detail(detail) as u8)
    }
}
