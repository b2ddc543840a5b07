// Static analysis of whether a pasted game plays the moves of the function that was judged.

import { getDescendants, getName, isFunction } from "../../../../../adapters/javascript/calls/syntax.js";
import { Dataflow } from "./dataflow.js";
import { joinScripts, parsePastedProgram } from "./program.js";
import { AFTER_INPUT, AT_RANDOM, INPUT_FUNCTIONS, Reachability } from "./reachability.js";
import {
  compileCellSelector,
  filterExchanges,
  filterPossibleValues,
  isPlayOptimal,
  isResultStale,
} from "./returned-move.js";
import { expandHelperWrite, isOpeningMove, isSyntheticClick, parseTextWrite, parseWrite } from "./writes.js";

/** @typedef {import("../../../../../third_party/browser/acorn").Node} Node */
/** @typedef {import("../judged-function.js").JudgedFunction} JudgedFunction */
/** @typedef {import("./returned-move.js").CellSelector} CellSelector */
/**
 * Why the game does not pass: the last part of a message key, and a line.
 * @typedef {{reason: string, line?: number}} Rejection
 */

const INPUT_NAMES =
  /^(addEventListener|on(click|mousedown|mouseup|pointerdown|keydown)|mouse(X|Pressed|Clicked)|createInterface|stdin|use(State|Reducer)|setState|createApp)$/;
const PAGE_NAMES = /^(document|\$|jQuery|createCanvas)$/;

export class GameUsage {
  /** @param {import("../../../types").Source[]} scripts @param {string} pastedText The scripts with their markup. */
  constructor(scripts, pastedText) {
    /** The scripts are analysed as one text. Each starts after this many lines of it. */
    this.lineOffsets = new Map(
      scripts.map(({ name }, index) => [
        name,
        scripts.slice(0, index).reduce((lineCount, { text }) => lineCount + text.split("\n").length, 0),
      ]),
    );
    this.program = parsePastedProgram(joinScripts(scripts), pastedText);
    const nodes = this.program?.nodes ?? [];
    const names = nodes.filter((node) => !this.program?.findScope(node)).map(getName);
    this.takesInput =
      names.some((name) => INPUT_NAMES.test(name)) || nodes.some(({ callee }) => INPUT_FUNCTIONS.test(getName(callee)));
    this.isGame = this.takesInput || names.some((name) => PAGE_NAMES.test(name));
  }

  /** Converts a line of the joined text to one of its file. @param {number} line */
  formatLine(line) {
    const [name, offset] = [...this.lineOffsets].findLast(([, offset]) => offset < line) ?? ["", 0];
    return this.lineOffsets.size > 1 ? `${line - offset} (${name})` : line;
  }

  /** Drops the named functions that no reachable code refers to. @param {import("../../../types").Description["functions"]} functions */
  filterReachable(functions) {
    const { program } = this;
    if (!program) return functions;
    const { contexts } = new Reachability(program, program.tree);
    return functions.filter(
      ({ name }) => program.functionsByName.get(name)?.some((node) => contexts.has(node)) ?? true,
    );
  }

  /**
   * Returns a rejection, or else the names that the game assigns outside the judged function and, if that function
   * only returns its move, a selector for the cell that the game then writes.
   * @param {JudgedFunction} judgedFunction
   * @returns {Rejection | {assignedNames: Set<string>, selectCell?: CellSelector}}
   */
  analyze(judgedFunction) {
    const { program } = this;
    const target = program?.functionsByName
      .get(judgedFunction.name)
      ?.find(
        ({ loc }) => loc.start.line - (this.lineOffsets.get(judgedFunction.file ?? "") ?? 0) === judgedFunction.line,
      );
    if (!program || !target) return { reason: "uncalled" };
    const [game, callees] = [new Reachability(program, program.tree, target), new Reachability(program, target)];
    const contexts = [...(game.contexts.get(target) ?? [])];
    const isRequired = (/** @type {number} */ context) => !this.takesInput || context & AFTER_INPUT;
    if (!contexts.some(isRequired)) return { reason: "uncalled" };
    if (contexts.filter(isRequired).every((context) => context & AT_RANDOM)) return { reason: "random" };
    const mismatch = findArgumentMismatch(game, target, judgedFunction);
    const result = mismatch ?? analyzeWrites(game, callees, target, judgedFunction, this.takesInput);
    if ("reason" in result) return result;
    const rejection = findSettingDependency(game, callees, target, judgedFunction);
    const assignments = [...game.contexts.keys()].filter(({ type }) => /^(Assignment|Update)Expression$/.test(type));
    const assignedNames = new Set(assignments.map(({ left, argument }) => getName(left ?? argument)));
    return rejection ?? { ...result, assignedNames };
  }
}

