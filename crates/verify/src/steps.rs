//! The inference rules. Each step proves its node, and yields the relevance zone of that proof.
//!
//! A *no-win proof* shows that the attacker cannot force a win, even if given every empty cell
//! outside `inner`.
//!
//! A *win proof* shows that the attacker can, even if the defender is given two extra stones, of
//! which none lies in `inner` and at most one in `outer`.

use crate::board::{Board, Geometry};
use crate::cell_set::{CellSet, MAX_WORD_COUNT};
use crate::defences::DefenceVerifier;
use crate::delta_list::DeltaList;
use crate::error::{Error, create_invalid_error, ensure};
use crate::family::retain_sets;
use crate::line_counts::{ATTACKER, DEFENDER, LineCounts};
use crate::listener::{Event, Listener};
use crate::reader::NumberReader;
use std::ops::BitOr;

/// A game has at most 400 moves, and a useful proof has few passes.
const MAX_DEPTH: usize = 512;

// The kinds of step.
const SAME: usize = 0;
const MOVE: usize = 1;
const PASS: usize = 2;
const PAIRING: usize = 3;
const POTENTIAL: usize = 4;
const REPLIES: usize = 5;
const DEFENCE: usize = 6;
const TILES: usize = 7;

// The kinds of branch. `PASS` is also one.
const THREAT: usize = 0;
const REPLY: usize = 1;

/// A position in which neither side has a complete line.
#[derive(Clone, Copy)]
pub struct Node<const W: usize> {
    /// The attacker's stones, and the defender's.
    pub stones: [CellSet<W>; 2],
    pub mover: usize,
}

impl<const W: usize> Node<W> {
    fn with_move(mut self, cells: CellSet<W>) -> Self {
        self.stones[self.mover] = self.stones[self.mover] | cells;
        self.mover = 1 - self.mover;
        self
    }
}

#[derive(Clone, Copy)]
pub struct Zone<const W: usize> {
    pub inner: CellSet<W>,
    pub outer: CellSet<W>,
}

impl<const W: usize> Zone<W> {
    const EMPTY: Self = Self { inner: CellSet::EMPTY, outer: CellSet::EMPTY };

    fn from_inner(inner: CellSet<W>) -> Self {
        Self { inner, outer: CellSet::EMPTY }
    }

    fn union(self, other: Self) -> Self {
        Self { inner: self.inner | other.inner, outer: self.outer | other.outer }
    }
}

/// What the steps must prove.
#[derive(Clone, Copy)]
pub struct Goal {
    /// Whether the steps prove that the attacker wins; otherwise they prove that he cannot.
    pub proves_win: bool,
    /// The version of the format.
    pub version: u8,
}

pub struct Summary {
    pub step_count: u64,
    /// Whether any step relies on the prover completing a line, or threatening to.
    pub uses_prover_lines: bool,
    /// The zone of the last root.
    pub last_zone: Zone<MAX_WORD_COUNT>,
}

/// Reads and verifies one step for each of `roots`, with the narrowest cell sets that hold the board.
pub fn verify_roots<'a>(
    geometry: Geometry,
    goal: Goal,
    roots: &[Node<MAX_WORD_COUNT>],
    reader: &'a mut NumberReader<'_>,
    listener: Option<&'a mut Listener<'a>>,
) -> Result<Summary, Error> {
    match geometry.area().div_ceil(64) {
        ..=1 => Verifier::<1>::new(&Board::new(geometry), goal, reader, listener).run(roots),
        2 => Verifier::<2>::new(&Board::new(geometry), goal, reader, listener).run(roots),
        3 | 4 => Verifier::<4>::new(&Board::new(geometry), goal, reader, listener).run(roots),
        _ => Verifier::<MAX_WORD_COUNT>::new(&Board::new(geometry), goal, reader, listener)
            .run(roots),
    }
}

struct Verifier<'a, 'input, const W: usize> {
    board: &'a Board<W>,
    goal: Goal,
    reader: &'a mut NumberReader<'input>,
    listener: Option<&'a mut Listener<'a>>,
    /// The counts for the node whose step is being verified.
    line_counts: LineCounts<'a>,
    /// Each finished step, as the target of later references. A record is the side to move, the
    /// attacker's stones, the defender's stones, the inner zone and the outer zone.
    lemmas: DeltaList,
    depth: usize,
    step_count: u64,
    uses_prover_lines: bool,
}

