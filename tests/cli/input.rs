//! Positions from arguments and from files.

mod encodings;
mod layouts;
mod workbooks;

use crate::{run, run_with};

fn run_batch(options: &[&str], input_text: impl AsRef<[u8]>) -> (i32, Vec<String>, String) {
    let run_result =
        run_with(&[&["solve", "--json", "--input", "-"], options].concat(), input_text);
    let describe = |object: &serde_json::Value| {
        format!("{} {}", object["position"].as_str().unwrap(), object["turn"].as_str().unwrap())
    };
    (run_result.code, run_result.objects().iter().map(describe).collect(), run_result.err)
}

#[test]
fn parses_position_arguments() {
    let cases: [(&[&str], &str, &str); 9] = [
        (&["-x-/-o-/---"], ".x./.o./...", "x"),
        (&["--x-o----", "--turn", "o"], "..x/.o./...", "o"),
        (&["--turn", "o", "---------"], ".../.../...", "o"),
        (&["--moves", "b2a1"], ".../.x./o..", "x"),
        (&["--moves", "b2", "--first", "o"], ".../.o./...", "x"),
        (&["--moves", "5,7", "--turn", "o"], ".../.o./x..", "o"),
        (&["x../.../...", "--moves", "b2"], "x../.o./...", "x"),
        (&["--marks", "-1,1", "[[1,-1,0],[0,0,0],[0,0,0]]"], "ox./.../...", "x"),
        (&["--game", "4,2,3", "xo......"], "xo../....", "x"),
    ];
    for (arguments, position, turn) in cases {
        let result = run(&[&["solve", "--json"], arguments].concat()).json();
        assert_eq!(
            (result["position"].as_str(), result["turn"].as_str()),
            (Some(position), Some(turn)),
            "{arguments:?}"
        );
    }
}

#[test]
fn invalid_arguments_exit_2_with_cause() {
    let cases: [(&[&str], &str); 8] = [
        (&["[[1,2,0],[0,1,0],[0,0,2]]"], "--marks"),
        (&["x../.../...", "--turn", "x"], "cannot be X's turn"),
        (&["--moves", "b2 b2"], "move 2: b2 is already taken"),
        (&["--game", "21,3,3"], "from 1 to 20"),
        (&["--time", "NaN"], "seconds"),
        (&["--memory", "lots"], "512M"),
        (&["--threads", "0"], "1..=256"),
        (&["--input", "no-such-file"], "no-such-file"),
    ];
    for (arguments, cause) in cases {
        let rejected_run = run(&[&["solve"], arguments].concat());
        assert!(
            rejected_run.code == 2
                && rejected_run.out.is_empty()
                && rejected_run.err.contains(cause),
            "{arguments:?}: {}",
            rejected_run.err
        );
    }
}

#[test]
fn parses_common_layouts_in_utf8_and_utf16() {
    let files = [
        "xxx/oo./...\n\n# a comment\n[['o','','']   ,['','x',''],['','','']]",
        "xxx/oo./... # first\r\no../.x./...\r\n",
        "x,x,x,o,o,b,b,b,b,positive\ro,b,b,b,x,b,b,b,b,negative\r",
        "\u{feff}My boards, December\n\nTL,TM,TR,ML,MM,MR,BL,BM,BR,class\nx,x,x,o,o,,,,,true\n,,,,,,,,,\no,,,,x,,,,,false\n",
        "1,2,3,4,5,6,7,8,9,result\nx,x,x,o,o,b,b,b,b,1\no,b,b,b,x,b,b,b,b,0\n",
        "sep=;\n\"id\";a;b;c;d;e;f;g;h;i;winner\n1;\"X\";\"X\";\"X\";\"O\";\"O\";\"\";\"\";\"\";\"\";X\n2;O;;;;X;;;;;O\n",
        "winner\ta\tb\tc\td\te\tf\tg\th\ti\nx\tx\tx\tx\to\to\t.\t.\t.\t.\no\to\t.\t.\t.\tx\t.\t.\t.\t.\n",
        "1,x,x,x,o,o,b,b,b,b\n2,o,b,b,b,x,b,b,b,b\n",
        "\"won, at last\",x,x,x,o,o,b,b,b,b\nopen,o,b,b,b,x,b,b,b,b\n",
        "x,x,x,o,o,b,b,b,b,x\no,b,b,b,x,b,b,b,b,x\n",
        "x x x o o b b b b positive\no b b b x b b b b negative\n",
        "% note\n@relation t\n@attribute a {x,o,b}\n@data\n'x', 'x', 'x', 'o', 'o', 'b', 'b', 'b', 'b', 'yes'\no, b, b, b, x, b, b, b, b, no\n",
        "```csv\nclass,BR,BM,BL,MR,MM,ML,TR,TM,top-left-square\nyes,b,b,b,b,o,o,x,x,x\nno,b,b,b,b,x,b,b,b,o\n```\n",
        "name,position\nfirst,xxx/oo./...\nsecond,o../.x./...\n",
        "xxx/oo./...,won\no../.x./...,open\n",
        "{\"position\":\"xxx/oo./...\"}\n{\"position\":\"o../.x./...\"}\n",
    ];
    for input_text in files {
        let utf16: Vec<u8> = "\u{feff}"
            .encode_utf16()
            .chain(input_text.trim_start_matches('\u{feff}').encode_utf16())
            .flat_map(u16::to_le_bytes)
            .collect();
        for bytes in [input_text.as_bytes(), &utf16] {
            let (exit_code, positions, stderr) = run_batch(&[], bytes);
            assert_eq!(
                (exit_code, positions),
                (0, vec!["xxx/oo./... o".into(), "o../.x./... x".to_owned()]),
                "{input_text}\n{stderr}"
            );
        }
    }
}

