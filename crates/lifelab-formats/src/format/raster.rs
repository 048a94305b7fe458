//! A rectangle of cells, dead ones included, row by row.

use lifelab_model::{Pattern, Rect, pattern::Placed};

use super::{
    Document, Syntax, WriteError,
    canvas::scatter,
    limits::MAX_SIDE,
    write::{padded, tight_box},
};

pub(super) struct Raster {
    pub width: usize,
    pub height: usize,
    blocks: Vec<Placed>,
    /// 1 if live and dead cells are swapped.
    background: u8,
}

impl Raster {
    /// The cells of `pattern` in `area`, which is at least one cell and at most `most_cells`.
    fn new(pattern: &Pattern, area: &Rect, most_cells: u64, syntax: Syntax) -> Result<Self, WriteError> {
        let size = area
            .size()
            .filter(|&(width, height)| width.max(height) <= MAX_SIDE && width * height <= most_cells);
        let (width, height) = size.ok_or(WriteError::TooLarge(syntax))?;
        let blocks = pattern.blocks(&area.corner).map_err(|_| WriteError::TooLarge(syntax))?;
        Ok(Self { width: width.max(1) as usize, height: height.max(1) as usize, blocks, background: 0 })
    }

    /// A matrix or picture of `pattern` in its [`area`]. That of a finite grid has the true cells.
    pub fn framed(
        document: &Document,
        pattern: &Pattern,
        most_cells: u64,
        syntax: Syntax,
    ) -> Result<Self, WriteError> {
        let snapshot = &document.snapshot;
        let area = area(document, pattern);
        let background = snapshot.rule.inverted_grid(&snapshot.space, &snapshot.generation).is_some();
        Ok(Self { background: background.into(), ..Self::new(pattern, &area, most_cells, syntax)? })
    }

    /// Calls `visit` with the states of each row, from the top.
    pub fn for_each_row<E>(&self, mut visit: impl FnMut(&[u8]) -> Result<(), E>) -> Result<(), E> {
        let mut states = vec![0; self.width.next_multiple_of(64)];
        let mut blocks = &self.blocks[..];
        for y in 0..self.height {
            let row = (y / 64) as i64;
            blocks = &blocks[blocks.partition_point(|placed| placed.row < row)..];
            states.fill(self.background);
            for Placed { column, block, .. } in blocks.iter().take_while(|placed| placed.row == row) {
                let eights = states[*column as usize * 64..][..64].as_chunks_mut().0;
                for (bit, plane) in block.planes().iter().enumerate() {
                    for (eight, bits) in eights.iter_mut().zip(plane[y % 64].to_le_bytes()) {
                        *eight = (u64::from_le_bytes(*eight) ^ scatter(bits) << bit).to_le_bytes();
                    }
                }
            }
            visit(&states[..self.width])?;
        }
        Ok(())
    }
}

/// What a matrix or picture of `pattern` shows: a whole finite grid, or else the document's frame if the cells
/// are still within it.
pub(super) fn area(document: &Document, pattern: &Pattern) -> Rect {
    let snapshot = &document.snapshot;
    let bounds = pattern.bounding_box();
    let holds = |frame: &Rect| bounds.as_ref().is_none_or(|bounds| frame.union(bounds) == *frame);
    let area = document.frame.clone().filter(holds).unwrap_or_else(|| tight_box(snapshot, pattern));
    let area = snapshot.space.spanned_by(area);
    padded(bounds.map_or(area.clone(), |bounds| area.union(&bounds)), snapshot)
}
