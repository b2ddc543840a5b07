// Generated from `crates/api`. To renew it: `NOUGHTS_RENEW=1 cargo test -p noughts-api types`.

export type Algorithm = "minimax" | "alpha-beta" | "expectimax" | "expectiminimax";

export type AnalysisReply = {
/**
 * Empty once the position is solved.
 */
candidates: Array<Candidate>, moves: Array<MoveValue>, line: Array<string>, estimate?: Estimate, game: Rules, position: string, turn: Side, over: boolean, result: Result, best: CellCoordinates | null, plies: number | null,
/**
 * The sides that provably cannot win. Present only while `result` is unknown.
 */
cannot_win?: Array<Side>, nodes: number, seconds: number, };

export type Answer = { value?: string, alpha?: string, beta?: string,
/**
 * Whether the student marked the node's incoming edge as pruned.
 */
pruned?: boolean, };

export type Argument = string | Message;

/**
 * A function, a method, or a file's top-level code, for which `name` is empty.
 */
export type BotFunction = { name: string,
/**
 * The run-time path, if the function can be called.
 */
path?: string, parameters: Array<string>,
/**
 * The number of `parameters` without a default value.
 */
required_parameter_count: number,
/**
 * Whether this is top-level code or a constructor, whose effects are already in the variables'
 * values.
 */
is_initializer: boolean,
/**
 * The non-local names that the function reads.
 */
read_names: Array<string>,
/**
 * The non-local names that the function reads in a loop or a callback.
 */
loop_read_names: Array<string>,
/**
 * The non-local names that the function assigns.
 */
assigned_names: Array<string>,
/**
 * Data-flow edges from assignments, arguments and returns, as pairs of source term and target
 * symbol.
 */
flows: Array<[Term, string]>,
/**
 * Equality comparisons, as pairs of term and symbol.
 */
comparisons: Array<[Term, string]>,
/**
 * Other uses, as pairs of symbol and use kind, such as `indexed`, `tested` or `.field`.
 */
uses: Array<[string, string]>, };

export type BotMove = { cell: string, };

export type BotMoveRequest = { description: Description, replies: Array<Array<Reply>>, game: GameRequest, };

export type BotObject = { path: string, members: Array<string>,
/**
 * Whether the adapter constructed the object with guessed arguments other than a single mark.
 */
has_guessed_arguments: boolean, };

export type Call = {
/**
 * The run-time path of the function to call.
 */
function: string, args: unknown[],
/**
 * The value of the argument `{"is": "board"}`, and of each board variable.
 */
board: unknown,
/**
 * The paths of the variables that hold the board.
 */
board_paths?: Array<string>,
/**
 * Other variables to assign before the call, as pairs of path and value.
 */
assignments?: [string, unknown][],
/**
 * The paths of the variables to report after the call.
 */
output_paths?: Array<string>, trace_request?: CallTraceRequest,
/**
 * The program's caches are kept only between consecutive calls with the same value here.
 */
cache_id?: number, seed: number,
/**
 * The number of empty cells, which determines the call's timeout.
 */
empty_count: number,
/**
 * Whether the call probes a calling convention that may be wrong, and so has a short timeout.
 */
is_probe?: boolean,
/**
 * Whether the call must be the first in a new process.
 */
is_isolated?: boolean,
/**
 * A candidate fix, which the adapter applies to the code for this call.
 */
patch?: Array<Hunk>,
/**
 * Replaces the setup's timeout for this call.
 */
timeout_seconds?: number, };

/**
 * The names of the functions to trace, and the maximum number of calls to record.
 */
export type CallTraceRequest = { function_names: Array<string>, max_visit_count: number, };

/**
 * A call tree in which identical subtrees are stored once.
 */
export type CallTree = {
/**
 * Each distinct subtree, as a function's ID followed by the indices of its calls' subtrees.
 * Those indices are lower than its own.
 */
subtrees: Array<Array<number>>,
/**
 * The indices of the outermost calls, in order.
 */
roots: Array<number>,
/**
 * The number of calls and loop iterations, or of lines in Python. An adapter may stop counting
 * at 100,000, and reports at least that if it could not record everything.
 */
operation_count: number, };

/**
 * A candidate move from the heuristic search.
 */
export type Candidate = {
/**
 * The move and its principal variation.
 */
line: Array<string>, assessment: Message, };

export type CellCoordinates = { cell: string, row: number, col: number, };

