//! `solve --proof` without `--checkpoint`: its automatic checkpoint, and the file that it replaces.

use crate::{Run, feed, program, run};
use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use tempfile::TempDir;

/// A win that is solved as guided jobs.
const GUIDED_WIN: [&str; 4] = ["--game", "gomoku", "--moves", "h8 e15 i9 d15"];

fn create_command(directory: &TempDir, position: &[&str], flags: &str) -> Command {
    let mut command = program();
    command.current_dir(directory).args(["solve", "--threads", "1", "--json"]);
    command.args(position).args(flags.split(' '));
    command
}

fn solve_in(directory: &TempDir, position: &[&str], flags: &str) -> Run {
    feed(&mut create_command(directory, position, flags), b"")
}

fn list_files(directory: &TempDir) -> Vec<String> {
    let entries = fs::read_dir(directory).unwrap();
    let mut names: Vec<_> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

fn assert_proves(directory: &TempDir, name: &str, expected_result: &str) {
    let path = directory.path().join(name);
    assert_eq!(
        run(&["verify", "--json", path.to_str().unwrap()]).json()["result"],
        expected_result
    );
}

/// Starts a solve that cannot finish, and returns its first line of stderr and its process.
fn start_long_solve(directory: &TempDir, game: &str, flags: &str) -> (String, std::process::Child) {
    let mut command = create_command(directory, &["--game", game], flags);
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut message = String::new();
    BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut message).unwrap();
    (message, child)
}

#[test]
fn long_solve_reports_checkpoint_path_and_resumes_after_kill() {
    let directory = TempDir::new().unwrap();
    let (message, mut child) = start_long_solve(&directory, "9,9,5", "--proof p");
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(message.contains("the checkpoint p.checkpoint"), "{message}");

    let resumed_output = solve_in(&directory, &["--game", "9,9,5"], "--proof p --time 0");
    for expected in ["Resuming from the checkpoint", "--time expired", "Kept in p.checkpoint"] {
        // A checkpoint of an earlier run is kept even if it has no finished job.
        assert!(resumed_output.err.contains(expected), "{}", resumed_output.err);
    }
    assert_eq!((resumed_output.code, list_files(&directory)), (3, vec!["p.checkpoint".into()]));
}

#[cfg(unix)]
#[test]
fn interrupted_solve_to_stdout_keeps_checkpoint() {
    let directory = TempDir::new().unwrap();
    let (message, child) = start_long_solve(&directory, "gomoku", "--proof -");
    let name = list_files(&directory).pop().unwrap();
    // SAFETY: the child has not been waited for, so the id is still its own.
    unsafe { libc::kill(child.id() as libc::pid_t, libc::SIGINT) };
    let output = child.wait_with_output().unwrap();
    assert!(name.ends_with(".checkpoint") && message.contains(&name), "{message}");
    assert_eq!(output.status.code(), Some(3));

    let resumed_output = solve_in(&directory, &["--game", "gomoku"], "--proof - --time 0");
    assert!(
        resumed_output.err.contains(&format!("Resuming from the checkpoint {name}")),
        "{}",
        resumed_output.err
    );
    assert_eq!((resumed_output.code, resumed_output.out.as_str()), (3, ""));
}

#[test]
fn resumed_solve_repeats_no_job_and_removes_checkpoint() {
    let directory = TempDir::new().unwrap();
    let first_output = solve_in(&directory, &["--game", "6,5,4"], "--checkpoint p.checkpoint");
    let resumed_output = solve_in(&directory, &["--game", "6,5,4"], "--proof p --time 0");
    assert!(
        resumed_output.code == 0 && resumed_output.err.contains("Going on from"),
        "{}",
        resumed_output.err
    );
    assert_eq!(resumed_output.json()["nodes"], first_output.json()["nodes"]);
    assert_proves(&directory, "p", "x");
    assert_eq!(list_files(&directory), ["p"]);
}

