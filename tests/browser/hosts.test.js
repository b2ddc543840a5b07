// Tests of invalid URLs, and of hosts that go offline or redirect.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  isStatic,
  locateCell,
  openPage,
  readMarks,
  startHost,
  waitForMarkCount,
  waitForText,
  waitUntilCached,
} from "./harness.js";

for (const fragment of [
  "#moves=b2,b2",
  "#game=99,3,3",
  "#level=<b>godlike</b>",
  "#v=2",
  "#%%%",
  "#view=nowhere",
  "#view=tree&tree=[1,",
]) {
  test(`shows an error for the invalid URL ${fragment}`, async (t) => {
    const page = await openPage(t, fragment);
    await waitForText(page, "#notice", "This address is damaged");
    assert.equal(await page.locator("#notice b").count(), 0);
  });
}

test("a move and a level chosen while the server is down take effect after it restarts", {
  skip: isStatic,
}, async (t) => {
  const firstHost = await startHost();
  const page = await openPage(t, "#moves=a1,b2", { url: firstHost.url });
  await firstHost.stop();
  await locateCell(page, "c3").click();
  await waitForText(page, "#notice", "cannot be reached");
  await waitForText(page, "#status", "Waiting for the engine");
  assert.equal(await readMarks(page), "..x.o.x..");
  await page.selectOption("#level", "easy");
  await page.click("#notice-close");
  const moveRequest = page.waitForRequest((request) => request.postDataJSON()?.op === "move");
  const restartedHost = await startHost(Number(new URL(firstHost.url).port));
  t.after(restartedHost.stop);
  await waitForMarkCount(page, 4);
  assert.equal((await moveRequest).postDataJSON().level, "easy");
});

test("the static site works offline after one visit", { skip: !isStatic }, async (t) => {
  const host = await startHost();
  const page = await openPage(t, "", { url: host.url });
  await page.evaluate(() => navigator.serviceWorker.ready);
  await host.stop();
  await page.reload();
  await locateCell(page, "b2").click();
  await waitForMarkCount(page, 2);
  await page.click("nav >> text=Workshop");
  await page.click("#check");
  await waitForText(page, "#assessment", "Not yet.");
});

test("fetches the book only for the first player, and then caches it", { skip: !isStatic }, async (t) => {
  const host = await startHost();
  const page = await openPage(t, "#game=15,15,5", { url: host.url });
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  const isBookCached = () => page.evaluate(async () => Boolean(await caches.match("gomoku.book")));
  await locateCell(page, "h8").click();
  await waitForText(page, "#explanation", "O played");
  assert.equal(await isBookCached(), false);
  await page.goto(`${host.url}#game=15,15,5&players=o`);
  await waitForText(page, "#explanation", "proved to force a win");
  await waitUntilCached(page, "book");
  await host.stop();
  await page.reload();
  await waitForText(page, "#explanation", "proved to force a win");
});

const GOMOKU_FRAGMENT = "#game=15,15,5&players=o";

test("a first visit by a gomoku link keeps the book", { skip: !isStatic }, async (t) => {
  const host = await startHost();
  t.after(host.stop);
  const page = await openPage(t, GOMOKU_FRAGMENT, { url: host.url });
  await waitUntilCached(page, "site", "book");
  assert.equal(host.requestedPaths.filter((path) => path === "gomoku.book").length, 1);
  host.stop();
  await page.reload();
  await waitForText(page, "#explanation", "proved to force a win");
});

for (const [cause, answerRequest] of Object.entries({
  "nothing arrived for 15 seconds": (response) => response.write("start"),
  "the connection failed": (response) => response.destroy(),
  "the server answered with error 404": (response) => response.writeHead(404).end(),
  "gomoku.book is not the expected file": (response) => response.end("<p>Sign in to this network</p>"),
})) {
  test(`the game goes on without the book, and says that ${cause}`, { skip: !isStatic }, async (t) => {
    const overrides = { "gomoku.book": answerRequest };
    const host = await startHost(0, { overrides });
    t.after(host.stop);
    const page = await openPage(t, GOMOKU_FRAGMENT, { url: host.url });
    await waitForText(page, "#notice", cause);
    await waitForText(page, "#explanation", "the opening book could not be downloaded");
    delete overrides["gomoku.book"];
    await page.click("#notice-retry");
    await page.click("#new");
    await waitForText(page, "#explanation", "proved to force a win");
  });
}

test("the static site works at a directory's URL without its final slash", { skip: !isStatic }, async (t) => {
  const host = await startHost();
  t.after(host.stop);
  const page = await openPage(t, "#moves=a1,b2", { url: host.url.slice(0, -1) });
  await waitForMarkCount(page, 2);
  await page.click("nav >> text=Workshop");
  await page.click("#check");
  await waitForText(page, "#assessment", "Not yet.");
});

test("the static site works on a host that redirects .html URLs", { skip: !isStatic }, async (t) => {
  const host = await startHost(0, { redirects: true });
  t.after(host.stop);
  const page = await openPage(t, "index.html", { url: host.url });
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  await page.goto(`${host.url}index.html#moves=a1,b2`);
  await waitForMarkCount(page, 2);
  await page.click("nav >> text=Workshop");
  await page.click("#check");
  await waitForText(page, "#assessment", "Not yet.");
});
