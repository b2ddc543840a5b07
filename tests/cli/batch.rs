//! Batch output: line numbers, CSV, distances and row order.

use crate::{program, run, run_with};
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

#[test]
fn json_results_include_input_line() {
    let input_text = "# boards\nid,board\n\n1,\"x..\n.o.\n...\"\n2,bad\n3,xx./oo./...\n";
    for command in ["solve", "analyse"] {
        let run_result = run_with(&[command, "--json", "--input", "-"], input_text);
        let lines: Vec<_> =
            run_result.objects().iter().map(|result| result["input_line"].clone()).collect();
        assert_eq!(
            (run_result.code, lines),
            (2, vec![4.into(), 8.into()] as Vec<serde_json::Value>)
        );
    }
    assert!(run(&["solve", "--json"]).json().get("input_line").is_none());
}

#[test]
fn csv_has_one_row_for_each_data_row() {
    let input_text = "name;board;score\n=HYPERLINK(1);xx./oo./...;-1\n\"a, \"\"b\"\"\";xxx/.../...;2\nend;xxx/oo./...\n";
    let expected = "\
name,board,score,game,position,turn,result,best,plies,error
'=HYPERLINK(1),xx./oo./...,-1,\"3,3,3\",xx./oo./...,x,x,c3,1,
\"a, \"\"b\"\"\",xxx/.../...,2,,,,,,,\"impossible position: X has 3 marks and O has 0, but the sides take turns\"
end,xxx/oo./...,,\"3,3,3\",xxx/oo./...,o,x,,0,
";
    for command in ["solve", "analyse"] {
        let run_result = run_with(&[command, "--csv", "--input", "-"], input_text);
        assert_eq!((run_result.code, run_result.out.as_str()), (2, expected));
    }
    assert_eq!(
        run(&["solve", "--csv", "xx./oo./..."]).out,
        "game,position,turn,result,best,plies,error\n\"3,3,3\",xx./oo./...,x,x,c3,1,\n"
    );
}

#[test]
fn keeps_data_rows_that_resemble_titles_or_comments() {
    let input_text = "name,board\nfirst,unknown\n#12,x../.../...\n# a comment, really\n@me,xo./.../...\n#REF!,#N/A\n";
    let run_result = run_with(&["solve", "--csv", "--input", "-"], input_text);
    let names: Vec<&str> =
        run_result.out.lines().map(|line| line.split(',').next().unwrap()).collect();
    assert_eq!(names, ["name", "first", "#12", "'@me", "#REF!"]);
}

#[test]
fn output_formats_round_trip_as_input() {
    let input_text = "board,turn,k\nxo../..../..../....,o,3\nx../.../...,o,3\n";
    let solve_positions = |input_text: &str| -> Vec<String> {
        let results = run_with(&["solve", "--json", "--input", "-"], input_text).objects();
        results
            .iter()
            .map(|result| format!("{} {} {}", result["game"], result["position"], result["turn"]))
            .collect()
    };
    for (command, format) in [("solve", "--csv"), ("solve", "--json"), ("analyse", "--json")] {
        let output = run_with(&[command, format, "--input", "-"], input_text).out;
        assert_eq!(solve_positions(&output), solve_positions(input_text), "{output}");
        assert_eq!(solve_positions(&output).len(), 2);
    }
}

#[test]
fn plies_flag_reports_exact_distances() {
    let table = include_str!("../../crates/engine/tests/data/positions.tsv");
    let wins: Vec<&str> =
        table.lines().filter(|line| !line.contains("\tdraw\t")).step_by(3).collect();
    let run_result = run_with(&["solve", "--json", "--plies", "--input", "-"], wins.join("\n"));
    let plies: Vec<String> =
        run_result.objects().iter().map(|result| result["plies"].to_string()).collect();
    let expected: Vec<&str> =
        wins[1..].iter().map(|line| line.split('\t').nth(4).unwrap()).collect();
    assert_eq!(plies, expected, "{}", run_result.err);
}

#[test]
fn preserves_row_order_with_multiple_threads() {
    let rows = [
        "5,5,4 ...../...../...../...../..... x",
        "3,3,3 x../.../... o",
        "nonsense",
        "4,4,3 ..../..../..../.... o",
    ];
    let input_text: String =
        (0..600).map(|index| format!("{}\n", rows[index * index % 7 % 4])).collect();
    let run_result = run_with(&["solve", "--csv", "--threads", "4", "--input", "-"], &input_text);
    let mut reader = csv::Reader::from_reader(run_result.out.as_bytes());
    let records: Vec<_> = reader.records().map(Result::unwrap).collect();
    assert_eq!(
        records.iter().map(|row| &row[0]).collect::<Vec<_>>(),
        input_text.lines().collect::<Vec<_>>()
    );
    for row in records.iter().filter(|row| row[7].is_empty()) {
        assert_eq!(format!("{} {} {}", &row[1], &row[2], &row[3]), row[0]);
    }
}