#[test]
fn reads_game_and_turn_from_columns_and_flags() {
    let table = "game\tposition\tturn\n4,3,3\t...o/..../.x..\to\n3,3,3\t.../.../...\tx\n";
    assert_eq!(run_batch(&[], table).1, ["...o/..../.x.. o", ".../.../... x"]);
    assert_eq!(
        run_batch(&["--turn", "o"], "xo./.../...\no../.../...\nooo/xx./x..\n").1,
        ["xo./.../... o", "o../.../... x", "ooo/xx./x.. x"]
    );
    assert_eq!(run_batch(&["--marks", "1,-1"], "1,-1,0,0,0,0,0,0,0,7\n").1, ["xo./.../... x"]);
    let non_square_row = "x,o,b,b,b,b,b,b,b,b,b,b,label\n";
    assert_eq!(run_batch(&["--game", "4,3,3"], non_square_row).1, ["xo../..../.... x"]);
    assert!(run_batch(&[], non_square_row).2.contains("--game"));
    assert!(run_batch(&[], "1,2,0,0,1,0,0,0,2\n").2.contains("--marks"));
}

#[test]
fn reports_invalid_rows_and_solves_valid_rows() {
    let long_line = "x".repeat(100_000);
    let (exit_code, positions, stderr) = run_batch(
        &[],
        format!("xo..q...o\nx../.../...\nxxx/ooo/...\nhello\n{long_line}\nx,o,b\no../.../...\n"),
    );
    assert_eq!((exit_code, positions.len()), (2, 2));
    let lines: Vec<bool> = (1..=7).map(|line| stderr.contains(&format!("line {line}:"))).collect();
    assert_eq!(lines, [true, false, true, true, true, true, false], "{stderr}");
    assert!(stderr.len() < 1_000);
    let (exit_code, positions, _) =
        run_batch(&[], "x,o,b,b,b,b,b,b,b,yes\nx,o,b,b,b,b,b,b,no\nx,o,b,b,b,b,b,b,b,b,no\n");
    assert_eq!((exit_code, positions.len()), (2, 1));
    assert_eq!(run_batch(&[], "only a title\n").0, 2);
}

#[test]
fn reads_final_position_of_piskvork_record() {
    let record = "Piskvorky 6x5, 11:11, 0\r\n1,1,0\r\n6,5,120\r\n2,1,40\r\npbrain-one.exe\r\npbrain-two.exe\r\n-1\r\n";
    assert_eq!(run_batch(&[], record).1, ["xx..../....../....../....../.....o o"]);
    assert!(
        run_batch(&[], record.replace("6,5,120", "7,5,120"))
            .2
            .contains("line 3: 7,5 is off the 6×5 board")
    );
    assert!(run_batch(&[], record.replace("6,5,120", "6;5")).2.contains("line 3"));
}
