//! Candidate board encodings, derived from the constants in a program's source.

use super::board_shape::{BlankEncoding, BoardShape};
use super::overrides::{BoardLayout, Overrides, PlayableSides};
use crate::protocol::{Description, Language};
use crate::static_analysis::{CELL_SYMBOL, DataFlowGraph};
use crate::value::{deduplicate, get_name, is_nullish, is_scalar};
use noughts_engine::Side;
use serde_json::{Value, json};
use std::collections::BTreeSet;

const MAX_MARK_PAIR_COUNT: usize = 6;

pub struct BoardEncodings {
    /// The candidate values for X and for O.
    pub mark_pairs: Vec<[Value; 2]>,
    /// Whether the source or the overrides identify the marks.
    pub has_marks: bool,
    /// The encodings of the board literals and board variables.
    samples: Vec<(BoardShape, BlankEncoding)>,
    /// The values that are stored in list elements or compared with them.
    cell_values: Vec<Value>,
    constants: Vec<Value>,
    is_python: bool,
}

fn is_common_blank(value: &Value) -> bool {
    is_nullish(value)
        || *value == 0
        || ["", " ", "_", "-", ".", "*"].iter().any(|text| value == text)
}

fn is_x(mark: &Value) -> bool {
    let text = mark.as_str().or_else(|| get_name(mark)?.rsplit('.').next());
    text.is_some_and(|text| text.trim().eq_ignore_ascii_case("x"))
}

impl BoardEncodings {
    pub fn new(description: &Description, flows: &DataFlowGraph, overrides: &Overrides) -> Self {
        let parse_sample = |board: &Value| {
            Some((BoardShape::from_sample(board)?, BlankEncoding::from_sample(board)?))
        };
        let samples = deduplicate(flows.iter_constants().filter_map(parse_sample));
        let constants =
            deduplicate(flows.iter_constants().filter(|value| is_scalar(value)).cloned());
        let stored_values = flows.find_reaching_values(CELL_SYMBOL, &|_| true).values;
        let cell_values = deduplicate(
            [stored_values, flows.list_compared_values(CELL_SYMBOL)]
                .concat()
                .into_iter()
                .filter(is_scalar),
        );
        let common_pairs = [
            [json!("X"), json!("O")],
            [json!("x"), json!("o")],
            [json!("X"), json!("0")],
            [json!(-1), json!(1)],
            [json!(1), json!(2)],
        ];
        let has_both =
            |values: &[Value], pair: &[Value; 2]| pair.iter().all(|mark| values.contains(mark));
        let is_blank = |value: &Value| {
            let is_sampled =
                samples.iter().any(|(_, blank)| *blank == BlankEncoding::Constant(value.clone()));
            is_sampled || is_common_blank(value) && (*value != 0 || samples.is_empty())
        };
        let marks: Vec<&Value> = cell_values.iter().filter(|value| !is_blank(value)).collect();
        let mut mark_pairs: Vec<[Value; 2]> =
            common_pairs.iter().filter(|pair| has_both(&cell_values, pair)).cloned().collect();
        mark_pairs
            .extend(common_pairs[..3].iter().filter(|pair| has_both(&constants, pair)).cloned());
        for (index, &second) in marks.iter().enumerate() {
            let has_same_type =
                |first: &&&Value| std::mem::discriminant(**first) == std::mem::discriminant(second);
            for &first in marks[..index].iter().filter(has_same_type) {
                let [x_mark, o_mark] = if is_x(second) { [second, first] } else { [first, second] };
                if !mark_pairs.contains(&[o_mark.clone(), x_mark.clone()]) {
                    mark_pairs.push([x_mark.clone(), o_mark.clone()]);
                }
            }
        }
        let has_marks = !mark_pairs.is_empty() || overrides.marks.is_some();
        if mark_pairs.is_empty()
            || samples.iter().any(|(_, blank)| *blank == BlankEncoding::Constant(json!(0)))
        {
            mark_pairs
                .extend([&common_pairs[3], &common_pairs[4], &common_pairs[0]].map(Clone::clone));
        }
        let mut mark_pairs =
            overrides.marks.clone().map_or(deduplicate(mark_pairs), |marks| vec![marks]);
        mark_pairs.truncate(MAX_MARK_PAIR_COUNT);
        let is_python = description.language == Language::Python;
        Self { mark_pairs, has_marks, samples, cell_values, constants, is_python }
    }

