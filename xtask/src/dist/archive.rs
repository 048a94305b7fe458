//! Lists of files, and the archives that hold them.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result};
use flate2::{Compression, write::GzEncoder};
use zip::{ZipWriter, write::SimpleFileOptions};

use crate::{cargo::workspace, process};

/// Each file's name in an archive, and where it is now.
#[derive(Clone, Default)]
pub struct Files(Vec<(String, PathBuf)>);

impl Files {
    /// The project's own files at these paths in a folder of the workspace, named from that folder.
    pub fn of_project(folder: &str, paths: &[&str]) -> Result<Self> {
        let (folder, mut git) = (workspace().join(folder), Command::new("git"));
        git.current_dir(&folder)
            .args(["ls-files", "-z", "--cached", "--others", "--exclude-standard"])
            .args(paths);
        let names = process::run(&mut git)?.output;
        let files = names.split_terminator('\0').map(|name| (name.to_owned(), folder.join(name)));
        Ok(Self(files.filter(|(_, path)| path.is_file()).collect()))
    }

    /// Every file in a folder and below it.
    pub fn in_folder(folder: &Path) -> Result<Self> {
        fs::read_dir(folder)?.try_fold(Self::default(), |files, entry| {
            let (path, name) =
                entry.map(|entry| (entry.path(), entry.file_name().to_string_lossy().into_owned()))?;
            Ok(if path.is_dir() {
                files.and(Self::in_folder(&path)?.under(&name))
            } else {
                files.with(&name, path)
            })
        })
    }

    pub fn with(mut self, name: &str, path: PathBuf) -> Self {
        self.0.push((name.to_owned(), path));
        self
    }

    pub fn and(self, others: Self) -> Self {
        Self([self.0, others.0].concat())
    }

    pub fn under(self, folder: &str) -> Self {
        Self(self.0.into_iter().map(|(name, path)| (format!("{folder}/{name}"), path)).collect())
    }

    pub fn copy_to(&self, folder: &Path) -> Result<()> {
        for (name, path) in &self.0 {
            fs::create_dir_all(folder.join(name).parent().context("a file has a folder")?)?;
            fs::copy(path, folder.join(name))?;
        }
        Ok(())
    }

    /// Writes a `.zip` if the path ends so, and otherwise a `.tar.gz`.
    pub fn pack(&self, archive: &Path) -> Result<()> {
        let file = File::create(archive)?;
        if archive.extension().is_some_and(|ending| ending == "zip") {
            let mut zip = ZipWriter::new(file);
            for (name, path) in &self.0 {
                zip.start_file(name, SimpleFileOptions::default())?;
                io::copy(&mut File::open(path)?, &mut zip)?;
            }
            zip.finish()?;
        } else {
            let mut tar = tar::Builder::new(GzEncoder::new(file, Compression::default()));
            tar.mode(tar::HeaderMode::Deterministic);
            self.0.iter().try_for_each(|(name, path)| tar.append_path_with_name(path, name))?;
            tar.into_inner()?.finish()?;
        }
        Ok(())
    }
}
