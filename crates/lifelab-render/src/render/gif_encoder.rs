//! Animated GIF, written a frame at a time. Each frame holds only the box in which it differs from the last.

use std::{
    borrow::Cow,
    collections::VecDeque,
    io::{self, Write},
    ops::Range,
    sync::Arc,
    thread::{self, JoinHandle},
};

use gif::{DisposalMethod, Encoder, EncodingError, Frame, Repeat};
use hashbrown::HashMap;
use lifelab_engines::{Options, memory};

use super::{Colour, Image, RenderError};

/// A GIF that loops for ever. Its memory does not grow with its frames.
pub(super) struct GifEncoder<W: Write> {
    /// Until the first frame gives the size.
    sink: Option<W>,
    encoder: Option<Encoder<W>>,
    pub frames: u64,
    last: Option<Arc<Image>>,
    threads: usize,
    /// Frames that other threads are compressing, oldest first, each with the picture before it.
    under_way: VecDeque<JoinHandle<Compressed>>,
    /// A picture that is no longer needed. Painting over it is quicker than having fresh memory mapped.
    pub spare: Option<Image>,
}

type Compressed = (Frame<'static>, Option<Arc<Image>>);

/// The most pixels that wait to be compressed.
const MOST_WAITING: u64 = 1 << 23;

impl<W: Write> GifEncoder<W> {
    /// The threads of `options` compress frames at once. The file does not depend on them.
    pub fn new(sink: W, options: &Options) -> Self {
        let threads =
            options.threads.unwrap_or_else(|| thread::available_parallelism().map_or(1, usize::from));
        let (sink, under_way) = (Some(sink), VecDeque::new());
        Self { sink, encoder: None, frames: 0, last: None, threads, under_way, spare: None }
    }

    /// Adds a frame of the same size as the others, which is shown for `delay` hundredths of a second.
    pub fn add(&mut self, image: Image, delay: u16) -> Result<(), RenderError> {
        if let Some(sink) = self.sink.take() {
            let encoder =
                Encoder::new(sink, image.width as u16, image.height as u16, &[]).map_err(io_error)?;
            self.encoder.insert(encoder).set_repeat(Repeat::Infinite).map_err(io_error)?;
        }
        // A frame that waits takes about six bytes a pixel, and the run needs room to grow too.
        let most = MOST_WAITING.min(memory::left() / 24) as usize / image.pixels.len();
        let (room, image) = (if self.threads > 1 { self.threads.min(most) } else { 0 }, Arc::new(image));
        let last = self.last.replace(image.clone());
        let compress = move || {
            let mut frame = Frame { delay, ..difference(&image, last.as_deref()) };
            frame.make_lzw_pre_encoded();
            (frame, last)
        };
        self.frames += 1;
        if room == 0 {
            self.write_all_but(0)?;
            return self.write(compress());
        }
        self.under_way.push_back(thread::Builder::new().spawn(compress)?);
        self.write_all_but(room)
    }

    fn write(&mut self, (frame, before): Compressed) -> Result<(), RenderError> {
        self.spare = before.and_then(Arc::into_inner);
        let encoder = self.encoder.as_mut().ok_or(RenderError::NoFrames)?;
        Ok(encoder.write_lzw_pre_encoded_frame(&frame).map_err(io_error)?)
    }

    fn write_all_but(&mut self, waiting: usize) -> Result<(), RenderError> {
        while self.under_way.len() > waiting
            && let Some(oldest) = self.under_way.pop_front()
        {
            self.write(oldest.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))?;
        }
        Ok(())
    }

    /// Ends the file, and gives back what it was written to.
    pub fn finish(mut self) -> Result<W, RenderError> {
        self.write_all_but(0)?;
        Ok(self.encoder.ok_or(RenderError::NoFrames)?.into_inner().map_err(io_error)?)
    }
}

fn io_error(error: EncodingError) -> io::Error {
    if let EncodingError::Io(error) = error { error } else { io::Error::other(error) }
}

