//! Benchmarks the solver against the `minimax` crate, each in its own process: `cargo bench`.
//! `cargo bench -- --long` adds the hard draws, and `--beside PROGRAM` compares with another build.

mod baseline;

use noughts_engine::{Position, Rules, Side};
use serde_json::Value;
use std::io::{Read, Write};
use std::process::{Command, Stdio};
use std::time::Instant;
use wait4::Wait4;

const NOUGHTS_PATH: &str = env!("CARGO_BIN_EXE_noughts");

/// Each game, its published value, and its target CPU time as a multiple of the baseline's on
/// 5,5,4.
const GAMES: [(&str, &str, &str); 15] = [
    ("5,5,4", "draw", "0.015"),
    ("7,4,4", "draw", "0.15"),
    ("7,7,5", "draw", "0.15"),
    ("8,4,4", "draw", "1.5"),
    ("6,5,4", "x", "0.005"),
    ("6,6,4", "x", "0.005"),
    ("9,4,4", "x", "10"),
    ("4,8,4", "draw", ""),
    ("4,9,4", "x", ""),
    ("7,6,5", "draw", ""),
    ("9,5,5", "draw", ""),
    ("8,8,6", "draw", ""),
    ("15,15,4", "x", ""),
    ("20,20,9", "draw", ""),
    ("20,20,10", "draw", ""),
];

/// Drawn games that df-pn solves slowly or not at all.
const HARD_DRAWS: [&str; 9] =
    ["11,5,5", "8,8,5", "9,7,5", "10,6,5", "12,5,5", "10,10,6", "12,12,7", "15,15,8", "20,20,8"];
/// The `--time` limit per game, since another build may not solve every game.
const SOLVE_TIMEOUT: &str = "5m";

struct Measurement {
    output: String,
    cpu_seconds: f64,
    wall_seconds: f64,
    peak_megabytes: f64,
}

fn measure_once(command: &mut Command) -> Measurement {
    let start_time = Instant::now();
    let mut child =
        command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("the program starts");
    // Keep only the first 4 KiB: this process's memory would count towards the next child's peak
    // RSS.
    let (mut output, mut stdout) = (String::new(), child.stdout.take().expect("stdout is piped"));
    stdout.by_ref().take(1 << 12).read_to_string(&mut output).expect("the output is text");
    std::io::copy(&mut stdout, &mut std::io::sink()).expect("the output can be read");
    let exit_info = child.wait4().expect("the program ends");
    // A solve that reaches its limit exits with 3.
    assert!(matches!(exit_info.status.code(), Some(0 | 3)), "{command:?} failed");
    let usage = exit_info.rusage;
    Measurement {
        output,
        cpu_seconds: (usage.utime + usage.stime).as_secs_f64(),
        wall_seconds: start_time.elapsed().as_secs_f64(),
        peak_megabytes: usage.maxrss as f64 / 1e6,
    }
}

/// Returns the run with the median CPU time of five, or a single run if it takes a second or more.
fn measure_median(program: &str, arguments: &[&str]) -> Measurement {
    let mut runs = vec![measure_once(Command::new(program).args(arguments))];
    if runs[0].wall_seconds < 1.0 {
        runs.extend((0..4).map(|_| measure_once(Command::new(program).args(arguments))));
    }
    runs.sort_by(|a, b| a.cpu_seconds.total_cmp(&b.cpu_seconds));
    runs.swap_remove(runs.len() / 2)
}

fn solve_with_program(
    program: &str,
    game: &str,
    thread_count: &str,
    extra_arguments: &[&str],
) -> (Measurement, Value) {
    let measurement = measure_median(
        program,
        &[&["solve", "--json", "--game", game, "--threads", thread_count], extra_arguments]
            .concat(),
    );
    let solution = serde_json::from_str(&measurement.output).expect("the answer is JSON");
    (measurement, solution)
}

fn solve(game: &str, thread_count: &str, extra_arguments: &[&str]) -> (Measurement, Value) {
    solve_with_program(NOUGHTS_PATH, game, thread_count, extra_arguments)
}

fn compare_with_baseline() -> f64 {
    let benchmark_path = std::env::current_exe().expect("the benchmark has a path");
    println!("| Game | `minimax` crate, s | noughts, s | Times faster |\n|---|--:|--:|--:|");
    let mut baseline_seconds = 0.0;
    for game in ["5,4,4", "5,5,4"] {
        let (baseline_run, (solver_run, solution)) = (
            measure_median(&benchmark_path.to_string_lossy(), &["baseline", game]),
            solve(game, "1", &[]),
        );
        assert_eq!(solution["result"], baseline_run.output.trim(), "{game}");
        println!(
            "| {game} | {:.2} | {:.4} | {:.0} |",
            baseline_run.cpu_seconds,
            solver_run.cpu_seconds,
            baseline_run.cpu_seconds / solver_run.cpu_seconds
        );
        baseline_seconds = baseline_run.cpu_seconds;
    }
    baseline_seconds
}

fn benchmark_empty_boards(baseline_seconds: f64) {
    println!("\nRelative time is CPU time divided by the `minimax` crate's on 5,5,4.");
    println!("\n| Game | Nodes | MB | CPU, s | Relative time | Target relative time |");
    println!("|---|--:|--:|--:|--:|--:|");
    for (game, value, target) in GAMES {
        let (Measurement { cpu_seconds, peak_megabytes, .. }, solution) = solve(game, "1", &[]);
        assert_eq!(solution["result"], value, "{game}");
        let (node_count, relative_time) = (&solution["nodes"], cpu_seconds / baseline_seconds);
        println!(
            "| {game} | {node_count} | {peak_megabytes:.0} | {cpu_seconds:.4} | {relative_time:.4} | {target} |"
        );
    }
}

