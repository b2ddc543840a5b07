//! The seccomp BPF filters that restrict a sandboxed process's system calls.

use libc::{BPF_ABS, BPF_ALU, BPF_AND, BPF_JEQ, BPF_JGE, BPF_JMP, BPF_LD, BPF_RET, BPF_W};
use libc::{c_long, sock_filter};
use std::io;

/// The `AUDIT_ARCH` value of this architecture, whose system call numbers the filter uses.
const ARCHITECTURE: Option<u32> = if cfg!(target_arch = "x86_64") {
    Some(0xC000_003E)
} else if cfg!(all(target_arch = "aarch64", target_endian = "little")) {
    Some(0xC000_00B7)
} else {
    None
};
/// System call numbers from this value up belong to the x32 ABI.
const X32_SYSCALL_BIT: u32 = 0x4000_0000;

// The byte offsets of the fields of `seccomp_data`.
const SYSCALL_OFFSET: u32 = 0;
const ARCHITECTURE_OFFSET: u32 = 4;
const FIRST_ARGUMENT_OFFSET: u32 = 16;
const SECOND_ARGUMENT_OFFSET: u32 = 24;
const THIRD_ARGUMENT_OFFSET: u32 = 32;

/// The bits of a socket's type that are not flags.
const SOCKET_TYPE_MASK: u32 = 0xF;

const ALLOW: u32 = libc::SECCOMP_RET_ALLOW;
/// Skips the system call and returns 0.
const RETURN_SUCCESS: u32 = libc::SECCOMP_RET_ERRNO;
const RETURN_EACCES: u32 = libc::SECCOMP_RET_ERRNO | libc::EACCES as u32;
const RETURN_ENOSYS: u32 = libc::SECCOMP_RET_ERRNO | libc::ENOSYS as u32;

#[derive(Clone)]
pub struct Filter {
    instructions: Vec<sock_filter>,
}

impl Filter {
    /// Prevents processes from leaving their group, so that killing the group kills all of them.
    /// Returns `None` without seccomp.
    pub fn group_only() -> Option<Self> {
        let mut filter = Self::with_group_rules(ALLOW)?;
        filter.emit_return(ALLOW);
        Some(filter)
    }

    /// Extends [`Self::group_only`] to block connections to other programs, by network or by a
    /// local socket such as Docker's or the display's. Socket pairs, which runtimes use as pipes,
    /// still work. `denies_truncate` adds the rules that Landlock lacks before ABI 3.
    pub fn without_network(denies_truncate: bool) -> Option<Self> {
        let mut filter = Self::with_group_rules(RETURN_ENOSYS)?;
        if denies_truncate {
            filter.deny_truncate();
        }
        filter.emit_syscall_rule(libc::SYS_connect, RETURN_EACCES);
        // io_uring operations open sockets without passing this filter.
        filter.emit_syscall_rule(libc::SYS_io_uring_setup, RETURN_ENOSYS);

        filter.emit_skip_if_equal(libc::SYS_socket as u32, 2);
        filter.emit_skip_if_equal(libc::SYS_socketpair as u32, 1);
        filter.emit_return(ALLOW);
        filter.emit_load(FIRST_ARGUMENT_OFFSET);
        filter.emit_skip_if_equal(libc::AF_UNIX as u32, 1);
        filter.emit_return(RETURN_EACCES);
        // A datagram could be sent without `connect`.
        filter.emit_load(SECOND_ARGUMENT_OFFSET);
        filter.emit_instruction(BPF_ALU | BPF_AND, SOCKET_TYPE_MASK, 0, 0);
        filter.emit_return_if_equal(libc::SOCK_STREAM as u32, ALLOW);
        filter.emit_return_if_equal(libc::SOCK_SEQPACKET as u32, ALLOW);
        filter.emit_return(RETURN_EACCES);
        Some(filter)
    }

