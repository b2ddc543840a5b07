//! Practice exercises: the student enters the value of each inner node and, for alpha-beta, its α
//! and β and the pruned edges.

mod answer;
mod exercise;
mod grading;
mod seeded_tree;

pub use answer::Answer;
pub use exercise::{create_blank_nodes, create_heading, describe_task};
pub use grading::{FieldGrade, FieldStatus, Grade, grade_answers};
pub use seeded_tree::{DEFAULT_DEPTH, DEPTH_RANGE, TreeSeed};
