//! The verifier never accepts a false claim from a corrupted proof.

use noughts_engine::{Limits, Notation, Position, Side, Solver};
use noughts_verify::{Error, verify, verify_within};

const CASES: [(&str, &str); 7] = [
    ("3,3,3", ".../.../..."),
    ("3,3,3", ".o./.x./..."),
    ("3,3,3", ".x./ox./..."),
    ("4,4,4", "..../.xx./.o../...."),
    ("4,4,3", "..../..../..../...."),
    ("5,5,4", "...../.xo../..x../...o./....."),
    ("6,5,4", "....../....../....../....../......"),
];

fn parse_position(game: &str, text: &str, turn: Side) -> Option<Position> {
    Notation::new()
        .rules(game.parse().ok()?)
        .turn_when_level(turn)
        .read(text)
        .ok()
        .filter(|position| position.turn() == turn)
}

/// Solves the position, and returns the claim's four fields and the encoded steps.
fn generate_proof(game: &str, text: &str) -> (Vec<String>, Vec<u8>) {
    let (position, mut bytes) =
        (Notation::new().rules(game.parse().unwrap()).read(text).unwrap(), Vec::new());
    Solver::new().prove(&position, &Limits::none(), &mut bytes).unwrap();
    let parts: Vec<&[u8]> = bytes.splitn(3, |&byte| byte == b'\n').collect();
    (String::from_utf8_lossy(parts[1]).split(' ').map(String::from).collect(), parts[2].to_vec())
}

fn encode_proof(claim: &[String], steps: &[u8]) -> Vec<u8> {
    [format!("noughts-proof 1\n{}\n", claim.join(" ")).as_bytes(), steps].concat()
}

fn get_verdict(claim: &str, steps: &[u8]) -> String {
    verify(&encode_proof(&[claim.into()], steps)[..])
        .map_or_else(|error| error.to_string(), |_| "valid".into())
}

#[test]
fn rejects_changed_result_truncation_and_trailing_bytes() {
    for (game, text) in CASES {
        let (claim, steps) = generate_proof(game, text);
        let bytes = encode_proof(&claim, &steps);
        assert_eq!(verify(&bytes[..]).unwrap().position, text);
        for result in ["x", "o", "draw"].into_iter().filter(|result| *result != claim[3]) {
            assert!(
                verify(&encode_proof(&[&claim[..3], &[result.into()]].concat(), &steps)[..])
                    .is_err(),
                "{text} {result}"
            );
        }
        assert!(
            (0..bytes.len())
                .all(|length| matches!(verify(&bytes[..length]), Err(Error::Invalid(_))))
        );
        assert!(verify(&[&bytes[..], &[0]].concat()[..]).is_err());
    }
}

#[test]
fn each_rule_rejects_its_invalid_step() {
    // A move (1) on cell 2 completes the row; on cell 5 it does not; cell 0 is taken.
    assert_eq!(get_verdict("3,3,3 xx./oo./... x x", &[2 * 8 + 1]), "valid");
    assert!(
        get_verdict("3,3,3 xx./oo./... x x", &[8 * 8 + 1, 5])
            .contains("the defender can win at once")
    );
    assert!(get_verdict("3,3,3 xx./oo./... x x", &[1]).contains("taken"));
    // Two threats (branch 0) on cells 1 and 3 answer every reply; one leaves a branch missing.
    assert_eq!(get_verdict("3,3,3 x.x/.o./x.o o x", &[5, 4, 12]), "valid");
    assert!(get_verdict("3,3,3 x.x/.o./x.o o x", &[5, 4]).contains("ends before"));
    assert!(get_verdict("3,3,3 x.x/.o./x.o o x", &[5, 4, 20]).contains("completes no line"));
    // A pairing (3) of one pair, then a pass (2) and a reference (0) for the other side.
    assert_eq!(get_verdict("4,1,3 .... x draw", &[8 + 3, 1, 2, 2, 0]), "valid");
    assert!(
        get_verdict("4,1,3 .... x draw", &[8 + 3, 0, 1, 2, 0]).contains("a line holds no pair")
    );
    assert!(get_verdict("4,1,3 .... x draw", &[16 + 3, 1, 2, 2, 3, 2, 0]).contains("two pairs"));
    assert!(get_verdict("4,1,3 .... x draw", &[8 + 3, 1, 2, 0]).contains("a different position"));
    assert_eq!(get_verdict("4,1,3 .... x draw", &[4, 2, 4]), "valid");
    assert!(get_verdict("3,1,2 ... x draw", &[4, 2, 4]).contains("potential"));
    // O's two threats are not forcing, because X wins first.
    assert!(
        get_verdict("4,4,3 oo.x/o..x/..../.x.. x draw", &[5, 8, 32, 0])
            .contains("could win before")
    );
}

