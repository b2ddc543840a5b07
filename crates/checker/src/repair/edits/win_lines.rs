//! Edits of literal cell indices that should form the winning lines: it corrects a triple that is
//! not a line, and adds a line that is absent.

use super::generator::{EditKind, Generator};
use crate::oracle::LINES;
use crate::repair::syntax::Code;
use std::ops::Range;

/// A cell that one number denotes, or two as its row and column. These are their token indices.
type CellLiteral = Vec<usize>;

/// The code that tests one line.
struct Group {
    range: Range<usize>,
    cells: Vec<CellLiteral>,
    /// The separator between it and the next group, or `None` if it is a whole statement.
    separator: Option<&'static str>,
}

pub fn add_edits(generator: &mut Generator) {
    let code = generator.code;
    let groups: Vec<Group> =
        generator.statement_ids.iter().flat_map(|&id| list_groups(code, id)).collect();
    for groups in groups.chunk_by(|left, right| {
        code.get_scope(left.range.start) == code.get_scope(right.range.start)
    }) {
        let count_lines = |base: usize| {
            groups.iter().filter(|group| find_line(code, group, base, None).is_some()).count()
        };
        let base = usize::from(count_lines(1) > count_lines(0));
        let present_lines: Vec<usize> =
            groups.iter().filter_map(|group| find_line(code, group, base, None)).collect();
        for group in groups.iter().filter(|_| !present_lines.is_empty()) {
            let own_line = find_line(code, group, base, None);
            let is_duplicate = present_lines.iter().filter(|&&line| Some(line) == own_line).count()
                > 1
                && present_lines.len() <= 8;
            if own_line.is_none() || is_duplicate {
                add_corrections(generator, group, base, &present_lines);
            }
        }
        if let Some(template) =
            groups.iter().rfind(|group| find_line(code, group, base, None).is_some())
        {
            for line in (0..LINES.len()).filter(|line| !present_lines.contains(line)) {
                // Loops usually cover the rows and columns, and literals the diagonals.
                add_line(
                    generator,
                    template,
                    base,
                    line,
                    if line >= 6 || present_lines.len() > 2 { -1.0 } else { 6.0 },
                );
            }
        }
    }
}

fn list_groups(code: &Code, id: usize) -> Vec<Group> {
    let header = code.get_header(id);
    let owns_token = |index: &usize| code.get_statement_id(*index) == Some(id);
    let is_triple =
        |index: &usize| code.is_any(*index, "( [ {") && code.list_items(*index).len() == 3;
    let build_group = |range: Range<usize>, separator| Group {
        cells: list_cells(code, range.clone()),
        range,
        separator,
    };
    let triples = header
        .clone()
        .filter(owns_token)
        .filter(is_triple)
        .map(|index| build_group(index..code.skip_token(index), Some(",")));
    let mut groups: Vec<Group> = triples
        .filter(|group| group.cells.len() == 3 && !code.is_name(group.range.start.wrapping_sub(1)))
        .collect();
    if groups.is_empty() && (code.is_simple(id) || code.get_condition(id).is_some()) {
        let mut range =
            code.get_condition(id).unwrap_or(header.start + 1..code.get_expression(id).end);
        while code.get_text(range.start) == "(" && code.skip_token(range.start) == range.end {
            range = range.start + 1..range.end - 1;
        }
        let disjuncts = code.split_range(range, "|| or");
        groups = match disjuncts.len() {
            1 => vec![Group { range: code.get_range(id), ..build_group(header, None) }],
            _ => disjuncts
                .into_iter()
                .map(|range| build_group(range, Some(if code.is_python() { " or" } else { " ||" })))
                .collect(),
        };
    }
    groups.retain(|group| (3..=6).contains(&group.cells.len()));
    groups
}