export type CheckRequest = { description: Description, replies: Array<Array<Reply>>, is_game: boolean, unplayed_game?: UnplayedGame,
/**
 * The program's unprocessed files. With them, a fix is searched for.
 */
files?: Array<Source>, };

export type CompareRequest = { problem: ProblemRequest, };

export type Comparison = {
/**
 * The number of nodes that each search visits, or `null` if it exceeds the limit.
 */
nodeCounts: Array<[string, number | null]>, };

export type Description = { language: Language, functions: Array<BotFunction>, variables: Array<Variable>, objects: Array<BotObject>,
/**
 * Whether the code loaded only after its typographic characters were replaced by ASCII.
 */
is_repaired: boolean,
/**
 * Modules that could not be imported.
 */
missing_modules: Array<string>,
/**
 * The failure that interrupted the top-level code.
 */
top_level_failure: Failure | null,
/**
 * The failure that prevented loading.
 */
load_failure: Failure | null, };

export type Diagnosis = { id: string, title: Message,
/**
 * The evidence on which the diagnosis is based.
 */
evidence: Message, explanation: Message, };

export type Estimate = { lean: number, depth: number, line: Array<string>, };

/**
 * The heuristic that scores a non-terminal board at the depth limit.
 */
export type Evaluation = "open-lines" | "textbook";

/**
 * A position in which the program made a mistake or an error, as it was passed to the program.
 */
export type Example = { position: string, turn: string, played: string | null, right: Array<string>, text: Message, };

export type Exercise = { tree: string, nodes: Array<TreeNode>, rules: Array<Message>, task: Message,
/**
 * The heading lines of the blank sheet and of the answer sheet.
 */
blankHeading: Array<Message>, answerHeading: Array<Message>, };

/**
 * An exercise: the text `tree` if set, or else the tree generated from `seed`, `depth` and
 * `branching`.
 */
export type ExerciseSpec = { tree?: string, branching?: number, seed?: string, depth?: number, options: Options, };

export type Explanation = { message: Message,
/**
 * Whether the tree view can explain the move. Otherwise `line` does.
 */
hasTree: boolean,
/**
 * Whether the sentence compares moves by game length, so that the tree must score fast wins
 * higher.
 */
comparesGameLength: boolean,
/**
 * The principal variation after the move.
 */
line: Array<string>,
/**
 * Whether every move of the winner in `line` is a proven win. Otherwise `line` is an estimate.
 */
isLineProved: boolean, };

export type Failure = { kind: FailureKind, message: string, file?: string | null, line?: number | null, };

export type FailureKind = "crash" | "timeout" | "module" | "input" | "illegal";

export type FieldGrade = { node: string,
/**
 * `value`, `alpha`, `beta`, `pruned`, or `node` for the node as a whole.
 */
field: string, status: FieldStatus, };

export type FieldStatus = "correct" | "incorrect" | "missing";

/**
 * A change with which the program passes the whole check.
 */
export type Fix = {
/**
 * A unified diff that `patch -p1` applies in the program's directory.
 */
diff: string,
/**
 * The file and the 1-based line of the first change.
 */
file: string, line: number,
/**
 * The text of that line before the change, without its indentation.
 */
source_line: string,
/**
 * What kind of change is needed, without the change itself.
 */
hint: Message,
/**
 * The number of edits: 1 or 2.
 */
change_count: number, hunks: Array<Hunk>, };

export type GameCheckReply = { runs: Array<PendingRun>, traced_functions: Array<string>, } | { report: Report, } | { unplayed_game: UnplayedGame, };

export type GameCheckRequest = {
/**
 * The game's unprocessed files, with its entry point first.
 */
files: Array<Source>,
/**
 * The call adapter's description of those files.
 */
description: Description, recording: RecordedRuns, is_fix_requested: boolean, };

export type GameOnlyRequest = { game: GameRequest, };

/**
 * A game as stored in the page's URL, or as pasted by the user.
 */
export type GameRequest = { rules?: string,
/**
 * The position before the first move, in any notation; or a record or move string.
 */
start?: string,
/**
 * The side that moves first, if the mark counts do not determine it.
 */
first?: string,
/**
 * The numbers that encode X and O on a numeric board.
 */
marks?: string[], moves?: string, };

export type GameState = { rules: Rules,
/**
 * The position before the first move, or `null` for the empty board.
 */
start: string | null, first: Side, moves: Array<string>, position: string,
/**
 * The name of every cell, in row-major order.
 */
cells: Array<string>, turn: Side, result: Result | null, lines: Array<Array<string>>,
/**
 * Whether the record ended with an illegal move, which `moves` omits.
 */
isForfeited: boolean, };

