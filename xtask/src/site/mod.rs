//! `cargo xtask site` builds the app for the browser. The tests and the benchmark drive the result in Chromium.

mod chromium;
mod server;
mod tab;
#[cfg(test)]
mod tests;

use std::{
    fs,
    hash::{DefaultHasher, Hash, Hasher},
    io::Write,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, ensure};
use clap::Args;
use flate2::{Compression, write::GzEncoder};

pub use self::{chromium::Chromium, server::Server, tab::Screen};
use crate::{
    cargo::{self, workspace},
    process,
};

const MOST_GZIPPED_BYTES: usize = 4_000_000;

#[derive(Args)]
pub struct Settings {
    /// Then serve it to this computer, until Ctrl-C
    #[arg(long, value_name = "PORT", num_args = 0..=1, default_missing_value = "8000")]
    serve: Option<u16>,
}

pub fn run(settings: &Settings) -> Result<()> {
    let site = build()?;
    println!("{} holds the site: {:.2} MB gzipped", site.folder.display(), site.gzipped_bytes as f64 / 1e6);
    if let Some(port) = settings.serve {
        let server = Server::start(&site.folder, port)?;
        println!("It is at {}", server.address);
        loop {
            std::thread::park();
        }
    }
    Ok(())
}

pub struct Site {
    pub folder: PathBuf,
    pub gzipped_bytes: usize,
}

/// Writes `index.html`, and the rest in a folder that is named for its content, so that no cache mixes two builds.
pub fn build() -> Result<Site> {
    let wasm = cargo::build(&[
        "--package",
        "lifelab-web",
        "--target",
        "wasm32-unknown-unknown",
        "--profile",
        "site",
    ])
    .context("the site needs Rust 1.95 and its wasm target: rustup target add wasm32-unknown-unknown")?;

    let sources = workspace().join("crates/lifelab-web/site");
    let mut assets = [files_in(&sources)?, files_in(&bind(&wasm)?)?].concat();
    assets.retain(|(name, _)| name != "index.html" && !name.starts_with('.'));
    assets.sort();
    let mut hasher = DefaultHasher::new();
    assets.hash(&mut hasher);
    let assets_folder = format!("lifelab-{:08x}", hasher.finish() as u32);
    let index = fs::read_to_string(sources.join("index.html"))?.replace("ASSETS", &assets_folder);

    let folder = workspace().join("target/www");
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    fs::create_dir_all(folder.join(&assets_folder))?;
    let assets = assets.into_iter().map(|(name, bytes)| (format!("{assets_folder}/{name}"), bytes));
    let mut gzipped_bytes = 0;
    for (path, bytes) in assets.chain([("index.html".into(), index.into_bytes())]) {
        fs::write(folder.join(path), &bytes)?;
        let mut gzip = GzEncoder::new(Vec::new(), Compression::default());
        gzip.write_all(&bytes)?;
        gzipped_bytes += gzip.finish()?.len();
    }
    ensure!(
        gzipped_bytes < MOST_GZIPPED_BYTES,
        "the site is {gzipped_bytes} bytes gzipped, and must stay under {MOST_GZIPPED_BYTES}"
    );
    Ok(Site { folder, gzipped_bytes })
}

/// Runs wasm-bindgen, unless its output is newer than the module, and returns the folder of that.
fn bind(wasm: &Path) -> Result<PathBuf> {
    let (folder, binder) = (wasm.with_extension("bound"), cargo::build(&["--package", "xtask-bindgen"])?);
    let modified = |path: &Path| path.metadata().and_then(|metadata| metadata.modified()).ok();
    if modified(&folder.join("lifelab.js")) <= modified(wasm).max(modified(&binder)) {
        process::run(Command::new(binder).arg(wasm).arg(&folder))?;
    }
    Ok(folder)
}

fn files_in(folder: &Path) -> Result<Vec<(String, Vec<u8>)>> {
    let read = |entry: std::io::Result<fs::DirEntry>| {
        let entry = entry?;
        Ok((entry.file_name().to_string_lossy().into_owned(), fs::read(entry.path())?))
    };
    fs::read_dir(folder)?.map(read).collect()
}