impl<'a, 'input, const W: usize> Verifier<'a, 'input, W> {
    fn new(
        board: &'a Board<W>,
        goal: Goal,
        reader: &'a mut NumberReader<'input>,
        listener: Option<&'a mut Listener<'_>>,
    ) -> Self {
        Self {
            board,
            goal,
            reader,
            listener: listener.map(|listener| listener as _),
            line_counts: LineCounts::new(&board.geometry),
            lemmas: DeltaList::new(),
            depth: 0,
            step_count: 0,
            uses_prover_lines: false,
        }
    }

    fn run(mut self, roots: &[Node<MAX_WORD_COUNT>]) -> Result<Summary, Error> {
        let mut zone = Zone::EMPTY;
        for root in roots {
            self.line_counts = LineCounts::from_stones(&self.board.geometry, root.stones);
            let node = Node { stones: root.stones.map(CellSet::resize), mover: root.mover };
            zone = self.verify_step(&node).map_err(|error| error.add_step(self.step_count))?;
        }
        Ok(Summary {
            step_count: self.step_count,
            uses_prover_lines: self.uses_prover_lines,
            last_zone: Zone { inner: zone.inner.resize(), outer: zone.outer.resize() },
        })
    }

    fn verify_step(&mut self, node: &Node<W>) -> Result<Zone<W>, Error> {
        self.step_count += 1;
        ensure(self.depth < MAX_DEPTH, "steps are nested more than 512 deep")?;
        let code = self.reader.read_number()?;
        let (kind, operand) = (code % 8, code / 8);
        let is_prover_turn = (node.mover == ATTACKER) == self.goal.proves_win;
        let allows_blocking_rule = !self.goal.proves_win && !is_prover_turn;
        self.depth += 1;
        let zone = match kind {
            SAME => self.verify_reference(node, operand / 8, operand % 8),
            MOVE if is_prover_turn => self.verify_move(node, operand),
            PASS if is_prover_turn && operand == 0 => self.verify_pass(node),
            PAIRING if allows_blocking_rule => self.verify_pairing(node, operand),
            POTENTIAL if allows_blocking_rule && operand == 0 => self.verify_potential(node),
            REPLIES if !is_prover_turn && operand == 0 => self.verify_replies(node),
            DEFENCE if allows_blocking_rule && operand == 0 => self.verify_defence(node, None),
            TILES if allows_blocking_rule => self.verify_defence(node, Some(operand)),
            _ => Err(create_invalid_error("no such step applies")),
        }?;
        self.depth -= 1;
        if kind != SAME {
            let sets = [node.stones[ATTACKER], node.stones[DEFENDER], zone.inner, zone.outer];
            let words = sets.map(|set| set.0);
            let max_bytes = self.reader.get_max_memory_bytes();
            self.lemmas.push(node.mover == DEFENDER, words.as_flattened(), max_bytes)?;
        }
        Ok(zone)
    }

    /// Verifies that `symmetry` maps the node of the step `steps_back` before the last to `node`.
    fn verify_reference(
        &mut self,
        node: &Node<W>,
        steps_back: usize,
        symmetry: usize,
    ) -> Result<Zone<W>, Error> {
        let has_symmetry = self.board.geometry.has_symmetry(symmetry);
        let lemma = self.lemmas.get_from_end(steps_back).filter(|_| has_symmetry);
        let (is_defender_turn, words) =
            lemma.ok_or_else(|| create_invalid_error("a reference leads nowhere"))?;
        let [attacker, defender, inner, outer] = std::array::from_fn(|field_index| {
            self.board.apply_symmetry(symmetry, CellSet(words.as_chunks().0[field_index]))
        });
        let is_same_node =
            is_defender_turn == (node.mover == DEFENDER) && [attacker, defender] == node.stones;
        ensure(is_same_node, "a reference leads to a different position")?;
        self.notify_listener(|| Event::Same { steps_back, symmetry });
        Ok(Zone { inner, outer })
    }

