//! Tidy tree layout: subtrees are as close as their contours allow, and each parent is centred over
//! its children.

/// The extra gap between adjacent nodes that have different parents.
const SUBTREE_GAP: f64 = 0.2;

pub struct LayoutNode {
    pub parent: Option<usize>,
    pub width: f64,
}

/// The left and right edge of each level of a subtree, relative to the centre of its root.
type Contour = Vec<[f64; 2]>;

/// Returns the centre of each of `nodes`, measured from the tree's left edge. Every node must
/// precede its children.
pub fn compute_columns(nodes: &[LayoutNode]) -> Vec<f64> {
    let mut children = vec![Vec::new(); nodes.len()];
    for (index, node) in nodes.iter().enumerate() {
        if let Some(parent) = node.parent {
            children[parent].push(index);
        }
    }
    let mut contours = vec![Contour::new(); nodes.len()];
    // Until the last loop, each column is relative to the parent's column.
    let mut columns = vec![0.0; nodes.len()];
    for index in (0..nodes.len()).rev() {
        let mut children_contour = Contour::new();
        for &child in &children[index] {
            columns[child] =
                append_contour(&mut children_contour, std::mem::take(&mut contours[child]));
        }
        let centre = children[index].last().map_or(0.0, |&last| columns[last] / 2.0);
        for &child in &children[index] {
            columns[child] -= centre;
        }
        contours[index].push([-nodes[index].width / 2.0, nodes[index].width / 2.0]);
        contours[index]
            .extend(children_contour.into_iter().map(|edges| edges.map(|edge| edge - centre)));
    }
    columns[0] = -contours[0].iter().map(|[left, _]| *left).fold(0.0, f64::min);
    for (index, node) in nodes.iter().enumerate() {
        if let Some(parent) = node.parent {
            columns[index] += columns[parent];
        }
    }
    columns
}

/// Merges `next_contour` into `contour` on its right, and returns the horizontal offset that it
/// needs.
fn append_contour(contour: &mut Contour, next_contour: Contour) -> f64 {
    let mut offset = 0.0_f64;
    for (level, ([_, occupied_edge], [left, _])) in contour.iter().zip(&next_contour).enumerate() {
        let gap = if level == 0 { 0.0 } else { SUBTREE_GAP };
        offset = offset.max(occupied_edge + gap - left);
    }
    for (level, [left, right]) in next_contour.into_iter().enumerate() {
        match contour.get_mut(level) {
            Some(edges) => edges[1] = right + offset,
            None => contour.push([left + offset, right + offset]),
        }
    }
    offset
}
