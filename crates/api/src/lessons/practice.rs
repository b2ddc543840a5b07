//! Operations of practice exercises. Only a grade or an answer sheet contains solution values.

use super::concurrency_limit;
use crate::operation::RequestContext;
use noughts_messages::Message;
use noughts_trace::practice::{self, Answer, DEFAULT_DEPTH, Grade, TreeSeed};
use noughts_trace::view::Node;
use noughts_trace::{self as trace, Options, Recording, SearchProblem, drawing, tree};
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use ts_rs::TS;

/// The maximum size of an exercise. Every seeded tree is smaller.
const MAX_NODE_COUNT: usize = 400;

/// An exercise: the text `tree` if set, or else the tree generated from `seed`, `depth` and
/// `branching`.
#[derive(Deserialize, TS)]
#[ts(optional_fields)]
pub struct ExerciseSpec {
    tree: Option<String>,
    branching: Option<usize>,
    seed: Option<String>,
    depth: Option<usize>,
    #[serde(default)]
    options: Options,
}

impl ExerciseSpec {
    fn get_seed(&self) -> TreeSeed {
        TreeSeed {
            text: self.seed.clone().unwrap_or_default(),
            depth: self.depth.unwrap_or(DEFAULT_DEPTH),
            branching_factor: self.branching,
        }
    }

    fn get_tree_text(&self) -> Result<String, Message> {
        self.tree.clone().map_or_else(|| self.get_seed().generate_tree(&self.options), Ok)
    }

    fn create_problem(&self) -> Result<SearchProblem, Message> {
        self.parse_problem(&self.get_tree_text()?)
    }

    fn parse_problem(&self, text: &str) -> Result<SearchProblem, Message> {
        let _guard = concurrency_limit::acquire_tree_lock(self.tree.as_deref());
        let tree = tree::parse_tree(text, self.branching.filter(|_| self.tree.is_some()))?;
        match tree.node_count() {
            1 => Err(Message::new("error.single-leaf")),
            2..=MAX_NODE_COUNT => SearchProblem::from_tree(tree, self.options),
            _ => Err(create_size_error()),
        }
    }

    fn create_heading(&self, problem: &SearchProblem, is_blank: bool) -> Vec<Message> {
        practice::create_heading(
            problem,
            self.tree.is_none().then(|| self.get_seed()).as_ref(),
            is_blank,
        )
    }
}

fn create_size_error() -> Message {
    Message::new("error.exercise-too-large").with("max", MAX_NODE_COUNT)
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Exercise {
    tree: String,
    nodes: Vec<Node>,
    rules: Vec<Message>,
    task: Message,
    /// The heading lines of the blank sheet and of the answer sheet.
    blank_heading: Vec<Message>,
    answer_heading: Vec<Message>,
}

pub fn create_exercise(
    spec: ExerciseSpec,
    _: RequestContext<Exercise>,
) -> Result<Exercise, Message> {
    let tree = spec.get_tree_text()?;
    let problem = spec.parse_problem(&tree)?;
    Ok(Exercise {
        tree,
        nodes: practice::create_blank_nodes(&problem).ok_or_else(create_size_error)?,
        rules: trace::describe_rules(&problem),
        task: practice::describe_task(&problem.options),
        blank_heading: spec.create_heading(&problem, true),
        answer_heading: spec.create_heading(&problem, false),
    })
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct GradeRequest {
    spec: ExerciseSpec,
    answers: HashMap<String, Answer>,
    /// Whether to reveal the correct answer at the first mistake.
    reveals_answer: bool,
}

pub fn grade_answers(request: GradeRequest, _: RequestContext<Grade>) -> Result<Grade, Message> {
    let mut recording = Recording::new(request.spec.create_problem()?)?;
    let nodes = recording.collect_all_nodes().ok_or_else(create_size_error)?;
    Ok(practice::grade_answers(&recording, &nodes, &request.answers, request.reveals_answer))
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SheetRequest {
    spec: ExerciseSpec,
    is_blank: bool,
    /// The heading lines and the title of a chance node, already translated.
    heading: Vec<String>,
    chance_title: String,
}

#[derive(Serialize, TS)]
pub struct Sheet {
    svg: String,
}

pub fn render_sheet(request: SheetRequest, _: RequestContext<Sheet>) -> Result<Sheet, Message> {
    let problem = request.spec.create_problem()?;
    let nodes = if request.is_blank {
        practice::create_blank_nodes(&problem)
    } else {
        Recording::new(problem)?.collect_all_nodes()
    };
    let mut nodes = nodes.ok_or_else(create_size_error)?;
    for node in nodes.iter_mut().filter(|node| node.player == "chance") {
        node.title.clone_from(&request.chance_title);
    }
    Ok(Sheet { svg: drawing::render_svg(&drawing::Figure::new(&nodes, &request.heading)) })
}
