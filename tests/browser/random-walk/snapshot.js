// A snapshot of the page's visible state.

/** Runs in the page, so it cannot use anything outside its own body. */
export function takeSnapshot() {
  const queryOne = (selector) => document.querySelector(selector);
  const queryAll = (selector) => [...document.querySelectorAll(selector)];
  const getOptionValue = (name) => queryOne(`#options [name=${name}]`).value;
  const section = queryOne("main > section:not([hidden])");

  const overflowsHorizontally = (inner, outer) => inner.left < outer.left - 1 || inner.right > outer.right + 1;
  const getTextBounds = (element) => {
    const range = document.createRange();
    range.selectNodeContents(element);
    return range.getBoundingClientRect();
  };
  const queryVisible = (selector) => queryAll(selector).filter((element) => element.checkVisibility());
  const viewportBounds = { left: 0, right: document.documentElement.clientWidth };
  const overflowingElements = [
    ...(document.documentElement.scrollWidth > viewportBounds.right ? [document.documentElement] : []),
    ...queryVisible("header a, header select, #play :is(button, select, h2, p), #notice").filter((element) =>
      overflowsHorizontally(element.getBoundingClientRect(), viewportBounds),
    ),
    ...queryVisible(".cell :is(.long-label, .short-label, .number)").filter((label) =>
      overflowsHorizontally(getTextBounds(label), label.closest(".cell").getBoundingClientRect()),
    ),
    ...queryVisible("button:not(.cell), .button").filter((button) => button.scrollWidth > button.clientWidth + 1),
    ...queryVisible(
      "#moves-bar, #commentary:not(#options:not([hidden]) ~ *) p:first-child:not(div:not(:empty) ~ div > *)",
    ).filter((element) => element.getBoundingClientRect().bottom + scrollY > innerHeight),
  ];

  return {
    screen: section && !section.inert ? section.id : undefined,
    currentNavLink: queryOne("nav [aria-current]")?.dataset.view,
    hash: location.hash,
    historyKey: navigation.currentEntry.key,
    canNavigate: { back: navigation.canGoBack, forward: navigation.canGoForward },
    languages: [queryOne("#language").value, document.documentElement.lang.slice(0, 2)],
    noticeText: queryOne("#notice").hidden ? "" : queryOne("#notice-text").textContent,
    overflowingElements: overflowingElements.map((element) => element.outerHTML.slice(0, 120)),
    order: queryOne("#search-options [name=order]")?.value,
    phase: queryOne("#play").dataset.phase,
    score: queryAll("#score b").map((scoreElement) => Number(scoreElement.textContent)),
    hasValues: queryOne("#board .value") !== null,
    hasTreeLink: queryOne("a#why") !== null,
    play: {
      marks: queryAll("#board .cell")
        .map((cell) => cell.querySelector("svg")?.getAttribute("class") ?? ".")
        .join(""),
      rules: ["cols", "rows", "k"].map(getOptionValue).join(),
      preset: getOptionValue("preset"),
      first: getOptionValue("first"),
      players: getOptionValue("players"),
      level: queryOne("#level").value,
      showsValues: queryOne("#values").ariaPressed === "true",
      canRedo: queryOne("#redo").ariaDisabled === "false",
    },
  };
}