/// The frame that turns `last` into `image`.
fn difference(image: &Image, last: Option<&Image>) -> Frame<'static> {
    let width = image.width as usize;
    let (columns, rows) = last.map_or((0..width, 0..image.height as usize), |last| changed_box(image, last));
    let mut palette = Palette::default();
    let mut indices = Vec::with_capacity(columns.len() * rows.len());
    for y in rows.clone() {
        let span = y * width + columns.start..y * width + columns.end;
        let (row, old) = (&image.pixels[span.clone()], last.map(|last| &last.pixels[span.clone()]));
        let above = |image: &Image| {
            y > rows.start && image.pixels[span.start - width..span.end - width] == image.pixels[span.clone()]
        };
        match old {
            Some(old) if row == old => indices.resize(indices.len() + row.len(), UNCHANGED),
            _ if above(image) && last.is_none_or(above) => {
                indices.extend_from_within(indices.len() - row.len()..)
            }
            Some(old) => {
                let index = |(&new, &old)| if new == old { UNCHANGED } else { palette.index(new) };
                indices.extend(row.iter().zip(old).map(index));
            }
            None => indices.extend(row.iter().map(|&colour| palette.index(colour))),
        }
    }
    Frame {
        left: columns.start as u16,
        top: rows.start as u16,
        width: columns.len() as u16,
        height: rows.len() as u16,
        dispose: DisposalMethod::Keep,
        transparent: last.map(|_| UNCHANGED),
        palette: Some(palette.colours.iter().flat_map(|colour| &colour[..3]).copied().collect()),
        buffer: Cow::Owned(indices),
        ..Frame::default()
    }
}

/// The columns and rows in which two pictures differ, or else one pixel.
fn changed_box(image: &Image, last: &Image) -> (Range<usize>, Range<usize>) {
    let width = image.width as usize;
    let (mut left, mut right, mut rows) = (width, 0, None);
    for (y, (new, old)) in image.pixels.chunks(width).zip(last.pixels.chunks(width)).enumerate() {
        if new != old {
            left = (0..left).find(|&x| new[x] != old[x]).unwrap_or(left);
            right = (right..width).rfind(|&x| new[x] != old[x]).map_or(right, |x| x + 1);
            rows.get_or_insert(y..y).end = y + 1;
        }
    }
    rows.map_or((0..1, 0..1), |rows| (left..right, rows))
}

/// The index of a pixel that lets the last frame show through.
const UNCHANGED: u8 = 0;

/// The colours of a frame. Once there are 256, a new one is shown as the nearest.
struct Palette {
    colours: Vec<Colour>,
    indices: HashMap<Colour, u8>,
    /// Answers most questions without hashing. No pixel is transparent, so an empty slot matches none.
    recent: [(Colour, u8); 256],
}

impl Default for Palette {
    fn default() -> Self {
        Self { colours: vec![[0; 4]], indices: HashMap::new(), recent: [([0; 4], 0); 256] }
    }
}

impl Palette {
    #[inline]
    fn index(&mut self, colour: Colour) -> u8 {
        let slot = (u32::from_le_bytes(colour).wrapping_mul(0x9e37_79b1) >> 24) as usize;
        if self.recent[slot].0 != colour {
            self.recent[slot] = (colour, self.find_or_add(colour));
        }
        self.recent[slot].1
    }

    #[cold]
    fn find_or_add(&mut self, colour: Colour) -> u8 {
        *self.indices.entry(colour).or_insert_with(|| {
            if self.colours.len() < 256 {
                self.colours.push(colour);
                return (self.colours.len() - 1) as u8;
            }
            let distance = |other: Colour| {
                (0..3).map(|part| u32::from(colour[part].abs_diff(other[part])).pow(2)).sum::<u32>()
            };
            (1..=255).min_by_key(|&index| distance(self.colours[usize::from(index)])).unwrap_or(1)
        })
    }
}