    fn verify_move(&mut self, node: &Node<W>, cell: usize) -> Result<Zone<W>, Error> {
        let stone = self.validate_empty_cell(node, cell)?;
        let completes_line = self.line_counts.completes_line(node.mover, cell);
        self.uses_prover_lines |= completes_line;
        let zone = match completes_line {
            true => Zone::from_inner(if self.goal.proves_win {
                stone
            } else {
                self.get_empty_cells(node)
            }),
            false => self.verify_child(node, cell)?.union(Zone::from_inner(stone)),
        };
        self.notify_listener(|| Event::Move { cell, completes_line });
        Ok(zone)
    }

    fn verify_pass(&mut self, node: &Node<W>) -> Result<Zone<W>, Error> {
        let zone = self.verify_step(&node.with_move(CellSet::EMPTY))?;
        self.notify_listener(|| Event::Pass);
        Ok(zone)
    }

    /// Verifies the step that follows a move on `cell` that completes no line.
    fn verify_child(&mut self, node: &Node<W>, cell: usize) -> Result<Zone<W>, Error> {
        let undo = self.line_counts.add_stone(node.mover, cell);
        let zone = self.verify_step(&node.with_move(CellSet::from_cell(cell)));
        self.line_counts.remove_stone(undo);
        zone
    }

    /// Verifies a pairing strategy: the defender replies to a stone on a pair with its other cell,
    /// so the attacker never completes a line.
    fn verify_pairing(&mut self, node: &Node<W>, pair_count: usize) -> Result<Zone<W>, Error> {
        let mut paired_cells = CellSet::EMPTY;
        let mut lines: Vec<_> = self.board.lines.clone();
        retain_sets(&mut lines, |line| !line.intersects(node.stones[DEFENDER]));
        for _ in 0..pair_count {
            let mut pair = CellSet::EMPTY;
            for cell in [self.reader.read_number()?, self.reader.read_number()?] {
                ensure(!(paired_cells | pair).contains(cell), "a cell is in two pairs")?;
                pair = pair | self.validate_empty_cell(node, cell)?;
            }
            paired_cells = paired_cells | pair;
            retain_sets(&mut lines, |line| !line.is_superset(pair));
        }
        ensure(lines.is_empty(), "a line holds no pair")?;
        Ok(Zone::from_inner(paired_cells))
    }

    /// Verifies the Erdős–Selfridge criterion: after any move, the total weight of the attacker's
    /// open lines is below that of one complete line.
    fn verify_potential(&self, node: &Node<W>) -> Result<Zone<W>, Error> {
        let open_cells = self.board.iter_open_lines(node.stones[DEFENDER]);
        let live_cells = open_cells.fold(CellSet::EMPTY, BitOr::bitor) & self.get_empty_cells(node);
        let weight = self.line_counts.compute_max_potential(&mut live_cells.iter());
        ensure(weight < 1 << self.board.geometry.k, "the potential is too high")?;
        Ok(Zone::from_inner(live_cells))
    }

    /// Verifies that the attacker loses the Maker-Breaker game: by one defence of all open lines if
    /// `tile_count` is `None`, and otherwise by one defence for each tile.
    fn verify_defence(
        &mut self,
        node: &Node<W>,
        tile_count: Option<usize>,
    ) -> Result<Zone<W>, Error> {
        ensure(self.goal.version >= 2, "no such step exists in version 1")?;
        let empty_cells = self.get_empty_cells(node);
        let lines = self.board.iter_open_lines(node.stones[DEFENDER]);
        let family = lines.map(|line| line & empty_cells).collect();
        let mut defence_verifier = DefenceVerifier::new(
            self.board,
            self.reader,
            self.lemmas.count_bytes(),
            &mut self.step_count,
        );
        Ok(Zone::from_inner(match tile_count {
            Some(count) => defence_verifier.verify_tiles(count, family, empty_cells)?,
            None => defence_verifier.verify_family(family)?,
        }))
    }