    /// Lists the assignments of `pair` to X and O, each with the sides that the function plays. If
    /// neither mark is an X, the program's own mark is treated as O.
    pub fn list_side_assignments(
        pair: &[Value; 2],
        overrides: &Overrides,
    ) -> Vec<([Value; 2], PlayableSides)> {
        let (pair, swapped_pair) = (pair.clone(), [pair[1].clone(), pair[0].clone()]);
        let is_named = is_x(&pair[0]) || overrides.marks.is_some();
        let mut assignments =
            vec![(pair.clone(), PlayableSides::Both), (pair.clone(), PlayableSides::Only(Side::O))];
        assignments.push(match is_named || overrides.sides == Some(PlayableSides::Only(Side::X)) {
            true => (pair, PlayableSides::Only(Side::X)),
            false => (swapped_pair.clone(), PlayableSides::Only(Side::O)),
        });
        if !is_named {
            assignments.extend(
                [PlayableSides::Both]
                    .into_iter()
                    .chain(overrides.sides)
                    .map(|sides| (swapped_pair.clone(), sides)),
            );
        }
        assignments.retain(|(_, sides)| overrides.sides.is_none_or(|expected| expected == *sides));
        deduplicate(assignments)
    }

    /// Lists the candidate encodings. `board_value` is the loaded value of the board variable, and
    /// `uses` are the use kinds of the board.
    pub fn list_board_encodings(
        &self,
        board_value: Option<&Value>,
        uses: &BTreeSet<&str>,
        overrides: &Overrides,
    ) -> Vec<(BoardShape, BlankEncoding)> {
        let is_nested =
            overrides.layout.map_or(uses.contains("nested"), |layout| layout != BoardLayout::Flat);
        let mut shapes: Vec<BoardShape> =
            self.samples.iter().map(|(shape, _)| shape.clone()).collect();
        shapes.extend(uses.contains("matrix").then(BoardShape::new_matrix));
        shapes.extend(if is_nested {
            [BoardShape::new_nested(), BoardShape::new_flat()]
        } else {
            [BoardShape::new_flat(), BoardShape::new_nested()]
        });
        if self.samples.is_empty() && !is_nested && overrides.layout.is_none() {
            shapes.extend(BoardShape::list_uncommon_flat_shapes(self.is_python));
        }
        let mut shapes = board_value
            .and_then(BoardShape::from_sample)
            .map_or(deduplicate(shapes), |shape| vec![shape]);
        shapes.retain(|shape| overrides.layout.is_none() || shape.is_nested() == is_nested);
        let blanks = self.list_blank_encodings(board_value, overrides);
        let pair_with_blanks = |shape: &BoardShape| {
            blanks.iter().map(|blank| (shape.clone(), blank.clone())).collect::<Vec<_>>()
        };
        shapes.iter().flat_map(pair_with_blanks).collect()
    }

    fn list_blank_encodings(
        &self,
        board_value: Option<&Value>,
        overrides: &Overrides,
    ) -> Vec<BlankEncoding> {
        if let Some(blank) = &overrides.blank {
            let first_number =
                overrides.numbering.is_some_and(|numbering| numbering.is_one_based).into();
            let numbered = BlankEncoding::Numbered { first_number, is_string: false };
            return vec![if blank == "index" {
                numbered
            } else {
                BlankEncoding::Constant(blank.clone())
            }];
        }
        let filter_common_blanks = |values: &[Value]| -> Vec<BlankEncoding> {
            values
                .iter()
                .filter(|value| is_common_blank(value))
                .cloned()
                .map(BlankEncoding::Constant)
                .collect()
        };
        let mut blanks: Vec<BlankEncoding> =
            board_value.and_then(BlankEncoding::from_sample).into_iter().collect();
        blanks.extend(self.samples.iter().map(|(_, blank)| blank.clone()));
        let has_sample = !blanks.is_empty();
        blanks.extend(filter_common_blanks(&self.cell_values));
        if !has_sample {
            let [zero_based, one_based, one_based_string, _] = BlankEncoding::NUMBERED;
            blanks.extend([zero_based, BlankEncoding::Constant(Value::Null)]);
            blanks.extend(
                filter_common_blanks(&self.constants)
                    .into_iter()
                    .chain([one_based, one_based_string]),
            );
        }
        deduplicate(blanks)
    }
}
