// Stubs for the packages that console games use for prompts and coloured output.

/** Accepts any chain of style names, and returns its text unchanged. @type {any} */
const PLAIN_TEXT_STYLER = new Proxy(() => {}, {
  get(_, name) {
    if (name === "then" || name === "__esModule") return undefined;
    return /^(bg)?(hex|rgb|keyword|ansi256)$/i.test(String(name)) ? () => PLAIN_TEXT_STYLER : PLAIN_TEXT_STYLER;
  },
  apply: (_, __, args) => (args[0]?.raw ? String.raw(args[0], ...args.slice(1)) : args.join(" ")),
});
const COLOURS = "black red green yellow blue magenta cyan white gray grey".split(" ");
const STYLES = "bold dim italic underline inverse rainbow zebra".split(" ");

/** The `colors` package defines each style as a property of every string. */
function installColors() {
  const capitalizedColours = COLOURS.map((colour) => colour[0].toUpperCase() + colour.slice(1));
  for (const name of [
    ...COLOURS,
    ...STYLES,
    ...capitalizedColours.flatMap((colour) => [`bg${colour}`, `bright${colour}`]),
  ]) {
    Object.defineProperty(String.prototype, name, {
      get() {
        return String(this);
      },
      configurable: true,
    });
  }
  return PLAIN_TEXT_STYLER;
}

/** @typedef {(prompt: string) => string} PromptForLine */

/**
 * Asks one Inquirer question. A list is shown with numbers instead of being navigated with arrow keys.
 * @param {PromptForLine} promptForLine
 * @param {any} question
 * @param {object} answers
 */
async function askQuestion(promptForLine, question, answers = {}) {
  const getOption = (/** @type {string} */ name) =>
    typeof question[name] === "function" ? question[name](answers) : question[name];
  const message = getOption("message") ?? question.name;
  if (question.type === "confirm") return promptForLine(`${message} (y/n) `).toLowerCase() === "y";
  const choices = getOption("choices")?.filter((/** @type {any} */ choice) => !choice.disabled);
  const choiceLines = choices?.map(
    (/** @type {any} */ choice, index = 0) => `${index + 1}) ${choice.name ?? choice.value ?? choice}\n`,
  );
  for (let errorMessage = ""; ;) {
    const inputLine = promptForLine(`${errorMessage}${choiceLines?.join("") ?? ""}${message} `);
    const choice = choices?.[Number(inputLine) - 1];
    if (choice !== undefined) return choice.value ?? choice.name ?? choice;
    const rawAnswer = question.type === "number" ? Number(inputLine) : inputLine || (getOption("default") ?? "");
    const answer = question.filter ? await question.filter(rawAnswer) : rawAnswer;
    const validationResult = choices ? "" : ((await question.validate?.(answer, answers)) ?? true);
    if (validationResult === true) return answer;
    errorMessage = `${validationResult || ""}\n`;
  }
}

/** @param {PromptForLine} promptForLine */
function createInquirerStub(promptForLine) {
  const prompt = async (/** @type {any} */ questions) => {
    /** @type {Record<string, unknown>} */
    const answers = {};
    for (const question of [questions].flat()) {
      const isAsked = typeof question.when === "function" ? question.when(answers) : (question.when ?? true);
      if (isAsked) answers[question.name] = await askQuestion(promptForLine, question, answers);
    }
    return answers;
  };
  return { prompt, createPromptModule: () => prompt };
}

/** Emulates the `prompt` package. @param {PromptForLine} promptForLine */
function createPromptStub(promptForLine) {
  const get = async (/** @type {any} */ schema, /** @type {Function=} */ onComplete) => {
    const namedFields = Object.entries(schema.properties ?? {}).map(([name, field]) => ({ ...field, name }));
    /** @type {Record<string, unknown>} */
    const answers = {};
    for (const field of schema.properties ? namedFields : [schema].flat()) {
      const isValid = (/** @type {string} */ text) =>
        (field.pattern?.test(text) ?? true) && (field.conform?.(text) ?? true);
      let inputLine;
      do inputLine = promptForLine(`${field.description ?? field.name ?? field}: `);
      while (!isValid(inputLine));
      answers[field.name ?? field] = /number|integer/.test(field.type) ? Number(inputLine) : inputLine;
    }
    return onComplete ? onComplete(null, answers) : answers;
  };
  return { get, start() {}, stop() {} };
}

/** Returns a loader for each stubbed package, by name. @param {PromptForLine} promptForLine @returns {Record<string, () => unknown>} */
export const createPackageLoaders = (promptForLine) => ({
  ...Object.fromEntries(
    "chalk kleur picocolors cli-color ansi-colors colors/safe clear cli-clear"
      .split(" ")
      .map((name) => [name, () => PLAIN_TEXT_STYLER]),
  ),
  colors: installColors,
  figlet: () => ({ textSync: String }),
  inquirer: () => createInquirerStub(promptForLine),
  "@inquirer/prompts": () =>
    Object.fromEntries(
      ["input", "number", "confirm", "select", "rawlist"].map((type) => [
        type,
        (question = {}) => askQuestion(promptForLine, { ...question, type }),
      ]),
    ),
  prompt: () => createPromptStub(promptForLine),
});
