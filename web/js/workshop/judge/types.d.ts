import type { Message } from "../../types";
import type { Program } from "./program.js";

export type { Message };

/** A step is identified by the JavaScript name of the function that the learner writes in it. */
export type Step = "finalScore" | "score" | "computerMove" | "alphaBeta";

/** The code of one step. A program consists of a step's code and that of all earlier steps. */
export interface StepCode {
  step: Step;
  text: string;
}

export interface SourceLocation {
  step: Step;
  line: number;
}

/** A position that is reachable when X moves first. */
export interface Position {
  cells: string[];
  turn: string;
  emptyCellCount: number;
  /** The expected return value of `finalScore`. */
  result: number | null;
}

/** How a language spells the steps' functions and values. */
export interface Notation {
  functionNames: Record<Step, string>;
  formatValue(value: unknown): string;
}

/** A language adapter. Work is counted in calls and loop iterations. */
export interface Language {
  notation: Notation;
  limits: { baseWork: number; maxCallDepth: number; maxRepairWork: number };
  /** A position with at most this many empty cells is searched without the result cache. See `Program.isPure`. */
  maxUncachedEmptyCells: { pure: number; impure: number };
  mutationRules: MutationRules;
  loadProgram(stepCodes: StepCode[]): Program;
}

export interface MutationRules {
  commentPattern: RegExp;
  /** Each group lists, separated by spaces, tokens that are mistaken for each other. */
  tokenGroups: string[];
  negation: string;
  isIndentationSignificant?: boolean;
}

/**
 * - `full`: records every call.
 * - `searches`: need only record the arguments and results of the calls of `score` and `alphaBeta`, and may
 *   cache the results of `finalScore`.
 * - `cached`: records nothing, and a repeated nested search returns its cached result.
 */
export type RunMode = "full" | "searches" | "cached";

/** The limits of one run. */
export interface Limits {
  /** For one execution of one loop. */
  maxIterationCount: number;
  maxWork: number;
  maxCallDepth: number;
  maxRecordCount: number;
  maxLogCount: number;
  mode: RunMode;
}

/** What an adapter observes in one call of a step's function. */
export interface Execution {
  value: unknown;
  /** The board after the call. */
  board: unknown;
  termination?: Termination;
  logs: string[];
  recursiveCallCount: number;
  /** Returns the records of the outermost calls. It is valid only until the program's next run. */
  getRecords(): CallRecord[];
}

/** Replaces the function `name` wherever `getResult` does not return undefined. */
export interface Stub {
  name: string;
  getResult(args: unknown[]): unknown;
}

/** A common bug that the code may have. It is reported if the fixed program passes. */
export interface SuspectedBug {
  text: Message;
  location: SourceLocation;
  loadFixedProgram(): Program;
}

/** A named function in the learner's code. */
export interface FunctionInfo {
  name: string;
  /** The step whose function has this name. Undefined for a helper function. */
  step?: Step;
  notation: Notation;
  /** Undefined unless all parameters are plain identifiers. */
  parameters?: string[];
  /** Whether it has been called while it was already on the stack. */
  isRecursive?: boolean;
}

/** The record of one function call. Arrays are copied at the time of the call or the return. */
export interface CallRecord {
  callee: FunctionInfo;
  args: unknown[];
  /** The location of the call expression. */
  callSite?: SourceLocation;
  children: CallRecord[];
  /** Whether some of its calls are missing from `children`. */
  isPartial?: boolean;
  /** The location of the last write to each cell of its board. */
  writeLocations?: SourceLocation[];
  /** The last loop that it left other than by returning. */
  loopLocation?: SourceLocation;
  /** Undefined if the call never returned. */
  completion?: {
    value: unknown;
    board: unknown;
    writeLocations?: SourceLocation[];
    location?: SourceLocation;
    hasReturn: boolean;
    /** The returned variable, and the location at which it was assigned the value. */
    origin?: { name: string; location: SourceLocation };
  };
}

/** Why a call never returned: an exception or an exceeded limit. */
export interface Termination {
  text: Message;
  location?: SourceLocation;
  /** The runtime's own message for an exception. */
  error?: string;
}

/** One top-level call by the judge. */
export interface Run {
  root: CallRecord;
  termination?: Termination;
  logs: string[];
  recursiveCallCount: number;
}

/** The first incorrect operation of a run. */
export interface Fault {
  callRecord: CallRecord;
  /** The call that contains the faulty code: `callRecord` or its caller. */
  faultyCall: CallRecord;
  text: Message[];
  location?: SourceLocation;
  /** Whether the line only shows the effect of the fault, and may itself be correct. */
  isEffect?: boolean;
}

/** A call, formatted for display. This type and the report types below are stored in `sessionStorage`. */
export interface CallNode {
  name: string;
  call: string;
  cells?: string[];
  /** The cell in which its board differs from its caller's. */
  played?: number;
  turn?: string;
  window?: string[];
  /** Undefined if the call never returned. */
  value?: string;
  children: CallNode[];
  /** Whether it made more calls than `children` lists. */
  isPartial?: boolean;
  /** Whether it is the first incorrect call. */
  isWrong?: boolean;
  /** In a lesson: whether alpha-beta prunes this call. */
  isSkipped?: boolean;
}

/** Messages about a line, with that line's source text. */
export interface Finding {
  text: Message[];
  place?: SourceLocation & { source: string };
  /** Whether the line only shows the effect of the fault, and may itself be correct. */
  isEffect?: boolean;
  error?: string;
}

export interface Failure {
  /** The failing call. Undefined if the code could not be loaded. */
  call?: { text: string; cells: string[]; marked: number[] };
  /** The actual and the expected behaviour. */
  fact: Finding;
  /** The first incorrect operation, and the nested call in which it occurred. */
  cause?: Finding & { call?: string };
  /** A known bug, confirmed by running the code again with a fix. */
  slip?: Finding;
  /** A lint warning: valid code that is probably unintended. */
  pitfall?: Finding;
}

export interface Report {
  passed: boolean;
  /** Empty if the fault is in loading or in an earlier step. */
  checks: { name: string; result: "passed" | "failed" | "unreached" }[];
  /** The earlier step that the failure belongs to. */
  earlier?: Step;
  failure?: Failure;
  remarks?: Message[];
  /** The call tree of the failing position or, after a pass, of the lesson's position. */
  tree?: CallNode;
  logs: string[];
}

/** The result of asking a learner's code for a move in a game. */
export interface Reply {
  cell?: number;
  failure?: Failure;
  remark?: Message;
  logs: string[];
}
