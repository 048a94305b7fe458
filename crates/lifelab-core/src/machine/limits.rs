//! The limits that Linux puts on the memory of this process.

use std::{fs, path::Path};

use rustix::process::{Resource, getrlimit};

/// What the program takes before it has any cells.
const PROGRAM_BYTES: u64 = 32 << 20;

/// The addresses that a thread takes, used or not: its stack, and the arena that glibc sets aside for it.
const THREAD_BYTES: u64 = 66 << 20;

/// The threads that wait for Ctrl-C and draw progress.
const IDLE_THREADS: u64 = 2;

/// How many threads take no more than a quarter of `ulimit -v`.
pub fn most_threads() -> Option<usize> {
    Some((getrlimit(Resource::As).current? / 4 / THREAD_BYTES).max(1) as usize)
}

/// The bytes that `ulimit -v`, `ulimit -d` and the cgroups leave a process with so many threads.
pub fn room(threads: usize) -> Option<u64> {
    let beside = |limit: u64, taken: u64| limit.saturating_sub(taken).max(limit / 3);
    let addresses = getrlimit(Resource::As).current;
    let addresses =
        addresses.map(|limit| beside(limit, PROGRAM_BYTES + THREAD_BYTES * (threads as u64 + IDLE_THREADS)));
    let data = getrlimit(Resource::Data).current.map(|limit| beside(limit, PROGRAM_BYTES));
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    [addresses, data, cgroup_limit(&groups, Path::new("/sys/fs/cgroup"))].into_iter().flatten().min()
}

/// The tightest limit of the cgroups that are listed and of those above them, where a scheduler puts a job's.
fn cgroup_limit(groups: &str, root: &Path) -> Option<u64> {
    let limit = |line: &str| {
        let (root, file, group) = match line.splitn(3, ':').collect::<Vec<_>>()[..] {
            [_, "", group] => (root.to_owned(), "memory.max", group),
            [_, "memory", group] => (root.join("memory"), "memory.limit_in_bytes", group),
            _ => return None,
        };
        let read =
            |group: &Path| fs::read_to_string(root.join(group).join(file)).ok()?.trim().parse::<u64>().ok();
        Path::new(group.trim_start_matches('/')).ancestors().filter_map(read).min()
    };
    groups.lines().filter_map(limit).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_job_is_held_to_the_limits_of_the_cgroups_above_it() {
        let root = tempfile::tempdir().unwrap();
        for (file, limit) in [
            ("jobs/7/step/memory.max", "max\n"),
            ("jobs/7/memory.max", "4096\n"),
            ("jobs/memory.max", "8192\n"),
            ("memory/old/memory.limit_in_bytes", "2048\n"),
        ] {
            let path = root.path().join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, limit).unwrap();
        }
        let limits = ["0::/jobs/7/step\n", "3:cpu:/jobs\n2:memory:/old\n", "0::/\n"];
        assert_eq!(limits.map(|groups| cgroup_limit(groups, root.path())), [Some(4096), Some(2048), None]);
    }
}