    /// Verifies branches until every move of the prover's opponent has been answered.
    fn verify_replies(&mut self, node: &Node<W>) -> Result<Zone<W>, Error> {
        let empty_cells = self.get_empty_cells(node);
        let mut zone = if self.goal.proves_win {
            self.compute_counterplay_zone(empty_cells)?
        } else {
            Zone::EMPTY
        };
        let (mut unanswered_moves, mut blocks, mut branches) = (empty_cells, None, 0);
        loop {
            let code = self.reader.read_number()?;
            let (kind, cell, is_pass) = (code % 4, code / 4, code == PASS);
            let stone =
                if is_pass { CellSet::EMPTY } else { self.validate_empty_cell(node, cell)? };
            if kind == THREAT {
                ensure(
                    self.line_counts.completes_line(1 - node.mover, cell),
                    "a threat completes no line",
                )?;
                self.uses_prover_lines = true;
                (unanswered_moves, zone) =
                    (unanswered_moves & stone, zone.union(Zone::from_inner(stone)));
                blocks = Some(blocks.unwrap_or(stone) & stone);
            } else {
                ensure(kind == REPLY || is_pass, "no such branch exists")?;
                ensure(
                    is_pass || !self.line_counts.completes_line(node.mover, cell),
                    "the other side completes a line",
                )?;
                let mut child_zone = match is_pass {
                    true => self.verify_step(&node.with_move(CellSet::EMPTY))?,
                    false => self.verify_child(node, cell)?,
                };
                let mut answered = stone;
                if !self.goal.proves_win || is_pass || self.read_flag()? {
                    answered = answered | (empty_cells - child_zone.inner);
                    if self.goal.proves_win {
                        // The real move uses one of the two extra stones, and may lie in `outer`.
                        child_zone =
                            Zone { inner: child_zone.inner | child_zone.outer, outer: empty_cells };
                    }
                }
                (unanswered_moves, zone, branches) =
                    (unanswered_moves - answered, zone.union(child_zone), branches + 1);
                self.notify_listener(|| Event::Answers(answered.resize().0));
            }
            // A move on no open line is equivalent to a pass, which every branch dominates.
            if !unanswered_moves.iter().any(|cell| self.line_counts.is_on_open_line(cell)) {
                break;
            }
        }
        self.notify_listener(|| Event::Replies {
            branches,
            answered: (empty_cells - unanswered_moves).resize().0,
            blocks: blocks.map(|cells| cells.resize().0),
        });
        if blocks.is_some() && !self.goal.proves_win {
            self.verify_threat_is_forcing(node, zone)
        } else {
            Ok(zone)
        }
    }

    /// Returns the cells where extra stones would let the defender, who is to move, win first.
    fn compute_counterplay_zone(&self, empty_cells: CellSet<W>) -> Result<Zone<W>, Error> {
        let mut cells_by_gap_count = [CellSet::EMPTY; 4];
        for (line, gap_count) in self.line_counts.iter_counterplay_lines() {
            cells_by_gap_count[gap_count] = cells_by_gap_count[gap_count] | self.board.lines[line];
        }
        let [_, winning_cells, inner, outer] = cells_by_gap_count;
        ensure(winning_cells.is_empty(), "the defender can win at once")?;
        Ok(Zone { inner: inner & empty_cells, outer: outer & empty_cells })
    }

    /// Reads extra cells for `zone`, and verifies that the attacker cannot win in one move, which
    /// would make the defender's threat irrelevant.
    fn verify_threat_is_forcing(
        &mut self,
        node: &Node<W>,
        mut zone: Zone<W>,
    ) -> Result<Zone<W>, Error> {
        for _ in 0..self.reader.read_number()? {
            let cell = self.reader.read_number()?;
            zone.inner = zone.inner | self.validate_empty_cell(node, cell)?;
        }
        let is_forcing = self
            .board
            .iter_open_lines(node.stones[DEFENDER])
            .all(|line| (line & zone.inner).iter().nth(1).is_some());
        ensure(is_forcing, "the attacker could win before the defender's threat")?;
        Ok(zone)
    }

    fn notify_listener(&mut self, create_event: impl FnOnce() -> Event) {
        if let Some(listener) = &mut self.listener {
            listener(create_event());
        }
    }

    fn get_empty_cells(&self, node: &Node<W>) -> CellSet<W> {
        self.board.all - node.stones[ATTACKER] - node.stones[DEFENDER]
    }

    fn validate_empty_cell(&self, node: &Node<W>, cell: usize) -> Result<CellSet<W>, Error> {
        ensure(self.get_empty_cells(node).contains(cell), "a cell is taken or off the board")?;
        Ok(CellSet::from_cell(cell))
    }

    fn read_flag(&mut self) -> Result<bool, Error> {
        let flag = self.reader.read_number()?;
        ensure(flag <= 1, "a flag is neither 0 nor 1").map(|()| flag == 1)
    }
}
