//! The Linux sandbox policy: resource limits, Landlock and seccomp.
//!
//! None of them needs privileges or namespaces, which containers and some distributions disable.
//! The policy is built once, so that starting a process costs only a few system calls.

use super::protection::{MEMORY_GIB, Protection};
use super::seccomp::Filter;
use anyhow::{Context, Result};
use landlock::{
    ABI, Access, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, Scope, path_beneath_rules,
};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;

/// The maximum size of a file that a process writes. It stops logging in an infinite loop.
const MAX_FILE_BYTES: libc::rlim_t = 256 << 20;
const WRITABLE_DEVICES: [&str; 3] = ["/dev/null", "/dev/zero", "/dev/tty"];

#[derive(Clone, Default)]
pub struct SandboxPolicy {
    has_limits: bool,
    blocks_writes: bool,
    landlock: Option<Arc<OwnedFd>>,
    filter: Option<Filter>,
}

impl SandboxPolicy {
    /// Enables every restriction that this kernel supports, allowing writes only under
    /// `writable_directory`. Fails if Landlock is available and rejects the ruleset.
    pub fn with_all_restrictions(writable_directory: &Path) -> Result<Self> {
        Self::for_landlock_abi(writable_directory, query_landlock_abi())
    }

    /// Builds the policy for a kernel whose Landlock version is `abi`.
    fn for_landlock_abi(writable_directory: &Path, abi: ABI) -> Result<Self> {
        let landlock = build_ruleset(writable_directory, abi)
            .context("cannot confine the program's writes")?;
        let landlock_allows_truncate = landlock.is_some() && abi < ABI::V3;
        let filter = Filter::without_network(landlock_allows_truncate);
        let blocks_writes = landlock.is_some() && (!landlock_allows_truncate || filter.is_some());
        Ok(Self { has_limits: true, blocks_writes, landlock: landlock.map(Arc::new), filter })
    }

    /// Only keeps a process's descendants in its process group.
    pub fn group_only() -> Self {
        Self { filter: Filter::group_only(), ..Self::default() }
    }

    pub fn get_protection(&self) -> Protection {
        Protection {
            limits_memory: self.has_limits,
            blocks_network: self.has_limits && self.filter.is_some(),
            blocks_writes: self.blocks_writes,
        }
    }

    pub fn apply_to(&self, command: &mut Command) {
        let policy = self.clone();
        // SAFETY: `enforce` makes only raw system calls, which are safe between fork and exec.
        unsafe { command.pre_exec(move || policy.enforce()) };
    }

    /// Applies the policy to the current process. A failure prevents the exec, so the report never
    /// claims a protection that did not apply.
    fn enforce(&self) -> io::Result<()> {
        if self.has_limits || self.filter.is_some() {
            let (enabled, unused): (libc::c_ulong, libc::c_ulong) = (1, 0);
            // SAFETY: the call takes numbers only.
            check_status(unsafe {
                libc::prctl(libc::PR_SET_NO_NEW_PRIVS, enabled, unused, unused, unused)
            })?;
        }
        if self.has_limits {
            lower_resource_limits()?;
            drop_capabilities()?;
        }
        if let Some(ruleset) = &self.landlock {
            // SAFETY: the call takes numbers only, and the descriptor is open.
            check_status(unsafe {
                libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0)
            })?;
        }
        match &self.filter {
            Some(filter) => filter.install(),
            None => Ok(()),
        }
    }
}

fn query_landlock_abi() -> ABI {
    const CREATE_RULESET_VERSION: u32 = 1;
    // SAFETY: with this flag, the call takes a null pointer and only returns a version number.
    let version = unsafe {
        let attributes = std::ptr::null::<libc::c_void>();
        libc::syscall(
            libc::SYS_landlock_create_ruleset,
            attributes,
            0_usize,
            CREATE_RULESET_VERSION,
        )
    };
    ABI::from(version as i32)
}

/// Builds a ruleset that allows writes only under `writable_directory`, and signals only to
/// descendants. Returns `None` without Landlock.
fn build_ruleset(writable_directory: &Path, abi: ABI) -> Result<Option<OwnedFd>> {
    if abi == ABI::Unsupported {
        return Ok(None);
    }
    let write_access = AccessFs::from_write(abi.min(ABI::V3));
    let scratch_access = write_access & !(AccessFs::MakeBlock | AccessFs::MakeChar);
    let ruleset = Ruleset::default()
        .handle_access(write_access)?
        .scope(Scope::from_all(ABI::V6))?
        .create()?
        .add_rules(path_beneath_rules([writable_directory], scratch_access))?
        .add_rules(path_beneath_rules(WRITABLE_DEVICES, write_access))?;
    Ok(ruleset.into())
}

