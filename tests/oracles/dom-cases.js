// DOM operations that learners' pages use. Each takes a new, empty `div` in the document, and returns a value that
// must be the same in Chromium and in the emulation. This is a classic script, loaded after jQuery.

function setMarkup(container, html) {
  container.innerHTML = html;
  return container.firstElementChild;
}

const getTexts = (elements) => Array.from(elements, (element) => element.textContent);

globalThis.domCases = {
  "dataset values are strings"(container) {
    container.dataset.cellIndex = 4;
    return [container.dataset.cellIndex, container.getAttribute("data-cell-index"), container.dataset.absent];
  },
  "numeric ids"(container) {
    const cell = setMarkup(container, "<p>");
    cell.id = 7;
    return [cell.id, document.getElementById(7) === cell];
  },
  "class lists"(container) {
    container.className = "cell x";
    const { classList } = container;
    return [classList.toggle("x"), classList.toggle("o", true), classList.replace("o", "won"), container.className];
  },
  "live and static collections"(container) {
    setMarkup(container, "<p class=free><p class=free>");
    const collections = [container.getElementsByClassName("free"), container.querySelectorAll(".free")];
    container.firstChild.className = "taken";
    return collections.map((collection) => collection.length);
  },
  "table indices"(container) {
    const table = setMarkup(container, "<table><tr><td>a<td>b<tr><td>c<td>d</table>");
    const cell = table.rows[1].cells[1];
    return [cell.textContent, cell.cellIndex, cell.parentNode.rowIndex];
  },
  "table construction"(container) {
    const table = setMarkup(container, "<table></table>");
    table.insertRow().insertCell().textContent = "a";
    table.insertRow(-1).insertCell(0).textContent = "b";
    return table.innerHTML;
  },
  "entities and whitespace"(container) {
    const cell = setMarkup(container, "<p> &times;&nbsp;&#9711; </p>");
    // biome-ignore lint/performance/useDomNodeTextContent: innerText is under test.
    return [cell.innerHTML, cell.textContent, cell.innerText];
  },
  "structural selectors"(container) {
    setMarkup(container, "<p id=a class=x>1<p data-row=0>2<p class='x won'>3</p><button disabled>4</button>");
    const selectors = ["p:nth-child(2)", "p:not(.x)", "#a + p", ".x.won", "[data-row='0']", ":disabled", ":scope > p"];
    return selectors.map((selector) => getTexts(container.querySelectorAll(selector)));
  },
  "event propagation"(container) {
    const cell = setMarkup(container, "<p>");
    const calls = [];
    container.addEventListener("click", (event) => calls.push(["bubble", event.target.tagName]));
    container.addEventListener("click", (event) => calls.push(["capture", event.currentTarget.tagName]), true);
    cell.click();
    cell.onclick = (event) => event.stopPropagation();
    cell.click();
    return calls;
  },
  "duplicate and removed listeners"(container) {
    let callCount = 0;
    const countCall = () => callCount++;
    container.addEventListener("click", countCall);
    container.addEventListener("click", countCall);
    container.click();
    container.removeEventListener("click", countCall);
    container.click();
    return callCount;
  },
  "disabled buttons"(container) {
    const button = setMarkup(container, "<button>");
    let callCount = 0;
    button.onclick = () => callCount++;
    for (const isDisabled of [true, false]) {
      button.disabled = isDisabled;
      button.click();
    }
    return [callCount, button.getAttribute("disabled")];
  },
  "clones have no listeners"(container) {
    const cell = setMarkup(container, "<p class=x>a");
    let callCount = 0;
    cell.addEventListener("click", () => callCount++);
    cell.replaceWith(cell.cloneNode(true));
    container.firstChild.click();
    return [callCount, container.innerHTML];
  },
  "labels toggle checkboxes"(container) {
    const label = setMarkup(container, "<label><input type=checkbox>Hard</label>");
    const states = [];
    label.firstChild.onchange = (event) => states.push(event.target.checked);
    label.click();
    label.click();
    return states;
  },
  "form control values"(container) {
    setMarkup(container, "<input type=button><select><option>Easy<option value=9 selected>Hard</select>");
    const [input, select] = container.children;
    input.value = 5;
    const initialValue = select.value;
    select.selectedIndex = 0;
    return [input.value, input.getAttribute("value"), initialValue, select.value];
  },
  "inline styles"(container) {
    return ["red", "#FFF", "rgb(1,2,3)", ""].map((color) => {
      container.style.backgroundColor = color;
      return container.style.backgroundColor;
    });
  },
  "computed styles"(container) {
    setMarkup(container, "<style>.hidden { display: none }</style><p class=hidden></p><p>");
    return Array.from(container.querySelectorAll("p"), (cell) => getComputedStyle(cell).display);
  },
  "jQuery delegation and data"(container) {
    const calls = [];
    $(container).html("<p data-index=3>a<p data-index=4>b");
    $(container).on("click", "p", function () {
      calls.push([$(this).data("index"), $(this).index(), $(this).text()]);
    });
    $("p", container).last().click();
    $(container).off("click").children().click();
    return calls;
  },
};