/** @param {string} reason @param {Node | undefined} node @returns {Rejection | undefined} */
const createRejection = (reason, node) => node && { reason, line: node.loc.start.line };

/** A call whose arguments may differ from the constants that were judged. @param {Reachability} game @param {Node} target @param {JudgedFunction} judgedFunction */
function findArgumentMismatch(game, target, { constantArguments, marks }) {
  const dataflow = new Dataflow([game]);
  const hasDifferentArgument = (/** @type {Node} */ call) =>
    [...constantArguments].some(([index, expected]) => {
      if (!call.arguments[index]) return !target.params[index]?.right;
      return dataflow.resolveValues(call.arguments[index]).some((value) => {
        const constant = typeof value === "string" ? undefined : game.program.evaluateConstant(value);
        return constant?.value !== expected && !(marks.includes(expected) && !constant);
      });
    });
  return createRejection("arguments", game.findCalls(target).find(hasDifferentArgument));
}

/**
 * Requires that the human player and `target` share one board, and that no other code writes a mark to it.
 * @param {Reachability} game
 * @param {Reachability} callees
 * @param {Node} target
 * @param {JudgedFunction} judgedFunction
 * @param {boolean} takesInput
 * @returns {Rejection | {selectCell?: CellSelector}}
 */
function analyzeWrites(game, callees, target, judgedFunction, takesInput) {
  const { program } = game;
  const dataflow = new Dataflow([game]);
  const calls = game.findCalls(target);
  const { boardArgument, marks, writesMove } = judgedFunction;
  // React state is always copied. In other programs, a board argument must be the game's own array.
  const isReact = program.nodes.some(({ callee }) => /^(useState|setState)$/.test(getName(callee)));
  const acceptsCopy = writesMove ? boardArgument === undefined : isReact;
  const roots =
    boardArgument === undefined
      ? program.nodes
          .filter((node) => judgedFunction.boardNames.includes(getName(node)))
          .map((node) => program.getSymbol(node))
      : [target.params[boardArgument]].map((parameter) => program.getSymbol(parameter.left ?? parameter));
  // A function that only returns its move may be given a copy that is made in the call.
  if (!writesMove && boardArgument !== undefined) {
    roots.push(...calls.map((call) => dataflow.getArraySymbol(call.arguments[boardArgument], true)).filter(Boolean));
  }
  const [sharedBoard, boardSymbols] = [acceptsCopy, true].map((includesCopies) =>
    dataflow.findAliases(roots, includesCopies),
  );
  const isBoard = (/** @type {Node} */ node) => boardSymbols.has(dataflow.getArraySymbol(node, true));
  const getConstant = (/** @type {import("./dataflow.js").Definition} */ value) =>
    typeof value === "string" ? undefined : program.evaluateConstant(value);
  const isBotMark = (/** @type {Node} */ node) =>
    botMark !== undefined && dataflow.resolveValues(node).every((value) => getConstant(value)?.value === botMark);
  const mayBeNewMark = (/** @type {import("./writes.js").Write} */ { value, indices }) =>
    !(value.name && value.name === indices[0]?.name) &&
    dataflow.resolveValues(value).some((item) => {
      const constant = getConstant(item);
      if (constant || typeof item === "string") return !constant || marks.includes(constant.value);
      return !isBoard(item) && !item.elements && !/^(fill|Array|createElement)$/.test(getName(item.callee));
    });
  // Writes inside a recursive function are ignored, since a search undoes them.
  const isInSearch = (/** @type {Node} */ node) =>
    program.findAncestor(node, (ancestor) => {
      const sites = [...(callees.references.get(ancestor) ?? [])];
      return sites.some(({ start }) => ancestor.start < start && start < ancestor.end);
    });
  const nodes = [...game.contexts.keys()].filter((node) => !isInSearch(node));
  const writes = nodes
    .flatMap((node) => parseWrite(node) ?? [])
    .filter((write) => isBoard(write.array) && mayBeNewMark(write))
    .flatMap((write) => expandHelperWrite(write, game, dataflow));
  const returnedMoves = writes.flatMap((write) => {
    const selector = writesMove ? undefined : compileCellSelector(write, calls, dataflow);
    return selector ? [{ ...selector, write, botMarks: filterPossibleValues(write.value, marks, dataflow) }] : [];
  });
  const returnedMarks = [...new Set(returnedMoves.flatMap(({ botMarks }) => botMarks))];
  const botMark = returnedMarks.length === 1 ? returnedMarks[0] : judgedFunction.botMark;

  const isResult = (/** @type {Node} */ node) =>
    dataflow.resolveValues(node).every((value) => typeof value !== "string" && calls.includes(value));
  // The function may also return the cell that it has written.
  const resultWrites = writesMove
    ? writes.filter(({ indices }) => indices.length === 1 && isResult(indices[0]))
    : returnedMoves.map(({ write }) => write);
  const humanWrites = writes.filter(({ indices, value }) => {
    const values = dataflow.resolveValues(value).map((item) => getConstant(item)?.value);
    if (botMark !== undefined && values.every((mark) => mark !== botMark && marks.includes(mark))) return true;
    const isInput = (/** @type {Node} */ index) => dataflow.findOrigin(index, boardSymbols) === "input";
    return indices.length > 0 && indices.every(isInput) && !isBotMark(value);
  });
  const otherWrite = writes.find(
    (write) => ![...resultWrites, ...humanWrites].includes(write) && !isOpeningMove(write, writes, program),
  );
  /** Whether `node` shows the bot's mark in a cell that a search of the board or of the elements selects. @param {Node} node */
  const showsOtherMove = (node) => {
    const { element, value } = parseTextWrite(node) ?? {};
    if (!element || !value || !isBotMark(value)) return false;
    const selectors = [element, ...getDescendants(element, isFunction)].flatMap((descendant) =>
      dataflow.resolveValues(descendant),
    );
    return selectors.some(
      (item) =>
        typeof item !== "string" &&
        /^(find|findIndex|indexOf|random)$/.test(getName(item.callee)) &&
        dataflow.findOrigin(item, boardSymbols) !== "input",
    );
  };
  const clicksOtherCell = (/** @type {Node} */ node) =>
    isSyntheticClick(node) && dataflow.findOrigin(node.callee.object, boardSymbols) === "computed";
  const otherMove = otherWrite?.node ?? nodes.find((node) => showsOtherMove(node) || clicksOtherCell(node));
  if (otherMove) return { reason: "other-move", line: otherMove.loc.start.line };
  const isShared = (/** @type {import("./writes.js").Write} */ { array }) =>
    sharedBoard.has(dataflow.getArraySymbol(array, acceptsCopy));
  if (takesInput && !humanWrites.some(isShared) && !judgedFunction.takesHumanMove) return { reason: "unplayed" };
  if (!writesMove) {
    const humanMoves = humanWrites.map(({ node }) => node);
    const isPlayed = (/** @type {(typeof returnedMoves)[number]} */ { call, write, selectCell, botMarks }) => {
      const exchanges = filterExchanges(judgedFunction.testExchanges, call, target, dataflow);
      return (
        isShared(write) &&
        !isResultStale(call, humanMoves, write.node, program) &&
        botMarks.some((mark) => isPlayOptimal(exchanges, selectCell, mark, marks))
      );
    };
    const reply = returnedMoves.find(({ write }) =>
      [...(game.contexts.get(write.node) ?? [])].some(
        (context) => !(context & AT_RANDOM) && (!takesInput || context & AFTER_INPUT),
      ),
    );
    return reply && returnedMoves.every(isPlayed) ? { selectCell: reply.selectCell } : { reason: "unplayed" };
  }
  // A function that receives the human's move must not be passed a cell that the program computed.
  const hasComputedCell = (/** @type {Node} */ call) =>
    judgedFunction.cellArguments.some(
      (index) => call.arguments[index] && dataflow.findOrigin(call.arguments[index], boardSymbols) === "computed",
    );
  return createRejection("other-move", judgedFunction.takesHumanMove ? calls.find(hasComputedCell) : undefined) ?? {};
}

/**
 * Finds a branch inside `target` that depends on a form control. The function check covered only one side of it.
 * @param {Reachability} game
 * @param {Reachability} callees
 * @param {Node} target
 * @param {JudgedFunction} judgedFunction
 */
function findSettingDependency(game, callees, target, { markNames, boardNames }) {
  const { program } = game;
  const dataflow = new Dataflow([game, callees]);
  const parameters = target.params.map((/** @type {Node} */ parameter) => program.getSymbol(parameter));
  /** A guard decides whether the function moves, not where. @param {Node} node */
  const isGuard = (node) => {
    if (node.type !== "IfStatement" || node.alternate) return false;
    const [firstStatement] = node.consequent.type === "BlockStatement" ? node.consequent.body : [node.consequent];
    const isLast = target.body.body?.at(-1) === node;
    return isLast || (firstStatement?.type === "ReturnStatement" && !firstStatement.argument);
  };
  const branch = [...callees.contexts.keys()].find((node) => {
    const condition = node.discriminant ?? node.test ?? (node.computed && node.property);
    return (
      condition &&
      !isGuard(node) &&
      dataflow.readsSetting(condition, new Set([...markNames, ...boardNames, ...parameters]))
    );
  });
  return createRejection("control", branch);
}