fn lower_resource_limits() -> io::Result<()> {
    // `RLIMIT_DATA`, not `RLIMIT_AS`: V8 and the JVM reserve far more address space than they use.
    let limits = [
        (libc::RLIMIT_DATA, libc::rlim_t::from(MEMORY_GIB) << 30),
        (libc::RLIMIT_FSIZE, MAX_FILE_BYTES),
        (libc::RLIMIT_CORE, 0),
    ];
    for (resource, max_value) in limits {
        let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
        // SAFETY: both calls are given a pointer to `limit`, which outlives them.
        unsafe {
            check_status(libc::getrlimit(resource, &mut limit))?;
            limit.rlim_cur = limit.rlim_cur.min(max_value);
            limit.rlim_max = limit.rlim_max.min(max_value);
            check_status(libc::setrlimit(resource, &limit))?;
        }
    }
    Ok(())
}

/// Drops capabilities, with which root could raise its limits again. `CAP_DAC_OVERRIDE` is kept,
/// since the interpreter or the submissions may belong to another user; Landlock still applies.
fn drop_capabilities() -> io::Result<()> {
    const VERSION_3: u32 = 0x2008_0522;
    const DAC_OVERRIDE: u32 = 1 << 1;
    let mut header = [VERSION_3, 0];
    // The effective, permitted and inheritable sets: their low halves, then their high halves.
    let mut sets = [0_u32; 6];
    // SAFETY: the arrays have the layout that version 3 of these calls reads and writes.
    unsafe {
        check_status(libc::syscall(libc::SYS_capget, header.as_mut_ptr(), sets.as_mut_ptr()))?;
        let retained_sets = [sets[0] & DAC_OVERRIDE, sets[1] & DAC_OVERRIDE, 0, 0, 0, 0];
        if retained_sets == sets {
            return Ok(());
        }
        check_status(libc::syscall(libc::SYS_capset, header.as_mut_ptr(), retained_sets.as_ptr()))
    }
}

fn check_status(result: impl Into<i64>) -> io::Result<()> {
    if result.into() < 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::fs;

    /// Overwrites a file in the working directory, then tries each way to truncate `argv[1]`.
    const SCRIPT: &str = "
import contextlib, os, sys
for text in ('first', 'second'):
    with open('own.txt', 'w') as file:
        file.write(text)
path = sys.argv[1]
with contextlib.suppress(PermissionError):
    os.truncate(path, 1)
for access_mode in (os.O_RDONLY, os.O_WRONLY, os.O_RDWR, 3):
    with contextlib.suppress(PermissionError):
        os.open(path, access_mode | os.O_TRUNC)
open(path).read()
";

    #[test]
    fn reported_write_protection_covers_truncation_on_every_abi() {
        let kernel_abi = query_landlock_abi();
        for abi in [ABI::Unsupported, ABI::V1, ABI::V2, ABI::V3].map(|abi| abi.min(kernel_abi)) {
            let [scratch, outside] = [(); 2].map(|()| tempfile::tempdir().unwrap());
            let target = outside.path().join("grades.csv");
            fs::write(&target, "grades").unwrap();
            let policy = SandboxPolicy::for_landlock_abi(scratch.path(), abi).unwrap();
            let mut command = crate::interpreter::create_python_command().unwrap();
            command.current_dir(&scratch).args(["-c", SCRIPT]).arg(&target);
            policy.apply_to(&mut command);
            assert!(command.status().unwrap().success(), "{abi:?}");
            let blocks_writes = policy.get_protection().blocks_writes;
            let expected = if blocks_writes { "grades" } else { "" };
            assert_eq!(fs::read_to_string(&target).unwrap(), expected, "{abi:?}");
            assert_eq!(blocks_writes, abi != ABI::Unsupported, "{abi:?}");
            assert_eq!(fs::read_to_string(scratch.path().join("own.txt")).unwrap(), "second");
        }
    }
}
