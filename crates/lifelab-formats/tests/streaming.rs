//! Saving takes little memory beyond the pattern. The allocator counts the whole process, so this test runs alone.

use std::io::{self, Write};

use lifelab_formats::format::{self, Format, WriteError};
use lifelab_kernel::heap::{CountingAllocator, allocated};
use lifelab_model::{Pattern, Point, Rect, Snapshot, pattern::Builder};

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

/// Discards a file, and notes the most memory that was in use while it was written.
struct Peak(u64);

impl Write for Peak {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 = self.0.max(allocated());
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The bytes that writing takes beyond the pattern.
fn extra_bytes(snapshot: &Snapshot, name: &str) -> u64 {
    let (document, format) = (snapshot.clone().into(), name.parse::<Format>().unwrap());
    let (before, mut peak) = (allocated(), Peak(0));
    format::write(&document, format, &mut peak, |_| Err(WriteError::NotPeriodic)).unwrap();
    peak.0.saturating_sub(before)
}

#[test]
fn no_writer_copies_the_pattern() {
    // Some 40 cells in each of 128×128 blocks, none of them in line with the blocks of a file.
    let mut seed = 1u64;
    let mut random = move || {
        seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (seed >> 51) as i64
    };
    let before = allocated();
    let cells = (0..700_000).map(|_| (random(), random(), 3));
    let pattern = Pattern::from_cells(cells).translated(-4000, -4000);
    let pattern = pattern.within(&Rect::new(Point::new(-3990, -3990), 8000u32, 8000u32));
    let bytes = allocated() - before;
    assert!(bytes > 15 << 20, "{bytes}");
    let snapshot = Snapshot { rule: "345/2/4".parse().unwrap(), ..Snapshot::new(pattern) };
    for name in Format::names().filter(|&name| name != "apgcode") {
        let extra = extra_bytes(&snapshot, name);
        assert!(
            extra < if name == "mc" { bytes } else { bytes / 16 },
            "{name} takes {extra} bytes beside {bytes}"
        );
    }

    // No square of a dense soup repeats, so a table of them all would be many times the pattern's 8 MiB.
    let mut builder = Builder::default();
    for (x, y) in (0..8192).flat_map(|y| (0..8192).step_by(64).map(move |x| (x, y))) {
        builder.add_word(x, y, 0, (0..5).fold(0, |word, _| word << 13 | random() as u64));
    }
    let extra = extra_bytes(&Snapshot::new(builder.build(&Point::new(7, 7))), "mc");
    assert!(extra < 6 << 20, "{extra}");

    // A tree of shared blocks is small, and a list of all its blocks would take 8 MiB.
    let square =
        Snapshot::new(Pattern::default().inverted(&Rect::new(Point::new(5, 5), 1u32 << 15, 1u32 << 15)));
    assert!(extra_bytes(&square, "rle") < 1 << 20);
}
