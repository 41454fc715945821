"use strict";
const all = (selector) => [...document.querySelectorAll(selector)];
const nodes = all("#tree [data-node]");
const pieces = all("#source [data-at]");
let current = -1;
let held = false;

// Light a node, its tokens and its source, and bring them into view in all panes but `pointed`.
function light(number, pointed) {
  if (number === current) return;
  current = number;
  for (const element of all(".lit")) element.classList.remove("lit");
  if (number < 0) return;
  const { start, end } = nodes[number].dataset;
  const source = pieces.filter(({ dataset }) => +start <= +dataset.at && +dataset.at < +end);
  for (const elements of [[nodes[number]], source, all(`#sequences [data-node="${number}"]`)]) {
    for (const element of elements) element.classList.add("lit");
    if (elements.length && !pointed?.contains(elements[0])) {
      elements[0].scrollIntoView({ block: "nearest", inline: "nearest" });
    }
  }
}

function follow({ target }) {
  light(+(target.closest("[data-node]")?.dataset.node ?? -1), target.closest("section"));
}

document.addEventListener("pointerover", (event) => held || follow(event));
document.addEventListener("click", (event) => {
  const before = current;
  follow(event);
  held = current >= 0 && !(held && current === before);
});
document.addEventListener("keydown", (event) => {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!step || event.altKey || event.metaKey) return;
  event.preventDefault();
  held = true;
  light(Math.min(Math.max(current + step, 0), nodes.length - 1));
});
nodes[0].scrollIntoView({ block: "nearest", inline: "center" });
