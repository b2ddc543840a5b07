//! `solve_in --checkpoint`: resuming after each kind of interruption.

use crate::{Run, feed, program, run};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use tempfile::TempDir;

/// A win that takes many short jobs.
const OPENING: [&str; 4] = ["--game", "gomoku", "--moves", "h8 h7 g7 e9"];

fn create_command(directory: &TempDir, position_arguments: &[&str]) -> Command {
    let mut command = program();
    command.current_dir(directory).arg("solve").args(position_arguments);
    command.args("--threads 1 --json --checkpoint work --proof whole.proof".split(' '));
    command
}

fn solve_in(directory: &TempDir, position_arguments: &[&str]) -> Run {
    feed(&mut create_command(directory, position_arguments), b"")
}

fn get_job_log_path(directory: &TempDir) -> PathBuf {
    directory.path().join("work/jobs.bin")
}

fn get_file_size(path: &Path) -> u64 {
    fs::metadata(path).map_or(0, |file| file.len())
}

fn assert_finishes(directory: &TempDir, position_arguments: &[&str], expected_result: &str) -> Run {
    let output = solve_in(directory, position_arguments);
    assert_eq!(
        (output.code, &output.json()["result"]),
        (0, &expected_result.into()),
        "{}",
        output.err
    );
    let proof_path = directory.path().join("whole.proof");
    assert_eq!(
        run(&["verify", "--json", proof_path.to_str().unwrap()]).json()["result"],
        expected_result
    );
    output
}

