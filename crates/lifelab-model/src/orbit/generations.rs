//! The cells of consecutive generations, packed. A large spaceship has millions over its period.

use super::cells::Cell;

/// Each cell is stored as the step to it from the one before, which mostly takes a byte or two. The generations
/// after the last that has a cell take no room.
#[derive(Clone, Debug, Default)]
pub struct Generations {
    /// All but their position.
    pub shape: Shape,
    /// The very first cell, from which the first of each generation is counted.
    origin: [i64; 2],
    last: [i64; 2],
}

/// All but the position.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Shape {
    bytes: Vec<u8>,
    /// For each generation, where its bytes end and how many cells it has.
    ends: Vec<(u32, u32)>,
}

const NEW_ROW: u64 = 1;
const HAS_STATE: u64 = 2;

impl Generations {
    /// Adds a cell, which must follow all the others in time or in reading order.
    pub fn push(&mut self, time: usize, cell: Cell) {
        let Shape { bytes, ends } = &mut self.shape;
        if ends.is_empty() {
            self.origin = [cell.x, cell.y];
        }
        if ends.len() <= time {
            ends.resize(time + 1, (bytes.len() as u32, 0));
            self.last = self.origin;
        }
        let [x, y] = std::mem::replace(&mut self.last, [cell.x, cell.y]);
        let flags = u64::from(cell.y != y) * NEW_ROW + u64::from(cell.state != 1) * HAS_STATE;
        write(bytes, zigzag(cell.x - x) << 2 | flags);
        if cell.y != y {
            write(bytes, zigzag(cell.y - y));
        }
        bytes.extend((cell.state != 1).then_some(cell.state));
        ends[time] = (bytes.len() as u32, ends[time].1 + 1);
    }

    /// [Adds](Self::push) each of some cells.
    pub fn extend(&mut self, time: usize, cells: impl IntoIterator<Item = Cell>) {
        cells.into_iter().for_each(|cell| self.push(time, cell));
    }

    /// The generations from this one on are empty.
    #[allow(clippy::len_without_is_empty, reason = "nothing asks that")]
    pub fn len(&self) -> usize {
        self.shape.ends.len()
    }

    /// Keeps this many generations.
    pub fn truncate(&mut self, len: usize) {
        let Shape { bytes, ends } = &mut self.shape;
        ends.truncate(len);
        bytes.truncate(ends.last().map_or(0, |end| end.0 as usize));
        bytes.shrink_to_fit();
        ends.shrink_to_fit();
    }

    /// The population of one generation.
    pub fn count(&self, time: usize) -> usize {
        self.shape.ends.get(time).map_or(0, |end| end.1 as usize)
    }

    /// The cells of all the generations.
    pub fn total(&self) -> usize {
        self.shape.ends.iter().map(|end| end.1 as usize).sum()
    }

    /// The cells of one generation, in order.
    pub fn cells(&self, time: usize) -> impl ExactSizeIterator<Item = Cell> + Clone {
        let start = time.checked_sub(1).and_then(|before| self.shape.ends.get(before));
        let mut bytes = self.shape.bytes[start.map_or(0, |end| end.0 as usize)..].iter().copied();
        let [mut x, mut y] = self.origin;
        (0..self.count(time)).map(move |_| {
            let step = read(&mut bytes);
            x += unzigzag(step >> 2);
            if step & NEW_ROW != 0 {
                y += unzigzag(read(&mut bytes));
            }
            Cell { x, y, state: if step & HAS_STATE == 0 { 1 } else { bytes.next().unwrap_or(1) } }
        })
    }

    /// The cells that some disjoint groups have in one generation, in order.
    pub fn merged(groups: &[&Self], time: usize) -> Vec<Cell> {
        let mut cells: Vec<_> = groups.iter().flat_map(|group| group.cells(time)).collect();
        // They come in sorted runs, which this sort merges.
        cells.sort();
        cells
    }

    /// The generations of some disjoint groups together.
    pub fn union(groups: &[&Self]) -> Self {
        let (mut union, mut groups) = (Self::default(), groups.to_vec());
        while !groups.is_empty() {
            let time = union.len();
            union.extend(time, Self::merged(&groups, time));
            groups.retain(|group| group.len() > time + 1);
        }
        union
    }
}

fn zigzag(number: i64) -> u64 {
    (number << 1 ^ number >> 63) as u64
}

fn unzigzag(number: u64) -> i64 {
    (number >> 1) as i64 ^ -((number & 1) as i64)
}

fn write(bytes: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

#[inline]
fn read(bytes: &mut impl Iterator<Item = u8>) -> u64 {
    let mut number = 0;
    for (place, byte) in bytes.enumerate() {
        number |= u64::from(byte & 0x7f) << (7 * place);
        if byte < 0x80 {
            break;
        }
    }
    number
}
