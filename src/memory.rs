//! Asks for memory so that a refusal is an error, and never an abort.
//!
//! Linux may grant more than the machine or the container has, and kill the process on first use.
//! So before a large request, this asks how much is left.

use std::fs::read_to_string;
use std::path::Path;

/// Below this, asking would cost more than filling the memory does.
const WORTH_ASKING: usize = 256 << 10;
/// What must be left over, for the call stack and for reporting an error.
const HEADROOM: usize = 8 << 20;

/// Makes room for `more` items, doubling as `Vec` does, and tells whether that worked.
pub(crate) fn try_reserve<T>(list: &mut Vec<T>, more: usize) -> bool {
    let needed = list.len().saturating_add(more);
    needed <= list.capacity()
        || (can_hold::<T>(needed.max(2 * list.capacity())) && list.try_reserve(more).is_ok())
}

/// Whether `count` more items would fit in the memory that is left, as far as can be told.
pub(crate) fn can_hold<T>(count: usize) -> bool {
    let bytes = count.saturating_mul(size_of::<T>());
    if bytes < WORTH_ASKING || !cfg!(target_os = "linux") {
        return true;
    }
    let has_address_space = || {
        let mut trial = Vec::<u8>::new();
        let is_granted = trial.try_reserve_exact(bytes.saturating_add(HEADROOM)).is_ok();
        // An allocation that nobody sees may be optimised away, and would then always succeed.
        std::hint::black_box(trial);
        is_granted
    };
    let needed = bytes.saturating_add(HEADROOM) as u64;
    bytes_left(Path::new("/")).is_none_or(|left| needed <= left) && has_address_space()
}

/// Where one version of Linux's control groups keeps its figures.
struct GroupFiles {
    mount: &'static str,
    /// Above any of these a process is killed, or all but stopped.
    limits: &'static [&'static str],
    usage: &'static str,
    /// The labels in `memory.stat` of cached files, which count as used but give way.
    caches: [&'static str; 2],
}

const VERSION_1: GroupFiles = GroupFiles {
    mount: "sys/fs/cgroup/memory",
    limits: &["memory.limit_in_bytes"],
    usage: "memory.usage_in_bytes",
    caches: ["total_active_file ", "total_inactive_file "],
};
const VERSION_2: GroupFiles = GroupFiles {
    mount: "sys/fs/cgroup",
    limits: &["memory.max", "memory.high"],
    usage: "memory.current",
    caches: ["active_file ", "inactive_file "],
};

impl GroupFiles {
    fn left_in(&self, folder: &Path) -> Option<u64> {
        let limit =
            self.limits.iter().filter_map(|name| number_in(&folder.join(name), "")).min()?;
        let used = number_in(&folder.join(self.usage), "")?;
        let stat = folder.join("memory.stat");
        let cached: u64 = self.caches.iter().filter_map(|label| number_in(&stat, label)).sum();
        Some(limit.saturating_sub(used.saturating_sub(cached)))
    }
}

/// The least that the machine, and each control group around this process, has left.
fn bytes_left(root: &Path) -> Option<u64> {
    let machine = number_in(&root.join("proc/meminfo"), "MemAvailable:").map(|kib| kib << 10);
    let groups = read_to_string(root.join("proc/self/cgroup")).unwrap_or_default();
    let limits = groups.lines().filter_map(|line| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let files = match controllers {
            "" => &VERSION_2,
            _ if controllers.split(',').any(|name| name == "memory") => &VERSION_1,
            _ => return None,
        };
        let left_in = |group: &Path| files.left_in(&root.join(files.mount).join(group));
        Path::new(group.trim_start_matches('/')).ancestors().filter_map(left_in).min()
    });
    limits.chain(machine).min()
}

/// The number on the first line of a file that starts with `label`.
fn number_in(file: &Path, label: &str) -> Option<u64> {
    let text = read_to_string(file).ok()?;
    text.lines().find_map(|line| line.strip_prefix(label))?.split_whitespace().next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn left_with(files: &[(&str, &str)]) -> Option<u64> {
        let root = tempfile::tempdir().unwrap();
        for (name, text) in
            [("proc/meminfo", "MemTotal: 9 kB\nMemAvailable: 8 kB\n")].iter().chain(files)
        {
            let path = root.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        }
        bytes_left(root.path())
    }

    #[test]
    fn a_containers_limit_counts_in_both_versions_of_control_groups() {
        assert_eq!(left_with(&[]), Some(8192));
        let nested = [
            ("proc/self/cgroup", "0::/pod/job\n"),
            ("sys/fs/cgroup/pod/job/memory.max", "max\n"),
            ("sys/fs/cgroup/pod/job/memory.current", "100\n"),
            ("sys/fs/cgroup/pod/memory.max", "1000\n"),
            ("sys/fs/cgroup/pod/memory.current", "700\n"),
            ("sys/fs/cgroup/pod/memory.stat", "anon 500\ninactive_file 200\n"),
        ];
        assert_eq!(left_with(&nested), Some(500));
        // Inside a container, the group's own folder is mounted at the top.
        let mounted = [
            ("proc/self/cgroup", "5:cpu:/docker/1\n4:memory:/docker/1\n"),
            ("sys/fs/cgroup/memory/memory.limit_in_bytes", "4000\n"),
            ("sys/fs/cgroup/memory/memory.usage_in_bytes", "1000\n"),
        ];
        assert_eq!(left_with(&mounted), Some(3000));
    }

    #[test]
    fn all_cached_files_give_way_and_the_throttling_limit_counts() {
        let files = [
            ("proc/self/cgroup", "0::/\n"),
            ("sys/fs/cgroup/memory.max", "max\n"),
            ("sys/fs/cgroup/memory.high", "1000\n"),
            ("sys/fs/cgroup/memory.current", "900\n"),
            ("sys/fs/cgroup/memory.stat", "anon 400\ninactive_file 200\nactive_file 300\n"),
        ];
        assert_eq!(left_with(&files), Some(600));
    }
}
