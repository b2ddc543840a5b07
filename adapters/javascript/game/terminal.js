// Emulates a terminal: a game's output is buffered for the checker, which also supplies its input.
import { Console } from "node:console";
import { EventEmitter, on } from "node:events";
import fs from "node:fs";
import { defineGlobals } from "./globals.js";
import { RUN_ABORTED } from "./session.js";

/** Only the end of a long output is reported, since some searches print every position. */
const MAX_OUTPUT_LENGTH = 16_000;
const { process, Buffer } = globalThis;
const noop = () => {};

export class Terminal {
  output = "";
  /** @type {((line: string) => void)[]} */
  questionCallbacks = [];
  /** @type {Set<EventEmitter>} */
  readers = new Set();
  isPaused = false;

  /** @param {import("./session.js").Session} session */
  constructor(session) {
    this.session = session;
    session.stepListeners.push(() => Object.assign(this, { output: "" }));
    session.screenReporters.push((screen) => Object.assign(screen, { text: this.output.slice(-MAX_OUTPUT_LENGTH) }));
    const cursorStubs = { clearLine: noop, cursorTo: noop, moveCursor: noop, clearScreenDown: noop };
    // `util.styleText` rejects a stream that has no `_writableState`.
    const stdout = /** @type {any} */ ({
      write: this.writeOutput,
      on: noop,
      _writableState: {},
      columns: 120,
      rows: 50,
      ...cursorStubs,
    });
    this.stdin = this.createStdin();
    for (const [name, value] of Object.entries({ stdin: this.stdin, stdout, stderr: stdout })) {
      Object.defineProperty(process, name, { value, configurable: true });
    }
    process.exit = () => {
      session.endGame("ended");
      throw RUN_ABORTED;
    };
    const console = new Console({ stdout, ignoreErrors: false, colorMode: false });
    const printLine = (/** @type {unknown} */ text = "") => void this.writeOutput(`${text}\n`);
    defineGlobals({
      console,
      prompt: this.promptForLine,
      alert: printLine,
      confirm: (text = "") => this.promptForLine(`${text} (OK/Cancel)`) === "OK",
    });
    const readline = { createInterface: this.createInterface, emitKeypressEvents: noop, ...cursorStubs };
    /** Replacements for the modules that read from a terminal, by name. @type {Record<string, unknown>} */
    this.moduleStubs = {
      readline: { ...readline, promises: readline },
      "readline/promises": readline,
      "prompt-sync": () => this.promptForLine,
      "readline-sync": this.createReadlineSync(),
      "timers/promises": { setTimeout: async () => {} },
      fs: { ...fs, readSync: this.readSync, readFileSync: this.readFileSync },
    };
  }

  writeOutput = (/** @type {unknown} */ text) => {
    this.output += text;
    if (this.output.length > 8 * MAX_OUTPUT_LENGTH) this.output = this.output.slice(-MAX_OUTPUT_LENGTH);
    return true;
  };

  promptForLine = (/** @type {unknown} */ prompt = "") => {
    this.writeOutput(prompt);
    return this.session.waitForInput("typing");
  };

  get isListening() {
    const hasListener = ["data", "readable"].some((event) => this.stdin.listenerCount(event) > 0);
    const hasReader = [...this.readers].some((reader) => reader.listenerCount("line") > 0);
    return this.questionCallbacks.length > 0 || hasReader || (hasListener && !this.isPaused);
  }

  /** @param {string} line */
  sendLine(line) {
    const onAnswer = this.questionCallbacks.shift();
    if (onAnswer) return onAnswer(line);
    for (const reader of [...this.readers]) reader.emit("line", line);
    this.stdin.pushText(`${line}\n`);
  }

  createStdin() {
    /** @type {(string | Buffer)[]} */
    const bufferedChunks = [];
    let isText = false;
    const createPauseSetter = (/** @type {boolean} */ isPaused) => () => Object.assign(this, { isPaused }).stdin;
    const stdin = Object.assign(new EventEmitter(), {
      fd: 0,
      pause: createPauseSetter(true),
      resume: createPauseSetter(false),
      setRawMode: noop,
      setEncoding() {
        isText = true;
      },
      read: () => bufferedChunks.pop() ?? null,
      pushText(/** @type {string} */ text) {
        bufferedChunks[0] = isText ? text : Buffer.from(text);
        stdin.emit("data", bufferedChunks[0]);
        stdin.emit("readable");
      },
    });
    return stdin;
  }

  createInterface = (/** @type {{prompt?: string}} */ options = {}) => {
    let prompt = options.prompt ?? "> ";
    const reader = Object.assign(new EventEmitter(), {
      question: (/** @type {string} */ text, /** @type {any[]} */ ...args) => {
        this.writeOutput(text);
        const callback = args.find((argument) => typeof argument === "function");
        return new Promise((resolve) => this.questionCallbacks.push(callback ?? resolve));
      },
      setPrompt(/** @type {string} */ text) {
        prompt = text;
      },
      prompt: () => this.writeOutput(prompt),
      write: this.writeOutput,
      pause: noop,
      resume: noop,
      close: () => this.readers.delete(reader) && reader.emit("close"),
      [Symbol.dispose]() {
        reader.close();
      },
      async *[Symbol.asyncIterator]() {
        for await (const [line] of on(reader, "line")) yield line;
      },
    });
    this.readers.add(reader);
    return reader;
  };

  createReadlineSync() {
    const askNumber = (/** @type {string} */ text) => {
      for (;;) {
        const number = Number.parseFloat(this.promptForLine(text));
        if (!Number.isNaN(number)) return number;
      }
    };
    const askYesOrNo = (text = "") => this.promptForLine(`${text} [y/n]: `).toLowerCase() === "y";
    const askSelection = (/** @type {string[]} */ items, text = "") =>
      askNumber(`${items.map((item, index) => `[${index + 1}] ${item}\n`).join("")}${text}`) - 1;
    const { promptForLine } = this;
    return {
      question: promptForLine,
      prompt: () => promptForLine("> "),
      keyIn: promptForLine,
      questionInt: askNumber,
      keyInYN: askYesOrNo,
      keyInYNStrict: askYesOrNo,
      keyInSelect: askSelection,
      keyInPause: promptForLine,
    };
  }

  /** @param {number} file @param {Buffer} buffer @param {any[]} args */
  readSync = (file, buffer, ...args) =>
    file === 0 ? buffer.write(`${this.promptForLine()}\n`) : fs.readSync(file, buffer, ...args);

  /** @param {string | number} file @param {any} [options] */
  readFileSync = (file, options) => {
    if (file === 0 || file === "/dev/stdin") throw new Error("it reads all its input before it shows anything");
    return fs.readFileSync(file, options);
  };
}
