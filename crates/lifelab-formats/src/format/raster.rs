//! A rectangle of cells, dead ones included, row by row.

use lifelab_kernel::Isa;
use lifelab_model::{Pattern, Rect};

use super::{
    Document, Part, Result, Syntax, WriteError,
    limits::MAX_SIDE,
    write::{padded, tight_box},
};

/// What a matrix or a picture shows of a document. On a finite grid these are the true cells.
pub(super) struct Raster {
    pub width: usize,
    pub height: usize,
    pattern: Pattern,
    area: Rect,
    /// Whether the format has states above 1. If not, they are shown as state 1.
    has_states: bool,
    /// 1 if live and dead cells are swapped.
    background: u8,
}

impl Raster {
    /// The raster has at least one cell, and is refused if it would have more than `most_cells`.
    pub fn new(document: &Document, most_cells: u64, syntax: Syntax) -> Result<Self, WriteError> {
        let (snapshot, (pattern, area)) = (&document.snapshot, shown(document, syntax));
        let fits =
            |&(width, height): &(u64, u64)| width.max(height) <= MAX_SIDE && width * height <= most_cells;
        let (width, height) = area.size().filter(fits).ok_or(WriteError::TooLarge(syntax))?;
        let [width, height] = [width, height].map(|side| side.max(1) as usize);
        let background = snapshot.rule.inverted_grid(&snapshot.space, &snapshot.generation).is_some().into();
        let has_states = syntax.codec().holds.contains(&Part::States);
        Ok(Self { width, height, pattern, area, has_states, background })
    }

    /// Fills `states` with the first rows.
    pub fn copy_top(&self, states: &mut [u8]) {
        self.pattern.copy_states(&self.area.corner, self.width, states);
        states.iter_mut().for_each(|state| *state ^= self.background);
    }

    /// Calls `visit` with the states of each row, from the top.
    pub fn for_each_row<E>(&self, mut visit: impl FnMut(&[u8]) -> Result<(), E>) -> Result<(), E> {
        // A block may stick out of the area on any side, so the words start with the one before the area.
        let (mut words, blank) = (vec![0; self.width / 64 + 3], vec![self.background; self.width]);
        let (mut states, mut next) = (vec![0; 64 * words.len()], 0);
        let background = u64::from(self.background).wrapping_neg();
        self.pattern.for_each_band(&self.area.corner, |top, blocks| {
            (next..top).try_for_each(|_| visit(&blank))?;
            next = (top + 64).min(self.height as i64);
            let planes =
                blocks.iter().map(|(_, block)| block.planes().len()).max().filter(|_| self.has_states);
            for y in (top.max(0)..next).map(|y| (y - top) as usize) {
                for plane in 0..planes.unwrap_or(1) {
                    words.fill(if plane == 0 { background } else { 0 });
                    for (left, block) in blocks {
                        let bits = block.planes().get(plane).map_or(0, |rows| rows[y]);
                        words[(64 + left) as usize / 64] ^=
                            if self.has_states { bits } else { block.occupied(y) };
                    }
                    Isa::best().unpack(&words, states.len(), plane, &mut states);
                }
                visit(&states[64 - blocks[0].0.rem_euclid(64) as usize..][..self.width])?;
            }
            Ok(())
        })?;
        (next..self.height as i64).try_for_each(|_| visit(&blank))
    }
}

/// The cells that a format shows, and their area: a whole finite grid, or else the document's frame if the cells
/// are still within it.
fn shown(Document { snapshot, frame, .. }: &Document, syntax: Syntax) -> (Pattern, Rect) {
    let has_marks = syntax.codec().holds.contains(&Part::Marks);
    let pattern =
        if has_marks { snapshot.pattern.clone() } else { snapshot.rule.counted_cells(&snapshot.pattern) };
    let bounds = pattern.bounding_box();
    let holds = |frame: &Rect| bounds.as_ref().is_none_or(|bounds| frame.union(bounds) == *frame);
    let area = frame.clone().filter(holds).unwrap_or_else(|| tight_box(snapshot, &pattern));
    let area = snapshot.space.spanned_by(area);
    (pattern, padded(bounds.map_or(area.clone(), |bounds| area.union(&bounds)), snapshot))
}

/// Whether the raster starts somewhere other than the grid's corner, where it will be read back.
pub(super) fn moves(document: &Document, syntax: Syntax) -> bool {
    shown(document, syntax).1.corner != document.snapshot.space.corner()
}