/// Prints one row per game, with three columns per program.
fn compare_programs(games: &[&str], programs: &[&str]) {
    let columns = " Nodes | CPU, s | MB |".repeat(programs.len());
    println!("\n| Game |{columns}\n|---|{}", "--:|".repeat(3 * programs.len()));
    for game in games {
        print!("| {game} |");
        for program in programs {
            let (Measurement { cpu_seconds, peak_megabytes, .. }, solution) = solve_with_program(
                program,
                game,
                "1",
                &["--memory", "4G", "--time", SOLVE_TIMEOUT],
            );
            let is_solved = ["x", "o", "draw"].iter().any(|result| solution["result"] == *result);
            let status_suffix = if is_solved { "" } else { ", unfinished" };
            print!(
                " {} | {cpu_seconds:.3}{status_suffix} | {peak_megabytes:.0} |",
                solution["nodes"]
            );
        }
        println!();
    }
}

/// Prints the times and sizes of `docs/guide/values.md`. Asserts that each proof verifies with the
/// solver's result.
fn benchmark_proofs(games: &[&str]) {
    let file = tempfile::NamedTempFile::new().expect("a temporary file can be created");
    let path = file.path().to_string_lossy();
    println!(
        "\n| Game | Value | Solve and write, s | Proof, KB | Verify, s |\n|---|---|--:|--:|--:|"
    );
    for game in games {
        let (solve_run, solution) = solve(game, "1", &["--proof", &path]);
        let verify_run = measure_median(NOUGHTS_PATH, &["verify", "--json", &path]);
        let verification: Value =
            serde_json::from_str(&verify_run.output).expect("the verdict is JSON");
        assert!(
            verification["valid"] == true && verification["result"] == solution["result"],
            "{game}"
        );
        let value = solution["result"].as_str().unwrap_or_default();
        let size_kilobytes =
            std::fs::metadata(&*path).expect("the proof file exists").len() as f64 / 1e3;
        println!(
            "| {game} | {value} | {:.3} | {size_kilobytes:.1} | {:.3} |",
            solve_run.cpu_seconds, verify_run.cpu_seconds
        );
    }
}

fn benchmark_two_threads(games: &[&str]) {
    println!(
        "\n| Game | Value | One thread, s | Two threads, s | Speed-up | MB |\n|---|---|--:|--:|--:|--:|"
    );
    for game in games {
        let [(serial_run, serial_solution), (parallel_run, parallel_solution)] =
            ["1", "2"].map(|thread_count| solve(game, thread_count, &["--memory", "4G"]));
        assert_eq!(serial_solution["result"], parallel_solution["result"], "{game}");
        let value = serial_solution["result"].as_str().unwrap_or_default();
        println!(
            "| {game} | {value} | {:.2} | {:.2} | {:.2} | {:.0} |",
            serial_run.wall_seconds,
            parallel_run.wall_seconds,
            serial_run.wall_seconds / parallel_run.wall_seconds,
            parallel_run.peak_megabytes
        );
    }
}

fn benchmark_small_boards() {
    let mut file = tempfile::NamedTempFile::new().expect("a temporary file can be created");
    let (mut rng, mut position) =
        (fastrand::Rng::with_seed(1), Position::new(Rules::TIC_TAC_TOE, Side::X));
    for _ in 0..100_000 {
        writeln!(file, "{position}").expect("the temporary file is writable");
        let next = rng
            .choice(position.legal_moves().collect::<Vec<_>>())
            .and_then(|cell| position.after(cell).ok());
        position = next.unwrap_or(Position::new(Rules::TIC_TAC_TOE, Side::X));
    }
    let single_analysis = measure_median(NOUGHTS_PATH, &["analyse", "--json"]);
    println!(
        "\nOne 3×3 analysis: {:.1} ms, {:.1} MB.",
        single_analysis.wall_seconds * 1e3,
        single_analysis.peak_megabytes
    );
    for command in ["solve", "analyse"] {
        println!(
            "{command} of 100,000 3×3 positions: {:.2} s.",
            measure_median(
                NOUGHTS_PATH,
                &[command, "--json", "--input", &file.path().to_string_lossy()]
            )
            .wall_seconds
        );
    }
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    if let [mode, game] = &arguments[..]
        && mode == "baseline"
    {
        let rules: Rules = game.parse().expect("the argument is a valid game");
        return println!(
            "{}",
            baseline::solve(rules.cols() as i32, rules.rows() as i32, rules.k() as i32)
        );
    }
    let is_long = arguments.iter().any(|argument| argument == "--long");
    let other_program = arguments.iter().skip_while(|argument| *argument != "--beside").nth(1);
    let hard_draws = if is_long { &HARD_DRAWS[..] } else { &[] };
    let games = [&GAMES.map(|(game, ..)| game), hard_draws].concat();
    benchmark_empty_boards(compare_with_baseline());
    match other_program {
        Some(other_program) => compare_programs(&games, &[NOUGHTS_PATH, other_program]),
        None if is_long => compare_programs(hard_draws, &[NOUGHTS_PATH]),
        None => {}
    }
    benchmark_proofs(&games);
    benchmark_two_threads(if is_long { &["8,4,4", "9,7,5", "8,8,5"] } else { &["8,4,4"] });
    benchmark_small_boards();
}
