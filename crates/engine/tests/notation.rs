//! Tests the parsing of typed boards, cells and rules.

use noughts_engine::{Error, Notation, Position, Rules, Side};

fn parse_to_string(text: &str) -> String {
    match text.parse::<Position>() {
        Ok(position) => position.to_string(),
        Err(Error::AmbiguousNumericMarks) => "ambiguous".into(),
        Err(_) => "error".into(),
    }
}

#[test]
fn parses_notation_corpus() {
    for line in include_str!("data/notations.jsonl").lines() {
        let case: serde_json::Value = serde_json::from_str(line).unwrap();
        assert_eq!(parse_to_string(case["input"].as_str().unwrap()), case["expect"], "{line}");
    }
}

#[test]
fn rejects_text_that_is_not_a_board() {
    for text in [
        "[[1,2],[3,4]]",
        "((0,1),(2,3))",
        "1 2 3 4",
        "[[1,2,3],[4,5,6]]",
        "[1]",
        "f(x)",
        "[array([[0,0],[0,0]]), array([[0,0],[0,0]])]",
        "?",
        "A:[B:[1,2,3],C:[4,5,6],D:[7,8,9]]",
        "[9,[1,2,3],[4,5,6],[7,8,9]]",
        "[[[1,2,3],[4,5,6]],[7,8,9]]",
        "(((1,2,3),(4,5,6)),((7,8,9),(10,11,12)))",
        "[['x','o',''],'x',['','',''],['','','']]",
    ] {
        assert_eq!(parse_to_string(text), "error", "{text}");
    }
    assert_eq!(parse_to_string("[[1,2,3],[4,5,6],[7,8,9]]"), ".../.../...");
    assert_eq!(parse_to_string("[['x',2],[3,4]]"), "x./..");
    let notation = Notation::new().rules("2,2,2".parse().unwrap());
    assert_eq!(notation.read("[[1,2],[3,4]]").unwrap().to_string(), "../..");
}

