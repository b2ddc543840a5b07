//! The steps of version 2, written by hand.

use noughts_verify::verify;

// Step kinds, and the draw's second step: a pass and a reference to the first.
const DEFENCE: u8 = 6;
const TILES: u8 = 7;
const SYMMETRIC_SECOND_STEP: [u8; 2] = [2, 0];
// Defence kinds.
const SAME: u8 = 0;
const PAIRS: u8 = 1;
const MIRROR: u8 = 2;
const ANSWERS: u8 = 3;

fn get_verdict(version: u8, claim: &str, steps: &[u8]) -> String {
    let header = format!("noughts-proof {version}\n{claim} x draw\n");
    let proof = [header.as_bytes(), steps, &SYMMETRIC_SECOND_STEP].concat();
    verify(&proof[..]).map_or_else(|error| error.to_string(), |_| "valid".into())
}

#[track_caller]
fn assert_verdict(claim: &str, steps: &[&[u8]], expected: &str) {
    let verdict = get_verdict(2, claim, &steps.concat());
    assert!(verdict.contains(expected), "{verdict}");
}

#[test]
fn defence_steps_require_version_2() {
    let steps = [DEFENCE, 4 + PAIRS, 1, 2];
    assert_eq!(get_verdict(2, "4,1,3 ....", &steps), "valid");
    assert!(get_verdict(1, "4,1,3 ....", &steps).contains("in version 1"));
    assert!(get_verdict(3, "4,1,3 ....", &steps).contains("not 1 or 2"));
}

#[test]
fn paired_cells_are_removed_from_other_sets() {
    assert_verdict("5,1,3 .....", &[&[DEFENCE, 4 + PAIRS, 0, 1, 4 + PAIRS, 2, 3]], "valid");
    // Cells 1 and 2 are removed from the sets, so a later pair cannot use them.
    assert_verdict(
        "5,1,3 .....",
        &[&[DEFENCE, 4 + PAIRS, 1, 2, 8 + PAIRS, 2, 3, 4, 0]],
        "fills a set",
    );
    assert_verdict("5,1,3 .....", &[&[DEFENCE, 8 + PAIRS, 1, 2, 2, 3]], "two pairs");
    assert_verdict("5,1,3 .....", &[&[DEFENCE, 4 + PAIRS, 2, 2]], "two pairs");
    assert_verdict("5,1,3 .....", &[&[DEFENCE, 4 + PAIRS, 2, 5]], "off the board");
}

#[test]
fn only_undominated_attacks_are_answered() {
    // Cell 2 is on every line. After it and a block on 1, the set {3, 4} is left.
    assert_verdict("5,1,3 .....", &[&[DEFENCE, ANSWERS, 2 * 2, 1, 4 + PAIRS, 3, 4]], "valid");
    assert_verdict("5,1,3 .....", &[&[DEFENCE, ANSWERS, 2 * 2, 1, ANSWERS]], "valid");
    assert_verdict("5,1,3 .....", &[&[DEFENCE, ANSWERS, 2 * 3, 2]], "needs no answer");
    // A block on the attacked cell has no effect, so the attacker then wins from cell 1.
    assert_verdict(
        "5,1,3 .....",
        &[&[DEFENCE, ANSWERS, 2 * 2, 2, ANSWERS, 2, 0, ANSWERS, 6, 4]],
        "fills",
    );
}

#[test]
fn reference_requires_equal_family() {
    // On 6,1,3 the attacks are 2 and 3, and the answers to them leave mirror images.
    let prefix: &[u8] = &[DEFENCE, ANSWERS, 2 * 2, 3, ANSWERS, 2 * 3, 2];
    assert_verdict("6,1,3 ......", &[prefix, &[4 + MIRROR, SAME]], "valid");
    assert_verdict("6,1,3 ......", &[prefix, &[SAME]], "different family");
    assert_verdict("6,1,3 ......", &[prefix, &[4 + MIRROR, 4 + SAME]], "leads nowhere");
    assert_verdict("6,1,3 ......", &[prefix, &[4 * 4 + MIRROR, SAME]], "no such symmetry");
}

