//! Opens a text file or a workbook, and reads ahead until a schema can be inferred.

use super::hints::quote_argument;
use super::layout::LayoutArgs;
use super::sniff::{FormatSniffer, MAX_SAMPLE_LINE_COUNT, SniffResult, diagnose_layout};
use super::worksheet_padding::{create_missing_cells_error, pad_worksheet};
use anyhow::{Context, Result, anyhow, bail, ensure};
use noughts_io::text::LineReader;
use noughts_rows::line_buffer::LineBuffer;
use noughts_rows::options::InputOptions;
use noughts_workbook::{Worksheet, ZIP_SIGNATURE, read_worksheets};
use std::io::{self, BufRead, IsTerminal};
use std::path::Path;
use std::time::Duration;

/// After this long without input, the writer of a pipe may be blocked waiting for a result.
const PIPE_IDLE_TIMEOUT: Duration = Duration::from_millis(150);
const MAX_SAMPLE_BYTES: usize = 8 << 20;
/// If at least this many sampled rows all fail to parse, one error is reported for the whole file.
const MIN_FILE_ERROR_ROW_COUNT: usize = 100;

/// Returns the lines of `reader`, which reads `path`, with their format and schema.
pub fn open_input(
    mut reader: impl BufRead + Send + 'static,
    path: &Path,
    options: &InputOptions,
    layout: &LayoutArgs,
) -> Result<(LineBuffer, SniffResult)> {
    if reader.fill_buf().context("it cannot be read")?.starts_with(ZIP_SIGNATURE) {
        let worksheets = read_worksheets(&mut reader, layout.sheet.as_deref())?;
        return select_worksheet(worksheets, path, options, layout);
    }
    ensure!(layout.sheet.is_none(), "--sheet is given, but this is not an .xlsx workbook");
    let mut line_buffer = LineBuffer::spawn_reader(LineReader::new(reader))?;
    let sniff_result = sniff_input(&mut line_buffer, path, options, layout)?;
    Ok((line_buffer, sniff_result))
}

/// Selects the only worksheet, or the only one that holds positions.
fn select_worksheet(
    worksheets: Vec<Worksheet>,
    path: &Path,
    options: &InputOptions,
    layout: &LayoutArgs,
) -> Result<(LineBuffer, SniffResult)> {
    let mut candidates = Vec::new();
    let is_readable =
        |sniff_result: &SniffResult| find_error_if_all_rows_fail(sniff_result).is_none();
    for worksheet in worksheets {
        let mut line_buffer =
            LineBuffer::from_worksheet(pad_worksheet(&worksheet, options, layout)?);
        let mut sniff_result = sniff_input(&mut line_buffer, path, options, layout);
        // Without `--game`, four stored cells of a 3×3 board would be readable as a 2×2 board.
        if (options.game.is_none() || !sniff_result.as_ref().is_ok_and(is_readable))
            && let Some(error) = create_missing_cells_error(&worksheet, options, layout)
        {
            sniff_result = Err(error);
        }
        candidates.push((worksheet.name, line_buffer, sniff_result));
    }
    let readable_indices: Vec<usize> = (0..candidates.len())
        .filter(|&index| candidates[index].2.as_ref().is_ok_and(is_readable))
        .collect();
    let index = match (candidates.len(), &readable_indices[..]) {
        (0, _) => bail!("it holds no positions: every worksheet that was read is empty"),
        (1, _) => 0,
        (_, &[index]) => index,
        (sheet_count, _) => {
            let flags: Vec<String> = candidates
                .iter()
                .map(|(name, ..)| format!("--sheet {}", quote_argument(name)))
                .collect();
            bail!(
                "{} of its {sheet_count} worksheets hold positions that can be read: select one with {}",
                readable_indices.len(),
                flags.join(" or ")
            );
        }
    };
    let (name, line_buffer, sniff_result) = candidates.remove(index);
    let mut sniff_result = sniff_result.with_context(|| format!("sheet {name:?}"))?;
    sniff_result.description.insert(0, format!("sheet {name:?}"));
    let describe_skipped = |(name, ..): &(String, _, _)| {
        format!("not used: sheet {name:?}, in which no position can be read")
    };
    sniff_result.description.extend(candidates.iter().map(describe_skipped));
    Ok((line_buffer, sniff_result))
}

/// Reads ahead until the sample is full, and sniffs it. If a pipe is idle for `PIPE_IDLE_TIMEOUT`
/// first, the lines so far are used, provided that they determine one schema.
fn sniff_input(
    line_buffer: &mut LineBuffer,
    path: &Path,
    options: &InputOptions,
    layout: &LayoutArgs,
) -> Result<SniffResult> {
    let is_stdin = path == Path::new("-");
    let timeout = (is_stdin || !path.is_file()).then_some(PIPE_IDLE_TIMEOUT);
    let is_interactive = is_stdin && io::stdin().is_terminal();
    let is_sample_full = |line_buffer: &LineBuffer| {
        let lines = line_buffer.buffered_lines();
        lines.len() > MAX_SAMPLE_LINE_COUNT
            || lines.iter().map(|line| line.text.len()).sum::<usize>() > MAX_SAMPLE_BYTES
    };
    loop {
        line_buffer.wait_for_lines(None);
        while !is_sample_full(line_buffer) && line_buffer.wait_for_lines(timeout) {}
        ensure!(
            !line_buffer.buffered_lines().iter().take(20).any(|line| line.text.contains('\0')),
            "this is not a text file, as it contains NUL bytes; save a spreadsheet as .xlsx or CSV"
        );
        line_buffer.take_error().map_err(|error| anyhow!("it cannot be read: {error}"))?;
        let sniff_result = FormatSniffer { line_buffer, options, layout }.sniff();
        let is_final = line_buffer.has_ended() || is_sample_full(line_buffer);
        let first_error = sniff_result.as_ref().ok().and_then(find_error_if_all_rows_fail);
        if is_final
            && (sniff_result.is_err() || first_error.is_some())
            && !layout.has_column_overrides()
            && let Some(cause) = diagnose_layout(line_buffer)
        {
            bail!(cause);
        }
        match (sniff_result, first_error) {
            (Ok(sniff_result), Some(error))
                if is_final && sniff_result.table.rows.len() >= MIN_FILE_ERROR_ROW_COUNT =>
            {
                return Err(error.context("none of its first rows can be read"));
            }
            (Ok(sniff_result), error) if is_interactive || error.is_none() => {
                return Ok(sniff_result);
            }
            (sniff_result, _) if is_final => return sniff_result,
            _ => {}
        }
    }
}

/// Returns the first row's error if every sampled row fails to parse, and otherwise `None`.
fn find_error_if_all_rows_fail(sniff_result: &SniffResult) -> Option<anyhow::Error> {
    let mut rows = sniff_result.table.rows.iter();
    let Some(first_row) = rows.next() else { return Some(anyhow!("there are no rows")) };
    let error = sniff_result.schema.parse_row(first_row).err()?;
    rows.all(|row| sniff_result.schema.parse_row(row).is_err())
        .then(|| error.context(format!("line {}", first_row.line)))
}
