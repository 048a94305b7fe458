//! A grid on the GPU: its buffers, and the dispatches that step, count and move it.

use std::{
    ops::Range,
    sync::Arc,
    time::{Duration, Instant},
};

use lifelab_engines::gpu::{GpuError, GpuGrid, GridRequest, Statistics};
use lifelab_kernel::netlist::Netlists;
use lifelab_model::pattern::{BLOCK_SIDE, Block, Placed, Plane};
use wgpu::{Buffer, ComputePipeline};

use crate::{
    Tuning,
    device::{Device, THREADS, shares_memory},
    layout::{Layout, MARGIN},
    queue::{Dispatch, Queue},
    shader,
};

/// The longest that the GPU is given work for at once, if a single pass takes less.
const LONGEST_SUBMISSION: Duration = Duration::from_millis(40);

pub struct Grid {
    device: Arc<Device>,
    queue: Queue,
    layout: Layout,
    height: u32,
    wraps: bool,
    bands: Vec<Band>,
    /// Which of each band's buffers has the cells. A pass fills the other.
    current: usize,
    step: ComputePipeline,
    /// The most generations in a pass, and how long one has been taking.
    pass_generations: u64,
    pass_time: Duration,
}

struct Band {
    rows: Range<u32>,
    buffers: [Buffer; 2],
    /// For each buffer, the dispatches that fill the margins at its sides and then at its ends.
    sides: Vec<Dispatch>,
    ends: Vec<Dispatch>,
}

impl Band {
    fn height(&self) -> u32 {
        self.rows.len() as u32
    }
}

/// A band, and those of its rows that go to or from the GPU together.
type Strip<'a> = (&'a Band, Range<u32>);

/// How a grid is laid out, and the rows of each band.
type Plan = (Layout, Vec<Range<u32>>);

fn plan(
    device: &Device,
    netlists: &Netlists,
    request: &GridRequest,
    tuning: Tuning,
) -> Result<Plan, GpuError> {
    let tuned = Layout::new(netlists, request.tuned_for, device.registers())?;
    let brick_rows = tuning.brick_rows.unwrap_or(tuned.brick_rows);
    let layout = Layout { brick_rows, ..Layout::new(netlists, request.size, device.registers())? };
    let buffer_bytes = tuning.buffer_bytes.unwrap_or(device.buffer_bytes());
    Ok((layout, layout.bands(request.size.1 as u32, buffer_bytes)?))
}

impl Grid {
    /// See [`Gpu::main_memory`](lifelab_engines::gpu::Gpu::main_memory).
    pub fn main_memory(device: &Device, request: &GridRequest<'_>, tuning: Tuning) -> Result<u64, GpuError> {
        let (layout, bands) = plan(device, &Netlists::new(request.program), request, tuning)?;
        let strip = layout.strip_size(request.size.1 as u32).1;
        let on_gpu = strip + bands.iter().map(|rows| 2 * layout.bytes(rows.len() as u32)).sum::<u64>();
        // On its way to any GPU, a strip is in our memory and in the driver's.
        Ok(2 * strip + if shares_memory(&device.info) { on_gpu } else { 0 })
    }

    /// See [`Gpu::test_size`](lifelab_engines::gpu::Gpu::test_size).
    pub fn test_size(
        device: &Device,
        request: &GridRequest<'_>,
        tuning: Tuning,
    ) -> Result<(u64, u64), GpuError> {
        let (width, height) = plan(device, &Netlists::new(request.program), request, tuning)?.0.test_size();
        Ok((request.size.0.min(width.into()), request.size.1.min(height.into())))
    }

    pub fn new(device: Arc<Device>, request: &GridRequest<'_>, tuning: Tuning) -> Result<Self, GpuError> {
        let netlists = Netlists::new(request.program);
        let (layout, bands) = plan(&device, &netlists, request, tuning)?;
        let height = request.size.1 as u32;
        let band = |rows: Range<u32>| {
            let buffers =
                device.guard(|| Ok([(); 2].map(|()| device.storage(layout.bytes(rows.len() as u32)))))?;
            Ok(Band { rows, buffers, sides: Vec::new(), ends: Vec::new() })
        };
        let bands = bands.into_iter().map(band).collect::<Result<_, GpuError>>()?;
        device.guard(|| {
            let body = shader::step(&netlists, layout.brick_rows, request.wraps);
            let mut grid = Self {
                step: device.pipeline(shader::complete(&body, layout)),
                device: device.clone(),
                queue: Queue::new(device.clone(), layout),
                layout,
                height,
                wraps: request.wraps,
                bands,
                current: 0,
                pass_generations: u64::from(MARGIN) / netlists.reach as u64,
                pass_time: LONGEST_SUBMISSION,
            };
            grid.join_bands();
            Ok(grid)
        })
    }

