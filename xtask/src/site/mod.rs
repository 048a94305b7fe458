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
use lifelab_core::{
    library,
    render::{self, Look},
};

pub use self::{chromium::Chromium, server::Server, tab::Screen};
use crate::{
    cargo::{self, workspace},
    process,
};

const MOST_GZIPPED_BYTES: usize = 4_000_000;

/// These keep their addresses from one build to the next.
const TOP_FILES: [&str; 3] = ["index.html", "manifest.json", "service-worker.js"];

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

/// Writes the [`TOP_FILES`], and the rest in a folder that is named for its content, so that no cache mixes two builds.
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
    let mut files = [files_in(&sources)?, files_in(&bind(&wasm)?)?, [192, 512].map(icon).to_vec()].concat();
    files.retain(|(name, _)| !name.starts_with('.'));
    files.sort();
    let mut hasher = DefaultHasher::new();
    files.hash(&mut hasher);
    let assets_folder = format!("lifelab-{:08x}", hasher.finish() as u32);
    let (top, assets): (Vec<_>, Vec<_>) =
        files.into_iter().partition(|(name, _)| TOP_FILES.contains(&&**name));
    let assets =
        Vec::from_iter(assets.into_iter().map(|(name, bytes)| (format!("{assets_folder}/{name}"), bytes)));
    let list = Vec::from_iter(assets.iter().map(|(path, _)| format!("{path:?}"))).join(", ");
    let filled_in = |(name, bytes): (String, Vec<u8>)| {
        (
            name,
            String::from_utf8_lossy(&bytes)
                .replace("ASSETS", &assets_folder)
                .replace("/* FILES */", &list)
                .into_bytes(),
        )
    };

    let folder = workspace().join("target/www");
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    fs::create_dir_all(folder.join(&assets_folder))?;
    let mut gzipped_bytes = 0;
    for (path, bytes) in assets.into_iter().chain(top.into_iter().map(filled_in)) {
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

/// The icon of the installed app, which is also that of the desktop's window.
fn icon(side: u32) -> (String, Vec<u8>) {
    let glider = library::find("glider").expect("it is built in").document().snapshot;
    (format!("icon-{side}.png"), render::thumbnail(&glider, None, side, side, Look::Dark).png())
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
