//! The lifelab app in a browser. `cargo xtask site` builds it.
//!
//! One WebAssembly module runs twice: as the interface on the page, and as the session in a Web Worker. They share
//! no memory, so the site needs no special headers. The scripts in `site/` carry their messages, and do all that
//! is only a matter of calling the browser.

#![cfg(target_family = "wasm")]
#![forbid(unsafe_code)]

#[cfg(not(target_feature = "simd128"))]
compile_error!("RUSTFLAGS hides the flags in .cargo/config.toml: add `-C target-feature=+simd128` to it");

mod host;
mod inspection;
mod page;
mod worker;

use wasm_bindgen::prelude::*;

/// Tells `report` of a panic, which a script otherwise sees only as "unreachable".
#[wasm_bindgen(js_name = onPanic)]
pub fn on_panic(report: js_sys::Function) {
    thread_local!(static REPORT: std::cell::OnceCell<js_sys::Function> = const { std::cell::OnceCell::new() });
    REPORT.with(|cell| cell.set(report).ok());
    std::panic::set_hook(Box::new(|panic| {
        REPORT.with(|cell| cell.get().map(|report| report.call1(&JsValue::NULL, &panic.to_string().into())));
    }));
}
