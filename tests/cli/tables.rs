//! Schema inference for tables.

use crate::{Run, run_with};
use fastrand::Rng;
use noughts_engine::{Position, Rules, Side};
use serde_json::Value;

fn solve_table(flags: &[&str], input_text: &str) -> Run {
    run_with(&[&["solve", "--json", "--time", "0", "--input", "-"], flags].concat(), input_text)
}

fn format_position(result: &Value) -> String {
    let (game, get_text) = (&result["game"], |name: &str| result[name].as_str().unwrap());
    format!(
        "{},{},{} {} {}",
        game["cols"],
        game["rows"],
        game["k"],
        get_text("position"),
        get_text("turn")
    )
}

fn get_positions(run_result: &Run) -> Vec<String> {
    run_result.objects().iter().map(format_position).collect()
}

#[test]
fn parses_input_corpus() {
    for line in include_str!("../data/inputs.jsonl").lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let flags = case["flags"].as_array().unwrap().iter().map(|flag| flag.as_str().unwrap());
        let source: &[&str] = if case["as"] == "input" { &["--input", "-"] } else { &["-"] };
        let arguments =
            [&["solve", "--json", "--time", "0"], source, &flags.collect::<Vec<_>>()].concat();
        let run_result = run_with(&arguments, case["text"].as_str().unwrap());
        if let Some(cause) = case["refuse"].as_str() {
            let error = run_result.err.lines().last().unwrap();
            assert!(
                run_result.code == 2 && run_result.out.is_empty() && error.contains(cause),
                "{line}\n{error}"
            );
        } else {
            assert_eq!(
                Value::from(get_positions(&run_result)),
                case["expect"],
                "{}: {}",
                case["name"],
                run_result.err
            );
        }
    }
}

#[test]
fn recognizes_common_turn_column_names() {
    let headers_and_values = [
        ("turn", "o", "o"),
        ("To Move", "O", "O"),
        ("sideToMove", "white", "white"),
        ("current_player", "2", "2"),
        ("next", "Player O", "Player O"),
        ("xIsNext", "false", "false"),
        ("is_maximizing", "False", "False"),
        ("last_player", "x", "x"),
        ("first", "x", "o"),
    ];
    for (name, forced_turn_value, equal_marks_value) in headers_and_values {
        let run_result = solve_table(
            &[],
            &format!(
                "{name},board\n{forced_turn_value},x../.../...\n{equal_marks_value},xo./.../...\n"
            ),
        );
        assert_eq!(
            get_positions(&run_result),
            ["3,3,3 x../.../... o", "3,3,3 xo./.../... o"],
            "{name}: {}",
            run_result.err
        );
    }
    let move_counter_run = solve_table(&[], "turn,board\n2,x../.../...\n3,xo./.../...\n");
    assert_eq!(get_positions(&move_counter_run), ["3,3,3 x../.../... o", "3,3,3 xo./.../... x"]);
}

