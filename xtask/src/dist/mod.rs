//! `cargo xtask dist` builds what a release holds. Each ecosystem's own tool does the building.

mod archive;

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};
use tempfile::TempDir;

use self::archive::Files;
use crate::{cargo::workspace, process, site};

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The oldest that Rust supports, which is that of CentOS 7.
const GLIBC: &str = "2.17";

const LICENCES: [&str; 2] = ["LICENSE-MIT", "LICENSE-APACHE"];

#[derive(Args)]
pub struct Settings {
    /// What to build [default: all but matlab]
    parts: Vec<Part>,

    /// The systems for which to build the command and the wheel. The other packages are for this system
    #[arg(long = "target", value_name = "TRIPLE", default_values = ["x86_64-unknown-linux-gnu", "x86_64-pc-windows-gnu"])]
    targets: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    /// An archive of the command with its app
    Command,
    /// The Python package
    Wheel,
    /// The R package, as source and as a binary
    R,
    /// The Octave package, as source and as a binary
    Octave,
    /// The MATLAB package, with the MEX file that `lifelab_build` has made in MATLAB
    Matlab,
    /// The web site
    Site,
}

pub fn run(Settings { parts, targets }: &Settings) -> Result<()> {
    let dist = workspace().join("target").join("dist");
    if parts.is_empty() && dist.exists() {
        fs::remove_dir_all(&dist)?;
    }
    fs::create_dir_all(&dist)?;
    let usual = [Part::Command, Part::Wheel, Part::R, Part::Octave, Part::Site];
    for part in if parts.is_empty() { &usual[..] } else { parts } {
        match part {
            Part::Command => targets.iter().try_for_each(|target| command(target, &dist))?,
            Part::Wheel => targets.iter().try_for_each(|target| wheel(target, &dist))?,
            Part::R => r_packages(&dist)?,
            Part::Octave => octave_packages(&dist)?,
            Part::Matlab => matlab_package(&dist)?,
            Part::Site => {
                let name = format!("lifelab-{VERSION}-site");
                Files::in_folder(&site::build()?.folder)?.under(&name).pack(&dist.join(name + ".zip"))?;
            }
        }
    }
    for entry in fs::read_dir(&dist)? {
        let path = entry?.path();
        println!("{:6.1} MB  {}", path.metadata()?.len() as f64 / 1e6, path.display());
    }
    Ok(())
}

/// Runs a tool that shows its own progress. `hint` says where to get it.
fn tool(command: &mut Command, hint: &str) -> Result<()> {
    let status = command
        .status()
        .with_context(|| format!("cannot start {}; {hint}", command.get_program().display()))?;
    ensure!(status.success(), "{command:?} ended with {status}");
    Ok(())
}

/// Zig links against an old glibc, so that what is built here runs on older systems too.
const ZIG_HINT: &str = "pip install cargo-zigbuild maturin ziglang";

fn command(target: &str, dist: &Path) -> Result<()> {
    let is_linux = target.contains("linux");
    let mut build = Command::new(if is_linux { "cargo-zigbuild" } else { "cargo" });
    build.arg(if is_linux { "zigbuild" } else { "build" }).args([
        "--release",
        "--locked",
        "--package",
        "lifelab",
        "--target",
    ]);
    build.arg(if is_linux { format!("{target}.{GLIBC}") } else { target.to_owned() });
    tool(build.env("CARGO_PROFILE_RELEASE_STRIP", "symbols").current_dir(workspace()), ZIG_HINT)?;

    let (program, ending) =
        if target.contains("windows") { ("lifelab.exe", "zip") } else { ("lifelab", "tar.gz") };
    let built = workspace().join("target").join(target).join("release").join(program);
    let files = Files::of_project("", &[&["README.md", "CHANGELOG.md", "docs"][..], &LICENCES].concat())?;
    let name = format!("lifelab-{VERSION}-{target}");
    files.with(program, built).under(&name).pack(&dist.join(format!("{name}.{ending}")))
}