#[test]
fn substitute_answers_both_cells_of_its_pair() {
    // A block on 2 leaves {3, 4, 5}. The pair (3, 4) with substitute 5 also answers attack 3.
    let exchange_on_cell_2: &[u8] = &[2 * 2, 3, ANSWERS];
    let prefix: &[u8] = &[DEFENCE, ANSWERS, 2 * 2 + 1];
    assert_verdict("6,1,3 ......", &[prefix, &[1, 3, 4, 5, 0], exchange_on_cell_2], "valid");
    assert_verdict("6,1,3 ......", &[prefix, &[0, 1, 3, 4], exchange_on_cell_2], "at step");
    assert_verdict(
        "6,1,3 ......",
        &[prefix, &[1, 3, 4, 0, 0], exchange_on_cell_2],
        "holds no pair",
    );
    assert_verdict("6,1,3 ......", &[prefix, &[1, 3, 4, 4, 0], exchange_on_cell_2], "its own pair");
    assert_verdict(
        "6,1,3 ......",
        &[prefix, &[1, 3, 4, 5, 1, 5, 0], exchange_on_cell_2],
        "a later one",
    );
}

#[test]
fn tiles_must_be_disjoint_and_cover_every_line() {
    let encode_tile = |first_cell: u8, second_cell: u8| [1, 2, first_cell, second_cell, ANSWERS];
    assert_verdict(
        "5,1,3 .....",
        &[&[16 + TILES], &encode_tile(0, 1), &encode_tile(2, 3)],
        "valid",
    );
    assert_verdict(
        "5,1,3 .....",
        &[&[16 + TILES], &encode_tile(1, 2), &encode_tile(2, 3)],
        "in two tiles",
    );
    assert_verdict(
        "5,1,3 .....",
        &[&[16 + TILES], &encode_tile(0, 1), &encode_tile(3, 4)],
        "holds no set",
    );
    assert_verdict("5,1,3 .....", &[&[8 + TILES, 1, 0]], "fills a set");
    assert_verdict("5,1,3 .....", &[&[8 + TILES, 1, 1, 2, ANSWERS, 2 * 2, 0]], "fills a set");
    assert_verdict("5,1,3 .....", &[&[8 + TILES, 0]], "no sets");
    assert_verdict("7,1,3 .....xo", &[&[8 + TILES], &encode_tile(5, 4)], "is taken");
}

#[test]
fn accepts_documented_examples() {
    let examples: [(&str, &[u8]); 3] = [
        ("1\n3,3,3 xo./.../... x x", b"\x21\x05\x20\x21\x19\x05\x14\x18\x00"),
        ("1\n4,1,3 .... x draw", b"\x0B\x01\x02\x02\x00"),
        ("2\n5,1,3 ..... x draw", b"\x06\x03\x04\x01\x05\x03\x04\x02\x00"),
    ];
    for (header, steps) in examples {
        let proof = [format!("noughts-proof {header}\n").as_bytes(), steps].concat();
        verify(&proof[..]).unwrap_or_else(|error| panic!("{header}: {error}"));
    }
}

#[test]
fn accepts_documented_degenerate_forms() {
    // No pairs, and the identity as a mirror, nested beyond the depth limit of steps.
    assert_verdict(
        "4,1,3 ....",
        &[&[DEFENCE], &[PAIRS, MIRROR].repeat(5_000), &[4 + PAIRS, 1, 2]],
        "valid",
    );
    // A pairing step (3) of no pairs, and no tiles, where no line is open.
    assert_verdict("2,1,3 ..", &[&[3]], "valid");
    assert_verdict("2,1,3 ..", &[&[TILES]], "valid");
    assert_verdict("4,1,3 ....", &[&[TILES]], "holds no set");
    // A cell repeated in a set, and a set repeated in a tile.
    assert_verdict("4,1,3 ....", &[&[8 + TILES, 2, 3, 1, 2, 1, 2, 1, 2, ANSWERS]], "valid");
    // A pairing branch with two empty lists, and one whose triples share the stand-in 2.
    let exchange_on_cell_2: &[u8] = &[2 * 2, 1, ANSWERS];
    assert_verdict(
        "5,1,3 .....",
        &[&[DEFENCE, ANSWERS, 2 * 2 + 1, 0, 0], exchange_on_cell_2],
        "valid",
    );
    assert_verdict(
        "5,1,3 .....",
        &[&[DEFENCE, ANSWERS, 2 * 2 + 1, 2, 0, 1, 2, 3, 4, 2, 0], exchange_on_cell_2],
        "valid",
    );
}