    /// Beyond a dead edge the stepping shader clears the margin, whatever is put there.
    fn join_bands(&mut self) {
        let (layout, count) = (self.layout, self.bands.len());
        for (index, buffer) in (0..count).flat_map(|index| [(index, 0), (index, 1)]) {
            let [above, band, below] =
                [index + count - 1, index, index + 1].map(|index| &self.bands[index % count]);
            let sides = self.wraps.then(|| {
                let threads = u64::from(band.height()) * u64::from(2 * MARGIN * layout.planes);
                self.dispatch(shader::SIDES, band, &[], &[&band.buffers[buffer]], threads)
            });
            let ends = (self.wraps || count > 1).then(|| {
                let shapes = [above, below].map(|band| [band.height(), layout.bricks(band.height())]);
                let buffers = [band, above, below].map(|band| &band.buffers[buffer]);
                let threads = layout.row_words() * u64::from(2 * MARGIN);
                self.dispatch(shader::ENDS, band, shapes.as_flattened(), &buffers, threads)
            });
            self.bands[index].sides.extend(sides);
            self.bands[index].ends.extend(ends);
        }
    }

    /// The `Task` of layout.wgsl.
    fn task(&self, band: &Band, arguments: &[u32]) -> Vec<u32> {
        let (layout, height) = (self.layout, band.height());
        let shape =
            [layout.width, layout.columns(), band.rows.start, height, layout.bricks(height), self.height];
        [&shape, arguments].concat()
    }

    fn dispatch(
        &self,
        body: &str,
        band: &Band,
        arguments: &[u32],
        buffers: &[&Buffer],
        threads: u64,
    ) -> Dispatch {
        let pipeline = self.device.pipeline(shader::complete(body, self.layout));
        self.queue.dispatch(&pipeline, &self.task(band, arguments), buffers, threads)
    }

    /// The dispatches that step each band out of one of its buffers.
    fn steps(&self, from: usize, generations: u64, odd: bool) -> Vec<Dispatch> {
        let step = |band: &Band| {
            let task = self.task(band, &[generations as u32, odd.into()]);
            let buffers = [&band.buffers[from], &band.buffers[1 - from]];
            self.queue.dispatch(
                &self.step,
                &task,
                &buffers,
                self.layout.stacks(band.height()) * u64::from(THREADS),
            )
        };
        self.bands.iter().map(step).collect()
    }

    fn margins(&self, buffer: usize) -> impl Iterator<Item = &Dispatch> {
        let sides = self.bands.iter().filter_map(move |band| band.sides.get(buffer));
        sides.chain(self.bands.iter().filter_map(move |band| band.ends.get(buffer)))
    }

    /// The strips that cover some rows of blocks.
    fn strips(&self, block_rows: Range<u64>) -> impl Iterator<Item = Strip<'_>> {
        let [first, end] = [block_rows.start, block_rows.end]
            .map(|row| row.saturating_mul(64).min(self.height.into()) as u32);
        let step = 64 * self.layout.strip_size(self.height).0;
        self.bands.iter().flat_map(move |band| {
            let end = end.min(band.rows.end);
            (first.max(band.rows.start)..end)
                .step_by(step as usize)
                .map(move |top| (band, top..end.min(top + step)))
        })
    }

    fn move_strip(&self, body: &str, (band, rows): &Strip<'_>, blocks: &Buffer, threads: u64) -> Dispatch {
        let arguments = [rows.start - band.rows.start, rows.len() as u32];
        self.dispatch(body, band, &arguments, &[&band.buffers[self.current], blocks], threads)
    }
}

