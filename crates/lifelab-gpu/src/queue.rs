//! Giving a GPU work, and having it prove that all of the work was done.
//!
//! A wait that succeeds is no proof. When Metal aborts a command buffer, as macOS does to one that holds up the
//! desktop, wgpu reports success (gfx-rs/wgpu#9545). A submission is several command buffers, and any of them may
//! stop partway while the later ones run.
//!
//! So each workgroup counts itself as it ends, and a shader takes a checksum of whatever goes to or from the GPU.
//! Both must match what was asked for. They run on from one submission to the next, so an old copy never does.

use std::{
    cell::Cell,
    sync::{Arc, mpsc},
};

use lifelab_engines::gpu::GpuError;
use wgpu::{Buffer, BufferUsages, CommandEncoder, ComputePipeline};

use crate::{
    device::{Device, THREADS},
    layout::{COUNTERS, Layout},
    shader,
};

const PROOF_BYTES: u64 = 4 * (1 + COUNTERS as u64);
const PROOF_BINDING: u32 = 7;

/// The words of the `Task` of layout.wgsl, without its seal.
const TASK_WORDS: usize = 11;

/// The work for one grid.
pub struct Queue {
    device: Arc<Device>,
    checksum: ComputePipeline,
    proof: Buffer,
    readback: Buffer,
    /// What the proof must say, with numbers that wrap round.
    expected_workgroups: Cell<u32>,
    expected_checksum: Cell<u32>,
}

/// A shader with its buffers, ready to run any number of times.
pub struct Dispatch {
    pipeline: ComputePipeline,
    bindings: wgpu::BindGroup,
    /// Its workgroups across and down.
    size: (u32, u32),
}

impl Queue {
    pub fn new(device: Arc<Device>, layout: Layout) -> Self {
        Self {
            checksum: device.pipeline(shader::complete(shader::CHECKSUM, layout)),
            proof: device.storage(PROOF_BYTES),
            readback: device.readback(PROOF_BYTES),
            device,
            expected_workgroups: Cell::new(0),
            expected_checksum: Cell::new(0),
        }
    }

