//! A calling convention: the function to call, its board encoding, and its move notation.

use super::board_shape::{BlankEncoding, BoardShape};
use super::move_notation::MoveNotation;
use super::overrides::{PlayableSides, ReturnKind};
use super::roles::Role;
use crate::oracle::{Grid, TestPosition, transpose_cell};
use crate::protocol::{Call, CallTraceRequest, FailureKind, Language, Reply};
use crate::trace_analysis::{SearchTree, TraceEncoding};
use crate::value::{encode_named, format_literal, get_name, is_nullish};
use noughts_engine::Side;
use noughts_messages::Message;
use serde_json::{Value, json};

/// The confidence that a convention supplies every input that the function needs.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Confidence {
    /// Some input is guessed, so only optimal play confirms the convention.
    Guessed,
    /// Static analysis explains every input.
    Inferred,
    /// A course or the user specifies the convention, so every failure is the program's fault.
    Specified,
}

#[derive(Clone, Debug, PartialEq)]
pub struct CallingConvention {
    pub language: Language,
    /// The run-time path of the function.
    pub function: String,
    pub signature: String,
    pub arguments: Vec<Role>,
    /// The paths of the variables that hold the board.
    pub board_variables: Vec<String>,
    /// The paths and roles of the other variables that are assigned before each call.
    pub variable_roles: Vec<(String, Role)>,
    /// The paths of the variables in which the function may store its move.
    pub output_variables: Vec<String>,
    pub shape: BoardShape,
    /// Whether the board is indexed as `board[column][row]`.
    pub is_column_major: bool,
    /// The values for X and for O.
    pub marks: [Value; 2],
    pub blank: BlankEncoding,
    pub sides: PlayableSides,
    pub notation: MoveNotation,
    /// Whether the move's row, and its column, are counted from the opposite edge, like the rows of
    /// a numeric keypad.
    pub reversed_axes: [bool; 2],
    pub returns: ReturnKind,
    pub confidence: Confidence,
    /// Whether to ignore a crash after an optimal move, which a missing window may have caused.
    pub tolerates_ui_errors: bool,
}

impl CallingConvention {
    /// The grid and side to move that the function receives for `position`. Swaps the marks if the
    /// function plays only the other side.
    pub fn orient_position(&self, position: &TestPosition) -> (Grid, Side) {
        match self.sides {
            PlayableSides::Only(side) if side != position.turn => {
                (position.grid.swap_marks(), side)
            }
            _ => (position.grid, position.turn),
        }
    }

    /// Whether the function receives the opponent's move, and applies it before its own.
    pub fn takes_opponent_move(&self) -> bool {
        self.arguments.iter().any(Role::is_last_move)
    }

    pub fn writes_move_to_board(&self) -> bool {
        self.notation == MoveNotation::InPlace
    }

    pub fn supports_position(&self, position: &TestPosition) -> bool {
        position.empty_count < 9 || !self.takes_opponent_move()
    }

    /// Maps an `index` in the program's flattened board to a grid cell. The mapping is its own
    /// inverse.
    pub fn map_cell_index(&self, index: usize) -> usize {
        if self.is_column_major { transpose_cell(index) } else { index }
    }

    fn encode_cells(&self, grid: &Grid) -> [Value; 9] {
        std::array::from_fn(|index| match grid.0[self.map_cell_index(index)] {
            Some(side) => self.marks[side as usize].clone(),
            None => self.blank.encode_at(index),
        })
    }

    pub fn encode_board(&self, grid: &Grid) -> Value {
        match self.language {
            Language::Command => grid.to_text().into(),
            _ => self.shape.fill_cells(self.encode_cells(grid)),
        }
    }

    pub fn build_call(&self, position: &TestPosition) -> Call {
        let (mut grid, turn) = self.orient_position(position);
        let last_move =
            grid.0.iter().position(|&mark| mark == Some(turn.other())).unwrap_or_default();
        if self.takes_opponent_move() {
            grid.0[last_move] = None;
        }
        let resolve_role = |role: &Role| {
            role.resolve_value(&self.marks, &grid, turn, self.map_cell_index(last_move))
        };
        let assignments =
            self.variable_roles.iter().map(|(path, role)| (path.clone(), resolve_role(role)));
        Call {
            assignments: assignments.collect(),
            output_paths: self.output_variables.clone(),
            // In a real game the program plays one side, so its caches may be valid for that side
            // only.
            cache_id: Some(position.turn as usize),
            empty_count: position.empty_count,
            ..self.build_named_call(
                &self.function,
                &grid,
                self.arguments.iter().map(resolve_role).collect(),
            )
        }
    }

