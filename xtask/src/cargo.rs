//! Building a package of the workspace.

use std::{
    env,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

/// The root of the workspace.
pub fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask lies inside the workspace")
}

/// Runs `cargo build OPTIONS`, and returns the program or the WebAssembly module that it makes.
pub fn build(options: &[&str]) -> Result<PathBuf> {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    command.arg("build").args(options).args(["--message-format", "json-render-diagnostics"]);
    let built = command.current_dir(workspace()).stderr(Stdio::inherit()).output()?;
    let options = options.join(" ");
    ensure!(built.status.success(), "`cargo build {options}` failed");
    let product = |message: Value| {
        let module = message["filenames"][0].as_str().filter(|name| name.ends_with(".wasm"));
        message["executable"].as_str().or(module).map(PathBuf::from)
    };
    let messages = serde_json::Deserializer::from_slice(&built.stdout).into_iter::<Value>();
    messages
        .flatten()
        .filter_map(product)
        .last()
        .with_context(|| format!("`cargo build {options}` made no program"))
}
