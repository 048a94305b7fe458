//! The connection to a GPU: finding it, making its shaders and buffers, and noticing when it fails.

use std::{
    cell::Cell,
    collections::HashMap,
    panic::{self, AssertUnwindSafe},
    sync::{Arc, Mutex, Once, OnceLock, PoisonError},
};

use lifelab_engines::gpu::GpuError;
use wgpu::{Buffer, BufferUsages, ComputePipeline, DeviceType, MemoryHints};

/// The invocations in each workgroup of every shader.
pub const THREADS: u32 = 128;

#[derive(Debug)]
pub struct Device {
    pub info: wgpu::AdapterInfo,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    loss: Arc<OnceLock<GpuError>>,
    /// By source text, since a watch starts the same grid again for each replay.
    pipelines: Mutex<HashMap<String, ComputePipeline>>,
}

impl Device {
    pub fn open() -> Result<Self, GpuError> {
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
        // By default wgpu takes memory from the driver in blocks of 128 MiB or more, which a cap could not count.
        let memory_hints =
            if shares_memory(&info) { MemoryHints::MemoryUsage } else { MemoryHints::Performance };
        let descriptor =
            wgpu::DeviceDescriptor { required_limits: adapter.limits(), memory_hints, ..Default::default() };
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

    /// Runs `work`, which is all that may use the GPU, and says whether the GPU did as it was told.
    pub fn guard<T>(&self, work: impl FnOnce() -> Result<T, GpuError>) -> Result<T, GpuError> {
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
            let module =
                &self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
            self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: None,
                layout: None,
                module,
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

    /// A buffer through which to read another.
    pub fn readback(&self, size: u64) -> Buffer {
        self.buffer(size, BufferUsages::MAP_READ)
    }

    pub fn buffer(&self, size: u64, usage: BufferUsages) -> Buffer {
        let usage = usage | BufferUsages::COPY_DST;
        let descriptor = wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false };
        self.device.create_buffer(&descriptor)
    }
}

/// Whether a GPU's buffers may lie in main memory. Only a discrete GPU is known to have its own.
pub fn shares_memory(info: &wgpu::AdapterInfo) -> bool {
    info.device_type != DeviceType::DiscreteGpu
}

/// wgpu panics if the GPU is lost while it waits. To us that is an error, and is not to be printed.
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