    /// Binds `task` as a shader's uniform, and the buffers after it. It runs on at least this many threads.
    pub fn dispatch(
        &self,
        shader: &ComputePipeline,
        task: &[u32],
        buffers: &[&Buffer],
        threads: u64,
    ) -> Dispatch {
        let mut sealed = task.to_vec();
        sealed.resize(TASK_WORDS, 0);
        sealed.push(1);
        let uniform = self.device.buffer(size_of_val(&*sealed) as u64, BufferUsages::UNIFORM);
        self.send(&uniform, bytemuck::cast_slice(&sealed));
        let entries: Vec<_> = (0..)
            .zip([&uniform].into_iter().chain(buffers.iter().copied()))
            .chain([(PROOF_BINDING, &self.proof)])
            .map(|(binding, buffer)| wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() })
            .collect();
        let layout = shader.get_bind_group_layout(0);
        let descriptor = wgpu::BindGroupDescriptor { label: None, layout: &layout, entries: &entries };
        let bindings = self.device.device.create_bind_group(&descriptor);
        // A dispatch is at most 65,535 workgroups wide. Each shader gives those beyond its last nothing to do.
        let workgroups = threads.div_ceil(THREADS.into()) as u32;
        let rows = workgroups.div_ceil(u16::MAX.into());
        Dispatch { pipeline: shader.clone(), bindings, size: (workgroups.div_ceil(rows), rows) }
    }

    /// Runs the dispatches in order, and waits for them.
    pub fn run<'a>(&self, dispatches: impl IntoIterator<Item = &'a Dispatch>) -> Result<(), GpuError> {
        self.submit(self.encode(dispatches));
        self.verify()
    }

    /// Puts `bytes` at the start of `buffer`, and runs a dispatch that reads them.
    pub fn upload(&self, bytes: &[u8], buffer: &Buffer, dispatch: &Dispatch) -> Result<(), GpuError> {
        self.send(buffer, bytes);
        self.expect(bytes);
        self.run([&self.checksum_of(buffer, bytes.len() as u64), dispatch])
    }

    /// Runs the dispatches, and shows `visit` the first bytes of `result`.
    pub fn fetch<T>(
        &self,
        dispatches: &[Dispatch],
        (result, readback, bytes): (&Buffer, &Buffer, u64),
        visit: impl FnOnce(&[u8]) -> T,
    ) -> Result<T, GpuError> {
        let mut encoder = self.encode(dispatches.iter().chain([&self.checksum_of(result, bytes)]));
        copy(&mut encoder, result, readback, bytes);
        self.submit(encoder);
        self.read_back(readback, bytes, |seen| {
            self.expect(seen);
            self.verify().map(|()| visit(seen))
        })?
    }

    fn send(&self, buffer: &Buffer, bytes: &[u8]) {
        #[cfg(test)]
        let bytes = &bytes[..4 * crate::faults::done(bytes.len() as u64 / 4) as usize];
        self.device.queue.write_buffer(buffer, 0, bytes);
    }

    fn checksum_of(&self, buffer: &Buffer, bytes: u64) -> Dispatch {
        let words = (bytes / 4) as u32;
        // A band's six words come before the argument `a`.
        self.dispatch(&self.checksum, &[0, 0, 0, 0, 0, 0, words], &[buffer], words.into())
    }

    /// Takes the checksum that checksum.wgsl does.
    fn expect(&self, bytes: &[u8]) {
        let mut sum = self.expected_checksum.get();
        for (number, word) in bytes.as_chunks().0.iter().enumerate() {
            let mixed = u32::from_le_bytes(*word).wrapping_mul(2 * number as u32 + 1);
            sum = sum.wrapping_add(mixed ^ mixed >> 15);
        }
        self.expected_checksum.set(sum);
    }

    fn encode<'a>(&self, dispatches: impl IntoIterator<Item = &'a Dispatch>) -> CommandEncoder {
        let mut encoder = self.device.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        for &Dispatch { ref pipeline, ref bindings, size: (across, down) } in dispatches {
            self.expected_workgroups.update(|count| count.wrapping_add(across * down));
            #[cfg(test)]
            let across = crate::faults::done(across.into()) as u32;
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, bindings, &[]);
            pass.dispatch_workgroups(across, down, 1);
        }
        drop(pass);
        encoder
    }

    fn submit(&self, mut encoder: CommandEncoder) {
        copy(&mut encoder, &self.proof, &self.readback, PROOF_BYTES);
        self.device.queue.submit([encoder.finish()]);
        #[cfg(test)]
        crate::faults::end_submission();
    }

    fn verify(&self) -> Result<(), GpuError> {
        let [checksum, counters @ ..]: [u32; 1 + COUNTERS as usize] =
            self.read_back(&self.readback, PROOF_BYTES, bytemuck::pod_read_unaligned)?;
        let workgroups = counters.into_iter().fold(0, u32::wrapping_add);
        if (workgroups, checksum) == (self.expected_workgroups.get(), self.expected_checksum.get()) {
            return Ok(());
        }
        Err(format!("{} did not finish its work; the system may have stopped it", self.device.info.name))
    }

    /// Waits for the GPU, and shows `visit` the first bytes of a readback buffer.
    fn read_back<T>(
        &self,
        readback: &Buffer,
        bytes: u64,
        visit: impl FnOnce(&[u8]) -> T,
    ) -> Result<T, GpuError> {
        let (sender, mapped) = mpsc::channel();
        readback.map_async(wgpu::MapMode::Read, ..bytes, move |result| drop(sender.send(result)));
        self.device.device.poll(wgpu::PollType::wait_indefinitely()).map_err(|error| error.to_string())?;
        // Another thread's wait may be the one that finishes the mapping.
        mapped.recv().map_err(|error| error.to_string())?.map_err(|error| error.to_string())?;
        let seen = visit(&readback.get_mapped_range(..bytes).map_err(|error| error.to_string())?);
        readback.unmap();
        Ok(seen)
    }
}

fn copy(encoder: &mut CommandEncoder, from: &Buffer, to: &Buffer, bytes: u64) {
    #[cfg(test)]
    let bytes = 4 * crate::faults::done(bytes / 4);
    encoder.copy_buffer_to_buffer(from, 0, to, 0, bytes);
}
