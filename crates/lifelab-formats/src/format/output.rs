//! A buffer for writers that emit millions of short items.

use std::io::{self, Write};

const CAPACITY: usize = 1 << 16;
/// What may be pushed after each call of [`Output::make_room`].
const ROOM: usize = 1 << 12;
/// Numbers are written eight digits at a time.
const GROUP: i64 = 100_000_000;

/// Unlike `BufWriter`, it takes an item by copying a fixed number of bytes and counting only some of them,
/// so that the length of an item costs no branch.
pub(super) struct Output<'a> {
    sink: &'a mut dyn Write,
    buffer: Box<[u8; CAPACITY + ROOM]>,
    used: usize,
}

impl<'a> Output<'a> {
    pub fn new(sink: &'a mut dyn Write) -> Self {
        Self { sink, buffer: Box::new([0; CAPACITY + ROOM]), used: 0 }
    }

    /// Makes sure that 4,000 more bytes can be pushed.
    #[inline]
    pub fn make_room(&mut self) -> io::Result<()> {
        if self.used > CAPACITY { self.drain() } else { Ok(()) }
    }

    /// Adds the first `length` of `bytes`.
    #[inline(always)]
    pub fn push<const N: usize>(&mut self, bytes: [u8; N], length: usize) {
        self.buffer[self.used..self.used + N].copy_from_slice(&bytes);
        self.used += length;
    }

    /// Adds a number in decimal.
    #[inline(always)]
    pub fn push_number(&mut self, number: i64) {
        if let 0..GROUP = number { self.push_digits(number as u64, 1) } else { self.push_long_number(number) }
    }

    fn push_long_number(&mut self, number: i64) {
        self.push(*b"-", (number < 0).into());
        let (high, low) = ((number / GROUP).abs(), (number % GROUP).unsigned_abs());
        if high > 0 {
            self.push_number(high);
        }
        self.push_digits(low, if high > 0 { 8 } else { 1 });
    }

    /// Adds a number below [`GROUP`], in at least `least` digits. Its halves, their halves and their digits
    /// are split off side by side in one word, by multiplying with reciprocals.
    #[inline(always)]
    fn push_digits(&mut self, number: u64, least: u32) {
        let fours = (number / 10_000) | (number % 10_000) << 32;
        let hundreds = (fours * 5243) >> 19 & 0x7f_0000_007f;
        let twos = hundreds | (fours - hundreds * 100) << 16;
        let tens = (twos * 103) >> 10 & 0x000f_000f_000f_000f;
        let digits = tens | (twos - tens * 10) << 8;
        let zeros = (digits.trailing_zeros() / 8).min(8 - least);
        self.push(((digits | 0x3030_3030_3030_3030) >> (8 * zeros)).to_le_bytes(), 8 - zeros as usize);
    }

    fn drain(&mut self) -> io::Result<()> {
        self.sink.write_all(&self.buffer[..std::mem::take(&mut self.used)])
    }
}

impl Write for Output<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.used + bytes.len() > CAPACITY {
            self.drain()?;
        }
        let length = bytes.len().min(CAPACITY);
        self.buffer[self.used..self.used + length].copy_from_slice(&bytes[..length]);
        self.used += length;
        Ok(length)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.drain()?;
        self.sink.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_written_as_the_standard_library_writes_them() {
        let powers = (0..19).flat_map(|power| [-1, 0, 1].map(|beside| 10i64.pow(power) + beside));
        let numbers =
            (0..10_000).map(|number| number * 10_001).chain(powers).flat_map(|number| [number, -number]);
        for number in numbers.chain([i64::MIN, i64::MAX]) {
            let mut text = Vec::new();
            let mut output = Output::new(&mut text);
            output.push_number(number);
            output.flush().unwrap();
            assert_eq!(text, number.to_string().as_bytes());
        }
    }
}