#[test]
fn parses_equivalent_spellings_of_one_board() {
    let spellings = [
        "\u{feff}xo./.x./..o\n",
        " xo./.x./..o ",
        "xo. / .x. / ..o",
        "/xo./.x./..o/",
        "xo.;.x.;..o",
        "xo.,.x.,..o",
        "xo., .x., ..o",
        "xo.\\.x.\\..o",
        "xo.\\n.x.\\n..o",
        "xo.\t.x.\t..o",
        "\"xo./.x./..o\"",
        "XO / X /  O",
        "XO | X |  O",
        "XO*/*X*/**O",
        "xo··x···o",
        "x o . . x . . . o",
        "x o . / . x . / . . o",
        "X|O|.|.|X|.|.|.|O",
        "X|O| / |X| / | |O",
        "x,o,,,x,,,,o",
        "x;o;b;b;x;b;b;b;o",
        "x,o,.;.,x,.;.,.,o",
        "x\to\t\n\tx\t\n\t\to",
        "X,O,\n,X,\n,,O",
        "XO \n X \n  O",
        "XO\n X\n  O",
        "X O  \n  X  \n    O",
        "xo.\r.x.\r..o",
        "\n  X O .\n  . X .\n  . . O\n\n",
        "XO3/4X6/78O",
        "X O 2\n3 X 5\n6 7 O",
        "ХО./.Х./..О",
        "×○・/・×・/・・○",
        "✖️⭕️⬜️\n⬜️✖️⬜️\n⬜️⬜️⭕️",
        "X|O| \n-+-+-\n |X| \n-+-+-\n | |O",
        "X|O|\n-----\n |X|\n-----\n | |O",
        "X|O| \n-|-|-\n |X| \n-|-|-\n | |O",
        "X|O|-\n-|X|-\n-|-|O",
        "X|O|_\n_|X|_\n_|_|O",
        "X O -\n-----\n- X -\n-----\n- - O",
        " X | O |   \n-----------\n   | X |   \n-----------\n   |   | O ",
        "     |     |\n  X  |  O  |\n_____|_____|_____\n     |     |\n     |  X  |\n_____|_____|_____\n     |     |\n     |     |  O\n     |     |",
        "| X | O |   |\n|---|---|---|\n|   | X |   |\n|   |   | O |",
        "---------\n| X O _ |\n| _ X _ |\n| _ _ O |\n---------",
        "┌───┬───┬───┐\n│ X │ O │   │\n├───┼───┼───┤\n│   │ X │   │\n├───┼───┼───┤\n│   │   │ O │\n└───┴───┴───┘",
        "  a b c\n3 X O .\n2 . X .\n1 . . O",
        "3 X O .\n2 . X .\n1 . . O\n  a b c",
        "  0 1 2\n0 X O .\n1 . X .\n2 . . O",
        "  1 2 3\nA X O .\nB . X .\nC . . O",
        "  abc\n3 xo. 3\n2 .x. 2\n1 ..o 1\n  abc",
        "    a   b   c\n  +---+---+---+\n3 | X | O |   |\n  +---+---+---+\n2 |   | X |   |\n  +---+---+---+\n1 |   |   | O |\n  +---+---+---+",
        "   A   B   C\n1  X | O |  \n  ---+---+---\n2    | X |  \n  ---+---+---\n3    |   | O",
        "3 | X O .\n2 | . X .\n1 | . . O\n  +------\n    a b c",
        "|   | a | b | c |\n|---|---|---|---|\n| 3 | X | O |   |\n| 2 |   | X |   |\n| 1 |   |   | O |",
        " 3   X  │  O  │  3  \n   ─────┼─────┼─────\n 2   4  │  X  │  6  \n   ─────┼─────┼─────\n 1   7  │  8  │  O  \n     a     b     c",
        "[X][O][ ]\n[ ][X][ ]\n[ ][ ][O]",
        "board = [['X', 'O', ' '], [' ', 'X', ' '], [' ', ' ', 'O']]",
        "const board = [\n  ['X', 'O', ''],\n  ['', 'X', ''],\n  ['', '', 'O'],\n];",
        "(('x','o',None),(None,'x',None),(None,None,'o'))",
        "[['X' 'O' ' ']\n [' ' 'X' ' ']\n [' ' ' ' 'O']]",
        "['X', 'O', '-']\n['-', 'X', '-']\n['-', '-', 'O']",
        "[\"XO.\", \".X.\", \"..O\"]",
        "['XO ', ' X ', '  O']",
        "[\"X\",\"O\",undefined,null,\"X\",null,null,null,\"O\"]",
        "['X','O',0,0,'X',0,0,0,'O']",
        "{{'x','o','_'},{'_','x','_'},{'_','_','o'}}",
        "{\"board\": [\"X\",\"O\",\"\",\"\",\"X\",\"\",\"\",\"\",\"O\"]}",
        "char board[3][3] = {{'x','o',' '},{' ','x',' '},{' ',' ','o'}};",
        "['X O .', '. X .', '. . O']",
        "---------\n| X O   |\n|   X   |\n|     O |\n---------",
        "+---+\n|XO |\n| X |\n|  O|\n+---+",
        "  a b c\n3 X O\n2   X\n1     O",
        "_X_|_O_|___\n___|_X_|___\n   |   | O ",
        "3,3,3 xo./.x./..o x",
        "tictactoe XO..X...O",
        "a3 b3 b2 c1",
        "(;GM[4]SZ[3];B[aa];W[ba];B[bb];W[cc])",
        "[Cell.X, Cell.O, Cell.EMPTY, Cell.EMPTY, Cell.X, Cell.EMPTY, Cell.EMPTY, Cell.EMPTY, Cell.O]",
    ];
    let mismatches: Vec<_> = spellings
        .iter()
        .map(|text| (text, parse_to_string(text)))
        .filter(|(_, actual)| actual != "xo./.x./..o")
        .collect();
    assert!(mismatches.is_empty(), "{mismatches:#?}");
}