export type Grade = {
/**
 * The grade of every filled-in field and missed cutoff, in search order. Empty for an unsolved
 * exercise whose answer is withheld.
 */
fieldGrades: Array<FieldGrade>,
/**
 * The first wrong or missing answer, or `null` if the exercise is solved.
 */
firstError: FieldGrade | null, message: Message, };

export type GradeRequest = { spec: ExerciseSpec, answers: { [key in string]: Answer },
/**
 * Whether to reveal the correct answer at the first mistake.
 */
revealsAnswer: boolean, };

/**
 * A helper function that returned incorrect results.
 */
export type HelperFailure = { function: string,
/**
 * The number of failed test cases.
 */
failures: number,
/**
 * The board of the simplest failed case.
 */
position: string, problem: Message, };

export type HintRequest = { game: GameRequest, seed: string, };

/**
 * A replacement of consecutive lines in the `text` of a [`Source`].
 */
export type Hunk = {
/**
 * The `name` of the source.
 */
file: string,
/**
 * The 1-based number of the first of `old_lines`, or of the line that an insertion precedes.
 */
line: number, old_lines: Array<string>, new_lines: Array<string>, };

/**
 * The subject of the verdict.
 */
export type Judged = "game" | "function";

export type Language = "python" | "javascript" | "command";

/**
 * The move that probably lost the game, according to the heuristic search.
 */
export type LikelyMistake = { moveIndex: number, side: Side, cell: string, betterMove: string, };

/**
 * A game that the program loses. X moves first, so if `bot` is `x`, a program with a fixed mark
 * moves first, whatever that mark is.
 */
export type LosingGame = { bot: string, moves: Array<string>, text: Message, };

/**
 * A catalogue key, and the arguments for the `{name}` placeholders of its template.
 */
export type Message = { key: string, args?: { [key in string]: Argument }, };

export type MoveReply = { cell: string, provenResult: Result | null, estimate: Estimate | null, };

export type MoveRequest = { game: GameRequest, level: string, seed: string, };

export type MoveValue = { result: Result, plies: number | null, cell: string, row: number, col: number, };

/**
 * The search that was observed while the program chose its moves.
 */
export type ObservedSearch = { kind: SearchKind,
/**
 * The number of nodes that it visited from `position`, including that one. 0 for no search.
 */
node_count: number,
/**
 * The first position in which it searched, with X as the first player.
 */
position: string,
/**
 * The size of the whole game tree of `position`, for comparison.
 */
minimax_node_count: number, };

export type Options = { algorithm?: Algorithm, strict?: boolean, failHard?: boolean, freshWindow?: boolean, order?: Order,
/**
 * On a tree: MIN moves at the root.
 */
minRoot?: boolean,
/**
 * On a board: O is MAX.
 */
oMaximises?: boolean,
/**
 * On a board: a win scores more the sooner it comes.
 */
fastWins?: boolean,
/**
 * On a board: search only one of the moves that lead to symmetric positions.
 */
symmetry?: boolean,
/**
 * On a board: use a transposition table.
 */
remember?: boolean,
/**
 * On a board: the depth limit in plies, at which `evaluation` is applied.
 */
depth?: number, evaluation?: Evaluation, };

export type Order = "natural" | "right-to-left" | "best-first" | "worst-first";

/**
 * A run that the page must execute.
 */
export type PendingRun = { mode: RunMode,
/**
 * The game protocol's request, without its newline.
 */
request: string, timeout_seconds: number, };

export type Phase = "waiting" | "searching" | "done" | "pruned";

/**
 * A board or a tree, and the search options.
 */
export type ProblemRequest = { game?: GameRequest,
/**
 * The next move of the game, if the search is to explain it.
 */
played?: string, tree?: string, branching?: number, options: Options, };

/**
 * A move that provably worsened the mover's game-theoretic result.
 */
export type ProvenMistake = { moveIndex: number, side: Side, cell: string, resultBefore: Result, resultAfter: Result, betterMove: string, };

/**
 * What the search has pruned up to the current step.
 */
export type PruningSummary = {
/**
 * The number of pruned leaves of a tree, or of pruned moves on a board.
 */
count: number,
/**
 * The total number of leaves of a tree.
 */
totalLeafCount: number | null,
/**
 * The leftmost pruned leaves, each formatted as in `I = 4`.
 */
leaves: Array<string>, };