#[test]
fn recognizes_common_game_column_names() {
    let files = [
        "board,win_length\nxo../..../....,2\n",
        "m,n,k,board\n4,3,2,xo..........\n",
        "m,n,k,board\n3,4,2,xo../..../....\n",
        "Rows;Cols;In a row;State\n3;4;2;xo..........\n",
        "size\tconnect\tgame\tstate\n4x3\t2\t17\txo..........\n",
        "4,3,2,xo../..../....\n",
        "xo../..../....,\"4,3,2\"\n",
        "4,3,2 xo../..../.... x\n",
        "k,r0c0,r1c0,r2c0,r0c1,r1c1,r2c1,r0c2,r1c2,r2c2,r0c3,r1c3,r2c3\n2,x,,,o,,,,,,,,\n",
        "game,moves\n4x3x2,a3 b3\n",
        r#"{"id":1,"rules":{"k":2},"state":[["X","O","",""],["","","",""],["","","",""]]}"#,
        "[\n  {\n    \"k\": 2,\n    \"board\": \"xo../..../....\"\n  }\n]\n",
        "{'k': 2, 'board': 'xo../..../....', 'note': None}\n",
    ];
    for input_text in files {
        let run_result = solve_table(&[], input_text);
        assert_eq!(
            get_positions(&run_result),
            ["4,3,2 xo../..../.... x"],
            "{input_text}{}",
            run_result.err
        );
    }
    let object =
        run_with(&["solve", "--json", r#"{"board":"xo../..../....","k":2,"player":"o"}"#], "");
    assert_eq!(get_positions(&object), ["4,3,2 xo../..../.... o"]);
}

#[test]
fn solves_empty_boards_for_table_of_games() {
    for input_text in [
        "game\n3,3,3\n4,2,3\n",
        "3,3,3\n4,2,3\n",
        "m,n,k,source\n3,3,3,a\n4,2,3,b\n",
        "game\tnote\ntictactoe\tdraw\n4,2,3\tdraw\n",
    ] {
        let run_result = solve_table(&[], input_text);
        assert_eq!(
            get_positions(&run_result),
            ["3,3,3 .../.../... x", "4,2,3 ..../.... x"],
            "{input_text}{}",
            run_result.err
        );
    }
}

#[test]
fn rejects_ambiguous_schema_and_suggests_flags() {
    let cases = [
        (
            "-1,1,0,0,0,0,0,0,0,0\n",
            [("cells=1-9", "ox./.../... x"), ("cells=2-10", "x../.../... o")],
        ),
        ("xx./oo./...,o\n", [("turn=2", "xx./oo./... o"), ("turn=none", "xx./oo./... x")]),
        (
            "before,after\nx../.../...,xo./.../...\n",
            [("position=1", "x../.../... o"), ("position=2", "xo./.../... x")],
        ),
    ];
    for (input_text, choices) in cases {
        let rejected_run = solve_table(&["--marks", "1,-1"], input_text);
        assert_eq!((rejected_run.code, rejected_run.out.as_str()), (2, ""), "{input_text}");
        for (flag, position) in choices {
            assert!(
                rejected_run.err.contains(&format!("--columns {flag}")),
                "{}",
                rejected_run.err
            );
            let resolved_run = solve_table(&["--marks", "1,-1", "--columns", flag], input_text);
            assert_eq!(get_positions(&resolved_run), [format!("3,3,3 {position}")]);
        }
    }
}

#[test]
fn rejects_short_headerless_table_whose_label_could_be_at_either_end() {
    for (input_text, expected) in [
        ("1,1,-1,0,0,0,0,0,0,0\n", "3,3,3 xo./.../... x"),
        ("0,1,0,0,0,0,0,0,0,-1\n", "3,3,3 x../.../..o x"),
        ("0,1,0,0,0,-1,0,0,0,0\n0,0,1,0,0,-1,0,0,0,0\n", "3,3,3 x../.o./... x"),
    ] {
        let rejected_run = solve_table(&["--marks", "1,-1"], input_text);
        assert_eq!((rejected_run.code, rejected_run.out.as_str()), (2, ""), "{input_text}");
        assert!(rejected_run.err.contains("--columns cells=2-10"), "{}", rejected_run.err);
        let resolved_run = solve_table(&["--marks", "1,-1", "--columns", "cells=2-10"], input_text);
        assert_eq!(get_positions(&resolved_run)[0], expected);
    }
}

#[test]
fn rejects_lines_that_are_both_a_list_and_a_drawing() {
    let lines = ["xo.......", "...ox....", "......x.o"].repeat(3);
    let input_text = lines.join("\n");
    let rejected_run = solve_table(&[], &input_text);
    assert_eq!((rejected_run.code, rejected_run.out.as_str()), (2, ""));
    assert!(rejected_run.err.contains("--game 3,3,3 or --game 9,9,5"), "{}", rejected_run.err);
    assert_eq!(get_positions(&solve_table(&["--game", "3,3,3"], &input_text)).len(), 9);
    assert_eq!(
        get_positions(&solve_table(&["--game", "9,9,5"], &input_text)),
        [format!("9,9,5 {} x", lines.join("/"))]
    );
    // These are not one legal 9×9 board, so they need no flag.
    for line in ["x........\n", "xo./.../...\n"] {
        assert_eq!(get_positions(&solve_table(&[], &line.repeat(9))).len(), 9, "{line}");
    }
}

#[test]
fn rejects_invalid_or_ambiguous_fields_that_affect_result() {
    let late_key = "{\"board\":\"x../.../...\"}\n".repeat(2_500)
        + "{\"board\":\"xo./.../...\",\"turn\":\"o\"}\n";
    let cases = [
        ("position,turn\nx../.../...,x\n", "makes it X's turn"),
        ("position,player\nxo./.../...,7\n", "which side"),
        ("position,player\nx../.../...,x\n.x./.../...,x\n", "--columns last=2"),
        ("position,k\nxo./.../...,three\n", "whole number"),
        ("board,target\nxx../oo../..../....,3\n", "--columns k=2"),
        ("opening,moves\nb2 a1,b2 a1 c3\n", "--columns position=2"),
        ("b2 a1 b2\nb2 a1\n", "line 1: move 3"),
        ("position,size\nxo./.../...,4\n", "the board is 3×3"),
        ("position,rule\nxo./.../...,renju\n", "renju"),
        ("x,o,b,b,b,b,b,b,b\nx,o,,b,b,b,b,b,b\n", "line 2: the value in column 3 is missing"),
        ("position,note\n\"x../.../...,a\nxo./.../...,b\n", "line 2: a quote is opened"),
        ("x,o,.,+,.,.,.,.,.,no\n", "cannot both be an empty cell"),
        ("o ['x','o','','','','','','','']\n", "--columns turn=1"),
        ("x...\n.o..\n", "too short"),
        ("h8i9\nh8h9\nb2a1\n", "--game"),
        (&late_key, "line 2501: the first rows did not have the key \"turn\""),
    ];
    for (input_text, cause) in cases {
        let run_result = solve_table(&[], input_text);
        assert!(
            run_result.code == 2 && run_result.err.contains(cause),
            "{cause}: {}",
            run_result.err
        );
    }
}

#[test]
fn empty_columns_are_cells_only_where_cells_can_be_empty() {
    assert_eq!(
        get_positions(&solve_table(&[], "x,,,,,o,,,,,,,,,,\n")),
        ["4,4,4 x.../.o../..../.... x"]
    );
    assert_eq!(get_positions(&solve_table(&[], "x,b,b,b,o,b,b,b,b,,,\n")), ["3,3,3 x../.o./... x"]);
}

#[test]
fn short_files_preserve_all_rows_and_moves() {
    let files = [
        "id,moves\n1,a3,b2,c1\n2,a3,b2\n",
        "id,move1,move2,move3,winner\n1,a3,b2,c1,x\n2,a3,b2,,o\n",
        "a3 b2 c1 1-0\na3 b2 0-1\n",
        "X,NA,NA,NA,O,NA,NA,NA,X\nX,NA,NA,NA,O,NA,NA,NA,NA\n",
        "0,x,b,b,b,o,b,b,b,x,2,0\n0,x,b,b,b,o,b,b,b,b,4,0\n",
        "A1,A2,A3,B1,B2,B3,C1,C2,C3\nx,,,,o,,,,x\nx,,,,o,,,,\n",
    ];
    for input_text in files {
        let run_result = solve_table(&[], input_text);
        assert_eq!(
            get_positions(&run_result),
            ["3,3,3 x../.o./..x o", "3,3,3 x../.o./... x"],
            "{input_text}{}",
            run_result.err
        );
    }
    let with_empty_board = solve_table(&[], "c0,c1,c2,c3,c4,c5,c6,c7,c8\n,,,,,,,,\nX,,,,,,,,\n");
    assert_eq!(get_positions(&with_empty_board), ["3,3,3 .../.../... x", "3,3,3 x../.../... o"]);
}

#[test]
fn describes_schema_in_one_line() {
    let run_result = solve_table(
        &["--marks", "1,-1"],
        "player;c0;c1;c2;c3;c4;c5;c6;c7;c8;value\n-1;1;0;0;0;0;0;0;0;0;0\n",
    );
    assert_eq!(
        run_result.err.lines().next().unwrap(),
        "Reading stdin: semicolon-separated; a header on line 1; 9 cells in columns \"c0\" to \"c8\", in \
         reading order, with \"0\" for an empty one; the side to move in column \"player\"; not used: \
         column \"value\"."
    );
}

fn choose_random<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

fn generate_position(rng: &mut Rng, rules: Rules, first: Side) -> Position {
    let mut position = Position::new(rules, first);
    for _ in 0..rng.usize(1..9) {
        let cell = rng.choice(position.legal_moves().collect::<Vec<_>>()).unwrap();
        match position.after(cell).unwrap() {
            next if next.outcome().is_none() => position = next,
            _ => break,
        }
    }
    position
}

/// A column's name, and its field in each row.
type Column = (String, Vec<String>);

/// Generates the board columns of `rows`: one column for the whole board, or one per cell.
fn generate_board_columns(
    rng: &mut Rng,
    rows: &[Position],
    [x, o, blank]: [&str; 3],
) -> Vec<Column> {
    let rules = rows[0].rules();
    let format_cell = |position: &Position, cell| {
        position.mark(cell).map_or(blank, |side| if side == Side::X { x } else { o }).to_owned()
    };
    if rng.usize(..3) == 0 {
        let format_list = |position: &Position| {
            format!(
                "{:?}",
                rules.cells().map(|cell| format_cell(position, cell)).collect::<Vec<_>>()
            )
        };
        let format_board =
            |position| if x == "x" { Position::to_string(position) } else { format_list(position) };
        return vec![(
            choose_random(rng, &["board", "State", "s"]).into(),
            rows.iter().map(format_board).collect(),
        )];
    }
    let style = rng.usize(..5);
    let format_name = |index: usize, cell| match (style, rules.row_col(cell).unwrap()) {
        (0, _) => format!("c{index}"),
        (1, _) => format!("V{}", index + 1),
        (2, _) => index.to_string(),
        (3, (row, col)) => format!("cell_{row}_{col}"),
        _ => cell.to_string(),
    };
    let cells = rules.cells().enumerate();
    cells
        .map(|(index, cell)| {
            (format_name(index, cell), rows.iter().map(|row| format_cell(row, cell)).collect())
        })
        .collect()
}

fn write_table(rng: &mut Rng, columns: &[Column], has_header: bool) -> String {
    let rows = (0..columns[0].1.len())
        .map(|row| columns.iter().map(move |(name, fields)| (name, &fields[row])));
    if has_header && rng.usize(..5) == 0 {
        let to_object = |row| {
            Value::Object(
                Iterator::map(row, |(name, field): (&String, &String)| {
                    (name.clone(), field.as_str().into())
                })
                .collect(),
            )
        };
        return rows.map(|row| format!("{}\n", to_object(row))).collect();
    }
    let mut writer = csv::WriterBuilder::new()
        .delimiter(choose_random(rng, b",,;\t"))
        .quote_style(choose_random(rng, &[csv::QuoteStyle::Necessary, csv::QuoteStyle::Always]))
        .terminator(choose_random(rng, &[csv::Terminator::CRLF, csv::Terminator::Any(b'\n')]))
        .from_writer(Vec::new());
    if has_header {
        writer.write_record(columns.iter().map(|(name, _)| name)).unwrap();
    }
    for row in rows {
        writer.write_record(row.map(|(_, field)| field)).unwrap();
    }
    choose_random(rng, &["", "", "\u{feff}", "# my boards\n", "Test positions\n\n"]).to_owned()
        + &String::from_utf8(writer.into_inner().unwrap()).unwrap()
}

#[test]
fn random_layouts_round_trip_or_are_rejected() {
    const TABLE_COUNT: usize = 400;
    let mut rng = Rng::with_seed(9);
    let (mut misparsed_tables, mut rejections) = (Vec::new(), Vec::new());
    for _ in 0..TABLE_COUNT {
        let has_header = rng.usize(..3) > 0;
        let has_turn = rng.bool();
        let has_k = has_header && rng.usize(..4) == 0;
        let rules: Rules =
            if has_k { "4,4,3" } else { choose_random(&mut rng, &["3,3,3", "3,3,3", "4,4,4"]) }
                .parse()
                .unwrap();
        let rows: Vec<Position> = (0..choose_random(&mut rng, &[3, 8, 40]))
            .map(|_| {
                let first = if has_turn && rng.bool() { Side::O } else { Side::X };
                generate_position(&mut rng, rules, first)
            })
            .collect();
        let marks = choose_random(
            &mut rng,
            &[
                ["x", "o", "b"],
                ["X", "O", ""],
                ["X", "O", "-"],
                ["1", "-1", "0"],
                ["1", "2", "0"],
                ["1", "0", "-1"],
            ],
        );
        let mut columns = generate_board_columns(&mut rng, &rows, marks);
        let mut extra_columns: Vec<Column> = Vec::new();
        let mut add_column = |name: &str, field: &mut dyn FnMut(usize) -> String| {
            extra_columns.push((name.into(), (0..rows.len()).map(field).collect()));
        };
        if has_turn {
            add_column(choose_random(&mut rng, &["turn", "player", "to_move"]), &mut |row| {
                marks[rows[row].turn() as usize].into()
            });
        }
        if has_k {
            add_column("k", &mut |_| "3".into());
        }
        match rng.usize(..5) {
            0 => add_column("id", &mut |row| row.to_string()),
            1 => add_column("move", &mut |_| rng.usize(..9).to_string()),
            2 => add_column("note", &mut |_| {
                choose_random(&mut rng, &["a; b", "won, at last", "two\nlines"]).into()
            }),
            // Without a header, a few rows cannot distinguish a winner column from a turn column.
            3 if has_header || rows.len() > 8 => {
                add_column("winner", &mut |_| choose_random(&mut rng, &marks).into())
            }
            _ => {}
        }
        for extra_column in extra_columns {
            columns.insert(if rng.bool() { 0 } else { columns.len() }, extra_column);
        }
        let input_text = write_table(&mut rng, &columns, has_header);
        let marks_argument = format!("{},{}", marks[0], marks[1]);
        let run_result = solve_table(
            &["--marks", &marks_argument][..if marks[0] == "1" { 2 } else { 0 }],
            &input_text,
        );
        let expected: Vec<String> = rows.iter().map(Position::complete_text).collect();
        if run_result.code == 2
            && run_result.out.is_empty()
            && !has_header
            && run_result.err.contains("--columns")
        {
            rejections.push(run_result.err);
        } else if get_positions(&run_result) != expected {
            misparsed_tables.push(format!(
                "{}\n{}",
                input_text.lines().take(9).collect::<Vec<_>>().join("\n"),
                run_result.err
            ));
        }
    }
    assert!(misparsed_tables.is_empty(), "{}", misparsed_tables.join("\n"));
    assert!(rejections.len() < TABLE_COUNT / 8, "{}", rejections.concat());
}

#[test]
fn rejects_ambiguous_k_column_unless_game_columns_specify_k() {
    for (name, size) in [("size", "4"), ("game", "4x4")] {
        let input_text = format!("{name},target,board\n{size},3,x.../.o../..../....\n");
        let output = solve_table(&[], &input_text);
        assert!(output.code == 2 && output.err.contains("--columns k=2"), "{}", output.err);
        for (flag, game) in [("k=2", "4,4,3"), ("k=none", "4,4,4")] {
            let positions = get_positions(&solve_table(&["--columns", flag], &input_text));
            assert_eq!(positions, [format!("{game} x.../.o../..../.... x")]);
        }
    }
    let output = solve_table(&[], "size,k,target,board\n4,4,3,x.../.o../..../....\n");
    assert_eq!(get_positions(&output), ["4,4,4 x.../.o../..../.... x"]);
}
