//! Operations of the tree view and of practice exercises.

mod concurrency_limit;
mod practice;
mod tree_view;

use super::operation::Registry;

pub fn register_operations(registry: &mut impl Registry) {
    let cache = tree_view::RecordingCache::default();
    registry.add_operation("trace", move |request, context| cache.get_view(&request, context.stop));
    registry.add_operation("compare", tree_view::compare_searches);
    registry.add_operation("random-tree", tree_view::generate_random_tree);
    registry.add_operation("check-nested", tree_view::check_tree_is_nested);
    registry.add_operation("exercise", practice::create_exercise);
    registry.add_operation("grade", practice::grade_answers);
    registry.add_operation("sheet", practice::render_sheet);
}
