//! Settings and unsaved work, as files.
//!
//! Each window locks a recovery file of its own for as long as it lives, so an unlocked one is left from a crash.

use std::{
    fs::{self, File},
    io::ErrorKind,
    path::{Path, PathBuf},
    sync::mpsc::{Sender, channel},
    thread::JoinHandle,
};

use super::{Post, files};
use crate::{Reply, Slot};

const MOST_WINDOWS: u32 = 64;

/// A file, and what it is to hold if it is not to be removed.
type Change = (PathBuf, Option<Vec<u8>>);

pub struct Storage {
    settings: PathBuf,
    recovery: PathBuf,
    _lock: Option<File>,
    /// A thread makes the changes in order, since each waits for the disk.
    writer: Option<(Sender<Change>, JoinHandle<()>)>,
}

impl Storage {
    pub(super) fn new(folder: &Path, post: Post) -> Self {
        // If this fails, so will the first write, which says why.
        let _ = fs::create_dir_all(folder);
        let mut places: Vec<_> =
            (0..MOST_WINDOWS).map(|index| folder.join(format!("unsaved-{index}"))).collect();
        places.sort_by_key(|place| !place.exists());
        let lock = |place: &PathBuf| {
            File::create(place.with_extension("lock")).ok().filter(|file| file.try_lock().is_ok())
        };
        let claimed = places.iter().find_map(|place| Some((place.clone(), Some(lock(place)?))));
        let (recovery, lock) = claimed.unwrap_or_else(|| (places[0].clone(), None));

        let (sender, changes) = channel::<Change>();
        let thread = std::thread::spawn(move || {
            let mut has_complained = false;
            for (path, bytes) in changes {
                let result = match bytes {
                    Some(bytes) => files::replace(&path, &bytes),
                    None => fs::remove_file(&path).or_else(|error| match error.kind() {
                        ErrorKind::NotFound | ErrorKind::NotADirectory => Ok(()),
                        _ => Err(error),
                    }),
                };
                if let Err(error) = result
                    && !std::mem::replace(&mut has_complained, true)
                {
                    post.send(Reply::Failed(format!(
                        "cannot write {}: {error}. Settings will not be kept, nor a drawing recovered after a crash",
                        path.display()
                    )));
                }
            }
        });
        Self { settings: folder.join("settings.json"), recovery, _lock: lock, writer: Some((sender, thread)) }
    }

    pub fn load(&self, slot: Slot) -> Option<Vec<u8>> {
        fs::read(self.path(slot)).ok()
    }

    pub fn store(&self, slot: Slot, bytes: Option<Vec<u8>>) {
        if let Some((sender, _)) = &self.writer {
            sender.send((self.path(slot).to_owned(), bytes)).expect("the writer lives until this is dropped");
        }
    }

    fn path(&self, slot: Slot) -> &Path {
        if slot == Slot::Settings { &self.settings } else { &self.recovery }
    }
}

impl Drop for Storage {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.writer.take() {
            drop(sender);
            let _ = thread.join();
        }
    }
}
