//! The default memory limit: how much a run may take before the system would kill or throttle it.
//!
//! `sysinfo` reports the machine's free memory. Linux control groups (cgroups) are read here,
//! because `sysinfo` counts their reclaimable file cache as used, ignores `memory.high`, and finds
//! this process's own cgroup only by loading its process information.

use std::fs::read_to_string;
use std::path::Path;

use sysinfo::{MemoryRefreshKind, System};

/// Taken to be free where the system doesn't say.
const FALLBACK: u64 = 4 << 30;
/// Set aside for the program itself, its stacks and whatever no budget counts.
const OVERHEAD: u64 = 16 << 20;

/// Where one version of cgroups reports on memory.
struct CgroupLayout {
    /// The folder of the root cgroup, under `/sys/fs/cgroup`.
    root: &'static str,
    limit_files: &'static [&'static str],
    usage_file: &'static str,
    /// The field of `memory.stat` that counts the reclaimable file cache.
    cache_field: &'static str,
}

const CGROUP_V1: CgroupLayout = CgroupLayout {
    root: "memory",
    limit_files: &["memory.limit_in_bytes"],
    usage_file: "memory.usage_in_bytes",
    cache_field: "total_inactive_file",
};

const CGROUP_V2: CgroupLayout = CgroupLayout {
    root: "",
    // A process is killed above the first, and slowed to a crawl above the second.
    limit_files: &["memory.max", "memory.high"],
    usage_file: "memory.current",
    cache_field: "inactive_file",
};

/// Most of the bytes that the machine, the enclosing control groups and `ulimit -v` leave free now.
pub fn spare_memory() -> usize {
    let cgroups = read_to_string("/proc/self/cgroup").unwrap_or_default();
    let cgroups = cgroups.lines().filter_map(|line| cgroup_free(line, Path::new("/sys/fs/cgroup")));
    let free = cgroups.chain(address_space()).fold(machine_free().unwrap_or(FALLBACK), u64::min);
    usize::try_from((free / 8 * 7).saturating_sub(OVERHEAD).max(free / 4)).unwrap_or(usize::MAX)
}

fn machine_free() -> Option<u64> {
    let mut system = System::new().ok()?;
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    // This equals `available_memory`, except on macOS, where that includes memory in active use.
    let total = system.total_memory();
    (total > 0).then(|| total.saturating_sub(system.used_memory()))
}

/// The least free memory among the cgroup on a line of `/proc/self/cgroup` and its ancestors.
fn cgroup_free(line: &str, mount: &Path) -> Option<u64> {
    let (controllers, cgroup) = line.split_once(':')?.1.split_once(':')?;
    let layout = match controllers {
        "" => CGROUP_V2,
        "memory" => CGROUP_V1,
        _ => return None,
    };
    let free = |cgroup: &Path| {
        let folder = mount.join(layout.root).join(cgroup);
        let number = |file| read_to_string(folder.join(file)).ok()?.trim().parse::<u64>().ok();
        // "No limit" is `max`, or in version 1 a huge number.
        let limits = layout.limit_files.iter().copied().filter_map(number);
        let limit = limits.min().filter(|&limit| limit < 1 << 60)?;
        let reclaimable = read_field(&folder.join("memory.stat"), layout.cache_field).unwrap_or(0);
        Some(limit.saturating_sub(number(layout.usage_file)?.saturating_sub(reclaimable)))
    };
    Path::new(cgroup.trim_start_matches('/')).ancestors().filter_map(free).min()
}

/// Half of `ulimit -v`: thread stacks and the allocator reserve much that they never touch.
fn address_space() -> Option<u64> {
    #[cfg(target_os = "linux")]
    return rustix::process::getrlimit(rustix::process::Resource::As)
        .current
        .map(|bytes| bytes / 2);
    #[cfg(not(target_os = "linux"))]
    None
}

/// The number after `name` in a file of `name number` lines.
fn read_field(file: &Path, name: &str) -> Option<u64> {
    let text = read_to_string(file).ok()?;
    text.split_whitespace().skip_while(|&word| word != name).nth(1)?.parse().ok()
}

#[cfg(test)]
mod tests {
    use std::fs;

    use tempfile::TempDir;

    use super::*;

    fn write_cgroup(mount: &TempDir, path: &str, files: &[(&str, &str)]) {
        let folder = mount.path().join(path);
        fs::create_dir_all(&folder).unwrap();
        let stat = ("memory.stat", "anon 5\ninactive_file 100\ntotal_inactive_file 30\n");
        for (name, text) in files.iter().chain([&stat]) {
            fs::write(folder.join(name), text).unwrap();
        }
    }

    #[test]
    fn the_tightest_enclosing_cgroup_counts_and_its_cache_is_free() {
        let mount = TempDir::new().unwrap();
        write_cgroup(&mount, "jobs", &[("memory.max", "1000\n"), ("memory.current", "700\n")]);
        write_cgroup(&mount, "jobs/ours", &[("memory.max", "max\n"), ("memory.current", "200\n")]);
        let v1 = [("memory.limit_in_bytes", "90"), ("memory.usage_in_bytes", "50")];
        write_cgroup(&mount, "memory/old", &v1);
        assert_eq!(cgroup_free("0::/jobs/ours", mount.path()), Some(400));
        assert_eq!(cgroup_free("4:memory:/old", mount.path()), Some(70));
        assert_eq!(cgroup_free("0::/elsewhere", mount.path()), None);
    }

    #[test]
    fn the_lower_of_memory_max_and_memory_high_counts() {
        let cases = [
            ("max\n", "500\n", Some(300)),
            ("1000\n", "500\n", Some(300)),
            ("400\n", "500\n", Some(200)),
            ("1000\n", "max\n", Some(800)),
            ("max\n", "150\n", Some(0)),
            ("max\n", "max\n", None),
        ];
        for (max, high, free) in cases {
            let mount = TempDir::new().unwrap();
            let files = [("memory.max", max), ("memory.high", high), ("memory.current", "300\n")];
            write_cgroup(&mount, "jobs", &files);
            assert_eq!(cgroup_free("0::/jobs/ours", mount.path()), free, "{max:?} {high:?}");
        }
    }

    #[test]
    fn the_machine_reports_its_free_memory() {
        assert!(machine_free().is_some_and(|free| free > 0));
    }
}
