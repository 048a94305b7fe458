//! A rectangle of cells, dead ones included, row by row.

use lifelab_model::{Pattern, Rect};

use super::{
    Document, Part, Result, Syntax, WriteError,
    canvas::scatter,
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
        // A block may stick out of the area on any side.
        let (mut states, mut next) = (vec![self.background; 64 + self.width + 64], 0);
        let planes = if self.has_states { 8 } else { 1 };
        self.pattern.for_each_band(&self.area.corner, |top, blocks| {
            while next < (top + 64).min(self.height as i64) {
                for (left, block) in blocks.iter().take_while(|_| next >= top) {
                    let y = (next - top) as usize;
                    let eights = states[(64 + left) as usize..][..64].as_chunks_mut().0;
                    for (bit, plane) in block.planes().iter().enumerate().take(planes) {
                        let row = if self.has_states { plane[y] } else { block.occupied(y) };
                        for (eight, bits) in eights.iter_mut().zip(row.to_le_bytes()) {
                            *eight = (u64::from_le_bytes(*eight) ^ scatter(bits) << bit).to_le_bytes();
                        }
                    }
                }
                visit(&states[64..][..self.width])?;
                states.fill(self.background);
                next += 1;
            }
            Ok(())
        })?;
        (next..self.height as i64).try_for_each(|_| visit(&states[64..][..self.width]))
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
