//! Locates a board among the shapes drawn on a canvas.

use super::features::BoardFeatures;
use crate::gameplay::protocol::{Frame, Shape};

/// Coordinates that differ by less than this are treated as equal.
const TOLERANCE_PIXELS: f64 = 4.0;

/// The pixel geometry of a 3×3 board on a canvas.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CanvasGrid {
    origin: [f64; 2],
    cell_size: [f64; 2],
}

impl CanvasGrid {
    /// Lists the candidate grids in `frame`, the most likely first: nine tiles, then grid lines,
    /// then a large shape or the whole canvas.
    pub fn list_candidates(frame: &Frame) -> Vec<Self> {
        let Some([width, height]) = frame.size else { return Vec::new() };
        let side_length = width.min(height);
        let large_shapes = frame
            .shapes
            .iter()
            .filter(|shape| shape.bounds[2].min(shape.bounds[3]) > side_length / 2.0);
        let mut areas: Vec<[f64; 4]> = large_shapes.map(|shape| shape.bounds).take(3).collect();
        let detected_grids: Vec<Self> = detect_tile_grid(&frame.shapes)
            .into_iter()
            .chain(detect_line_grids(frame, side_length))
            .collect();
        // In a menu, a click intended for a cell would press a button.
        let is_text_label =
            |shape: &&Shape| shape.kind == "text" && shape.appearance.chars().count() > 2;
        let is_menu =
            detected_grids.is_empty() && frame.shapes.iter().filter(is_text_label).count() > 1;
        if is_menu {
            areas.retain(|&[_, _, area_width, area_height]| {
                area_width < width || area_height < height
            });
        } else {
            areas.push([0.0, 0.0, width, height]);
        }
        for alignment in
            [0.0, 1.0, 0.5].into_iter().filter(|_| detected_grids.is_empty() && !is_menu)
        {
            areas.push([
                (width - side_length) * alignment,
                (height - side_length) * alignment,
                side_length,
                side_length,
            ]);
        }
        let area_grids = areas.into_iter().map(|[left, top, width, height]| Self {
            origin: [left, top],
            cell_size: [width / 3.0, height / 3.0],
        });
        let mut canvas_grids: Vec<Self> = Vec::new();
        for canvas_grid in detected_grids.into_iter().chain(area_grids) {
            if !canvas_grids.iter().any(|existing| existing.is_near(&canvas_grid)) {
                canvas_grids.push(canvas_grid);
            }
        }
        canvas_grids
    }

    /// Returns the grid whose top left and bottom right cells have the centres `first` and `last`.
    pub fn from_corner_centres(first: [f64; 2], last: [f64; 2]) -> Self {
        let cell_size = [0, 1].map(|axis| (last[axis] - first[axis]) / 2.0);
        Self { origin: [0, 1].map(|axis| first[axis] - cell_size[axis] / 2.0), cell_size }
    }

    pub fn get_cell_centre(&self, cell: usize) -> [f64; 2] {
        let coordinates = [cell % 3, cell / 3];
        [0, 1]
            .map(|axis| self.origin[axis] + (coordinates[axis] as f64 + 0.5) * self.cell_size[axis])
    }

    pub fn contains(&self, point: [f64; 2]) -> bool {
        (0..2).all(|axis| {
            (0.0..3.0 * self.cell_size[axis]).contains(&(point[axis] - self.origin[axis]))
        })
    }

    /// A cell's features are the shapes that are centred in it and are under 1.5 times its size.
    pub fn extract_features(&self, frame: &Frame) -> BoardFeatures {
        BoardFeatures(std::array::from_fn(|cell| {
            let is_inside = |shape: &&Shape| {
                (0..2).all(|axis| {
                    let offset =
                        (shape.get_centre()[axis] - self.get_cell_centre(cell)[axis]).abs();
                    offset < 0.45 * self.cell_size[axis]
                        && shape.bounds[2 + axis] < 1.5 * self.cell_size[axis]
                })
            };
            let shapes = frame.shapes.iter().filter(is_inside);
            shapes
                .flat_map(|shape| {
                    [shape.kind.clone(), format!("{}:{}", shape.kind, shape.appearance)]
                })
                .collect()
        }))
    }

