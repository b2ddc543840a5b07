//! Tests that each adapter records a search. `crates/checker` tests the classification of its kinds.

use crate::grading::{create_directory, run_check};
use serde_json::{Value, json};

/// Checks `source` as the file `name`, and returns the `search` of its report.
fn observe_search(name: &str, source: &str) -> Value {
    let directory = create_directory(&[(name, source.as_bytes())]);
    let report = run_check(&directory, &[name, "--json", "--threads=1"]).json();
    assert_eq!(report["verdict"], "perfect", "{report}");
    report["search"].clone()
}

#[test]
fn memoization_in_python_game_does_not_change_node_count() {
    let source = include_str!("../games/searches/console.py").replace("break", "pass");
    let expected = json!({"kind": "minimax", "node_count": 59_705, "position": "x../.../...", "minimax_node_count": 59_705});
    assert_eq!(observe_search("game.py", &source), expected);
}

#[test]
fn observes_mutually_recursive_python_methods() {
    let search = observe_search("game.py", include_str!("../games/searches/console.py"));
    assert_eq!((&search["kind"], &search["node_count"]), (&json!("alpha-beta"), &json!(4_090)));
}

#[test]
fn observes_anonymous_memoized_search_in_page() {
    let script = include_str!("../games/searches/negamax.js")
        .replace(
            "function alphaBeta(board, mark, alpha, beta) {",
            "const alphaBeta = memoize((board, mark, alpha, beta) => {",
        )
        .replace("if (best >= beta) break;", "")
        .replace("  return best;\n}", "  return best;\n});");
    let page = format!(
        "<table>{}</table><script>
        function memoize(compute) {{
          const cache = {{}};
          return (board, ...rest) => cache[board] ??= compute(board, ...rest);
        }}
        {script}
        const board = Array(9).fill('');
        const cells = document.querySelectorAll('td');
        cells.forEach((cell, index) => cell.addEventListener('click', () => {{
          if (board[index] || isWon(board)) return;
          board[index] = 'X';
          if (!isWon(board) && board.includes('')) board[computerMove(board)] = 'O';
          board.forEach((mark, index) => {{ cells[index].textContent = mark; }});
        }}));
        </script>",
        "<tr><td></td><td></td><td></td></tr>".repeat(3)
    );
    assert_eq!(observe_search("index.html", &page)["kind"], "minimax");
}

#[cfg(unix)]
#[test]
fn observes_bitboard_search_in_c() {
    // The textbook's count for the reply to a corner, with one window at the root.
    let search = observe_search("game.c", include_str!("../games/searches/console.c"));
    assert_eq!((&search["kind"], &search["node_count"]), (&json!("alpha-beta"), &json!(2_338)));
}

#[test]
fn observes_java_search_after_fixed_first_move() {
    let search = observe_search("Console.java", include_str!("../games/searches/Console.java"));
    assert_eq!(search["kind"], "alpha-beta");
    assert_eq!(search["position"].as_str().unwrap().matches('.').count(), 6);
}
