"use strict";
// Conveniences only: without this script, the page still has every number and every link.

/** Makes a cell's content a button, so that a keyboard reaches it too. */
function makeButton(cell, press) {
  const button = document.createElement("button");
  button.append(...cell.childNodes);
  button.addEventListener("click", () => press(button));
  cell.append(button);
  return button;
}

/** The rows of tasks that are open under a domain's row. */
const opened = new Map();

const byName = new Intl.Collator("en", { numeric: true }).compare;

/** What a cell is sorted by: its first number, where `>1800` comes after 1800. NaN if it has none. */
function numberIn(text) {
  const sign = text.startsWith(">") ? 1 : text.startsWith("<") ? -1 : 0;
  return parseFloat(sign ? text.slice(1) : text) * (1 + sign * 1e-9);
}

/** A click sorts upward, the next downward, and the third restores the order. */
function makeSortable(table) {
  const body = table.tBodies[0];
  const rows = [...body.rows];
  const heads = [...table.tHead.rows[0].cells];
  const sortBy = (head) => {
    const order = { ascending: "descending", descending: null, none: "ascending" }[head.ariaSort ?? "none"];
    for (const other of heads) other.ariaSort = other === head ? order : null;
    const sign = order === "ascending" ? 1 : -1;
    const keyed = rows.map((row) => {
      const text = row.cells[head.cellIndex].textContent.trim();
      return { row, text, number: head.classList.contains("label") ? NaN : numberIn(text) };
    });
    // Cells without a number stay last in both directions.
    const compare = (a, b) =>
      isNaN(a.number) - isNaN(b.number) || sign * (isNaN(a.number) ? byName(a.text, b.text) : a.number - b.number);
    if (order) keyed.sort(compare);
    const sorted = document.createDocumentFragment();
    for (const { row } of keyed) {
      sorted.append(row);
      for (const task of opened.get(row) ?? []) sorted.append(task);
    }
    body.append(sorted);
  };
  if (rows.length > 1) for (const head of heads) makeButton(head, () => sortBy(head));
}

/** A click on a domain copies its rows from the table by task that `data-opens` names. */
function makeOpenable(table) {
  const tasks = [...document.getElementById(table.dataset.opens).querySelector("tbody").rows];
  const planners = Number(table.dataset.planners);
  for (const row of table.tBodies[0].rows) {
    const copy = (task) => {
      const line = document.createElement("tr");
      line.className = "task";
      line.append(...[task.cells[1], ...[...task.cells].slice(-planners)].map((cell) => cell.cloneNode(true)));
      line.cells[0].colSpan = row.cells.length - planners;
      return line;
    };
    const toggle = (button) => {
      button.ariaExpanded = !opened.has(row);
      if (opened.has(row)) {
        for (const line of opened.get(row)) line.remove();
        opened.delete(row);
      } else {
        opened.set(row, tasks.filter((task) => task.cells[0].textContent === button.textContent).map(copy));
        row.after(...opened.get(row));
      }
    };
    makeButton(row.cells[0], toggle).ariaExpanded = false;
  }
}

/** Shows a mark's title at once, which a browser does only after a second. */
function showCaptions() {
  const tip = document.createElement("div");
  tip.role = "tooltip";
  tip.hidden = true;
  document.body.append(tip);
  document.addEventListener("pointerover", (event) => {
    const mark = event.target.closest(".mark");
    tip.hidden = !mark;
    if (!mark) return;
    mark.ariaLabel ??= mark.textContent;
    mark.querySelector("title")?.remove();
    tip.textContent = mark.ariaLabel;
    const { right, bottom } = mark.getBoundingClientRect();
    tip.style.left = `${Math.min(right + 6, innerWidth - tip.offsetWidth - 20)}px`;
    tip.style.top = `${Math.min(bottom + 6, innerHeight - tip.offsetHeight)}px`;
  });
}

/** Pointing at an entry of a legend fades all other series. */
function makeHighlighting(key) {
  const fade = (isPointedAt) => {
    for (const series of key.ownerSVGElement.querySelectorAll("[data-style]")) {
      series.classList.toggle("faded", isPointedAt && series.dataset.style !== key.dataset.style);
    }
  };
  key.addEventListener("pointerenter", () => fade(true));
  key.addEventListener("pointerleave", () => fade(false));
}

document.querySelectorAll("table").forEach(makeSortable);
document.querySelectorAll("table[data-opens]").forEach(makeOpenable);
document.querySelectorAll(".key").forEach(makeHighlighting);
showCaptions();