    /// Builds a call with cleared caches that records up to `max_visit_count` calls of the
    /// functions in `search_names`.
    pub fn build_traced_call(
        &self,
        position: &TestPosition,
        search_names: &[String],
        max_visit_count: usize,
    ) -> Call {
        let request = CallTraceRequest { function_names: search_names.to_vec(), max_visit_count };
        Call { trace_request: Some(request), cache_id: None, ..self.build_call(position) }
    }

    pub fn build_named_call(&self, function: &str, grid: &Grid, args: Vec<Value>) -> Call {
        Call {
            function: function.into(),
            args,
            board_paths: self.board_variables.clone(),
            board: self.encode_board(grid),
            ..Call::default()
        }
    }

    /// Lists the cells in which `board` differs from `position`, with their new values.
    pub fn list_changed_cells(
        &self,
        board: &Value,
        position: &TestPosition,
    ) -> Option<Vec<(usize, Value)>> {
        let cell_pairs = self
            .encode_cells(&self.orient_position(position).0)
            .into_iter()
            .zip(BoardShape::extract_cells(board)?);
        let changed_cells =
            cell_pairs.enumerate().filter(|(_, (old_value, new_value))| old_value != new_value);
        Some(
            changed_cells
                .map(|(index, (_, new_value))| (self.map_cell_index(index), new_value))
                .collect(),
        )
    }

    /// Decodes the grid cell of the move in `reply`. The cell may be occupied.
    pub fn decode_move(&self, reply: &Reply, position: &TestPosition) -> Option<usize> {
        let board = match &self.notation {
            MoveNotation::InPlace => reply.board.clone()?,
            MoveNotation::NewBoard(pointer) => pointer.resolve(reply)?,
            notation => {
                let keys = self.shape.list_keys();
                let is_unwrapped =
                    notation.get_pointer().is_some_and(|pointer| pointer.resolve(reply).is_none());
                let decode_unwrapped =
                    || notation.to_unwrapped().filter(|_| is_unwrapped)?.decode_index(reply, &keys);
                let index = notation.decode_index(reply, &keys).or_else(decode_unwrapped)?;
                let orient_coordinate = |axis: usize, coordinate: usize| {
                    if self.reversed_axes[axis] { 2 - coordinate } else { coordinate }
                };
                let (row, column) =
                    (orient_coordinate(0, index / 3), orient_coordinate(1, index % 3));
                return Some(self.map_cell_index(row * 3 + column));
            }
        };
        match &self.list_changed_cells(&board, position)?[..] {
            [(cell, mark)] if *mark == self.marks[self.orient_position(position).1 as usize] => {
                Some(*cell)
            }
            _ => None,
        }
    }

    /// Builds the search tree of a traced `reply`. Returns `None` if a traced board contains a
    /// value other than this convention's marks and blanks, which shows that the encoding is wrong.
    pub fn build_search_tree(&self, reply: &Reply, position: &TestPosition) -> Option<SearchTree> {
        let (trace, (grid, turn)) = (&reply.trace, self.orient_position(position));
        let encoding = TraceEncoding::new(
            trace,
            &self.marks,
            std::array::from_fn(|index| self.map_cell_index(index)),
        );
        for (board, visit_grid) in
            trace.visits.iter().filter_map(|visit| encoding.find_board(visit, &grid))
        {
            let decode_cell =
                |cell: char| trace.cell_values.get((cell as usize).wrapping_sub('0' as usize));
            if !board.chars().map(decode_cell).eq(self.encode_cells(&visit_grid).iter().map(Some)) {
                return None;
            }
        }
        let direct_tree = SearchTree::new(trace, &encoding, grid, turn);
        // The search may work on a copy of the board with a different encoding.
        let build_with_inferred_encoding =
            || SearchTree::new(trace, &TraceEncoding::infer(trace, &grid)?, grid, turn);
        let has_moves = |tree: &SearchTree| !tree.root.children.is_empty();
        let tree = match direct_tree {
            Some(tree) if has_moves(&tree) => tree,
            other => build_with_inferred_encoding().filter(has_moves).or(other)?,
        };
        Some(SearchTree {
            played_cell: self.decode_move(reply, position),
            failure: reply.failure.clone(),
            returns_value: self.returns == ReturnKind::Value,
            ..tree
        })
    }