fn wheel(target: &str, dist: &Path) -> Result<()> {
    let mut build = Command::new("maturin");
    build.args(["build", "--release", "--target", target, "--out"]).arg(dist);
    if target.contains("linux") {
        build.args(["--zig", "--compatibility", &format!("manylinux_{}", GLIBC.replace('.', "_"))]);
    }
    tool(build.env("CARGO_PROFILE_RELEASE_STRIP", "symbols").current_dir(workspace()), ZIG_HINT)
}

/// What a source package needs in order to compile its library. The lock file covers every member of the workspace.
fn rust_source() -> Result<Files> {
    Files::of_project("", &["Cargo.toml", "Cargo.lock", "bindings", "crates", "xtask"])
}

fn r_packages(dist: &Path) -> Result<()> {
    const HINT: &str = "install R, with knitr, rmarkdown and ggplot2 for the vignette";
    let scratch = TempDir::new()?;
    let (source, library) = (scratch.path().join("lifelab"), scratch.path().join("library"));
    // Git may have made no links on Windows.
    let package = Files::of_project("r", &[".", ":!tools/workspace"])?;
    package.and(rust_source()?.under("tools/workspace")).copy_to(&source)?;
    fs::create_dir(&library)?;
    // Building in the checkout saves compiling everything once for the vignette and again for the binary.
    let r = || {
        let mut command = Command::new("R");
        command.current_dir(dist).env("LIFELAB_WORKSPACE", workspace()).arg("CMD");
        command
    };
    tool(r().arg("build").arg(&source), HINT)?;
    let package = format!("lifelab_{VERSION}.tar.gz");
    tool(r().args(["INSTALL", "--build", "--strip", &package, "-l"]).arg(&library), HINT)
}

/// Octave, with nothing of the user's.
pub fn octave() -> Command {
    let mut command = Command::new("octave-cli");
    command.args(["--quiet", "--norc", "--no-history"]);
    command
}

fn matlab_files() -> Result<Files> {
    Files::of_project("matlab", &["+lifelab", "examples"])
}

fn octave_packages(dist: &Path) -> Result<()> {
    const HINT: &str = "install Octave with its headers";
    let matlab = workspace().join("matlab");
    let common = Files::of_project("matlab/octave", &["DESCRIPTION", "INDEX"])?
        .with("COPYING", workspace().join(LICENCES[0]))
        .and(matlab_files()?.under("inst"));
    let builder = Files::of_project("matlab", &["lifelab_build.m", "src"])?.under("inst");
    let source = common.clone().and(builder).and(rust_source()?.under("workspace"));
    let source = source.with("pre_install.m", matlab.join("octave/pre_install.m"));
    source.under("lifelab").pack(&dist.join(format!("lifelab-octave-{VERSION}.tar.gz")))?;

    tool(octave().current_dir(&matlab).args(["--eval", "lifelab_build"]), HINT)?;
    // A MEX file works only in the version of Octave that it was built for.
    let version = process::run(octave().args(["--eval", "disp(strtok(version, '.'))"]))?.output;
    let name = format!("lifelab-octave{}-{VERSION}-{}.tar.gz", version.trim(), system());
    common
        .with("inst/+lifelab/step.mex", matlab.join("+lifelab/step.mex"))
        .under("lifelab")
        .pack(&dist.join(name))
}

fn matlab_package(dist: &Path) -> Result<()> {
    let built =
        ["mexa64", "mexw64", "mexmaci64", "mexmaca64"].map(|ending| format!("+lifelab/step.{ending}"));
    let path = |name: &String| -> PathBuf { workspace().join("matlab").join(name) };
    let mex = built.iter().find(|name| path(name).is_file()).context("run lifelab_build in MATLAB first")?;
    let files = matlab_files()?.with(mex, path(mex)).and(Files::of_project("", &LICENCES)?);
    files.under("lifelab").pack(&dist.join(format!("lifelab-matlab-{VERSION}-{}.zip", system())))
}

fn system() -> String {
    format!("{}-{}", env::consts::ARCH, env::consts::OS)
}
