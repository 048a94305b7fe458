//! From what a user asks for to the state that a world starts in.
//!
//! The cells come from a [`Document`] or a random [`Fill`], and [`Overrides`] sets them under a rule and on a
//! grid.

mod edges;
mod placement;

use lifelab_model::{
    Rect, Snapshot, Space,
    pattern::{Amount, Fill, FillError},
    rule::{RuleError, RuleSpec},
    space::SpaceError,
};
use num_bigint::BigUint;
use thiserror::Error;

pub use edges::Edges;

use crate::{
    format::{self, CountFrom, Document, ReadError, ReadOptions, apgcode},
    library,
};

/// What is filled in when the user names no start at all.
pub const DEFAULT_AMOUNT: Amount = Amount::Count(50);

/// The side of a random fill whose size is not given.
const DEFAULT_SIDE: u64 = 12;

/// What the user asks for, which overrides what a file says.
///
/// ```
/// use lifelab_formats::{library, start::{Edges, Overrides}};
///
/// let overrides = Overrides { size: Some((40, 30)), edges: Some(Edges::Dead), ..Overrides::default() };
/// let acorn = overrides.apply(library::find("acorn").unwrap().document())?;
/// assert_eq!(acorn.snapshot.rule_string(), "B3/S23:P40,30");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    /// The rule. Without a suffix it keeps the file's grid.
    pub rule: Option<RuleSpec>,
    /// The width and height of the grid, which is a torus unless `edges` says otherwise. With infinite
    /// edges it only sizes a random fill.
    pub size: Option<(u64, u64)>,
    /// The edges. Without `size`, the grid is as large as the file's, or as its frame.
    pub edges: Option<Edges>,
}

