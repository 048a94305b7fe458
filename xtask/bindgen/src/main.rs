//! `xtask-bindgen WASM FOLDER` writes `lifelab.js` and `lifelab_bg.wasm`, which a page can load as they are.

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [wasm, folder] = &arguments[..] else { bail!("usage: xtask-bindgen WASM FOLDER") };
    Bindgen::new().input_path(wasm).out_name("lifelab").web(true)?.remove_name_section(true).generate(folder)
}