    fn is_near(&self, other: &Self) -> bool {
        let is_near = |cell| {
            (0..2).all(|axis| {
                (self.get_cell_centre(cell)[axis] - other.get_cell_centre(cell)[axis]).abs()
                    < TOLERANCE_PIXELS
            })
        };
        is_near(0) && is_near(8)
    }
}

/// Sorts `values`, and merges those within `TOLERANCE_PIXELS` of each other.
fn sort_and_deduplicate(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values.dedup_by(|value, previous_value| *value - *previous_value < TOLERANCE_PIXELS);
    values
}

/// Detects nine shapes of equal size in three rows and three columns.
fn detect_tile_grid(shapes: &[Shape]) -> Option<CanvasGrid> {
    shapes.iter().take(200).find_map(|reference_shape| {
        let has_same_size = |shape: &&Shape| {
            shape.kind == reference_shape.kind
                && (2..4).all(|bound_index| {
                    (shape.bounds[bound_index] - reference_shape.bounds[bound_index]).abs()
                        < TOLERANCE_PIXELS
                })
        };
        let list_centres = |axis: usize| {
            sort_and_deduplicate(
                shapes.iter().filter(has_same_size).map(|shape| shape.get_centre()[axis]),
            )
        };
        let (&[left, _, right], &[top, _, bottom]) = (&list_centres(0)[..], &list_centres(1)[..])
        else {
            return None;
        };
        let canvas_grid = CanvasGrid::from_corner_centres([left, top], [right, bottom]);
        (shapes.iter().filter(has_same_size).count() >= 9).then_some(canvas_grid)
    })
}

/// Detects grids from long, thin shapes. Any two adjacent lines on each axis may bound the centre
/// cell.
fn detect_line_grids(frame: &Frame, side_length: f64) -> Vec<CanvasGrid> {
    let size = frame.size.unwrap_or_default();
    let list_spans = |axis: usize| {
        let is_grid_line = |shape: &&Shape| {
            let (thickness, length) = (shape.bounds[2 + axis], shape.bounds[3 - axis]);
            length > side_length / 8.0 && thickness < length / 8.0
        };
        let line_positions = sort_and_deduplicate(
            frame.shapes.iter().filter(is_grid_line).map(|shape| shape.get_centre()[axis]),
        );
        let spans =
            line_positions.windows(2).map(|pair| (2.0 * pair[0] - pair[1], pair[1] - pair[0]));
        let fits_canvas = |&(start, cell_size): &(f64, f64)| {
            start > -cell_size / 3.0 && start + 2.7 * cell_size < size[axis]
        };
        spans.filter(fits_canvas).take(3).collect::<Vec<_>>()
    };
    let mut canvas_grids = Vec::new();
    for (left, width) in list_spans(0) {
        for (top, height) in list_spans(1) {
            if (0.5..2.0).contains(&(width / height)) {
                canvas_grids.push(CanvasGrid { origin: [left, top], cell_size: [width, height] });
            }
        }
    }
    canvas_grids
}

pub fn format_click([x, y]: [f64; 2]) -> String {
    format!("click {} {}", x.round(), y.round())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn locates_offset_board_from_grid_lines() {
        let build_shape =
            |kind: &str, bounds| Shape { kind: kind.into(), bounds, appearance: "red".into() };
        let shapes = vec![
            build_shape("line", [150.0, 80.0, 0.0, 300.0]),
            build_shape("line", [250.0, 80.0, 0.0, 300.0]),
            build_shape("line", [50.0, 180.0, 300.0, 0.0]),
            build_shape("line", [50.0, 280.0, 300.0, 0.0]),
            build_shape("ellipse", [260.0, 90.0, 80.0, 80.0]),
        ];
        let frame = Frame { cells: None, size: Some([400.0, 400.0]), shapes };
        let canvas_grid = CanvasGrid::list_candidates(&frame)[0];
        assert_eq!(format_click(canvas_grid.get_cell_centre(0)), "click 100 130");
        assert_eq!(canvas_grid.extract_features(&frame).find_cells_with("ellipse:red"), [2]);
        assert!(canvas_grid.extract_features(&frame).find_cells_with("line").is_empty());
    }
}