#[test]
fn computes_distance_after_checkpoint_jobs() {
    let (directory, position) = (TempDir::new().unwrap(), ["--game", "7,7,4"]);
    let expected = solve_in(&directory, &position, "--plies").json()["plies"].clone();
    let output_without_plies = solve_in(&directory, &position, "--checkpoint p.checkpoint");
    assert!(expected.is_u64() && output_without_plies.json()["plies"].is_null());

    let timeout_output = solve_in(&directory, &position, "--proof p --plies --time 0");
    assert!(timeout_output.code == 3 && timeout_output.err.contains("distance is unknown: --time"));
    assert_eq!(list_files(&directory), ["p", "p.checkpoint"]);
    assert_eq!(solve_in(&directory, &position, "--proof p --plies").json()["plies"], expected);
    assert_eq!(list_files(&directory), ["p"]);
}

#[test]
fn reports_that_exceed_the_memory_limit_move_to_a_checkpoint() {
    let directory = TempDir::new().unwrap();
    let output = solve_in(&directory, &GUIDED_WIN, "--proof p --memory 64K");
    assert!(output.code == 0 && output.err.contains("p.checkpoint"), "{}", output.err);
    assert_proves(&directory, "p", "x");
    assert_eq!(list_files(&directory), ["p"]);
}

#[test]
fn the_checkpoint_of_another_position_is_refused_and_unchanged() {
    let directory = TempDir::new().unwrap();
    solve_in(&directory, &["--game", "5,5,4"], "--checkpoint p.checkpoint");
    let read_jobs = || fs::read(directory.path().join("p.checkpoint/jobs.bin")).unwrap();
    let expected = read_jobs();
    for flags in ["--proof p", "--proof p --force"] {
        let output = solve_in(&directory, &["--game", "3,3,3"], flags);
        assert!(output.code == 2 && output.out.is_empty());
        assert!(output.err.contains("p.checkpoint") && output.err.contains("5,5,4"));
        assert_eq!(read_jobs(), expected);
    }
}

#[test]
fn an_unrelated_directory_with_the_checkpoints_name_is_refused_and_unchanged() {
    let directory = TempDir::new().unwrap();
    let log_path = directory.path().join("p.checkpoint/progress.log");
    fs::create_dir(log_path.parent().unwrap()).unwrap();
    fs::write(&log_path, "epoch 12").unwrap();
    let output = solve_in(&directory, &[], "--proof p");
    assert!(output.code == 2 && output.err.contains("other files"), "{}", output.err);
    assert_eq!(fs::read_to_string(log_path).unwrap(), "epoch 12");
}

#[test]
fn only_an_empty_file_or_a_proof_is_replaced_without_force() {
    let directory = TempDir::new().unwrap();
    let path = directory.path().join("notes.txt");
    fs::write(&path, "my notes").unwrap();
    let output = solve_in(&directory, &["--game", "9,9,5"], "--proof notes.txt");
    assert!(output.code == 2 && output.err.contains("--force"), "{}", output.err);
    assert_eq!(fs::read_to_string(&path).unwrap(), "my notes");

    assert_eq!(solve_in(&directory, &[], "--proof notes.txt --force").code, 0);
    assert_proves(&directory, "notes.txt", "draw");
    assert_eq!(solve_in(&directory, &["xx./oo./..."], "--proof notes.txt").code, 0);
    assert_proves(&directory, "notes.txt", "x");
    fs::write(&path, "").unwrap();
    assert_eq!(solve_in(&directory, &[], "--proof notes.txt").code, 0);
    assert_eq!(list_files(&directory), ["notes.txt"]);
}

#[cfg(unix)]
#[test]
fn a_proof_is_written_through_a_symlink() {
    let directory = TempDir::new().unwrap();
    let link = directory.path().join("link");
    std::os::unix::fs::symlink("target", &link).unwrap();
    for (position, expected_result) in [("x../.../...", "draw"), ("xx./oo./...", "x")] {
        assert_eq!(solve_in(&directory, &[position], "--proof link").code, 0);
        assert!(link.is_symlink());
        assert_proves(&directory, "target", expected_result);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn exceeding_the_file_size_limit_is_an_error_that_leaves_no_file() {
    let directory = TempDir::new().unwrap();
    let mut command = crate::system::create_shell_command(
        "ulimit -f 1",
        &["solve", "--game", "5,5,4", "--proof", "p"],
    );
    let output = feed(command.current_dir(&directory), b"");
    assert!(output.code == 2 && output.err.contains("File too large"), "{}", output.err);
    assert!(list_files(&directory).is_empty());
}