impl GpuGrid for Grid {
    fn write(&mut self, blocks: &[Placed]) -> Result<(), GpuError> {
        self.device.guard(|| {
            let staging = self.device.storage(self.layout.strip_size(self.height).1);
            let mut planes: Vec<Plane> = Vec::new();
            for ref strip @ (_, ref rows) in self.strips(0..u64::MAX) {
                let [first, end] = [rows.start / 64, rows.end.div_ceil(64)].map(i64::from);
                planes.clear();
                planes.resize((end - first) as usize * self.layout.planes_across(), [0; BLOCK_SIDE]);
                let [from, to] = [first, end].map(|row| blocks.partition_point(|placed| placed.row < row));
                for Placed { column, row, block } in &blocks[from..to] {
                    let start = (row - first) as usize * self.layout.planes_across()
                        + *column as usize * self.layout.planes as usize;
                    planes[start..][..block.planes().len()].copy_from_slice(block.planes());
                }
                let threads = self.layout.row_words() * rows.len() as u64;
                let dispatch = self.move_strip(shader::WRITE, strip, &staging, threads);
                self.queue.upload(bytemuck::cast_slice(planes.as_flattened()), &staging, &dispatch)?;
            }
            self.queue.run(self.margins(self.current))
        })
    }

    fn read(&self, block_rows: Range<u64>) -> Result<Vec<Placed>, GpuError> {
        self.device.guard(|| {
            let size = self.layout.strip_size(self.height).1;
            let (staging, readback) = (self.device.storage(size), self.device.readback(size));
            let (across, mut blocks) = (i64::from(self.layout.width.div_ceil(64)), Vec::new());
            for ref strip @ (_, ref rows) in self.strips(block_rows) {
                let bytes =
                    (rows.len().div_ceil(64) * self.layout.planes_across() * size_of::<Plane>()) as u64;
                let dispatch = self.move_strip(shader::READ, strip, &staging, bytes / 4);
                self.queue.fetch(&[dispatch], (&staging, &readback, bytes), |bytes| {
                    let planes: &[Plane] = bytemuck::cast_slice(bytes).as_chunks().0;
                    for (index, planes) in (0..).zip(planes.chunks_exact(self.layout.planes as usize)) {
                        let (column, row) = (index % across, i64::from(rows.start / 64) + index / across);
                        blocks.extend(Block::new(planes).map(|block| Placed { column, row, block }));
                    }
                })?;
            }
            Ok(blocks)
        })
    }

    fn advance(&mut self, generations: u64, odd: bool, nanoseconds: u64) -> Result<u64, GpuError> {
        let time = Duration::from_nanos(nanoseconds).min(LONGEST_SUBMISSION);
        let affordable = (time.div_duration_f64(self.pass_time) as u64).clamp(1, 1024);
        // A pass has an even number of generations, so all of them start from the same parity.
        let (passes, each) = match generations / self.pass_generations {
            0 => (1, generations),
            whole => (whole.min(affordable), self.pass_generations),
        };
        let clock = Instant::now();
        self.device.guard(|| {
            let from = |pass: usize| (self.current + pass) % 2;
            let steps: Vec<_> =
                (0..passes.min(2) as usize).map(|pass| self.steps(from(pass), each, odd)).collect();
            let pass = |pass: usize| steps[pass % 2].iter().chain(self.margins(from(pass + 1)));
            self.queue.run((0..passes as usize).flat_map(pass))
        })?;
        self.current = (self.current + passes as usize) % 2;
        if each == self.pass_generations {
            self.pass_time = clock.elapsed() / passes as u32;
        }
        Ok(passes * each)
    }

    fn nanoseconds(&self) -> u64 {
        (self.pass_time.as_nanos() as u64).div_ceil(self.pass_generations)
    }

    fn statistics(&self, odd_only: bool) -> Result<Statistics, GpuError> {
        self.device.guard(|| {
            const BYTES: u64 = size_of::<[u32; 8]>() as u64;
            let (totals, layout) = (self.device.storage(BYTES), self.layout);
            let statistics = |band: &Band| {
                let threads = u64::from(layout.columns()) * u64::from(layout.bricks(band.height()));
                let counted = if odd_only { 1 } else { layout.planes };
                let buffers = [&band.buffers[self.current], &totals];
                self.dispatch(shader::STATISTICS, band, &[counted], &buffers, threads)
            };
            let dispatches: Vec<_> = self.bands.iter().map(statistics).collect();
            self.queue.fetch(&dispatches, (&totals, &self.device.readback(BYTES), BYTES), |bytes| {
                let ([population, fingerprint], [left, top, right, bottom]): ([u64; 2], [u32; 4]) =
                    (bytemuck::pod_read_unaligned(&bytes[..16]), bytemuck::pod_read_unaligned(&bytes[16..]));
                let extent = [(!left).into()..right.into(), (!top).into()..bottom.into()];
                Statistics { population, extent, fingerprint }
            })
        })
    }
}
