//! What the computer has to offer.

use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use sysinfo::{MemoryRefreshKind, System};

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// The memory installed, or allowed to this container, where the system tells.
pub fn memory_bytes() -> Option<u64> {
    let mut system = System::new();
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let allowed = system.cgroup_limits().map(|limits| limits.total_memory);
    allowed.into_iter().chain([system.total_memory()]).filter(|&bytes| bytes > 0).min()
}

/// The free space where `path` is or would be, where the system tells.
pub fn free_disk_bytes(path: &Path) -> Option<u64> {
    std::path::absolute(path).ok()?.ancestors().find_map(|folder| fs4::available_space(folder).ok())
}

/// Where tables and books live: `DAMIER_DATA`, or else the user's data directory.
pub fn data_directory() -> Option<PathBuf> {
    let named = std::env::var_os("DAMIER_DATA").filter(|path| !path.is_empty()).map(PathBuf::from);
    named.or_else(|| Some(etcetera::choose_base_strategy().ok()?.data_dir().join("damier")))
}