/// Starts a solve that would take an hour, and returns once it has stored a job.
fn start_long_solve(directory: &TempDir) -> Child {
    let mut command = create_command(directory, &["--game", "gomoku"]);
    let child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    while get_file_size(&get_job_log_path(directory)) == 0 {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    child
}

#[test]
fn writes_valid_proof_for_wins_draws_and_finished_games() {
    let cases: [(&[&str], _); 4] = [
        (&["--game", "6,5,4"], "x"),
        (&["--game", "5,5,4"], "draw"),
        (&["x../.o./..."], "draw"),
        (&["xxx/oo./..."], "x"),
    ];
    for (position_arguments, expected_result) in cases {
        let directory = TempDir::new().unwrap();
        assert_finishes(&directory, position_arguments, expected_result);
        let initial_size = get_file_size(&get_job_log_path(&directory));
        assert_finishes(&directory, position_arguments, expected_result);
        assert_eq!(
            get_file_size(&get_job_log_path(&directory)),
            initial_size,
            "a finished solve does no more jobs"
        );
        let log = fs::read_to_string(directory.path().join("work/progress.log")).unwrap();
        assert!(log.contains("all is settled"), "{log}");
        let timestamp_pattern = log[..21].replace(char::is_numeric, "0");
        assert_eq!(timestamp_pattern, "0000-00-00T00:00:00Z ");
    }
}

#[test]
fn guided_solve_without_checkpoint_creates_only_the_proof() {
    let directory = TempDir::new().unwrap();
    let mut command = program();
    command.current_dir(&directory).args(["solve", "--game", "gomoku", "--moves", "h8 e15 i9 d15"]);
    let output = feed(command.args("--threads 1 --json --proof x.proof".split(' ')), b"");
    // On a loaded machine, the automatic checkpoint starts the guided jobs after fewer nodes.
    let is_guided =
        output.json()["nodes"].as_u64().unwrap() > 400_000 || output.err.contains("checkpoint");
    assert!(is_guided, "too easy to be guided: {}", output.out);
    let proof_path = directory.path().join("x.proof");
    assert_eq!(run(&["verify", "--json", proof_path.to_str().unwrap()]).json()["result"], "x");
    assert_eq!(fs::read_dir(&directory).unwrap().count(), 1);
}

#[test]
fn reruns_jobs_of_truncated_or_corrupt_records() {
    let directory = TempDir::new().unwrap();
    assert_finishes(&directory, &OPENING, "x");
    let complete_log = fs::read(get_job_log_path(&directory)).unwrap();

    fs::write(get_job_log_path(&directory), &complete_log[..complete_log.len() * 3 / 4]).unwrap();
    assert!(assert_finishes(&directory, &OPENING, "x").err.contains("Going on from"));

    let mut damaged = complete_log.clone();
    damaged[complete_log.len() / 2] ^= 1;
    fs::write(get_job_log_path(&directory), damaged).unwrap();
    fs::write(directory.path().join("work/checkpoint.txt"), "").unwrap();
    assert!(assert_finishes(&directory, &OPENING, "x").err.contains("Skipped 1 damaged"));
}

#[test]
fn rejects_locked_directory_until_its_process_is_killed() {
    let directory = TempDir::new().unwrap();
    let mut first_solve = start_long_solve(&directory);
    let second_solve = solve_in(&directory, &["--game", "gomoku", "--time", "0.1"]);
    first_solve.kill().unwrap();
    first_solve.wait().unwrap();
    assert!(
        second_solve.code == 2 && second_solve.err.contains("another solve is using it"),
        "{}",
        second_solve.err
    );

    let third_solve = solve_in(&directory, &["--game", "gomoku", "--time", "0.1"]);
    assert!(
        third_solve.code == 3 && third_solve.err.contains("Going on from"),
        "{}",
        third_solve.err
    );
    assert!(!directory.path().join("whole.proof").exists());
}

#[test]
fn rejects_checkpoint_of_another_game_or_version_without_changes() {
    let directory = TempDir::new().unwrap();
    assert_finishes(&directory, &["--game", "5,5,4"], "draw");
    let (initial_jobs, manifest_path) = (
        fs::read(get_job_log_path(&directory)).unwrap(),
        directory.path().join("work/checkpoint.txt"),
    );
    let assert_refused = |game: &str, expected_message: &str| {
        let output = solve_in(&directory, &["--game", game]);
        assert!(output.code == 2 && output.err.contains(expected_message), "{}", output.err);
        assert_eq!(fs::read(get_job_log_path(&directory)).unwrap(), initial_jobs);
    };
    assert_refused("6,5,4", "another solve, of the game 5,5,4");
    fs::write(&manifest_path, "noughts-checkpoint 2\n").unwrap();
    assert_refused("5,5,4", "version 2");
    fs::remove_file(&manifest_path).unwrap();
    assert_refused("6,5,4", "the jobs of another position");
}

#[test]
fn does_not_overwrite_unrelated_files_with_the_same_names() {
    for name in ["checkpoint.txt", "jobs.bin"] {
        let directory = TempDir::new().unwrap();
        let file = directory.path().join("work").join(name);
        fs::create_dir(file.parent().unwrap()).unwrap();
        fs::write(&file, "epoch 12").unwrap();
        let output = solve_in(&directory, &["--game", "3,3,3"]);
        assert!(output.code == 2 && output.err.contains("overwritten"), "{}", output.err);
        assert_eq!(fs::read_to_string(file).unwrap(), "epoch 12");
    }
}

#[test]
fn allows_proof_in_checkpoint_directory_except_over_its_files() {
    let directory = TempDir::new().unwrap();
    let solve_to = |proof_path: &str| {
        let arguments = ["solve", "--game", "3,3,3", "--checkpoint", "work", "--proof", proof_path];
        feed(program().current_dir(&directory).args(arguments), b"")
    };
    assert_eq!(solve_to("work/draw.proof").code, 0);
    let initial_jobs = fs::read(get_job_log_path(&directory)).unwrap();
    for proof_path in ["work/jobs.bin", "./work/../work/checkpoint.txt", "work"] {
        let output = solve_to(proof_path);
        assert!(output.code == 2 && output.out.is_empty(), "{proof_path}: {}", output.err);
    }
    assert_eq!(fs::read(get_job_log_path(&directory)).unwrap(), initial_jobs);
}

#[test]
fn loads_all_jobs_of_version_1_fixture() {
    let (directory, fixture_directory) =
        (TempDir::new().unwrap(), Path::new("tests/data/checkpoint-1"));
    fs::create_dir(directory.path().join("work")).unwrap();
    for name in ["checkpoint.txt", "jobs.bin"] {
        fs::copy(fixture_directory.join(name), directory.path().join("work").join(name)).unwrap();
    }
    let output = assert_finishes(&directory, &["--game", "gomoku", "--moves", "h8 a1 i9 b14"], "x");
    assert!(output.err.starts_with("Going on from 4 jobs"), "{}", output.err);
    assert_eq!(
        get_file_size(&get_job_log_path(&directory)),
        get_file_size(&fixture_directory.join("jobs.bin"))
    );
}

#[cfg(target_os = "linux")]
#[test]
fn reports_write_failure_and_keeps_checkpoint_resumable() {
    let directory = TempDir::new().unwrap();
    let arguments = [&["solve", "--threads", "1", "--checkpoint", "work"], &OPENING[..]].concat();
    let mut limited_command = crate::system::create_shell_command("ulimit -f 8", &arguments);
    let output = feed(limited_command.current_dir(&directory), b"");
    assert!(
        output.code == 2 && output.err.contains("the same command will go on"),
        "{}",
        output.err
    );
    assert!(assert_finishes(&directory, &OPENING, "x").err.contains("Going on from"));
}
