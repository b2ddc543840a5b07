//! The Gomocup protocol.

use crate::feed;
use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Duration;

const LONG_TIMEOUT_COMMAND: &str = "INFO timeout_turn 100000000\n";

fn run_script(script: &str) -> Vec<String> {
    let output = feed(
        &mut Command::new(env!("CARGO_BIN_EXE_pbrain-noughts")),
        format!("INFO TIMEOUT_TURN 0\n{script}").as_bytes(),
    );
    assert_eq!(output.code, 0);
    output.out.lines().map(String::from).collect()
}

fn get_reply_kinds(script: &str) -> Vec<String> {
    let classify_reply = |reply: String| {
        if reply.starts_with(char::is_numeric) {
            "move".into()
        } else {
            reply.split([' ', '=']).next().unwrap().into()
        }
    };
    run_script(script).into_iter().map(classify_reply).collect()
}

#[test]
fn handles_typical_client_session() {
    let script = "ABOUT\r\nSTART 20\r\nINFO folder C:\\x y\nBEGIN\nTURN 0,19\nTAKEBACK 0,19\nRESTART\nSTOP\nRECTSTART 7,12\nTURN 6,11\n";
    assert_eq!(get_reply_kinds(script), ["name", "OK", "move", "move", "OK", "OK", "OK", "move"]);
}

#[test]
fn prefers_win_to_block_and_blocks_with_uneven_counts() {
    let opponent_stones = "0,0,2\n0,1,2\n0,3,2\n0,4,2\n";
    assert_eq!(
        run_script(&format!(
            "START 15\nBOARD\n{opponent_stones}14,9,1\n13,9,1\n11,9,1\n12,9,1\nDONE\n"
        )),
        ["OK", "10,9"]
    );
    assert_eq!(run_script(&format!("START 15\nBOARD\n{opponent_stones}DONE\n")), ["OK", "0,2"]);
}

#[test]
fn rejects_unsupported_rule() {
    assert_eq!(
        get_reply_kinds("START 15\nINFO rule 1\nBEGIN\nTURN 7,7\nINFO rule 0\nTURN 7,7\n"),
        ["OK", "ERROR", "ERROR", "move"]
    );
    assert_eq!(get_reply_kinds("START 15\nBOARD\n1,1,3\nDONE\n"), ["OK", "ERROR"]);
}

#[test]
fn continues_after_malformed_command() {
    let script = "BEGIN\nSTART 21\nSTART 15\nTURN x\nTURN 15,0\nHELLO\nBOARD\n1,1,1\n1,1,2\nDONE\nINFO time_left soon\nTURN 1,1\nTURN 1,1\nTURN 1,1\n";
    assert_eq!(
        get_reply_kinds(script),
        ["ERROR", "ERROR", "OK", "ERROR", "ERROR", "UNKNOWN", "ERROR", "ERROR", "move", "ERROR"]
    );
}

