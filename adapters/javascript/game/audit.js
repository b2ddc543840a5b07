// Validates snapshots: periodically, a step that was resumed from one is replayed from the start of the game.

/** @typedef {import("./session.js").Screen} Screen */

/** After the first `UNBUDGETED_AUDIT_COUNT`, audits may use this fraction of the CPU time. */
const MAX_CPU_SHARE = 0.1;
const UNBUDGETED_AUDIT_COUNT = 2;

/** Serializes `screen` without animation frames and timings, which may differ between runs. @param {Screen} screen */
const summarizeScreen = ({ state, frames, controls, failure, text }) =>
  JSON.stringify([state, frames?.at(-1) ?? text?.replace(/\d{2,}|\d\.\d+/g, ""), controls, failure]);

export class SnapshotAudit {
  /** The step that is being replayed. @type {{step: unknown, expectedSummary: string, startSeconds: number} | undefined} */
  pendingAudit;
  screenCount = 0;
  nextAuditScreen = 1;
  auditCount = 0;
  totalSeconds = 0;
  /** @type {string[]} */
  seenFailures = [];

  /**
   * Returns whether `step` must be replayed. The interval between audits doubles, and each new failure is audited.
   * @param {unknown} step
   * @param {Screen} screen
   * @param {number} nowSeconds
   */
  tryBeginAudit(step, screen, nowSeconds) {
    const failure = JSON.stringify(screen.failure);
    const isNewFailure =
      failure !== undefined && !this.seenFailures.includes(failure) && this.seenFailures.push(failure) < 9;
    const isDue =
      ++this.screenCount >= this.nextAuditScreen &&
      (this.auditCount < UNBUDGETED_AUDIT_COUNT || this.totalSeconds < MAX_CPU_SHARE * nowSeconds);
    if (isDue) this.nextAuditScreen = 2 * this.screenCount + 1;
    if (isDue || isNewFailure)
      this.pendingAudit = { step, expectedSummary: summarizeScreen(screen), startSeconds: nowSeconds };
    return isDue || isNewFailure;
  }

  /** Returns whether the replayed `screen` matches the audited one. @param {Screen} screen @param {number} nowSeconds */
  finishAudit(screen, nowSeconds) {
    const { pendingAudit } = this;
    this.pendingAudit = undefined;
    this.auditCount++;
    this.totalSeconds += nowSeconds - (pendingAudit?.startSeconds ?? nowSeconds);
    return pendingAudit?.expectedSummary === summarizeScreen(screen);
  }
}