/// A start that cannot be made.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum StartError {
    #[error("the size {width}×{height} contradicts the grid {} in the rule", suffix(named))]
    SizeContradictsRule { width: u64, height: u64, named: Space },
    #[error(
        "the edges \"{edges}\" contradict the grid {} in the rule, whose edges are \"{}\"",
        suffix(named),
        Edges::of(named)
    )]
    EdgesContradictRule { edges: Edges, named: Space },
    #[error("an infinite grid has no size, so with infinite edges a size can only be given to a random fill")]
    SizeOfInfinity,
    #[error("the edges \"{0}\" need a size for the grid, and the pattern names none")]
    SizeMissing(Edges),
    #[error("the pattern is {width}×{height} cells, too large for the {} grid", sides(space))]
    TooLarge { width: BigUint, height: BigUint, space: Space },
    #[error("the pattern, {}×{} cells from ({}, {}), lies partly outside its own {} grid, which starts at ({}, {})",
        area.width, area.height, area.corner.x, area.corner.y, sides(space), space.corner().x, space.corner().y)]
    OffGrid { area: Box<Rect>, space: Space },
    #[error(
        "the pattern has cells in the outer ring of the {} grid, which is a border that stays dead",
        sides(space)
    )]
    OnBorder { space: Space },
    #[error("the pattern fits the {} grid only where its triangles would point the other way", sides(space))]
    Flipped { space: Space },
    #[error("the pattern has a cell in state {state}, but the rule {rule} only has states 0 to {highest}")]
    State { state: u8, rule: String, highest: u16 },
    #[error("the list does not show whether it counts from 0 or 1, which matters on a grid with these edges")]
    UnclearCounting,
    #[error("the list reaches from {}, which does not fit on the {} grid", corners(extent), sides(space))]
    ListOffGrid { extent: Box<Rect>, space: Space },
    #[error(transparent)]
    Space(#[from] SpaceError),
    #[error(transparent)]
    Rule(#[from] RuleError),
    #[error(transparent)]
    Fill(#[from] FillError),
}

fn corners(area: &Rect) -> String {
    let (first, last) = (&area.corner, area.end().offset(-1, -1));
    format!("row {}, column {} to row {}, column {}", first.y, first.x, last.y, last.x)
}

fn sides(space: &Space) -> String {
    [space.width(), space.height()].map(|side| side.map_or("∞".to_owned(), |side| side.to_string())).join("×")
}

fn suffix(space: &Space) -> String {
    if *space == Space::PLANE { ":P0,0".to_owned() } else { space.to_string() }
}

/// The pattern that a name in the library or an apgcode stands for, if `name` is either.
pub fn named(name: &str, options: &ReadOptions) -> Option<Result<Document, ReadError>> {
    let built_in = library::find(name).map(|entry| Ok(entry.document()));
    built_in.or_else(|| apgcode::is_apgcode(name).then(|| format::read(name.as_bytes(), options)))
}

impl Overrides {
    /// `document` under the rule and on the grid that are asked for.
    pub fn apply(&self, mut document: Document) -> Result<Document, StartError> {
        let own = document.snapshot.space;
        let frame = board_size(&document);
        let space = self.space(own, frame)?;
        if self.size.is_some() && space.size().is_none() {
            return Err(StartError::SizeOfInfinity);
        }
        let (own_edges, is_torus) = (Edges::of(&own), self.edges.is_none() && self.named_space().is_none());
        if self.size.is_some() && is_torus && !matches!(own_edges, Edges::Wrap | Edges::Infinite) {
            let advice = format!("to keep the file's edges, also ask for the edges \"{own_edges}\"");
            document.warnings.push(format!("a size without edges makes a torus; {advice}").into());
        }

        let snapshot = &mut document.snapshot;
        if let Some(RuleSpec { rule, .. }) = &self.rule {
            if snapshot.rule.has_marks() && !rule.has_marks() {
                snapshot.pattern = snapshot.pattern.odd_states();
            }
            // Finding the highest state walks the whole tree, and the cells already suit their own rule.
            if rule.states() < snapshot.rule.states() {
                let (state, highest) = (snapshot.pattern.highest_state(), rule.states() - 1);
                if u16::from(state) > highest {
                    return Err(StartError::State { state, rule: rule.to_string(), highest });
                }
            }
            snapshot.rule = rule.clone();
        }
        snapshot.rule = snapshot.rule.on(&space);
        snapshot.rule.check_space(&space)?;
        // Under B0, a matrix or picture shows the true cells, and other files those that differ from the background.
        let shows_true_cells = document.frame.is_some();
        if document.is_ragged && frame != space.size() {
            document.frame = None;
        }
        placement::place(&mut document, space)?;
        let is_on_border = |bounds: Rect| space.covers(&bounds) && !space.holds(&bounds);
        if space != space.interior() && document.snapshot.pattern.bounding_box().is_some_and(is_on_border) {
            return Err(StartError::OnBorder { space });
        }
        if shows_true_cells {
            store_true_cells(&mut document.snapshot);
        }
        Ok(document)
    }

    /// As [`Self::apply`], but a list of coordinates gives a start for each way in which it may count.
    pub fn apply_each_way(
        &self,
        document: Document,
    ) -> Result<Vec<(Option<CountFrom>, Document)>, StartError> {
        let space = self.space(document.snapshot.space, board_size(&document))?;
        let ways = document.list.as_ref().filter(|_| space != Space::PLANE).map(|list| list.fitting(&space));
        let Some(ways) = ways.filter(|ways| !ways.is_empty()) else {
            return Ok(vec![(None, self.apply(document)?)]);
        };
        let counted = |way| {
            let mut document = document.clone();
            document.list.iter_mut().for_each(|list| list.count_from = Some(way));
            Ok((Some(way), self.apply(document)?))
        };
        ways.into_iter().map(counted).collect()
    }

    /// A random fill of the whole grid, in at most `memory` bytes. Along an infinite side it is centred.
    pub fn fill(&self, fill: Fill, memory: Option<u64>) -> Result<Document, StartError> {
        let space = self.space(Edges::Wrap.around(Some(DEFAULT_SIDE), Some(DEFAULT_SIDE))?, None)?;
        let rule = self.rule.as_ref().map(|spec| spec.rule.on(&space)).unwrap_or_default();
        rule.check_space(&space)?;
        let (width, height) = self.size.unwrap_or((DEFAULT_SIDE, DEFAULT_SIDE));
        let (width, height) = (space.width().unwrap_or(width), space.height().unwrap_or(height));
        // The sides of a fill have the limits of a grid's, even on the plane.
        Edges::Dead.around(Some(width), Some(height))?;
        let frame = placement::centred(width.into(), height.into());
        let filled = space.interior().area().unwrap_or_else(|| frame.clone());
        let pattern = fill.pattern(&filled.corner, filled.size().expect("its sides are words"), memory)?;
        let mut snapshot = Snapshot { pattern, rule, space, generation: BigUint::ZERO };
        store_true_cells(&mut snapshot);
        Ok(Document { frame: Some(frame), ..snapshot.into() })
    }

    /// The same, with edges that wrap unless others are asked for. An array's frame then becomes a torus.
    pub fn wrapping_by_default(self) -> Self {
        Self { edges: self.edges.or(self.named_space().is_none().then_some(Edges::Wrap)), ..self }
    }

    /// The grid that is asked for, or else the plane.
    pub fn grid(&self) -> Result<Space, StartError> {
        self.space(Space::PLANE, None)
    }

    /// Whether it asks for a grid with a finite width and height, whatever pattern it is applied to.
    pub fn has_finite_edges(&self) -> bool {
        self.space(Space::PLANE, Some((4, 4))).is_ok_and(|space| space.size().is_some())
    }

    fn named_space(&self) -> Option<Space> {
        self.rule.as_ref().and_then(|spec| spec.space)
    }

    /// The grid for a pattern that comes on the grid `own`, perhaps in a frame of some size.
    fn space(&self, own: Space, frame: Option<(u64, u64)>) -> Result<Space, StartError> {
        if let Some(named) = self.named_space() {
            if let Some(edges) = self.edges.filter(|&edges| edges != Edges::of(&named)) {
                return Err(StartError::EdgesContradictRule { edges, named });
            }
            let Some((width, height)) = self.size else { return Ok(named) };
            let agrees =
                (named.width().unwrap_or(width), named.height().unwrap_or(height)) == (width, height);
            return agrees.then_some(named).ok_or(StartError::SizeContradictsRule { width, height, named });
        }
        Ok(match (self.size, self.edges) {
            (None, None) => own,
            (None, Some(edges)) if edges == Edges::of(&own) => own,
            (None, Some(edges)) if own != Space::PLANE => edges.around(own.width(), own.height())?,
            (size, edges) => {
                let edges = edges.unwrap_or(Edges::Wrap);
                let (width, height) = size.or(frame).ok_or(StartError::SizeMissing(edges))?;
                edges.around(Some(width), Some(height))?
            }
        })
    }
}

/// The width and height of the board that a file draws or declares.
fn board_size(document: &Document) -> Option<(u64, u64)> {
    let declared = document.list.as_ref().and_then(|list| list.size);
    document.frame.as_ref().and_then(Rect::size).or(declared).filter(|&(width, height)| width.min(height) > 0)
}

/// Turns the true cells of a finite grid into those that differ from its background, which B0 can make alive.
fn store_true_cells(snapshot: &mut Snapshot) {
    if let Some(grid) = snapshot.rule.inverted_grid(&snapshot.space, &snapshot.generation) {
        snapshot.pattern = snapshot.rule.inverted(&snapshot.pattern, &grid);
    }
}