/// Mutates the position and the steps at random. Each accepted claim must agree with the solver.
#[test]
fn accepted_fuzzed_proofs_agree_with_solver() {
    let round_count: usize =
        std::env::var("NOUGHTS_ROUNDS").map_or(1, |round_count| round_count.parse().unwrap());
    let (mut rng, mut solver, mut verdict_counts) =
        (fastrand::Rng::with_seed(4), Solver::new(), [0; 2]);
    for (game, text) in CASES {
        let (claim, steps) = generate_proof(game, text);
        for _ in 0..6_000 * round_count {
            let (mut claim, mut steps) = (claim.clone(), steps.clone());
            for _ in 0..rng.usize(1..=3) {
                let (offset, cell) = (rng.usize(..steps.len().max(1)), rng.usize(..text.len()));
                match rng.u8(..6) {
                    0 if offset < steps.len() => steps[offset] = rng.u8(..),
                    1 if offset < steps.len() => {
                        drop(steps.drain(offset..steps.len().min(offset + rng.usize(1..8))))
                    }
                    2 => steps.insert(offset, rng.u8(..)),
                    3 => claim[2] = ["x", "o"][rng.usize(..2)].into(),
                    _ => claim[1].replace_range(cell..=cell, ["x", "o", "."][rng.usize(..3)]),
                }
            }
            let verdict = verify(&encode_proof(&claim, &steps)[..]);
            verdict_counts[usize::from(verdict.is_ok())] += 1;
            if let (Ok(_), Some(position)) =
                (verdict, parse_position(game, &claim[1], claim[2].parse().unwrap()))
            {
                let outcome = solver.solve(&position, &Limits::none()).outcome.unwrap();
                assert_eq!(
                    outcome.winner().map_or("draw", Side::as_str),
                    claim[3],
                    "{claim:?} {steps:?}"
                );
            }
        }
    }
    assert!(verdict_counts.iter().all(|&count| count > 1_000), "{verdict_counts:?}");
}

#[test]
fn rejects_nesting_beyond_depth_limit() {
    let steps = [2, 5, 2].repeat(10_000);
    let verifier_thread = std::thread::Builder::new()
        .stack_size(16 << 20)
        .spawn(move || get_verdict("3,3,3 .../.../... x x", &steps));
    assert!(verifier_thread.unwrap().join().unwrap().contains("nested"));
}

#[test]
fn concatenated_reply_proofs_prove_parent() {
    let position: Position = ".x./ox./...".parse().unwrap();
    let mut steps = vec![5];
    for (index, cell) in
        (0..).zip(position.rules().cells()).filter(|&(_, cell)| position.mark(cell).is_none())
    {
        steps.push(index * 4 + 1);
        steps.extend(generate_proof("3,3,3", &position.after(cell).unwrap().to_string()).1);
        steps.push(0);
    }
    assert_eq!(get_verdict("3,3,3 .x./ox./... o x", &steps), "valid");
}

/// A valid win on the largest board, in which the same reply is answered many times over.
fn build_padded_proof(repeat_count: usize) -> Vec<u8> {
    let rows = [".xx", "", "", "o"].into_iter().chain([""; 16]);
    let board: Vec<String> = rows.map(|row| format!("{row:.<20}")).collect();
    // O replies on cell 0 (1), X wins on cell 3 (25), and that answers nothing else (0). At last
    // the threat on cell 3 (12) and the one on cell 0 (0) answer everything.
    let steps = [&[5][..], &[1, 25, 0].repeat(repeat_count), &[12, 0]].concat();
    encode_proof(&[format!("20,20,3 {} o x", board.join("/"))], &steps)
}

#[test]
fn padded_proof_needs_memory_proportional_to_length() {
    let proof = build_padded_proof(4_000);
    assert_eq!(verify_within(&proof[..], 2 * proof.len()).unwrap().steps, 4_001);
    assert!(matches!(verify_within(&proof[..], 1_000), Err(Error::OutOfMemory)));
}
