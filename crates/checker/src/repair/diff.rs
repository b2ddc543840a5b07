//! Line-based differences between two versions of a file.

use crate::source::Hunk;

const MAX_CONTEXT_LINE_COUNT: usize = 3;

/// Returns the hunks that turn `old_text` into `new_text`, in order. `file` is their file name.
pub fn compute_hunks(file: &str, old_text: &str, new_text: &str) -> Vec<Hunk> {
    let [old_lines, new_lines] =
        [old_text, new_text].map(|text| text.split('\n').collect::<Vec<_>>());
    let (mut hunks, mut old_index, mut new_index) = (Vec::new(), 0, 0);
    while old_index < old_lines.len() || new_index < new_lines.len() {
        if old_lines.get(old_index) == new_lines.get(new_index) {
            (old_index, new_index) = (old_index + 1, new_index + 1);
            continue;
        }
        let (old_rest, new_rest) = (&old_lines[old_index..], &new_lines[new_index..]);
        // The texts agree again at the nearest pair of equal lines, or at their ends.
        let mut splits =
            (1..).flat_map(|total| (0..=total).map(move |count| (count, total - count)));
        let is_synchronized = |&(old_count, new_count): &(usize, usize)| {
            let is_in_range = old_count <= old_rest.len() && new_count <= new_rest.len();
            is_in_range && old_rest.get(old_count) == new_rest.get(new_count)
        };
        let (old_count, new_count) = splits.find(is_synchronized).unwrap_or_default();
        let to_strings = |lines: &[&str]| lines.iter().map(|&line| line.into()).collect();
        hunks.push(Hunk {
            file: file.into(),
            line: old_index as u32 + 1,
            old_lines: to_strings(&old_rest[..old_count]),
            new_lines: to_strings(&new_rest[..new_count]),
        });
        (old_index, new_index) = (old_index + old_count, new_index + new_count);
    }
    hunks
}

/// Returns `text` with those of `hunks` applied that name `file`. They must be in order.
pub fn apply_hunks(file: &str, text: &str, hunks: &[Hunk]) -> String {
    let mut lines: Vec<&str> = text.split('\n').collect();
    for hunk in hunks.iter().rev().filter(|hunk| hunk.file == file) {
        let start = hunk.line as usize - 1;
        lines
            .splice(start..start + hunk.old_lines.len(), hunk.new_lines.iter().map(String::as_str));
    }
    lines.join("\n")
}

/// Formats the change from `old_text` to `new_text` as a unified diff of `file`, for `patch -p1`.
pub fn format_unified_diff(file: &str, old_text: &str, new_text: &str) -> String {
    // The marker is a part of the last line, which therefore differs from one with a newline.
    let mark_end = |text: &str| match text.strip_suffix('\n') {
        Some(text) => text.to_owned(),
        None => format!("{text}\0"),
    };
    let old_text = mark_end(old_text);
    let (old_lines, hunks) =
        (Vec::from_iter(old_text.split('\n')), compute_hunks(file, &old_text, &mark_end(new_text)));
    let get_range =
        |hunk: &Hunk| hunk.line as usize - 1..hunk.line as usize - 1 + hunk.old_lines.len();
    // A tab ends a file name that contains spaces.
    let terminator = if file.contains(' ') { "\t" } else { "" };
    let (mut diff, mut growth) =
        (format!("--- a/{file}{terminator}\n+++ b/{file}{terminator}\n"), 0);
    for group in hunks.chunk_by(|left, right| {
        get_range(right).start - get_range(left).end <= 2 * MAX_CONTEXT_LINE_COUNT
    }) {
        let (first, last) = (get_range(&group[0]).start, get_range(&group[group.len() - 1]).end);
        // A line that is not ASCII may have other bytes in the file, and would not match.
        let widen = |count: usize| first.saturating_sub(count)..(last + count).min(old_lines.len());
        let mut ranges = (1..=MAX_CONTEXT_LINE_COUNT).rev().map(widen);
        let range = ranges
            .find(|range| old_lines[range.clone()].iter().all(|line| line.is_ascii()))
            .unwrap_or(first..last);
        let (mut body, mut index) = (Vec::new(), range.start);
        for hunk in group {
            body.extend(
                old_lines[index..get_range(hunk).start].iter().map(|line| format!(" {line}\n")),
            );
            body.extend(hunk.old_lines.iter().map(|line| format!("-{line}\n")));
            body.extend(hunk.new_lines.iter().map(|line| format!("+{line}\n")));
            index = get_range(hunk).end;
        }
        body.extend(old_lines[index..range.end].iter().map(|line| format!(" {line}\n")));
        let new_count = body.iter().filter(|line| !line.starts_with('-')).count();
        let format_range =
            |start: usize, count: usize| format!("{},{count}", start + usize::from(count > 0));
        let new_start = range.start.saturating_add_signed(growth);
        diff += &format!(
            "@@ -{} +{} @@\n",
            format_range(range.start, range.len()),
            format_range(new_start, new_count)
        );
        diff += &body.concat().replace('\0', "\n\\ No newline at end of file");
        growth += new_count as isize - range.len() as isize;
    }
    diff
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hunks_reproduce_the_new_text() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let [old_text, new_text] = [(); 2].map(|()| {
                String::from_iter(
                    (0..random.usize(..20)).map(|_| ['a', 'b', '\n'][random.usize(..3)]),
                )
            });
            assert_eq!(
                apply_hunks("f", &old_text, &compute_hunks("f", &old_text, &new_text)),
                new_text
            );
        }
    }

    #[test]
    fn diff_marks_a_missing_final_newline() {
        let marker = "\\ No newline at end of file\n";
        let expected =
            format!("--- a/f\n+++ b/f\n@@ -1,2 +1,3 @@\n a\n-b\n{marker}+b\n+c\n{marker}");
        assert_eq!(format_unified_diff("f", "a\nb", "a\nb\nc"), expected);
    }
}