fn list_cells(code: &Code, range: Range<usize>) -> Vec<CellLiteral> {
    let is_index = |index: usize| {
        code.get_text(index).len() == 1
            && code.get_text(index).parse::<u8>().is_ok()
            && code.is_any(index.wrapping_sub(1), "( [ { ,")
            && code.is_any(index + 1, ") ] } ,")
    };
    let mut cells: Vec<CellLiteral> = Vec::new();
    for index in range.filter(|&index| is_index(index)) {
        let is_column = |row: usize| {
            row + 3 == index && code.get_text(row + 1) == "]"
                || row + 2 == index
                    && code.is_any(row - 1, "( [ {")
                    && code.is_any(index + 1, ") ] }")
        };
        match cells.last_mut() {
            Some(cell) if cell.len() == 1 && is_column(cell[0]) => cell.push(index),
            _ => cells.push(vec![index]),
        }
    }
    cells
}

/// The row-major index of `cell`, whose numbers count from `base`. `change` replaces the number at
/// one token index.
fn decode_cell(
    code: &Code,
    cell: &CellLiteral,
    base: usize,
    change: Option<(usize, usize)>,
) -> Option<usize> {
    cell.iter().try_fold(0, |row, &index| {
        let number = change
            .filter(|change| change.0 == index)
            .map(|change| change.1)
            .or(code.get_text(index).parse().ok())?;
        Some(row * 3 + number.checked_sub(base).filter(|&number| cell.len() == 1 || number < 3)?)
    })
}

/// The index into `LINES` of the line that `group` covers exactly.
fn find_line(
    code: &Code,
    group: &Group,
    base: usize,
    change: Option<(usize, usize)>,
) -> Option<usize> {
    let cells: Vec<usize> = group
        .cells
        .iter()
        .map(|cell| decode_cell(code, cell, base, change))
        .collect::<Option<_>>()?;
    LINES.iter().position(|line| {
        cells.iter().all(|cell| line.contains(cell)) && line.iter().all(|cell| cells.contains(cell))
    })
}

fn add_corrections(generator: &mut Generator, group: &Group, base: usize, present_lines: &[usize]) {
    for (&index, number) in group
        .cells
        .iter()
        .flatten()
        .flat_map(|index| (base..base + 9).map(move |number| (index, number)))
    {
        if let Some(line) = find_line(generator.code, group, base, Some((index, number))) {
            let cost = if present_lines.contains(&line) { 2.0 } else { -1.5 };
            generator.add_replacement(
                EditKind::WinLine(line),
                cost,
                index..index + 1,
                &number.to_string(),
            );
        }
    }
}

/// Adds a copy of `template` that tests `LINES[line]`.
fn add_line(generator: &mut Generator, template: &Group, base: usize, line: usize, cost: f32) {
    let code = generator.code;
    let (Some(template_line), Some(id)) =
        (find_line(code, template, base, None), code.get_statement_id(template.range.start))
    else {
        return;
    };
    let bytes = code.get_bytes(template.range.clone());
    let mut text = code.text[bytes.clone()].to_owned();
    for cell in list_cells(code, template.range.clone()) {
        let position = LINES[template_line]
            .iter()
            .position(|&other| decode_cell(code, &cell, base, None) == Some(other));
        let Some(new_cell) = position.map(|position| LINES[line][position]) else { continue };
        let numbers =
            if cell.len() == 1 { vec![new_cell] } else { vec![new_cell / 3, new_cell % 3] };
        for (&index, number) in cell.iter().zip(numbers) {
            let offset = code.tokens[index].start - bytes.start;
            text.replace_range(offset..offset + 1, &(number + base).to_string());
        }
    }
    let splice = match template.separator {
        Some(separator) => (bytes.end..bytes.end, format!("{separator} {text}")),
        None => generator.insert_after(
            id,
            &text.replace(&format!("\n{}", code.get_indent(template.range.start)), "\n"),
        ),
    };
    generator.add_splices(EditKind::WinLine(line), cost, template.range.start, vec![splice]);
}