export type PseudocodeLine = { indent: number, text: Message,
/**
 * Whether the current step executes this line.
 */
isCurrent: boolean, };

export type RandomTreeRequest = { seed: string, options: Options, };

/**
 * The runs so far.
 */
export type RecordedRuns = {
/**
 * The distinct screens.
 */
screens: unknown[],
/**
 * Each run's mode, request, index in `screens`, and CPU seconds.
 */
runs: Array<[RunMode, string, number, number]>, };

export type Reply = { value?: unknown,
/**
 * The board after the call, if the call modified it.
 */
board?: unknown, variables?: Record<string, unknown>, failure?: Failure,
/**
 * Whether the call used the random number generator.
 */
used_randomness?: boolean, duration_seconds?: number, trace?: Trace, };

export type Report = { verdict: Verdict, judged: Judged,
/**
 * The files that were checked. Set by the caller that selected them.
 */
files: Array<string>, positions: number, checked: number, mistakes: number, errors: number, sampled: boolean, summary: Message, fix: Fix | null, witness: Witness | null, losing_games: Array<LosingGame>, fault: SearchFault | null, diagnoses: Array<Diagnosis>, simplest_mistake: Example | null, simplest_error: Example | null, helpers: Array<HelperFailure>,
/**
 * `None` if the search could not be observed.
 */
search: ObservedSearch | null,
/**
 * Remarks that do not affect `verdict`.
 */
advice: Array<Message>,
/**
 * How the program was played or called.
 */
reading: Array<Message>,
/**
 * The sandbox restrictions that were applied. Set by the caller that ran the program.
 */
protection: Array<Message>, };

/**
 * The game-theoretic result, or `unknown` if it is not proven.
 */
export type Result = "x" | "o" | "draw" | "unknown";

/**
 * The result, or the calls that the page must run before it repeats the request.
 */
export type ResultOrCalls<T> = T | { calls: Array<Call>, };

export type Review = { provenMistakes: Array<ProvenMistake>,
/**
 * The index of the earliest solved position. Positions are solved backwards until one exceeds
 * the budget.
 */
firstSolvedIndex: number,
/**
 * Set only if the game was already lost at `solvedFrom`, with no proven mistake after it.
 */
likelyMistake: LikelyMistake | null, };

export type Rules = { cols: number, rows: number, k: number, };

/**
 * The adapter instance that a run is for.
 */
export type RunMode = "memoized" | "plain" | "traced";

/**
 * The deepest call of the program's search that returned an incorrect result.
 */
export type SearchFault = {
/**
 * `function`, `file` and `line` are absent if the search is correct and its caller is faulty.
 */
function: string | null, file: string | null, line: number | null, position: string, turn: string,
/**
 * The first sentence introduces `position`, and the others describe the fault.
 */
text: Array<Message>, };

export type SearchKind = "alpha-beta" | "minimax" | "none";

export type Sheet = { svg: string, };

export type SheetRequest = { spec: ExerciseSpec, isBlank: boolean,
/**
 * The heading lines and the title of a chance node, already translated.
 */
heading: Array<string>, chanceTitle: string, };

export type Side = "x" | "o";

export type SolverNodes = {
/**
 * `null` if the solver exceeds its node budget.
 */
nodeCount: number | null, };

export type Source = { name: string, text: string,
/**
 * `text` with typographic quotes, dashes and spaces replaced by ASCII, if it contains any.
 */
repaired_text?: string | null, };

export type Sources = { files: Array<Source>, };

export type StepKind = "enter" | "leaf" | "recall" | "undo" | "cut_off" | "return";

export type Term = { "value": unknown } | { "symbol": string };

export type Trace = { functions: Array<TracedFunction>,
/**
 * The distinct cell values. In `Visit::boards`, the character `0` denotes the first, `1` the
 * second, and so on.
 */
cell_values: unknown[],
/**
 * The recorded calls, in order of entry.
 */
visits: Array<Visit>,
/**
 * The total number of calls, including unrecorded ones, if the adapter counts them.
 */
call_count: number,
/**
 * The only content if the traced function name is `ALL_FUNCTIONS`.
 */
call_tree?: CallTree, };

export type TraceRequest = { problem: ProblemRequest, step: number,
/**
 * Whether to expand all nodes, up to the node limit. By default, only a small search is
 * expanded.
 */
unfolded?: boolean,
/**
 * By node ID, whether the user has expanded or collapsed the node.
 */
open: { [key in string]: boolean }, };

export type TracedFunction = { name: string, file: string, };

