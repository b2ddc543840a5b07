//! Locates a board that has no grid lines or tiles, from where marks appear after clicks.

use super::canvas::CanvasGrid;
use crate::gameplay::protocol::{Frame, Shape};

/// The number of clicks along each axis in the search for any cell.
const COARSE_CLICK_COUNT: usize = 5;
/// The maximum number of clicks in a sweep across the canvas.
const MAX_SWEEP_CLICK_COUNT: f64 = 24.0;
const MIN_MARK_PIXELS: f64 = 8.0;

/// Locates the board on the canvas of `frame`. `probe_click` returns the frame after one click at a
/// point of `frame`, or `None` if the game no longer shows one.
pub fn locate_board(
    frame: &Frame,
    probe_click: &mut dyn FnMut([f64; 2]) -> Option<Frame>,
) -> Option<CanvasGrid> {
    let size = frame.size?;
    let mut find_new_marks = |point: [f64; 2]| {
        let mut shapes = probe_click(point).unwrap_or_default().shapes;
        shapes.retain(|shape| {
            may_be_mark(shape, size) && frame.shapes.iter().all(|old| old.bounds != shape.bounds)
        });
        shapes
    };
    let get_fraction = |index: usize| (index as f64 + 0.5) / COARSE_CLICK_COUNT as f64;
    let mut points: Vec<[f64; 2]> = (0..COARSE_CLICK_COUNT.pow(2))
        .map(|index| [index % COARSE_CLICK_COUNT, index / COARSE_CLICK_COUNT].map(get_fraction))
        .map(|[x_fraction, y_fraction]| [x_fraction * size[0], y_fraction * size[1]])
        .collect();
    let canvas_centre = size.map(|length| length / 2.0);
    points.sort_by_key(|&point| measure_distance(point, canvas_centre) as u64);
    let first_mark = points.into_iter().find_map(|point| {
        let marks = find_new_marks(point).into_iter().filter(|mark| is_in_reach(mark, point));
        marks.min_by_key(|mark| measure_distance(mark.get_centre(), point) as u64)
    })?;
    let mut marks = vec![first_mark.clone()];
    for axis in 0..2 {
        let stride = get_side_length(&first_mark).max(size[axis] / MAX_SWEEP_CLICK_COUNT);
        for index in 0..(size[axis] / stride) as usize {
            let mut point = first_mark.get_centre();
            point[axis] = (index as f64 + 0.5) * stride;
            marks.extend(find_new_marks(point));
        }
    }
    // The computer's opening move may occupy a cell of a sweep.
    let is_opening_mark = |shape: &&Shape| {
        marks.iter().any(|mark| (&mark.kind, &mark.appearance) == (&shape.kind, &shape.appearance))
    };
    let opening_marks: Vec<Shape> = frame.shapes.iter().filter(is_opening_mark).cloned().collect();
    marks.extend(opening_marks);
    let side_length = get_side_length(&first_mark);
    marks.retain(|mark| (0.5..2.0).contains(&(get_side_length(mark) / side_length)));
    let find_range = |axis: usize| {
        let coordinates = marks.iter().map(|mark| mark.get_centre()[axis]).collect();
        find_evenly_spaced(coordinates, first_mark.get_centre()[axis], side_length / 2.0)
    };
    let ([left, right], [top, bottom]) = (find_range(0)?, find_range(1)?);
    Some(CanvasGrid::from_corner_centres([left, top], [right, bottom]))
}

/// Whether `shape` is roughly square, and fits three times into a canvas of `size`.
fn may_be_mark(shape: &Shape, size: [f64; 2]) -> bool {
    let [_, _, width, height] = shape.bounds;
    (0.3..3.0).contains(&(width / height))
        && (MIN_MARK_PIXELS..size[0].min(size[1]) / 2.5).contains(&get_side_length(shape))
        && (shape.kind != "text" || shape.appearance.trim().chars().count() <= 2)
}

/// Whether a click at `point` could be in the cell of `mark`.
fn is_in_reach(mark: &Shape, point: [f64; 2]) -> bool {
    measure_distance(mark.get_centre(), point) < 3.0 * get_side_length(mark)
}

fn get_side_length(shape: &Shape) -> f64 {
    shape.bounds[2].max(shape.bounds[3])
}

fn measure_distance(first: [f64; 2], second: [f64; 2]) -> f64 {
    (first[0] - second[0]).hypot(first[1] - second[1])
}

/// Returns the outer two of three evenly spaced `coordinates`, of which one is `anchor`. Values
/// within `tolerance` count as equal.
fn find_evenly_spaced(mut coordinates: Vec<f64>, anchor: f64, tolerance: f64) -> Option<[f64; 2]> {
    coordinates.sort_by(f64::total_cmp);
    coordinates.dedup_by(|value, previous_value| *value - *previous_value < tolerance);
    coordinates.windows(3).find_map(|triple| {
        let is_even = (triple[0] + triple[2] - 2.0 * triple[1]).abs() < tolerance;
        let has_anchor = triple.iter().any(|value| (value - anchor).abs() < tolerance);
        (is_even && has_anchor).then_some([triple[0], triple[2]])
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn locates_off_centre_board_despite_turn_indicator() {
        let frame = Frame { size: Some([900.0, 600.0]), ..Frame::default() };
        for (origin, cell_size, mark_size) in
            [([40.0, 210.0], 90.0, 70.0), ([500.0, 0.0], 120.0, 40.0)]
        {
            let create_mark = |[x, y]: [f64; 2]| Shape {
                kind: "ellipse".into(),
                bounds: [x - mark_size / 2.0, y - mark_size / 2.0, mark_size, mark_size],
                appearance: "red".into(),
            };
            let canvas_grid = locate_board(&frame, &mut |point| {
                let indices = [0, 1].map(|axis| ((point[axis] - origin[axis]) / cell_size).floor());
                let centre = [0, 1].map(|axis| origin[axis] + (indices[axis] + 0.5) * cell_size);
                let shapes = vec![create_mark(centre), create_mark([420.0, 570.0])];
                (indices.iter().all(|index| (0.0..3.0).contains(index)))
                    .then(|| Frame { shapes, ..frame.clone() })
            });
            let expected = origin.map(|start| start + 2.5 * cell_size);
            assert_eq!(canvas_grid.unwrap().get_cell_centre(8), expected);
        }
        assert_eq!(locate_board(&frame, &mut |_| Some(frame.clone())), None);
    }
}
