//! The built program, used as a person or a script would use it.

#[cfg(unix)]
mod autograders;
mod batch;
mod book;
mod check_fixes;
mod check_functions;
mod check_games;
mod check_gui;
mod check_modules;
mod check_pages;
mod check_replay;
mod checkpoint;
mod discovery;
mod gomocup;
mod grade_protection;
mod grading;
mod grading_criteria;
mod input;
mod play;
mod released;
mod resume;
#[cfg(target_os = "linux")]
mod sandbox;
#[cfg(unix)]
mod screen;
mod search_observation;
mod server;
#[cfg(target_os = "linux")]
mod system;
mod tables;
mod trace;
mod values;

use serde_json::Value;
use std::io::Write;
use std::process::{Command, Stdio};

struct Run {
    code: i32,
    out: String,
    err: String,
}

impl Run {
    fn objects(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    fn json(&self) -> Value {
        self.objects().pop().unwrap_or_else(|| panic!("no JSON; stderr has: {}", self.err))
    }
}

/// The search for a fix is off, unless a test passes `--fix-time`.
fn program() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_noughts"));
    command.env("NOUGHTS_FIX_TIME", "0");
    command
}

/// The flag for one copy of a checked program, unless `arguments` name a number. The other tests keep
/// the cores busy, and each further copy would repeat the start and fill its own caches.
fn one_copy(arguments: &[&str]) -> Option<&'static str> {
    (!arguments.contains(&"--threads")).then_some("--threads=1")
}

fn feed(command: &mut Command, input: &[u8]) -> Run {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.to_vec());
    std::thread::spawn(move || stdin.write_all(&input));
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { code: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
}

fn run_with(arguments: &[&str], input: impl AsRef<[u8]>) -> Run {
    feed(program().args(arguments), input.as_ref())
}

fn run(arguments: &[&str]) -> Run {
    run_with(arguments, "")
}

#[test]
fn every_command_has_an_example_and_a_place_in_the_manual_and_completions() {
    let (manual, completions) = (run(&["man"]).out, run(&["completions", "bash"]).out);
    for command in [
        "serve",
        "play",
        "analyse",
        "solve",
        "verify",
        "book",
        "trace",
        "check",
        "gomocup",
        "completions",
        "man",
    ] {
        assert!(run(&[command, "--help"]).out.contains("Example"), "{command}");
        assert!(
            manual.contains(&format!("NOUGHTS {}", command.to_uppercase()))
                && completions.contains(command),
            "{command}"
        );
    }
}