/// Starts an engine on a search with a timeout of about a day.
fn start_long_search() -> (Child, Lines<BufReader<ChildStdout>>) {
    let mut engine = Command::new(env!("CARGO_BIN_EXE_pbrain-noughts"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut replies = BufReader::new(engine.stdout.take().unwrap()).lines();
    send_input(&mut engine, &format!("{LONG_TIMEOUT_COMMAND}START 15\nTURN 7,7\n"));
    assert_eq!(replies.next().unwrap().unwrap(), "OK");
    std::thread::sleep(Duration::from_millis(200));
    (engine, replies)
}

fn send_input(engine: &mut Child, text: &str) {
    engine.stdin.as_mut().unwrap().write_all(text.as_bytes()).unwrap();
}

#[test]
fn writes_no_output_after_end() {
    let (mut engine, replies) = start_long_search();
    send_input(&mut engine, "END\n");
    assert_eq!(replies.count(), 0);
    assert!(engine.wait().unwrap().success());
}

#[test]
fn end_cancels_pending_search_in_script() {
    assert_eq!(
        get_reply_kinds(&format!("{LONG_TIMEOUT_COMMAND}START 15\nTURN 7,7\nEND\nABOUT\n")),
        ["OK"]
    );
}

#[test]
fn moves_immediately_on_empty_board() {
    assert_eq!(
        get_reply_kinds(&format!("{LONG_TIMEOUT_COMMAND}START 15\nBEGIN\n")),
        ["OK", "move"]
    );
}

#[test]
fn stop_and_yxstop_force_immediate_move() {
    for stop in ["STOP\n", "yxstop\n"] {
        let (mut engine, mut replies) = start_long_search();
        send_input(&mut engine, stop);
        assert!(replies.next().unwrap().unwrap().starts_with(char::is_numeric));
        send_input(&mut engine, "END\n");
        assert!(engine.wait().unwrap().success());
    }
}

/// Black has an open three, and White's stones are far away.
const BLACK_WINS: &str = "7,7\n0,0\n8,8\n0,14\n7,8\n";
/// White has two adjacent stones in the centre, and Black's stones are in the corners.
const WHITE_WINS: &str = "0,0\n7,7\n0,14\n8,8\n14,0\n";
const NODE_LIMIT_COMMANDS: &str = "INFO timeout_turn 100000000\nINFO max_node 20000\n";

#[test]
fn swap2_replies_once_per_stage() {
    let get_swap2_reply = |stones: &str| {
        let replies =
            run_script(&format!("{NODE_LIMIT_COMMANDS}START 15\nSWAP2BOARD\n{stones}DONE\n"));
        assert_eq!(replies.len(), 2, "{replies:?}");
        replies[1].clone()
    };
    let opening = get_swap2_reply("");
    assert_eq!(opening.split(' ').count(), 3);
    let opening_reply = get_swap2_reply(&(opening.replace(' ', "\n") + "\n"));
    assert!(
        opening_reply == "SWAP" || opening_reply.starts_with(char::is_numeric),
        "{opening_reply}"
    );
    assert_eq!(get_swap2_reply("7,7\n0,0\n8,8\n"), "SWAP");
    assert_eq!(get_swap2_reply(BLACK_WINS), "SWAP");
    assert!(get_swap2_reply(WHITE_WINS).starts_with(char::is_numeric));
    for invalid_stones in ["7,7\n", "7,7\n7,7\n8,8\n", "7,7\n1,x\n8,8\n", "7,7\n1,15\n8,8\n"] {
        assert!(get_swap2_reply(invalid_stones).starts_with("ERROR"), "{invalid_stones}");
    }
}

#[test]
fn handles_yixin_board_session() {
    let stones = "3,3,2\n3,2,1\n3,4,2\n9,9,1\n3,5,2\n12,1,1\n";
    let script = format!(
        "info show_detail 1\nyxshowinfo\nSTART 15 15\nINFO hash_size 1024\nINFO max_node -1\n\
         INFO thread_num 2\nyxstop\nyxhashclear\nstart 15 15\nyxboard\n{stones}done\n\
         yxshowforbid\nturn 3,6\nyxboard\n{stones}3,6,2\ndone\nyxnbest 2\n"
    );
    let limit_messages = ["MESSAGE INFO MAX_THREAD_NUM 256", "MESSAGE INFO MAX_HASH_SIZE 20"];
    assert_eq!(
        run_script(&script),
        [limit_messages[0], limit_messages[1], "OK", "OK", "FORBID .", "3,7", "3,7"]
    );
    // Yixin-Board's coordinates have the row first.
    assert_eq!(get_reply_kinds("start 12 7\nturn 7,0\nturn 6,11\n"), ["OK", "ERROR", "move"]);
}

#[test]
fn handles_yixin_board_swap2() {
    let script = format!(
        "{NODE_LIMIT_COMMANDS}start 15 15\nyxswap2step1\nyxboard\n7,7,2\n0,0,1\n8,8,2\ndone\nyxswap2step2\n\
         yxboard\n0,0,2\n7,7,1\n0,14,2\n8,8,1\n14,0,2\ndone\nyxswap2step3\n"
    );
    let replies = run_script(&script);
    for (number, reply) in (1..=3).zip(&replies[1..]) {
        assert!(reply.starts_with(&format!("MESSAGE SWAP2 MOVE{number} ")), "{reply}");
    }
    assert_eq!(replies[4..], ["MESSAGE SWAP2 SWAP1 YES", "MESSAGE SWAP2 SWAP2 NO"]);
}

#[test]
fn replies_once_to_unknown_command() {
    let script = "START 15\nyxblock\n1,1\n2,2\ndone\nPROBOARD\nDONE\nyxdraw\nTURN 1,1\n";
    assert_eq!(get_reply_kinds(script), ["OK", "UNKNOWN", "UNKNOWN", "UNKNOWN", "move"]);
}

#[test]
fn accepts_time_left_before_start() {
    assert_eq!(
        get_reply_kinds(&format!("{LONG_TIMEOUT_COMMAND}INFO time_left 100\nSTART 15\nTURN 7,7\n")),
        ["OK", "move"]
    );
}