export type TreeNode = {
/**
 * The path of sibling indices from the root, as in `r.0.2`.
 */
id: string, parent: number | null,
/**
 * The node's horizontal centre and its width, in leaf widths.
 */
column: number, width: number, depth: number,
/**
 * `max`, `min` or `chance`.
 */
player: string,
/**
 * The player to move, as the title of the node's level: `MAX`, or `X (MAX)`.
 */
title: string,
/**
 * Whether the level has inner nodes with different titles, so that each must display its own.
 */
isLevelMixed: boolean,
/**
 * The node's display name. The root of a board has none.
 */
name: string | null, board: string | null,
/**
 * On a board, the index of the cell just played.
 */
cell: number | null, isLeaf: boolean, isCollapsed: boolean, phase: Phase,
/**
 * The value or bound known so far: `3`, `≤ 2`, or `≈ 0.4` for a heuristic value.
 */
value: string | null,
/**
 * α and β.
 */
window: [string, string] | null,
/**
 * The probability of the incoming edge, if the parent is a chance node.
 */
probability: string | null,
/**
 * The lines of a chance node's arithmetic, such as `+ 0.75×16`.
 */
arithmetic: Array<string>,
/**
 * Whether the node is on a principal variation.
 */
isPrincipal: boolean,
/**
 * Whether the move that was played in the game leads to this node.
 */
isPlayedMove: boolean,
/**
 * Whether the value came from the transposition table.
 */
isTableHit: boolean, };

export type TreeText = { tree: string, };

export type TreeView = { step: number, lastStep: number,
/**
 * The step after the subtree that the current or next step enters.
 */
stepOver: number, nextCutOff: number | null, kind: StepKind, message: Message, pseudocode: Array<PseudocodeLine>, hasChanceNodes: boolean,
/**
 * The sentences that explain how a board is scored, or who moves below a chance node.
 */
legend: Array<Message>, nodes: Array<TreeNode>,
/**
 * The index in `nodes` of the node at which the step happens.
 */
currentIndex: number,
/**
 * The index in `nodes` of the node whose move is being made or undone.
 */
movingIndex: number | null, visitedCount: number, totalCount: number, pruned: PruningSummary, };

/**
 * A game that could not be played, and whose function is checked instead.
 */
export type UnplayedGame = { reason: Message,
/**
 * The furthest stage that was reached.
 */
stage: UnplayedStage, };

export type UnplayedStage = "ended" | "crashed" | "no-opponent" | "waited";

export type Variable = { path: string, symbol: string, value: unknown, };

export type Verdict = "perfect" | "flawed" | "incomplete";

/**
 * One call of a traced function.
 */
export type Visit = {
/**
 * An index into `Trace::functions`.
 */
function: number,
/**
 * The line at which the call returned, or the function's first line if it did not return.
 */
line: number,
/**
 * The number of enclosing traced calls.
 */
depth: number,
/**
 * The argument values. A non-scalar argument is replaced by its parameter's name.
 */
arguments: unknown[],
/**
 * Every board-shaped value in scope on entry, innermost first, as nine characters each.
 */
boards: Array<string>, has_returned?: boolean, value?: unknown,
/**
 * Whether some nested calls were not recorded.
 */
is_partial?: boolean, };

/**
 * The steps that reproduce a fault.
 */
export type Witness = {
/**
 * The inputs to type or click, from program startup.
 */
inputs: Array<Message>, text: Message, };

/** For each operation, what is sent and what comes back. */
export interface Operations {
  "game": [GameOnlyRequest, GameState];
  "move": [MoveRequest, MoveReply];
  "hint": [HintRequest, MoveReply];
  "analyse": [GameOnlyRequest, AnalysisReply];
  "explain": [GameOnlyRequest, Explanation];
  "review": [GameOnlyRequest, Review];
  "solver-nodes": [GameOnlyRequest, SolverNodes];
  "trace": [TraceRequest, TreeView];
  "compare": [CompareRequest, Comparison];
  "random-tree": [RandomTreeRequest, TreeText];
  "check-nested": [TreeText, TreeText];
  "exercise": [ExerciseSpec, Exercise];
  "grade": [GradeRequest, Grade];
  "sheet": [SheetRequest, Sheet];
  "sources": [Sources, Sources];
  "check": [CheckRequest, ResultOrCalls<Report>];
  "bot-move": [BotMoveRequest, ResultOrCalls<BotMove>];
  "check-game": [GameCheckRequest, GameCheckReply];
}
