//! How much memory a run may take before something would kill it.

use std::fs::read_to_string;
use std::path::Path;

/// Where the system doesn't say what is free.
const FALLBACK: u64 = 4 << 30;
/// For the program itself, its stacks and whatever no budget counts.
const RESERVE: u64 = 16 << 20;

/// Most of what the machine, the control groups around us and our own limits leave free.
pub fn spare_memory() -> usize {
    let machine = field("/proc/meminfo", "MemAvailable:").map_or(FALLBACK, |kib| kib << 10);
    let groups = read_to_string("/proc/self/cgroup").unwrap_or_default();
    let groups = groups.lines().filter_map(|line| group_free(line, Path::new("/sys/fs/cgroup")));
    let free = groups.chain(address_space()).fold(machine, u64::min);
    usize::try_from((free / 8 * 7).saturating_sub(RESERVE).max(free / 4)).unwrap_or(usize::MAX)
}

/// The least room in the group that a line of `/proc/self/cgroup` names and in those above it.
fn group_free(line: &str, mount: &Path) -> Option<u64> {
    let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
    let (mount, limit, usage, cache) = match controllers {
        "" => (mount.to_owned(), "memory.max", "memory.current", "inactive_file"),
        "memory" => {
            let mount = mount.join("memory");
            (mount, "memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file")
        }
        _ => return None,
    };
    let free = |group: &Path| {
        let folder = mount.join(group);
        let number = |file| read_to_string(folder.join(file)).ok()?.trim().parse::<u64>().ok();
        // "No limit" is `max`, or in version 1 a huge number.
        let limit = number(limit).filter(|&limit| limit < 1 << 60)?;
        let reclaimable = field(folder.join("memory.stat"), cache).unwrap_or(0);
        Some(limit.saturating_sub(number(usage)?.saturating_sub(reclaimable)))
    };
    Path::new(group.trim_start_matches('/')).ancestors().filter_map(free).min()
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

/// The number after `name` in a file of such lines.
fn field(file: impl AsRef<Path>, name: &str) -> Option<u64> {
    let text = read_to_string(file).ok()?;
    text.split_whitespace().skip_while(|&word| word != name).nth(1)?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_enclosing_group_counts_and_its_cache_is_free() {
        let mount = tempfile::tempdir().unwrap();
        let group = |path: &str, files: [(&str, &str); 3]| {
            std::fs::create_dir_all(mount.path().join(path)).unwrap();
            for (name, text) in files {
                std::fs::write(mount.path().join(path).join(name), text).unwrap();
            }
        };
        let stat = ("memory.stat", "anon 5\ninactive_file 100\ntotal_inactive_file 30\n");
        group("jobs", [("memory.max", "1000\n"), ("memory.current", "700\n"), stat]);
        group("jobs/ours", [("memory.max", "max\n"), ("memory.current", "200\n"), stat]);
        group(
            "memory/old",
            [("memory.limit_in_bytes", "90"), ("memory.usage_in_bytes", "50"), stat],
        );
        assert_eq!(group_free("0::/jobs/ours", mount.path()), Some(400));
        assert_eq!(group_free("4:memory:/old", mount.path()), Some(70));
        assert_eq!(group_free("0::/elsewhere", mount.path()), None);
    }
}