#[test]
fn flushes_each_result_to_an_interactive_pipe() {
    let mut command = program();
    command.args(["solve", "--json", "--input", "-"]).stderr(Stdio::null());
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let mut results = BufReader::new(child.stdout.take().unwrap()).lines();
    for position in ["x../.../...", "..../.x../..../....", "xx./oo./..."] {
        writeln!(stdin, "{position}\n").unwrap();
        assert!(results.next().unwrap().unwrap().contains(position));
    }
    drop(stdin);
    assert!(child.wait().unwrap().success());
}

#[test]
fn reads_multiple_records_or_drawings_per_file() {
    let files = [
        "(;SZ[5];B[aa])(;SZ[5]\n;B[aa]C[a ) here];W[ba])\n",
        "Piskvorky 5x5, 0:0, 0\n1,1,0\n-1\nPiskvorky 5x5, 0:0, 0\n1,1,0\n2,1,0\n",
        "X....\n.....\n.....\n.....\n.....\n\nXO...\n.....\n.....\n.....\n.....\n",
    ];
    for input_text in files {
        let run_result = run_with(&["solve", "--json", "--input", "-"], input_text);
        let position_prefixes: Vec<String> = run_result
            .objects()
            .iter()
            .map(|result| result["position"].as_str().unwrap()[..6].into())
            .collect();
        assert_eq!(position_prefixes, ["x..../", "xo.../"], "{input_text}{}", run_result.err);
    }
}

#[test]
fn writes_proof_to_stdout() {
    let directory = tempfile::tempdir().unwrap();
    let solve_output =
        program().args(["solve", "--proof", "-"]).current_dir(&directory).output().unwrap();
    assert!(String::from_utf8_lossy(&solve_output.stderr).contains("A draw"));
    assert_eq!(run_with(&["verify", "-"], solve_output.stdout).code, 0);
    assert_eq!(std::fs::read_dir(&directory).unwrap().count(), 0);
}

#[test]
fn rejects_unwritable_proof_path_before_solving() {
    let directory = tempfile::tempdir().unwrap();
    for name in ["new/", "new/proof", ".", "new/.", &"p".repeat(300)] {
        let mut command = program();
        command.args(["solve", "--proof", name]).current_dir(&directory);
        let rejected_run = command.output().unwrap();
        assert_eq!(
            (rejected_run.status.code(), rejected_run.stdout),
            (Some(2), Vec::new()),
            "{name}"
        );
    }
    assert_eq!(std::fs::read_dir(&directory).unwrap().count(), 0);
}

#[test]
fn reports_row_timeout_in_error_field() {
    for (command, format) in [("solve", "--csv"), ("solve", "--json"), ("analyse", "--csv")] {
        let arguments = [command, format, "--time", "0", "--input", "-"];
        let output = run_with(&arguments, "game\n9,9,5\n10,10,5\n");
        assert_eq!((output.code, output.out.matches("--time expired").count()), (3, 2));
    }
}

#[cfg(unix)]
#[test]
fn interrupted_batch_reports_last_written_line() {
    let cases = [
        ("solve", "--csv", libc::SIGINT),
        ("solve", "--json", libc::SIGTERM),
        ("analyse", "--json", libc::SIGTERM),
    ];
    let input_file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&input_file, "3,3,3\n9,9,5\n10,10,5\n4,4,4\n").unwrap();
    for (subcommand, format, signal) in cases {
        let mut command = program();
        command
            .args([subcommand, format, "--threads=1", "--time=1h", "--input"])
            .arg(input_file.path());
        // SAFETY: `signal` may be called between fork and exec. A background job ignores SIGINT.
        unsafe {
            std::os::unix::process::CommandExt::pre_exec(&mut command, move || {
                libc::signal(signal, libc::SIG_DFL);
                Ok(())
            });
        }
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
        lines.find(|line| line.contains("draw")).unwrap();
        // SAFETY: the child has not been reaped, so its process ID cannot have been reused.
        unsafe { libc::kill(child.id() as libc::pid_t, signal) };
        let later_rows: Vec<String> = lines.collect();
        let output = child.wait_with_output().unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(3));
        assert!(later_rows.iter().all(|row| row.contains("interrupted")), "{later_rows:?}");
        assert!(stderr.contains(&format!("the row on line {}", later_rows.len() + 1)), "{stderr}");
    }
}
