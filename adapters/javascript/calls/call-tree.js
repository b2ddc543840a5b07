// Records the shape of all calls to a learner's functions, as the protocol's `CallTree`.

/** The traced function name that requests a call tree. */
export const ALL_FUNCTIONS = "*";
const MAX_STORED_CALL_COUNT = 500_000;
const { Map: NativeMap } = globalThis;

export class CallTreeRecorder {
  /** @type {Map<string, number>} */ functionIds = new NativeMap();
  /** @type {Map<string, number>} */ subtreeIndices = new NativeMap();
  /** @type {number[][]} */ subtrees = [];
  /** Each open call's function ID and finished calls. The first entry collects the roots. @type {number[][]} */
  stack = [[0]];
  storedCallCount = 0;
  operationCount = 0;

  /** Returns the call's entry in `stack`. @param {string} functionKey */
  openCall(functionKey) {
    const { functionIds } = this;
    if (!functionIds.has(functionKey)) functionIds.set(functionKey, functionIds.size);
    const call = [functionIds.get(functionKey) ?? 0];
    this.operationCount++;
    this.stack.push(call);
    return call;
  }

  /** Closes `call`, and any calls inside it that threw or still await a promise. @param {number[]} call */
  closeCall(call) {
    const { stack, subtrees, subtreeIndices } = this;
    const depth = stack.lastIndexOf(call);
    while (depth > 0 && stack.length > depth) {
      const subtree = stack.pop() ?? [];
      const key = subtree.join();
      if (!subtreeIndices.has(key) && this.storedCallCount <= MAX_STORED_CALL_COUNT) {
        subtreeIndices.set(key, subtrees.push(subtree) - 1);
        this.storedCallCount += subtree.length;
      }
      stack[stack.length - 1].push(subtreeIndices.get(key) ?? 0);
    }
  }

  /** @returns {import("../../../web/js/types").CallTree} */
  buildTree() {
    this.closeCall(this.stack[1]);
    const roots = this.stack[0].slice(1);
    const tree = { subtrees: this.subtrees, roots, operation_count: this.operationCount };
    return this.storedCallCount + roots.length > MAX_STORED_CALL_COUNT ? { ...tree, subtrees: [], roots: [] } : tree;
  }
}
