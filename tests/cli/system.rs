//! Signals and operating system resource limits.

use crate::{Run, feed, run};
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

/// Returns a command that runs `shell_prelude` in a shell, and then executes the program.
pub fn create_shell_command(shell_prelude: &str, arguments: &[&str]) -> Command {
    let mut shell = Command::new("sh");
    shell.arg("-c").arg(format!(r#"{shell_prelude}; exec "$0" "$@""#));
    shell.arg(env!("CARGO_BIN_EXE_noughts")).args(arguments);
    shell
}

/// Returns the exit code of a batch that receives `signal` between its two rows.
fn get_exit_code_after_signal(shell_prelude: &str, signal: libc::c_int) -> Option<i32> {
    let mut command = create_shell_command(shell_prelude, &["solve", "--json", "--input", "-"]);
    // SAFETY: `signal` may be called between fork and exec. The tests may be under `nohup` themselves.
    unsafe {
        std::os::unix::process::CommandExt::pre_exec(&mut command, move || {
            libc::signal(signal, libc::SIG_DFL);
            Ok(())
        });
    }
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let mut output_lines = BufReader::new(child.stdout.take().unwrap()).lines();
    writeln!(stdin, "x../.../...").unwrap();
    output_lines.next().unwrap().unwrap();
    // SAFETY: the child has not been waited for, so the id is still its own.
    unsafe { libc::kill(child.id() as libc::pid_t, signal) };
    std::thread::sleep(std::time::Duration::from_secs(1));
    writeln!(stdin, "xo./.../...").ok();
    drop(stdin);
    child.wait().unwrap().code()
}

#[test]
fn signal_cancels_batch_except_sighup_under_nohup() {
    let signals = [("HUP", libc::SIGHUP), ("INT", libc::SIGINT), ("TERM", libc::SIGTERM)];
    std::thread::scope(|scope| {
        for (name, signal) in signals {
            scope.spawn(move || {
                assert_eq!(get_exit_code_after_signal(":", signal), Some(3), "{name}");
                let exit_code_when_ignored =
                    get_exit_code_after_signal(&format!("trap '' {name}"), signal);
                assert_eq!(
                    exit_code_when_ignored,
                    Some(if signal == libc::SIGHUP { 0 } else { 3 }),
                    "{name}"
                );
            });
        }
    });
}

fn run_with_memory_limit(limit_kib: usize, arguments: &[&str]) -> Run {
    feed(&mut create_shell_command(&format!("ulimit -v {limit_kib}"), arguments), b"")
}

/// An unconstrained table needs 40 MB, which with the program and its stacks exceeds the limit.
#[test]
fn table_growth_stops_at_address_space_limit() {
    for threads in ["1", "8"] {
        let output = run_with_memory_limit(
            70_000,
            &["solve", "--json", "--game", "9,4,4", "--threads", threads],
        );
        assert_eq!((output.code, &output.json()["result"]), (0, &"x".into()), "{}", output.err);
    }
}

#[test]
fn writes_and_verifies_proof_under_memory_limit() {
    let directory = tempfile::tempdir().unwrap();
    let proof_path = directory.path().join("draw.proof");
    let proof_path = proof_path.to_str().unwrap();
    assert_eq!(
        run_with_memory_limit(70_000, &["solve", "--game", "7,4,4", "--proof", proof_path]).code,
        0
    );
    assert_eq!(run_with_memory_limit(70_000, &["verify", proof_path]).code, 0);

    let out_of_memory_output = run(&["verify", "--json", "--memory", "16K", proof_path]);
    assert_eq!(
        (out_of_memory_output.code, out_of_memory_output.json()["valid"].is_null()),
        (3, true)
    );
    assert_eq!(run(&["verify", "--memory", "4M", proof_path]).code, 0);
}