#[test]
fn distinguishes_blanks_from_separators_and_marks() {
    let cases = [
        ("---/-x-/---", ".../.x./..."),
        ("---\n---\n---", ".../.../..."),
        ("- - -\n- X -\n- - -", ".../.x./..."),
        ("-|-|-\n-|X|-\n-|-|-", ".../.x./..."),
        ("+ + + +\n+ X + +\n+ + + +\n+ O + +", "..../.x../..../.o.."),
        ("X|O|X\n-|-|-\nO|X|O", "xox/.../oxo"),
        ("X|O|X\n-|-|-\nO|X|O\n-|-|-\nO|X|O", "xox/oxo/oxo"),
        (" O | X | X\n---+---+---\n X | O | O\n---+---+---\n - | - | -", "oxx/xoo/..."),
        ("___|___|___\n___|___|___\n   | X |   ", ".../.../.x."),
        ("['X  ', '   ', '  O']", "x../.../..o"),
        ("X\n\n O", "x../.../.o."),
        ("|X|\n|O|\n||", ".x./.o./..."),
        ("X|O|-\n-|-|-\n-|X|-\n-|-|-\n-|-|O", "error"),
        ("X O\n  X\nO", "error"),
        ("x--\n--\n--o", "error"),
        ("x--\n----\n--o", "error"),
        ("[[['X','',''],['','',''],['','','']], [['O','',''],['','',''],['','','']]]", "error"),
        ("    X    ", ".../.x./..."),
        ("   \n X \n   ", ".../.x./..."),
        ("  | X |  \n--+---+--\n  |   |  \n--+---+--\n  | O |  ", ".x./.../.o."),
        ("   |   |   \n---+---+---\n   | X |   \n---+---+---\n   |   |   ", ".../.x./..."),
        ("1 2 3\n4 X 6\n7 8 9", ".../.x./..."),
        ("[0,1,2,3,4,5,6,7,8]", ".../.../..."),
        ("[[0,0,0],[0,0,0],[0,0,0]]", ".../.../..."),
        ("0X./.../...", "ox./.../..."),
        ("X0X/0X0/0X0", "xox/oxo/oxo"),
        ("xox oxo oxo", "xox/oxo/oxo"),
        ("x o x\no x o\no x o", "xox/oxo/oxo"),
        ("1 2 0\n0 1 0\n0 0 2", "ambiguous"),
        ("0 1 2\n1 0 0\n2 0 0", "ambiguous"),
        ("120010002", "ambiguous"),
        ("[1,0,0,0,0,0,0,0,0]", "ambiguous"),
        ("xo..x..o", "error"),
        ("......X.B", "error"),
        ("xo./.x./..o/.", "error"),
        ("[['X','O'],['','X',''],['','','O']]", "error"),
        ("xxx./oo.o/xxx./oo.o/o.x.", "xxx./oo.o/xxx./oo.o/o.x."),
        ("", "error"),
    ];
    let mismatches: Vec<_> = cases
        .iter()
        .map(|(text, expected)| (text, parse_to_string(text), expected))
        .filter(|(_, actual, expected)| actual != *expected)
        .collect();
    assert!(mismatches.is_empty(), "{mismatches:#?}");
}

#[test]
fn rejects_unreachable_positions_with_reason() {
    let get_error_message = |game: &str, text: &str| {
        Notation::new().rules(game.parse().unwrap()).read(text).unwrap_err().to_string()
    };
    assert!(get_error_message("3,3,3", "xxx/oo./oo.").contains("O has moved after X won"));
    assert!(get_error_message("4,4,3", "xxx./oo.o/xxx./oo..").contains("no single last move"));
    assert!(get_error_message("4,4,3", "x../.../...").contains("the board is 3×3"));
    assert!(get_error_message("3,3,3", &"q".repeat(20_000)).len() < 100);
    assert!(get_error_message("3,3,3", &"[".repeat(5_000_000)).contains("limit"));
}

