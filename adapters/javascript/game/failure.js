// Converts exceptions to the protocol's failures.
import path from "node:path";

const projectDirectory = path.dirname(process.cwd());

/** @param {string} file */
const isProjectFile = (file) => file.startsWith(projectDirectory) && !/\.noughts[/\\]|node_modules/.test(file);

/**
 * Sets `line` only if the error is certainly the game's own, since the checker counts those against the game.
 * @param {any} error @param {(message: string) => boolean} [mayBeEmulationError] Whether a real browser might not throw it.
 * @returns {{kind: string, message: string, file?: string, line?: number}}
 */
export function describeFailure(error, mayBeEmulationError) {
  const stackFrames = [...String(error?.stack ?? "").matchAll(/((?:\/|[A-Z]:\\)[^:()\n]*):(\d+)/g)];
  const projectFrame = stackFrames.find(([, file]) => isProjectFile(file));
  const location = projectFrame && { file: path.basename(projectFrame[1]), line: Number(projectFrame[2]) };
  const missingModule = error?.code === "MODULE_NOT_FOUND" && /'((?:@[^'/]+\/)?[^'./][^'/]*)[^']*'/.exec(error.message);
  if (missingModule) return { kind: "module", message: missingModule[1], file: "package.json", ...location };
  const message = String(error).split("\n")[0].slice(0, 300);
  const isThrownByEmulation = projectFrame !== stackFrames[0] && !/call stack/.test(message);
  const isUncertain = location && mayBeEmulationError && (isThrownByEmulation || mayBeEmulationError(message));
  return isUncertain
    ? { kind: "crash", message: `${message} (${location.file}:${location.line})` }
    : { kind: "crash", message, ...location };
}

/**
 * Whether `message` may be about an API that a browser or a library has, but the emulation lacks.
 * @param {string} message
 * @param {{code: string, hasUnknownScripts: boolean, libraries: string[]}} page
 */
export function mayBeMissingApi(message, { code, hasUnknownScripts, libraries }) {
  const [, name, missingKind] = /(\w+) is not (defined|a function|a constructor)/.exec(message) ?? [];
  if (!name) return false;
  const definitionPattern = `\\b(function|class|let|const|var)\\s+${name}\\b|\\b${name}\\s*(=[^=]|:|\\([^()]*\\)\\s*\\{)`;
  if (new RegExp(definitionPattern).test(code) || name in Array.prototype || name in String.prototype) return false;
  return missingKind !== "defined" || /^[A-Z]/.test(name) || hasUnknownScripts || libraries.includes("p5");
}
