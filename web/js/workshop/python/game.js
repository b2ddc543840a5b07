// "Download my game": one Python script with the learner's code and a game in the terminal.

/** @typedef {import("../judge/types").StepCode} StepCode */
/** @typedef {(key: string) => string} Translate */

/** Python requires these at the start of a file. */
const FUTURE_IMPORT = /^from __future__ import .*$/gm;
/** Matches `alpha_beta` with a fifth parameter that has no default, for which the judge passed 0. */
const DEPTH_SIGNATURE = /^def +alpha_beta *\((?:(?:[^,()[]|\[[^\]]*\])+,){4}\s*\w[^,=)]*[,)]/m;

/** @param {Translate} translate @param {string} alphaBetaCode */
const generateAlphaBetaMove = (translate, alphaBetaCode) => `
    # ${translate("download.move-selection")}
    def alpha_beta_move(cells):
        def score_move(i):
            board = cells.copy()
            board[i] = "O"
            return alpha_beta(board, "X", -float("inf"), float("inf")${DEPTH_SIGNATURE.test(alphaBetaCode) ? ", 0" : ""})

        return max((i for i in range(9) if cells[i] == ""), key=score_move)
`;

/**
 * The game's functions are nested, so that they cannot replace the learner's.
 * @param {Translate} translate @param {string | undefined} alphaBetaCode
 */
function generateGame(translate, alphaBetaCode) {
  const quote = (/** @type {string} */ key, suffix = "") => JSON.stringify(translate(key) + suffix);
  return `# ${translate("download.board")}
def play_in_terminal():
    def draw(cells):
        marks = [mark or str(i) for i, mark in enumerate(cells)]
        rows = [" " + " | ".join(marks[i : i + 3]) for i in (0, 3, 6)]
        print("\\n" + "\\n---+---+---\\n".join(rows) + "\\n")

    def ask_move(cells):
        while True:
            answer = input(${quote("download.prompt", " ")}).strip()
            if answer in [str(i) for i in range(9) if cells[i] == ""]:
                return int(answer)
            print(${quote("download.invalid-move")})
${alphaBetaCode ? generateAlphaBetaMove(translate, alphaBetaCode) : ""}
    cells = [""] * 9
    while final_score(cells) is None:
        draw(cells)
        cells[ask_move(cells)] = "X"
        if final_score(cells) is None:
            cells[${alphaBetaCode ? "alpha_beta_move" : "computer_move"}(cells)] = "O"
    draw(cells)
    endings = {1: ${quote("download.lost")}, 0: ${quote("download.tie")}, -1: ${quote("download.won")}}
    print(endings[final_score(cells)])


if __name__ == "__main__":
    import sys

    # ${translate("download.encoding")}
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="replace")
    try:
        play_in_terminal()
        while input(${quote("download.again", " ")}).strip().lower() != "q":
            play_in_terminal()
    except (EOFError, KeyboardInterrupt):
        print()
`;
}

/** @param {StepCode[]} stepCodes Steps that have passed: the first three, or all four. @param {Translate} translate */
export function generateScript(stepCodes, translate) {
  const futureImports = new Set(stepCodes.flatMap(({ text }) => text.match(FUTURE_IMPORT) ?? []));
  return [
    [`# ${translate("download.title")}`, `# ${translate("download.about")}`, ...futureImports].join("\n"),
    ...stepCodes.map(({ step, text }) => `# ${translate(`task.${step}`)}\n${text.replace(FUTURE_IMPORT, "").trim()}`),
    generateGame(translate, stepCodes.find(({ step }) => step === "alphaBeta")?.text),
  ].join("\n\n\n");
}