#[test]
fn infers_turn_from_mark_counts() {
    let parse_turn =
        |text: &str| Notation::new().turn_when_level(Side::O).read(text).unwrap().turn();
    assert_eq!(
        [parse_turn("o../.../..."), parse_turn("xo./.../..."), parse_turn("xo./.../... x")],
        [Side::X, Side::O, Side::X]
    );
    assert_eq!("xxx/oo./o..".parse::<Position>().unwrap().turn(), Side::O);
}

#[test]
fn parses_explicit_turn() {
    let texts = [
        "xo./.../... o",
        "xo....... O",
        "xo./.../..., O to move",
        "XO.\n...\n...\nO's turn",
        "XO.\n...\n...\nNext player: O",
        "['X','O','','','','','','',''] o",
        r#"{"currentPlayer": "O", "board": ["X","O","","","","","","",""]}"#,
    ];
    for text in texts {
        assert_eq!(
            text.parse::<Position>().unwrap().complete_text(),
            "3,3,3 xo./.../... o",
            "{text}"
        );
    }
}

#[test]
fn custom_marks_override_default_blanks() {
    let cases = [
        ("b", "w", "bw./.b./..w"),
        ("B", "W", "  A B C\n3 B W .\n2 . B .\n1 . . W"),
        ("+", "-", "+ - .\n. + .\n. . -"),
        ("-", "*", "-*./.-./..*"),
        ("#", "o", "#o./.#./..o"),
        (".", "e", ".e_/_._/__e"),
        ("⬛", "⬜", "⬛⬜·/·⬛·/··⬜"),
        ("X", "x", "Xx./.X./..x"),
        ("o", "x", "ox./.o./..x"),
        ("0", "1", "[0, 1, -1, -1, 0, -1, -1, -1, 1]"),
        ("1", "-1", "[1.0, -1.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, -1.0]"),
        ("black", "white", "[[BLACK, WHITE, EMPTY], [EMPTY, BLACK, EMPTY], [EMPTY, EMPTY, WHITE]]"),
    ];
    for (x, o, text) in cases {
        let actual = Notation::new().marks(x, o).read(text).map(|position| position.to_string());
        assert_eq!(actual.as_deref(), Ok("xo./.x./..o"), "{text}");
    }
    assert!(Notation::new().marks("1", "2").read("1,2,x,0,0,0,0,0,0").is_err());
    assert!(Notation::new().marks("1", "2").blank("0").read("1,2,3,3,3,3,3,3,3").is_err());
}

#[test]
fn parses_move_list_formats() {
    let rules = Rules::TIC_TAC_TOE;
    for text in [
        "b2a1",
        "B2, A1",
        "1. b2 a1",
        "5 7",
        "57",
        "b2_a1",
        "b2|a1",
        "b2→a1",
        "['b2', 'a1']",
        "ｂ２　ａ１",
    ] {
        assert_eq!(rules.parse_cells(text), rules.parse_cells("b2 a1"), "{text}");
    }
    assert_eq!(Rules::GOMOKU.parse_cells("h10i9").unwrap().len(), 2);
    for text in ["d1", "a4", "a0", "0", "b", "é1", "b2 ?"] {
        assert!(rules.parse_cells(text).is_err(), "{text}");
    }
}

#[test]
fn random_input_causes_no_panic_or_long_error() {
    let fragments: Vec<&str> =
        "x,o,X,0,1,2,10,.,-,--,+,|,/,\\, ,  ,\n,\t,[,],(,',\",a,b,c,é,❌,│,None,;,:,(;,SZ[,B[,aa],),Piskvorky 3x3"
            .split(',')
            .chain([","])
            .collect();
    let mut rng = fastrand::Rng::with_seed(2);
    for _ in 0..40_000 {
        let text: String =
            (0..rng.usize(..24)).map(|_| fragments[rng.usize(..fragments.len())]).collect();
        let errors = [
            text.parse::<Position>().err(),
            Rules::TIC_TAC_TOE.parse_cells(&text).err(),
            text.parse::<Rules>().err(),
        ];
        assert!(errors.iter().flatten().all(|error| error.to_string().len() < 200), "{text:?}");
    }
}