    /// Starts a filter with the process group rules, leaving the system call number in the
    /// accumulator. System calls of another ABI, which would match no rule, get
    /// `foreign_abi_action`.
    fn with_group_rules(foreign_abi_action: u32) -> Option<Self> {
        let architecture = ARCHITECTURE.filter(|_| is_seccomp_available())?;
        let mut filter = Self { instructions: Vec::new() };
        filter.emit_load(ARCHITECTURE_OFFSET);
        filter.emit_skip_if_equal(architecture, 1);
        filter.emit_return(foreign_abi_action);
        filter.emit_load(SYSCALL_OFFSET);
        filter.emit_instruction(BPF_JMP | BPF_JGE, X32_SYSCALL_BIT, 0, 1);
        filter.emit_return(foreign_abi_action);
        filter.emit_syscall_rule(libc::SYS_setsid, RETURN_SUCCESS);
        filter.emit_syscall_rule(libc::SYS_setpgid, RETURN_SUCCESS);
        Some(filter)
    }

    /// Denies truncation that needs no write access, which is all that Landlock would check.
    fn deny_truncate(&mut self) {
        self.emit_syscall_rule(libc::SYS_truncate, RETURN_EACCES);
        // Its flags are behind a pointer, which a filter cannot read. Callers fall back to `openat`.
        self.emit_syscall_rule(libc::SYS_openat2, RETURN_ENOSYS);
        self.deny_truncating_open(libc::SYS_openat, THIRD_ARGUMENT_OFFSET);
        #[cfg(target_arch = "x86_64")]
        self.deny_truncating_open(libc::SYS_open, SECOND_ARGUMENT_OFFSET);
    }

    /// Denies `syscall_number` if the flags at `flags_offset` have `O_TRUNC` without `O_WRONLY` or `O_RDWR`.
    fn deny_truncating_open(&mut self, syscall_number: c_long, flags_offset: u32) {
        // Access mode 3 opens for neither reading nor writing. musl's `O_ACCMODE` has another bit.
        let (access_mask, truncate) = (3, libc::O_TRUNC as u32);
        // Any other call skips the seven instructions below.
        self.emit_instruction(BPF_JMP | BPF_JEQ, syscall_number as u32, 0, 7);
        self.emit_load(flags_offset);
        self.emit_instruction(BPF_ALU | BPF_AND, truncate | access_mask, 0, 0);
        self.emit_return_if_equal(truncate, RETURN_EACCES);
        self.emit_return_if_equal(truncate | access_mask, RETURN_EACCES);
        self.emit_return(ALLOW);
    }

    fn emit_syscall_rule(&mut self, syscall_number: c_long, action: u32) {
        self.emit_return_if_equal(syscall_number as u32, action);
    }

    fn emit_return_if_equal(&mut self, value: u32, action: u32) {
        self.emit_instruction(BPF_JMP | BPF_JEQ, value, 0, 1);
        self.emit_return(action);
    }

    fn emit_skip_if_equal(&mut self, value: u32, instruction_count: u8) {
        self.emit_instruction(BPF_JMP | BPF_JEQ, value, instruction_count, 0);
    }

    fn emit_load(&mut self, offset: u32) {
        self.emit_instruction(BPF_LD | BPF_W | BPF_ABS, offset, 0, 0);
    }

    fn emit_return(&mut self, action: u32) {
        self.emit_instruction(BPF_RET, action, 0, 0);
    }

    fn emit_instruction(&mut self, code: u32, operand: u32, skip_if_true: u8, skip_if_false: u8) {
        self.instructions.push(sock_filter {
            code: code as u16,
            jt: skip_if_true,
            jf: skip_if_false,
            k: operand,
        });
    }

    /// Irreversibly applies the filter to this process and its descendants. Safe between fork and
    /// exec.
    pub fn install(&self) -> io::Result<()> {
        let program = libc::sock_fprog {
            len: self.instructions.len() as u16,
            filter: self.instructions.as_ptr().cast_mut(),
        };
        // SAFETY: the kernel only reads `program`, which outlives the call.
        let result = unsafe {
            libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, 0, &raw const program)
        };
        if result < 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
    }
}

fn is_seccomp_available() -> bool {
    let action = libc::SECCOMP_RET_ERRNO;
    // SAFETY: the kernel only reads `action`, which outlives the call.
    unsafe {
        libc::syscall(libc::SYS_seccomp, libc::SECCOMP_GET_ACTION_AVAIL, 0, &raw const action) == 0
    }
}
