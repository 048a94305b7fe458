//! The connection to a card: finding it, running shaders on it, and noticing when it fails.

use std::{
    cell::Cell,
    collections::HashMap,
    panic::{self, AssertUnwindSafe},
    sync::{Arc, Mutex, Once, OnceLock, PoisonError},
};

use lifelab_core::gpu::CardError;
use wgpu::{Buffer, BufferUsages, CommandEncoder, ComputePipeline, DeviceType};

/// The invocations in each workgroup of every shader.
pub const THREADS: u32 = 128;

#[derive(Debug)]
pub struct Device {
    pub info: wgpu::AdapterInfo,
    device: wgpu::Device,
    queue: wgpu::Queue,
    loss: Arc<OnceLock<CardError>>,
    /// By source text, since a watch starts the same grid again for each replay.
    pipelines: Mutex<HashMap<String, ComputePipeline>>,
}

/// A shader with its buffers, ready to run any number of times.
pub struct Dispatch {
    pipeline: ComputePipeline,
    bindings: wgpu::BindGroup,
    workgroups: u32,
}

impl Device {
    pub fn open() -> Result<Self, CardError> {
        let flags = wgpu::InstanceFlags::empty();
        let descriptor =
            wgpu::InstanceDescriptor { flags, ..wgpu::InstanceDescriptor::new_without_display_handle() };
        let instance = wgpu::Instance::new(descriptor.with_env());
        let rank = |adapter: &wgpu::Adapter| match adapter.get_info().device_type {
            DeviceType::DiscreteGpu => 0,
            DeviceType::IntegratedGpu => 1,
            DeviceType::VirtualGpu | DeviceType::Other => 2,
            DeviceType::Cpu => 3,
        };
        let adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::PRIMARY));
        let adapter =
            adapters.into_iter().min_by_key(rank).ok_or("no Vulkan, Metal or DirectX adapter was found")?;
        let info = adapter.get_info();
        let descriptor = wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .map_err(|error| format!("{} could not be opened: {error}", info.name))?;
        let loss = Arc::new(OnceLock::new());
        let (noted, name) = (loss.clone(), info.name.clone());
        device.set_device_lost_callback(move |_, _| drop(noted.set(format!("{name} was lost"))));
        Ok(Self { info, device, queue, loss, pipelines: Mutex::default() })
    }

    pub fn is_software(&self) -> bool {
        self.info.device_type == DeviceType::Cpu
    }

    /// The most bytes in a buffer. A shader goes over a whole one, and must end before the desktop stalls.
    pub fn buffer_bytes(&self) -> u64 {
        let limits = self.device.limits();
        let brief = if self.info.device_type == DeviceType::DiscreteGpu { 1 << 30 } else { 1 << 26 };
        limits.max_storage_buffer_binding_size.min(limits.max_buffer_size).min(brief)
    }

    /// How many words of cells a thread should keep. Only NVIDIA's threads have registers for more.
    pub fn registers(&self) -> u32 {
        const NVIDIA: u32 = 0x10de;
        if self.info.vendor == NVIDIA { 128 } else { 64 }
    }

    pub fn destroy(&self) {
        self.device.destroy();
    }

    /// Runs `work`, which is all that may use the card, and says whether the card did as it was told.
    pub fn guard<T>(&self, work: impl FnOnce() -> Result<T, CardError>) -> Result<T, CardError> {
        let filters =
            [wgpu::ErrorFilter::Validation, wgpu::ErrorFilter::Internal, wgpu::ErrorFilter::OutOfMemory];
        let scopes = filters.map(|filter| self.device.push_error_scope(filter));
        let result = catch_quietly(work);
        let errors: Vec<_> =
            scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
        let name = &self.info.name;
        match (self.loss.get(), errors.first(), result) {
            (Some(loss), ..) => Err(loss.clone()),
            (_, Some(wgpu::Error::OutOfMemory { .. }), _) => {
                Err(format!("the grid does not fit in {name}'s memory"))
            }
            (_, Some(error), _) => Err(format!("{name} failed: {error}")),
            (.., result) => result.unwrap_or_else(|| Err(format!("{name} stopped answering"))),
        }
    }

    pub fn pipeline(&self, source: String) -> ComputePipeline {
        let mut pipelines = self.pipelines.lock().unwrap_or_else(PoisonError::into_inner);
        if pipelines.len() >= 256 {
            pipelines.clear();
        }
        let compile = |source: &String| {
            let source = wgpu::ShaderSource::Wgsl(source.into());
            self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: None,
                layout: None,
                module: &self
                    .device
                    .create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
                entry_point: None,
                compilation_options: Default::default(),
                cache: None,
            })
        };
        pipelines.entry(source).or_insert_with_key(compile).clone()
    }

    /// A buffer of zeros, for shaders.
    pub fn storage(&self, size: u64) -> Buffer {
        self.buffer(size, BufferUsages::STORAGE | BufferUsages::COPY_SRC)
    }

    /// A buffer through which to [`Self::fetch`] another.
    pub fn window(&self, size: u64) -> Buffer {
        self.buffer(size, BufferUsages::MAP_READ)
    }

    fn buffer(&self, size: u64, usage: BufferUsages) -> Buffer {
        let usage = usage | BufferUsages::COPY_DST;
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    pub fn send(&self, buffer: &Buffer, bytes: &[u8]) {
        self.queue.write_buffer(buffer, 0, bytes);
    }

    /// Binds `task` as a shader's uniform, and the buffers after it.
    pub fn dispatch(
        &self,
        pipeline: &ComputePipeline,
        task: &[u32],
        buffers: &[&Buffer],
        workgroups: u32,
    ) -> Dispatch {
        let uniform = self.buffer(size_of_val(task) as u64, BufferUsages::UNIFORM);
        self.send(&uniform, bytemuck::cast_slice(task));
        let entries: Vec<_> = (0..)
            .zip([&uniform].into_iter().chain(buffers.iter().copied()))
            .map(|(binding, buffer)| wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() })
            .collect();
        let layout = pipeline.get_bind_group_layout(0);
        let bindings = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &layout,
            entries: &entries,
        });
        Dispatch { pipeline: pipeline.clone(), bindings, workgroups }
    }

    /// Runs the dispatches in order, and waits for them.
    pub fn run<'a>(&self, dispatches: impl IntoIterator<Item = &'a Dispatch>) -> Result<(), CardError> {
        self.queue.submit([self.encode(dispatches).finish()]);
        self.wait()
    }

    /// Runs the dispatches, and shows `visit` the first bytes of `result`.
    pub fn fetch<'a, T>(
        &self,
        dispatches: impl IntoIterator<Item = &'a Dispatch>,
        (result, window, bytes): (&Buffer, &Buffer, u64),
        visit: impl FnOnce(&[u8]) -> T,
    ) -> Result<T, CardError> {
        let mut encoder = self.encode(dispatches);
        encoder.copy_buffer_to_buffer(result, 0, window, 0, bytes);
        self.queue.submit([encoder.finish()]);
        let (sender, mapped) = std::sync::mpsc::channel();
        window.map_async(wgpu::MapMode::Read, ..bytes, move |result| drop(sender.send(result)));
        self.wait()?;
        // Another thread's wait may be the one that finishes the mapping.
        mapped.recv().map_err(|error| error.to_string())?.map_err(|error| error.to_string())?;
        let seen = visit(&window.get_mapped_range(..bytes).map_err(|error| error.to_string())?);
        window.unmap();
        Ok(seen)
    }

    fn encode<'a>(&self, dispatches: impl IntoIterator<Item = &'a Dispatch>) -> CommandEncoder {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        for Dispatch { pipeline, bindings, workgroups } in dispatches {
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, bindings, &[]);
            // A dispatch is at most 65,535 workgroups wide. Each shader ignores those beyond its last.
            let rows = workgroups.div_ceil(u16::MAX.into());
            pass.dispatch_workgroups(workgroups.div_ceil(rows), rows, 1);
        }
        drop(pass);
        encoder
    }

    fn wait(&self) -> Result<(), CardError> {
        self.device.poll(wgpu::PollType::wait_indefinitely()).map(drop).map_err(|error| error.to_string())
    }
}

/// wgpu panics if the card is lost while it waits. To us that is an error, and is not to be printed.
fn catch_quietly<T>(work: impl FnOnce() -> T) -> Option<T> {
    thread_local!(static IS_CATCHING: Cell<bool> = const { Cell::new(false) });
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let print = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IS_CATCHING.get() {
                print(panic);
            }
        }));
    });
    IS_CATCHING.set(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    IS_CATCHING.set(false);
    result.ok()
}
