//! The lines that give a board's size above it, such as `6 9`, `6x9`, or `6` and then `9`.

use super::{
    Parser, Result,
    text::{is_digit, is_space, trimmed, words},
};

/// The most lines that a size takes, with a count of generations or cells.
pub(super) const MAX_LINES: usize = 3;

/// The numbers on `line`, if it could give a size.
pub(super) fn numbers(line: &str) -> Option<Vec<u64>> {
    let line = Some(trimmed(line)).filter(|line| line.len() < 200)?;
    let number = |word: &str| {
        let is_plain = word.chars().all(is_digit) && (word == "0" || !word.starts_with('0'));
        word.parse::<u32>().ok().filter(|_| is_plain).map(u64::from)
    };
    let fields = words(line, |next| is_space(next) || ",;xX×\"".contains(next));
    let numbers: Vec<u64> = fields.take(5).map(number).collect::<Option<_>>()?;
    (matches!(numbers.len(), 1..=4) && numbers[0] > 0).then_some(numbers)
}

/// The numbers above a board.
pub(super) struct Size<'a> {
    /// The lines that hold them.
    pub lines: Vec<&'a str>,
    numbers: Vec<u64>,
}

impl<'a> Size<'a> {
    /// The size that `lines` open with, if they do.
    pub fn above(lines: impl Iterator<Item = &'a str>) -> Option<Self> {
        let (lines, numbers): (Vec<_>, Vec<_>) =
            lines.take(MAX_LINES).map_while(|line| Some((line, numbers(line)?))).unzip();
        (!lines.is_empty()).then(|| Self { lines, numbers: numbers.concat() })
    }

    /// Whether it gives these sides in either order, or one of them alone. Rows that are `ragged` may be shorter.
    pub fn fits(&self, width: u64, height: u64, ragged: bool) -> bool {
        let is_width = |number| number == width || (ragged && number > width);
        let is_both = |sides: &[u64]| match *sides {
            [one, other] => (one == height && is_width(other)) || (other == height && is_width(one)),
            _ => false,
        };
        match self.numbers[..] {
            [only] => only > 1 && only == height,
            [first, _] if self.lines.len() == 2 && first == width && first == height => true,
            _ => self.numbers.windows(2).any(is_both),
        }
    }

    /// Takes it as the size of the board. Any numbers beside the size are not kept.
    pub fn accept(&self, parser: &mut Parser<'a>) {
        if self.numbers.len() > 2 || (self.lines.len() == 2 && self.numbers[0] != self.numbers[1]) {
            parser.note_unread(self.lines[0]);
        }
        if self.numbers.len() > 2 {
            parser.warn(self.lines[0], "only the board's size is taken from these numbers");
        }
    }

    /// Whether it is just two numbers above 1.
    pub fn is_two_sides(&self) -> bool {
        matches!(self.numbers[..], [one, other] if one.min(other) > 1)
    }

    /// The error for a board of another size.
    pub fn mismatch<T>(&self, width: u64, height: u64) -> Result<T> {
        let board = format!("the board has {height} rows of {width} cells; correct the size, or delete it");
        bail!(trimmed(self.lines[0]), "this looks like the size of the board, but {board}")
    }
}