    /// Formats `call` as statements in the program's language.
    pub fn format_statements(&self, call: &Call) -> Vec<String> {
        let format_value = |value: &Value| format_literal(value, self.language);
        if self.language == Language::Command {
            let tokens =
                [&call.board, &call.args[1]].map(|token| token.as_str().unwrap_or_default());
            return vec![tokens.join(" ")];
        }
        let board = call.board_paths.first().cloned().unwrap_or_else(|| format_value(&call.board));
        let format_argument = |value: &Value| match get_name(value) {
            Some("board") => board.clone(),
            Some("default") => "…".into(),
            _ => format_value(value),
        };
        let arguments: Vec<String> = call.args.iter().map(format_argument).collect();
        let board_assignments = call.board_paths.iter().map(|path| (path, &call.board));
        let assignments =
            board_assignments.chain(call.assignments.iter().map(|(path, value)| (path, value)));
        assignments
            .map(|(path, value)| format!("{path} = {}", format_value(value)))
            .chain([format!("{}({})", call.function, arguments.join(", "))])
            .collect()
    }

    /// Formats the result in `reply`, or the modified board if there is none, in the program's
    /// language. Truncates it to 120 characters.
    pub fn format_result(&self, reply: &Reply) -> String {
        let variable_value =
            self.notation.get_pointer().and_then(|pointer| pointer.get_root(reply));
        let value = match &reply.board {
            Some(board) if self.notation == MoveNotation::InPlace || is_nullish(&reply.value) => {
                board
            }
            _ => variable_value.unwrap_or(&reply.value),
        };
        format_literal(value, self.language).chars().take(120).collect()
    }

    /// Describes `reply` as a clause that follows the call's statements.
    pub fn describe_outcome(&self, reply: &Reply) -> Message {
        let is_result_on_board = self.notation == MoveNotation::InPlace || is_nullish(&reply.value);
        match &reply.failure {
            Some(failure) if failure.kind == FailureKind::Timeout => {
                Message::new("outcome.timeout").with("reason", failure)
            }
            Some(failure) => Message::new("outcome.failed").with("reason", failure),
            None if is_result_on_board && reply.board.is_some() => {
                Message::new("outcome.board").with("value", self.format_result(reply))
            }
            None => Message::new("outcome.gave").with("value", self.format_result(reply)),
        }
    }

    /// Describes this convention for the report.
    pub fn describe(&self) -> Vec<Message> {
        if self.language == Language::Command {
            return vec![Message::new("read.command")];
        }
        let format_value = |value: &Value| format_literal(value, self.language);
        let layout_key = match self.shape.is_nested() {
            true if self.is_column_major => "read.columns",
            true => "read.rows",
            false if self.shape.list_keys().is_empty() => "read.flat",
            false => "read.keyed",
        };
        let blank = match &self.blank {
            BlankEncoding::Constant(blank) => format_value(blank),
            numbered => format!("{}…{}", numbered.encode_at(0), numbered.encode_at(8)),
        };
        let call_key =
            if self.notation == MoveNotation::InPlace { "read.written" } else { "read.call" };
        let mut messages = vec![
            Message::new(call_key).with("call", &self.signature),
            Message::new(layout_key)
                .with("x", format_value(&self.marks[0]))
                .with("o", format_value(&self.marks[1]))
                .with("blank", blank),
            match self.sides {
                PlayableSides::Both => Message::new("read.both"),
                PlayableSides::Only(side) => Message::new("read.only").with("side", side),
            },
        ];
        let variable_paths: Vec<&str> =
            self.variable_roles.iter().map(|(path, _)| path.as_str()).collect();
        let variables_message =
            Message::new("read.settings").with("names", variable_paths.join(", "));
        let numbering = self.notation.get_numbering();
        messages.extend((!variable_paths.is_empty()).then_some(variables_message));
        messages.extend(numbering.is_one_based.then(|| Message::new("read.from-one")));
        messages.extend(numbering.is_transposed.then(|| Message::new("read.swapped")));
        messages.extend(self.reversed_axes.contains(&true).then(|| Message::new("read.backwards")));
        messages.extend((self.returns == ReturnKind::Value).then(|| Message::new("read.values")));
        messages
    }

    /// The default convention: `function(board)` on a flat list of nine strings, for either side.
    pub fn new(language: Language, function: &str, signature: String) -> Self {
        Self {
            language,
            function: function.into(),
            signature,
            arguments: vec![Role::Fixed(encode_named("board"))],
            board_variables: Vec::new(),
            variable_roles: Vec::new(),
            output_variables: Vec::new(),
            shape: BoardShape::new_flat(),
            is_column_major: false,
            marks: [json!("X"), json!("O")],
            blank: BlankEncoding::Constant(json!("")),
            sides: PlayableSides::Both,
            notation: MoveNotation::InPlace,
            reversed_axes: [false; 2],
            returns: ReturnKind::Move,
            confidence: Confidence::Specified,
            tolerates_ui_errors: false,
        }
    }
}
