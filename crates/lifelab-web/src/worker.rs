//! The session and the experiments, as their workers in `site/` see them.

use lifelab_core::{
    Options,
    memory::{self, CountingAllocator},
};
use lifelab_session::{Experiment, Input, Message};
use wasm_bindgen::prelude::*;

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = postMessage)]
    fn post_message(bytes: Vec<u8>);
}

fn options(memory: u32) -> Options {
    memory::set_limit(memory.into());
    Options { memory: Some(memory.into()), ..Options::default() }
}

/// Does an experiment that may take so many bytes, and posts each of its events to the page.
#[wasm_bindgen(js_name = runExperiment)]
pub fn run_experiment(experiment: &[u8], memory: u32) -> Result<(), JsError> {
    let tell = |event: lifelab_session::ExperimentEvent| {
        post_message(event.to_bytes().expect("it can be serialised"))
    };
    Experiment::from_bytes(experiment)?.run(options(memory), &(), &tell);
    Ok(())
}

/// A session whose commands and events are bytes.
#[wasm_bindgen]
pub struct Session(lifelab_session::Session);

#[wasm_bindgen]
impl Session {
    /// A session that may take so many bytes.
    #[wasm_bindgen(constructor)]
    pub fn new(memory: u32) -> Self {
        Self(lifelab_session::Session::new(options(memory).into(), false))
    }

    /// Carries out a command, or starts to.
    pub fn handle(&mut self, command: &[u8]) -> Result<(), JsError> {
        self.0.handle(Input::from_bytes(command)?);
        Ok(())
    }

    /// Works for a moment. Returns the milliseconds until there is more to do, if there will be.
    pub fn work(&mut self) -> Option<f64> {
        self.0.work().map(|pause| pause.as_secs_f64() * 1000.0)
    }

    /// The events since the last call.
    #[wasm_bindgen(js_name = takeEvents)]
    pub fn take_events(&mut self) -> Result<Vec<js_sys::Uint8Array>, JsError> {
        self.0.take_outputs().iter().map(|event| Ok(event.to_bytes()?[..].into())).collect()
    }
}
