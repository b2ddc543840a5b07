//! Checks that every parse error of the engine has a message in every language.

use noughts_engine::{Error, Notation, Rules, Side};
use noughts_messages::{Message, describe_cause};
use std::collections::{BTreeMap, BTreeSet};

fn load_catalogue(language: &str) -> BTreeMap<String, String> {
    let path = format!("{}/../../web/locales/{language}/errors.json", env!("CARGO_MANIFEST_DIR"));
    serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap()
}

fn create_sample_errors() -> Vec<Error> {
    let long_text = "x".repeat(40_000);
    let texts = [
        &long_text,
        "",
        "[]",
        "xé./.../...",
        "120010002",
        "xo./.x/..o",
        "xo..x..o",
        "X O\n  X\nO",
        "xxx/.../...",
        "x../.../... x",
        "xxx/oo./oo.",
        "xxx/ooo/...",
        "4,4,3 xxx./oo.o/xxx./oo..",
        "21,3,3 ...",
        "3,21,3 ...",
        "3,3,21 ...",
        "h8",
        "3,3,3 h8",
        "b2 b2",
        "a1 a2 b1 b2 c1 c2",
        "Piskvorky",
        "Piskvorky 9x9\n1,,\n",
        "Piskvorky 9x9\n0,1,0\n1,1,0",
        "Piskvorky 9x9\n0,Standard1",
        "(;SZ[9]RU[Renju])",
        "(;SZ[9]RU[8])",
        "(;GM[1])",
        "(;SZ[9]RU[é])",
        "(;SZ[9];B[aa];B[bb])",
        "(;SZ[9]%)",
        "(;SZ[9]",
        "(;SZ[9])(;SZ[9])",
    ];
    let tic_tac_toe = Notation::new().rules(Rules::TIC_TAC_TOE);
    let mut errors = texts.map(|text| Notation::new().read_record(text).unwrap_err()).to_vec();
    errors.extend([
        Rules::read("é").unwrap_err(),
        Side::read("é").unwrap_err(),
        tic_tac_toe.read_record("b2").unwrap().play("é").unwrap_err(),
        tic_tac_toe.read_record("../..").unwrap_err(),
        tic_tac_toe.read_record("3,3,2 .../.../...").unwrap_err(),
        Error::CellCountMismatch { actual: 8, expected: 9 },
    ]);
    errors
}

#[test]
fn english_messages_match_engine_display_text() {
    let english = load_catalogue("en");
    for error in create_sample_errors() {
        // The page's sentence names the kind of error itself.
        let expected = error.to_string().replace("impossible position: ", "");
        assert_eq!(describe_cause(&error).format_text(&english), expected);
    }
}

#[test]
fn samples_cover_every_cause_key() {
    let mut covered_keys = BTreeSet::from(["cause.unknown".to_owned()]);
    for error in create_sample_errors() {
        covered_keys.extend([describe_cause(&error).key, describe_cause(error.cause()).key]);
    }
    let cause_keys = load_catalogue("en").into_keys().filter(|key| key.starts_with("cause."));
    assert_eq!(cause_keys.collect::<BTreeSet<_>>(), covered_keys);
}

#[test]
fn translations_contain_no_english_words() {
    let extract_words = |text: &str| -> BTreeSet<String> {
        let words = text.split(|character: char| !character.is_alphabetic());
        words.filter(|word| word.chars().count() > 2).map(str::to_owned).collect()
    };
    let proper_names = extract_words("Piskvorky SGF renju caro");
    for language in ["zh", "tr"] {
        for error in create_sample_errors() {
            let message = Message::from(error);
            let [english, translation] =
                ["en", language].map(|name| message.format_text(&load_catalogue(name)));
            let shared_words =
                &(&extract_words(&english) & &extract_words(&translation)) - &proper_names;
            assert!(shared_words.is_empty() && !translation.contains('{'), "{translation}");
        }
    }
}
