//! Move strings, Piskvork and SGF records, and the complete text form.

use noughts_engine::{Error, Notation, Position, Rules, Side, Variant};

/// Parses `text`, and formats its rules, first side and moves.
fn summarize_record(notation: &Notation, text: &str) -> Result<String, Error> {
    let record = notation.read_record(text).map_err(|error| error.cause().clone())?;
    let (start, moves) = (record.start(), record.moves());
    Ok(format!("{} {} {moves:?}", start.rules(), start.turn()))
}

fn build_psq(moves: &str, trailer: &str) -> String {
    let moves: String =
        moves.split(' ').map(|coordinates| format!("{coordinates},0\r\n")).collect();
    format!("Piskvorky 15x15, 11:11, 0\r\n{moves}{trailer}")
}

#[test]
fn parses_one_game_in_every_record_format() {
    let gomoku = Notation::new().rules(Rules::GOMOKU);
    let texts = [
        "h8i9j10",
        "H8, I9, J10",
        "h8_i9_j10",
        "h8 i9 j10 1-0",
        "h8-i9-j10",
        "h8\ni9\nj10\n",
        "1. h8 i9 2. j10",
        "['h8', 'i9', 'j10']",
        "(;FF[4]GM[4]SZ[15];B[hh];W[ig];B[jf])",
        "\u{feff}( ;GM[4] SZ[15:15] C[a \\] and a ;B[aa\\])]\n;B[hh](;W[ig];B[jf];W[])(;W[aa]))",
        "(;GaMe[4]SiZe[15];Black[hh];White[ig];Black[jf];W[resign])",
        &build_psq(
            "8,8 9,7 10,6",
            "pbrain-renju.exe\r\npbrain-standard.exe\r\n-1\r\n1,Freestyle15",
        ),
    ];
    for text in texts {
        assert_eq!(
            summarize_record(&gomoku, text).as_deref(),
            Ok("15,15,5 X [h8, i9, j10]"),
            "{text}"
        );
        let o_first_summary = summarize_record(&gomoku.clone().first(Side::O), text);
        assert_eq!(o_first_summary.as_deref(), Ok("15,15,5 O [h8, i9, j10]"), "{text}");
        if Notation::is_record(text) {
            assert_eq!(
                summarize_record(&Notation::new(), text),
                summarize_record(&gomoku, text),
                "{text}"
            );
        } else {
            assert_eq!(
                summarize_record(&Notation::new(), text),
                Err(Error::MissingBoardSize),
                "{text}"
            );
        }
    }
}

#[test]
fn reports_invalid_cell_in_move_string() {
    let error = summarize_record(&Notation::new().rules(Rules::GOMOKU), "h8 i9 jj7");
    assert_eq!(error, Err(Error::InvalidCell { text: "jj7".into() }));
}

#[test]
fn illegal_move_is_forfeit_only_if_last() {
    for illegal_move in ["8,8", "0,0", "-1,-1", "16,3"] {
        let record = Notation::new()
            .read_record(&build_psq(&format!("8,8 9,7 {illegal_move}"), "-1"))
            .unwrap();
        assert!(record.is_forfeited() && record.moves().len() == 2, "{illegal_move}");
        let error =
            Notation::new().read_record(&build_psq(&format!("8,8 {illegal_move} 9,7"), "-1"));
        assert!(matches!(error, Err(Error::AtLine { line: 3, .. })), "{illegal_move}");
    }
}

#[test]
fn rejects_rule_variant_unless_rules_are_specified() {
    let cases = [
        (build_psq("8,8", "one\ntwo\n-1\n0,Standard1"), Variant::ExactlyFive),
        (build_psq("8,8", "one\ntwo\n-1\n2,Renju"), Variant::Renju),
        (build_psq("8,8", "one\ntwo\n-1\n1,Caro"), Variant::Caro),
        ("(;GM[4]SZ[15]RU[RIF];B[hh])".into(), Variant::Renju),
        ("(;GM[4]SZ[15]RU[1];B[hh])".into(), Variant::ExactlyFive),
        ("(;SZ[15]RU[Japanese];B[hh])".into(), Variant::Named("Japanese".into())),
    ];
    for (text, variant) in cases {
        assert_eq!(
            summarize_record(&Notation::new(), &text),
            Err(Error::UnsupportedVariant { variant })
        );
        let summary = summarize_record(&Notation::new().rules(Rules::GOMOKU), &text);
        assert_eq!(summary.as_deref(), Ok("15,15,5 X [h8]"));
    }
    assert_eq!(
        summarize_record(&Notation::new(), "(;GM[1]SZ[15])"),
        Err(Error::UnsupportedSgfGame { text: "1".into() })
    );
    let continued_overline = build_psq("1,1 1,9 2,1 2,9 3,1 3,9 5,1 9,9 6,1 9,12 4,1 15,15", "");
    let variant = Variant::ExactlyFive;
    assert_eq!(
        summarize_record(&Notation::new(), &continued_overline),
        Err(Error::UnsupportedVariant { variant })
    );
}

#[test]
fn parses_sgf_setup_properties() {
    let parse_to_complete_text = |text| Notation::new().k(3).read(text).unwrap().complete_text();
    assert_eq!(
        parse_to_complete_text("(;SZ[4:3]AB[aa:ba]AW[ab][bb]PL[W])"),
        "4,3,3 xx../oo../.... o"
    );
    assert_eq!(
        parse_to_complete_text("(;SZ[4:3]AB[aa][dc]AW[ab]AE[dc];W[bb])"),
        "4,3,3 x.../oo../.... x"
    );
    assert_eq!(parse_to_complete_text("(;SZ[4:3];W[aa])"), "4,3,3 o.../..../.... x");
    let result_after_pass = summarize_record(&Notation::new(), "(;SZ[9];B[aa];W[tt];B[bb])");
    assert_eq!(result_after_pass, Err(Error::OutOfTurn { side: Side::X }));
}

#[test]
fn rejects_record_with_mismatched_size() {
    let error = summarize_record(&Notation::new().rules(Rules::TIC_TAC_TOE), &build_psq("1,1", ""));
    assert_eq!(error, Err(Error::SizeMismatch { actual: (15, 15), expected: (3, 3) }));
}

#[test]
fn complete_text_round_trips() {
    let mut rng = fastrand::Rng::with_seed(9);
    for _ in 0..3_000 {
        let max_dimension = if rng.bool() { 3 } else { 20 };
        let [cols, rows, k] = [(); 3].map(|()| rng.usize(1..=max_dimension));
        let first = if rng.bool() { Side::X } else { Side::O };
        let mut position = Position::new(Rules::new(cols, rows, k).unwrap(), first);
        for _ in 0..rng.usize(..12) {
            if let Some(cell) = rng.choice(position.legal_moves().collect::<Vec<_>>()) {
                position.play(cell).unwrap();
            }
        }
        assert_eq!(position.complete_text().parse(), Ok(position));
    }
}

#[cfg(feature = "serde")]
#[test]
fn serde_round_trips_and_validates() {
    use noughts_engine::{Cell, Outcome};
    type SerializedValues = (Position, Rules, Cell, Side, Outcome, Outcome);

    let text = r#"["4,2,3 xo../.... o","15,15,5","b2","o","x","draw"]"#;
    let values: SerializedValues = serde_json::from_str(text).unwrap();
    assert_eq!((values.0.rules().k(), values.0.turn()), (3, Side::O));
    assert_eq!(serde_json::to_string(&values).unwrap(), text);
    assert!(serde_json::from_str::<Position>(r#""3,3,3 xxx/.../... o""#).is_err());
}
