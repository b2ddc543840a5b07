//! Classifies the immediate tactical effect of a move, without search.

use noughts_engine::{Cell, Position, Rules, Side};

/// The most significant effect of a move. A *threat* is a cell that would complete a line, and a
/// *fork* is a move that creates two threats while the opponent has none.
#[derive(Debug, PartialEq)]
pub enum Tactic {
    Wins {
        line: Vec<Cell>,
    },
    /// The mover had an immediate win at `cell`, and did not play it.
    MissesWin {
        cell: Cell,
    },
    Forks {
        threats: [Cell; 2],
    },
    Blocks {
        line: Vec<Cell>,
    },
    /// The move does not block the opponent's only threat.
    MissesBlock {
        line: Vec<Cell>,
    },
    /// The opponent had a fork at `cell`, and now has none.
    PreventsFork {
        cell: Cell,
    },
    /// The opponent still has a fork at `fork`, but must first block at `threat`.
    DelaysFork {
        threat: Cell,
        fork: Cell,
    },
    Threatens {
        cell: Cell,
    },
    /// The mover had no fork, and now has one at `fork`.
    PreparesFork {
        fork: Cell,
    },
    Quiet,
}

/// Classifies the move `cell`, which leads from `before` to `after`.
pub fn classify_tactic(before: &Position, cell: Cell, after: &Position) -> Tactic {
    if let Some(line) = after.winning_lines().into_iter().next() {
        return Tactic::Wins { line };
    }
    let (mover, opponent) = (before.turn(), before.turn().other());
    if let Some(&(cell, _)) = find_threats(before, mover).first() {
        return Tactic::MissesWin { cell };
    }

    let mut opponent_threats = find_threats(before, opponent);
    let blocked_index = opponent_threats.iter().position(|&(gap, _)| gap == cell);
    let blocked_line = blocked_index.map(|index| opponent_threats.remove(index).1);
    let own_threats: Vec<Cell> =
        find_threats(after, mover).into_iter().map(|(gap, _)| gap).collect();
    if let [first, second, ..] = own_threats[..]
        && opponent_threats.is_empty()
    {
        return Tactic::Forks { threats: [first, second] };
    }
    if let Some(line) = blocked_line {
        return Tactic::Blocks { line };
    }
    if let Some((_, line)) = opponent_threats.pop() {
        // Two threats cannot both be blocked, so neither counts as overlooked.
        return if opponent_threats.is_empty() {
            Tactic::MissesBlock { line }
        } else {
            Tactic::Quiet
        };
    }

    let (opponent_forks_before, opponent_forks_after) =
        (find_forks(before, opponent), find_forks(after, opponent));
    if let Some(&first) = opponent_forks_before.first()
        && opponent_forks_after.is_empty()
    {
        return Tactic::PreventsFork {
            cell: if opponent_forks_before.contains(&cell) { cell } else { first },
        };
    }
    match (own_threats.first(), opponent_forks_after.first()) {
        (Some(&threat), Some(&fork)) if !opponent_forks_after.contains(&threat) => {
            Tactic::DelaysFork { threat, fork }
        }
        (Some(&cell), _) => Tactic::Threatens { cell },
        (None, _) => match find_forks(after, mover).first() {
            Some(&fork) if find_forks(before, mover).is_empty() => Tactic::PreparesFork { fork },
            _ => Tactic::Quiet,
        },
    }
}

/// Returns the lines that `side` can complete with exactly `gap_count` more marks, each with its
/// empty cells.
fn find_open_lines(
    position: &Position,
    side: Side,
    gap_count: usize,
) -> Vec<(Vec<Cell>, Vec<Cell>)> {
    let mut open_lines = Vec::new();
    for line in position.rules().lines() {
        let gaps: Vec<Cell> =
            line.iter().copied().filter(|&cell| position.mark(cell) != Some(side)).collect();
        if gaps.len() == gap_count && gaps.iter().all(|&cell| position.mark(cell).is_none()) {
            open_lines.push((line, gaps));
        }
    }
    open_lines
}

/// Iterates over the cells in the order of their names: a1, a2, … b1, b2, …
fn iterate_by_column(rules: Rules) -> impl Iterator<Item = Cell> {
    (0..rules.cols())
        .flat_map(move |col| (0..rules.rows()).rev().filter_map(move |row| rules.cell(row, col)))
}

/// Returns each cell at which `side` would win, with a line that it completes.
fn find_threats(position: &Position, side: Side) -> Vec<(Cell, Vec<Cell>)> {
    let open_lines = find_open_lines(position, side, 1);
    let find_completed_line = |cell| {
        let (line, _) = open_lines.iter().rfind(|(_, gaps)| gaps[0] == cell)?;
        Some((cell, line.clone()))
    };
    iterate_by_column(position.rules()).filter_map(find_completed_line).collect()
}

/// Returns the cells at which `side` would create two new threats.
fn find_forks(position: &Position, side: Side) -> Vec<Cell> {
    let open_lines = find_open_lines(position, side, 2);
    let is_fork = |cell: &Cell| {
        let mut new_threats = open_lines.iter().filter_map(|(_, gaps)| match gaps[..] {
            [gap, other_gap] | [other_gap, gap] if gap == *cell => Some(other_gap),
            _ => None,
        });
        new_threats.next().is_some_and(|first| new_threats.any(|threat| threat != first))
    };
    iterate_by_column(position.rules()).filter(is_fork).collect()
}
