// Helpers for the tests of "Check any bot".

import { readFileSync } from "node:fs";
import { basename } from "node:path";

export const ANY_BOT_FRAGMENT = "#view=workshop&task=any";

export const readFile = (path) => ({ name: basename(path), text: readFileSync(path, "utf8") });

/** Runs the check, after replacing the editor's text with `code` if that is given. Returns the report's text. */
export async function checkBot(page, code) {
  if (code !== undefined) await page.fill("#code", code);
  await page.click("#check");
  return readReport(page);
}

export async function readReport(page) {
  await page.locator("#stop").waitFor({ state: "hidden", timeout: 900_000 });
  return page.textContent("#assessment");
}

const waitForFile = (page, name) => page.locator(".file-tab [aria-pressed=true]", { hasText: name }).waitFor();

export async function chooseFiles(page, ...files) {
  const inputFiles = files.map(({ name, text }) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) }));
  await page.setInputFiles("#bot-file-input", inputFiles);
  await waitForFile(page, files[0].name);
}

export async function dropFiles(page, ...files) {
  const dataTransfer = await page.evaluateHandle((files) => {
    const transfer = new DataTransfer();
    for (const { name, text } of files) transfer.items.add(new File([text], name));
    return transfer;
  }, files);
  await page.dispatchEvent("#code", "drop", { dataTransfer });
  await waitForFile(page, files[0].name);
}
