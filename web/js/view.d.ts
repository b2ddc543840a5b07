/**
 * One of the page's four screens, as used by the router in `main.js`.
 *
 * - **The URL** identifies what is shown. A screen reports each change with `updateHistory`. The navigation link to a
 *   screen leads to its most recent URL, and does nothing while that screen is shown.
 * - **State that is not in the URL** (drafts, answers, the current step, moves to redo) is saved by the screen: on
 *   every change it writes to a map from `createSessionMap`, keyed by what the state belongs to, and `open` reads it
 *   back. Navigation, reloads and Back then need no special handling.
 * - **Disconnection** is handled centrally. `callEngine` retries until the engine is reachable, and a notice is shown
 *   meanwhile. A screen takes its signals from `createSignalFactory`, so that only its latest request takes effect.
 */
export interface View {
  /**
   * Shows the state in `params`, with the saved state that belongs to it. Throws `InputError` if `params` is invalid;
   * the router then opens the screen with its defaults. `signal` aborts when the screen is left or opened again, but
   * not on `updateHistory`.
   */
  open(params: URLSearchParams, signal: AbortSignal): Promise<void>;
  /** Renders the screen again in the current language. */
  redraw(): void;
}
