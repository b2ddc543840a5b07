//! Renders a game as lines that fit the terminal window.

use super::state::ScreenState;
use crate::terminal::board::{self, Layout};
use crate::terminal::screen::Size;
use crate::terminal::{Palette, TextStyle, format};
use noughts_engine::Cell;

const KEY_HELP: &str =
    "Arrows+Enter, click or type a cell · h hint, u undo, v values, n new, q quit";
/// The line count above the board, and the minimum below it: the prompt and one more line.
const HEADER_LINE_COUNT: usize = 1;
const MIN_FOOTER_LINE_COUNT: usize = 2;
/// The minimum window width, which fits the prompt and its input.
const MIN_COLUMN_COUNT: usize = 24;

pub struct View {
    layout: Layout,
    window: Size,
}

pub struct WindowTooSmall {
    window: Size,
    required_size: Size,
}

impl View {
    /// Selects the largest layout in which the board and the prompt fit `window`.
    pub fn fit_to_window(state: &ScreenState, window: Size) -> Result<Self, WindowTooSmall> {
        let rules = state.session.position().rules();
        let (mut large, compact) = (Layout::new(rules), Layout::new_compact(rules));
        let mut medium = compact;
        if state.shows_values {
            (large, medium) = (large.with_value_width(), compact.with_value_width());
        }
        let fits_window = |&layout: &Layout| {
            let required_size = compute_required_size(layout);
            required_size.columns <= window.columns && required_size.lines <= window.lines
        };
        match [large, medium, compact].into_iter().find(fits_window) {
            Some(layout) => Ok(Self { layout, window }),
            None => Err(WindowTooSmall { window, required_size: compute_required_size(compact) }),
        }
    }

    pub fn cell_at(&self, column: usize, line: usize) -> Option<Cell> {
        self.layout.find_cell_at(column, line.checked_sub(HEADER_LINE_COUNT)?)
    }

    /// Renders the lines in order of importance, since a short window truncates the last ones.
    pub fn draw(&self, state: &ScreenState, input_buffer: &str, palette: Palette) -> Vec<String> {
        let (session, values) = (&*state.session, state.get_visible_analysis());
        let position = session.position();
        let winning_cells = position.winning_lines().concat();
        let get_brackets = |cell: Cell| {
            if winning_cells.contains(&cell) {
                Some(['*', '*'])
            } else if state.cursor == cell && position.outcome().is_none() {
                Some(['[', ']'])
            } else {
                (session.last_move() == Some(cell)).then_some(['(', ')'])
            }
        };
        let get_annotation = |cell| board::format_move_value(values?, position.turn(), cell);
        let status = match session.format_outcome() {
            Some(outcome_text) => outcome_text,
            None if state.is_searching() => "Thinking…".into(),
            None => format!("Your move: {input_buffer}"),
        };
        let wrap_styled = |tone: TextStyle, text: &str| -> Vec<String> {
            let lines = textwrap::wrap(text, self.window.columns);
            lines.iter().map(|line| palette.apply_style(tone, line)).collect()
        };

        let format_introduction = session.format_introduction();
        let mut lines = vec![truncate_to_width(&format_introduction, self.window.columns)];
        lines.extend(self.layout.draw(position, palette, &get_annotation, &get_brackets));
        let prompt = palette.apply_style(TextStyle::Bold, &status);
        if status.chars().count() + 2 + state.message.chars().count() <= self.window.columns {
            lines.push(format!("{prompt}  {}", state.message));
        } else {
            lines.push(prompt);
            lines.extend(wrap_styled(TextStyle::Plain, &state.message));
        }
        lines.extend(wrap_styled(TextStyle::Dim, KEY_HELP));
        if let Some(values) = values {
            lines.extend(wrap_styled(
                TextStyle::Plain,
                &format::format_solution(position, &values.solution),
            ));
            lines.extend(wrap_styled(TextStyle::Dim, &board::format_legend(position.turn())));
        }
        lines
    }
}

impl WindowTooSmall {
    pub fn draw(&self) -> Vec<String> {
        let Size { columns, lines } = self.required_size;
        let message =
            format!("Window too small: the game needs {columns}×{lines}. Enlarge it, or press q.");
        textwrap::wrap(&message, self.window.columns).into_iter().map(String::from).collect()
    }
}

fn compute_required_size(layout: Layout) -> Size {
    Size {
        columns: layout.width().max(MIN_COLUMN_COUNT),
        lines: HEADER_LINE_COUNT + layout.height() + MIN_FOOTER_LINE_COUNT,
    }
}

fn truncate_to_width(text: &str, columns: usize) -> String {
    let options = textwrap::Options::new(columns).wrap_algorithm(textwrap::WrapAlgorithm::FirstFit);
    textwrap::wrap(text, options).swap_remove(0).into()
}
