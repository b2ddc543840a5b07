// What pages rely on, each with the result that Chromium gives. `box` is a new, empty element of the page.
const make = (box, tag) => box.appendChild(document.createElement(tag));
const holding = (box, html) => Object.assign(box, { innerHTML: html });
const clicks = (box, listen) => { const heard = []; listen(heard); box.click(); box.click(); return heard; };

const IDIOMS = [
  [() => [localStorage instanceof Storage, navigator instanceof Navigator], [true, true]],
  [() => [MessageEvent, ErrorEvent, CloseEvent, CustomEvent].every((type) => new type("a") instanceof Event), true],
  [() => [new File([], "a") instanceof Blob, new AbortController().signal instanceof EventTarget, document instanceof EventTarget], [true, true, true]],
  [() => new URL("http://localhost/?a=1").searchParams instanceof URLSearchParams, true],
  [(box) => clicks(box, (heard) => {
    const controller = new AbortController();
    box.addEventListener("click", () => (heard.push(1), controller.abort()), { signal: controller.signal });
  }), [1]],
  [(box) => holding(box, null).innerHTML, ""],
  [(box) => Object.assign(box, { textContent: 0 }).textContent, "0"],
  [(box) => holding(box, "\n a\n b&nbsp;").innerText, "a b\u00a0"],
  [(box) => (box.classList.add(5), box.classList.contains(5)), true],
  [(box) => (box.style.display = "none", box.style.display = null, box.style.display), ""],
  [(box) => (box.style.color = "#f80", box.style.color), "rgb(255, 136, 0)"],
  [(box) => (box.style.backgroundImage = "url('a cross.png')", box.style.backgroundImage.includes("cross")), true],
  [(box) => [$(box).is(":visible"), $(box).hide().is(":visible"), box.offsetWidth], [true, false, 0]],
  [(box) => $(Object.assign(make(box, "canvas"), { width: 450 })).width(), 450],
  [(box) => holding(box, "<table><td>a<td>b</table>").innerHTML, "<table><tbody><tr><td>a</td><td>b</td></tr></tbody></table>"],
  [(box) => (make(box, "table").insertAdjacentHTML("beforeend", "<tr><td>a"), box.querySelectorAll("td").length), 1],
  [(box) => holding(box, "<button onclick=play('a')>a<button>b").lastChild.previousSibling.getAttribute("onclick"), "play('a')"],
  [(box) => [holding(box, "<p class=1>").getElementsByClassName(1).length, $(".1").length], [1, 1]],
  [(box) => [$("p:empty", holding(box, "<p>a<p><p>c")).length, $("p:eq(2)", box).text()], [1, "c"]],
  [(box) => holding(box, "<p data-row=1>").querySelector('[data-row="1"').tagName, "P"],
  [(box) => {
    holding(box, "<input type=radio name=level value=easy checked><input type=radio name=level value=hard>");
    const before = box.querySelector(":checked").value;
    box.lastChild.click();
    return [before, box.querySelector(":checked").value];
  }, ["easy", "hard"]],
  [(box) => (holding(box, "<select><option>1<option>2</select>").firstChild.value = 2, $("option:selected", box).text()), "2"],
  [(box) => clicks(box, (heard) => { box.onclick = function (event) { heard.push(this === event.srcElement); }; }), [true, true]],
  [(box) => clicks(box, (heard) => {
    box.addEventListener("click", () => heard.push(1), { once: true });
    box.addEventListener("click", () => heard.push(2));
  }), [1, 2, 2]],
  [(box) => clicks(box, (heard) => {
    box.heard = heard;
    box.onclick = null;
    box.setAttribute("onclick", "heard.push(tagName); removeAttribute('onclick')");
  }), ["DIV"]],
];

const outcomes = IDIOMS.map(([idiom, expected]) => {
  const box = make(document.body, "div");
  const actual = idiom(box);
  box.remove();
  return { idiom: String(idiom), actual, expected };
});
