//! Laying an answer over the grid. Formats say more or less about where their cells are.

use lifelab_formats::format::{CountFrom, Document, Syntax};
use lifelab_model::{Pattern, Point, Rect, Space, pattern::Orientation};

use super::{Mistake, results::Results};

/// One way to understand a file.
#[derive(Clone)]
pub(super) struct Reading {
    pub cells: Pattern,
    /// Whether the position counts. If not, the file gives a shape alone.
    pub is_placed: bool,
}

pub(super) struct Answer {
    /// Every way to understand it as an answer of the right size.
    pub readings: Vec<Reading>,
    /// The width and height of its own frame or grid, if they are not those that were asked for.
    pub wrong_size: Option<(u64, u64)>,
    /// Whether it holds, as RLE does, the cells that differ from the background.
    pub is_against_background: bool,
    /// Its cells with the top left of its frame on that of the board, if it has a frame.
    framed: Option<Pattern>,
    board: Option<Rect>,
}

impl Reading {
    pub fn matches(&self, cells: &Pattern) -> bool {
        if self.is_placed { self.cells == *cells } else { shape(&self.cells) == shape(cells) }
    }
}

impl Answer {
    pub fn new(document: &Document, count_from: Option<CountFrom>, results: &Results) -> Self {
        let (board, is_finite) = (results.board.clone(), results.start.space.size().is_some());
        let board_size = board.as_ref().and_then(Rect::size);
        let cells = &results.alive(document.snapshot.pattern.clone());
        let own_grid =
            document.snapshot.space.area().filter(|_| !document.lacks_position && document.list.is_none());
        let full_box = document.header_box.clone().filter(|area| area.size() == board_size);
        let frame = document.frame.clone().or(own_grid).or(full_box);
        let own_size = frame.as_ref().map_or(document.snapshot.space.size(), Rect::size);
        let framed = frame
            .as_ref()
            .zip(board.as_ref())
            .map(|(frame, board)| moved(cells, &frame.corner, &board.corner));

        let fits =
            |(width, height): (u64, u64)| board_size.is_some_and(|size| width <= size.0 && height <= size.1);
        let is_right_size = board_size.is_some() && own_size == board_size;
        // Plaintext may drop the dead cells at the ends of its rows, or all of its margins.
        let is_plaintext = document.syntax == Some(Syntax::Plaintext);
        let ends_alive = frame.as_ref().map(Rect::end) == cells.bounding_box().map(|bounds| bounds.end());
        let is_trimmed = is_plaintext && (document.is_ragged || ends_alive) && own_size.is_some_and(fits);
        let is_tight = frame.is_some() && frame == cells.bounding_box();
        let is_shape = match frame {
            Some(_) if is_finite => is_plaintext && is_tight && !is_right_size && own_size.is_some_and(fits),
            Some(_) => is_tight || !is_right_size,
            None => document.lacks_position,
        };
        let mut placed = Vec::from_iter(framed.clone().filter(|_| is_right_size || is_trimmed));
        if frame.is_none() && !document.lacks_position {
            placed = match count_from.zip(board.as_ref()) {
                Some((way, board)) => vec![moved(cells, &Point::default(), &way.origin(&board.corner))],
                None => from_each_origin(cells, document, results),
            };
        }
        // Empty lines above the frame may be dead rows, or only white space.
        if let Some(board) = board.as_ref().filter(|_| is_trimmed && !is_right_size) {
            placed.push(moved(cells, &Point::default(), &board.corner));
            placed.dedup();
        }
        let mut readings: Vec<_> =
            placed.into_iter().map(|cells| Reading { cells, is_placed: true }).collect();
        let wrong_size =
            own_size.filter(|_| is_finite && !is_right_size && !(is_trimmed && document.is_ragged));
        if is_shape && (wrong_size.is_none() || frame.is_some()) {
            readings.push(Reading { cells: cells.clone(), is_placed: false });
        }
        Self { readings, wrong_size, is_against_background: document.frame.is_none(), framed, board }
    }

    /// The readings that there would be without a mistake in saving.
    pub fn without(&self, mistake: Mistake) -> Vec<Reading> {
        let turn = |cells: &Pattern| saved_with(mistake, cells, self.board.as_ref());
        let size = self.board.as_ref().and_then(Rect::size).unwrap_or_default();
        let reframed = match (mistake, self.framed.as_ref().zip(self.board.as_ref())) {
            (Mistake::Transposed, Some((cells, _))) if self.wrong_size == Some((size.1, size.0)) => {
                turn(cells)
            }
            (Mistake::KeepsPadding, Some((cells, board)))
                if self.wrong_size == Some((size.0 + 2, size.1 + 2)) =>
            {
                Some(cells.translated(-1, -1).within(board))
            }
            _ => None,
        };
        let undo = |reading: &Reading| match (mistake, reading.is_placed) {
            (Mistake::Moved, true) => Some(Reading { is_placed: false, ..reading.clone() }),
            (Mistake::Inverted, false) => None,
            (_, is_placed) => Some(Reading { cells: turn(&reading.cells)?, is_placed }),
        };
        self.readings
            .iter()
            .filter_map(undo)
            .chain(reframed.map(|cells| Reading { cells, is_placed: true }))
            .collect()
    }
}

/// Cells that come with coordinates: as lifelab counts those, or from 0 at the top left of the board, or in a list
/// from 1. Ways that put cells off the board are dropped, unless all do.
fn from_each_origin(cells: &Pattern, document: &Document, results: &Results) -> Vec<Pattern> {
    let mut placed = vec![cells.clone()];
    if let Some(board) =
        results.board.as_ref().filter(|_| document.snapshot.space == Space::PLANE || document.list.is_some())
    {
        let is_list = matches!(document.syntax, Some(Syntax::Coordinates | Syntax::Life106));
        placed.extend(
            (0..=u8::from(is_list)).map(|first| moved(cells, &Point::new(first, first), &board.corner)),
        );
        placed.dedup();
        let fits =
            |cells: &Pattern| cells.bounding_box().is_none_or(|bounds| results.start.space.holds(&bounds));
        if placed.iter().any(fits) {
            placed.retain(fits);
        }
    }
    placed
}

/// `cells` after a mistake in saving that keeps every cell, and that undoes itself.
pub(super) fn saved_with(mistake: Mistake, cells: &Pattern, board: Option<&Rect>) -> Option<Pattern> {
    let corner = board.map(|board| board.corner.clone()).unwrap_or_default();
    let last = board.map_or(Point::default(), |board| board.end().offset(-1, -1));
    let (orientation, landing) = match mistake {
        Mistake::Transposed => (Orientation { transpose: true, ..Orientation::default() }, corner.clone()),
        Mistake::UpsideDown => {
            (Orientation { mirror_y: true, ..Orientation::default() }, Point::new(corner.x.clone(), last.y))
        }
        Mistake::Mirrored => {
            (Orientation { mirror_x: true, ..Orientation::default() }, Point::new(last.x, corner.y.clone()))
        }
        Mistake::Inverted => {
            return Some(cells.inverted(board.filter(|&board| cells.within(board) == *cells)?));
        }
        _ => return None,
    };
    Some(moved(cells, &corner, &Point::default()).oriented(orientation).translated(landing.x, landing.y))
}

pub(super) fn moved(cells: &Pattern, from: &Point, to: &Point) -> Pattern {
    cells.translated(&to.x - &from.x, &to.y - &from.y)
}

fn shape(cells: &Pattern) -> Pattern {
    cells
        .bounding_box()
        .map_or_else(Pattern::default, |bounds| moved(cells, &bounds.corner, &Point::default()))
}
