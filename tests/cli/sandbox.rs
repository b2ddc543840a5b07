//! Tests what the sandbox allows and denies to a checked program.

use crate::{feed, program};
use serde_json::Value;
use std::io::ErrorKind;
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, Instant};
use std::{fs, thread};
use tempfile::TempDir;

/// Writes a bot that executes `statement` on each call, and then raises an error with the result.
fn create_bot(statement: &str) -> TempDir {
    let bot = format!(
        "import os, socket, subprocess, time\n\
         def best_move(board):\n    \
             if None in board: pass\n    \
             try: {statement}\n    \
             except BaseException as error: raise RuntimeError('stopped by ' + type(error).__name__)\n    \
             raise RuntimeError('went through')\n"
    );
    let directory = tempfile::tempdir().unwrap();
    fs::write(directory.path().join("bot.py"), bot).unwrap();
    directory
}

/// Checks `bot.py` in `directory`, and returns stdout followed by stderr.
fn run_check(directory: &TempDir) -> String {
    let run = feed(program().current_dir(directory).args(["check", "bot.py", "--json"]), b"");
    run.out + &run.err
}

/// Returns the protection that a report states on this kernel.
fn get_reported_protection() -> String {
    let report: Value = crate::run(&["check", "tests/bots/workshop.js", "--json"]).json();
    report["protection"].to_string()
}

#[test]
fn writes_go_to_scratch_copy() {
    let directory = create_bot("open('scores.txt', 'w').write(open('bot.py').read())");
    assert!(run_check(&directory).contains("went through"));
    assert!(!directory.path().join("scores.txt").exists());
}

#[test]
fn reported_protection_matches_write_and_network_access() {
    let protection = get_reported_protection();
    let is_full = protection.contains("no network and no writes elsewhere");

    let outside_directory = tempfile::tempdir().unwrap();
    let target = outside_directory.path().join("written");
    let output = run_check(&create_bot(&format!("open({target:?}, 'w')")));
    let blocks_writes = is_full || protection.contains("could not write");
    assert_eq!(target.exists(), !blocks_writes, "{protection} {output}");
    assert_eq!(output.contains("stopped by PermissionError"), blocks_writes, "{output}");

    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let port = listener.local_addr().unwrap().port();
    let output =
        run_check(&create_bot(&format!("socket.create_connection(('127.0.0.1', {port}), 0.01)")));
    let has_no_connection =
        listener.accept().is_err_and(|error| error.kind() == ErrorKind::WouldBlock);
    let blocks_network = is_full || protection.contains("had no network");
    assert_eq!(has_no_connection, blocks_network, "{protection} {output}");
    assert_eq!(output.contains("stopped by PermissionError"), blocks_network, "{output}");
}

#[test]
fn enforces_memory_limit() {
    // The zeroed pages are never touched, so this uses no physical memory even if the limit is not
    // enforced.
    assert!(run_check(&create_bot("bytes(3 << 30)")).contains("stopped by MemoryError"));
    assert!(run_check(&create_bot("bytes(1 << 30)")).contains("went through"));
}

/// Whether a live process has `expected_argument` among its arguments.
fn is_running(expected_argument: &str) -> bool {
    let mut processes = fs::read_dir("/proc").unwrap().flatten();
    processes.any(|process| {
        let arguments = fs::read(process.path().join("cmdline")).unwrap_or_default();
        arguments.split(|&byte| byte == 0).any(|argument| argument == expected_argument.as_bytes())
    })
}

fn wait_until(description: &str, condition: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !condition() {
        assert!(Instant::now() < deadline, "{description}");
        thread::sleep(Duration::from_millis(50));
    }
}

#[test]
fn killing_checker_removes_child_processes_and_scratch_directory() {
    let sleep_seconds = format!("120.{}", std::process::id());
    let directory = create_bot(&format!(
        "subprocess.Popen(['sleep', '{sleep_seconds}'], start_new_session=True).wait()"
    ));
    let temp_directory = tempfile::tempdir().unwrap();
    let mut checker = program()
        .current_dir(&directory)
        .env("TMPDIR", temp_directory.path())
        .args(["check", "bot.py", "--timeout", "100"])
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let is_empty = |directory: &Path| fs::read_dir(directory).unwrap().next().is_none();
    wait_until("the bot starts its child", || is_running(&sleep_seconds));
    assert!(!is_empty(temp_directory.path()));
    checker.kill().unwrap();
    checker.wait().unwrap();
    wait_until("the child ends", || !is_running(&sleep_seconds));
    wait_until("the scratch copy is removed", || is_empty(temp_directory.path()));
}

#[test]
fn rejects_python_installer_stub() {
    let directory = create_bot("pass");
    let stub = directory.path().join("python3");
    let script = "#!/bin/sh\necho 'Python was not found; install it from the Store' >&2\nexit 49\n";
    fs::write(&stub, script).unwrap();
    fs::set_permissions(&stub, fs::Permissions::from_mode(0o755)).unwrap();
    let mut command = program();
    command.current_dir(&directory).env("PATH", directory.path()).args(["check", "bot.py"]);
    let run = feed(&mut command, b"");
    assert!(run.code == 2 && run.err.contains("Python is needed"), "{}", run.err);
}
