// Adds sorting and filtering to long tables. The page is whole without it.
"use strict";

/**
 * A cell's number, or else its text, or null if it is empty.
 * @param {HTMLTableCellElement} cell
 * @returns {number | string | null}
 */
function rankOf(cell) {
  const text = cell.textContent ?? "";
  const number = Number(cell.dataset.rank ?? text.replace(/%$/, ""));
  if (text === "") return null;
  return Number.isNaN(number) ? text : number;
}

/**
 * Numbers come before text, and empty cells last whichever the direction.
 * @param {number | string | null} left
 * @param {number | string | null} right
 * @param {number} direction 1 or -1
 */
function compare(left, right, direction) {
  if (left === right) return 0;
  if (left === null || right === null) return left === null ? 1 : -1;
  if (typeof left === "number" && typeof right === "number") return direction * (left < right ? -1 : 1);
  if (typeof left !== typeof right) return direction * (typeof left === "number" ? -1 : 1);
  return direction * String(left).localeCompare(String(right), "en", { numeric: true });
}

/**
 * Each press of a heading sorts up, then down, then back to the order given.
 * @param {HTMLTableElement} table
 */
function addSorting(table) {
  const body = table.tBodies[0];
  const given = [...body.rows];
  const headings = [...table.querySelectorAll("th[scope=col]")];
  headings.forEach((heading, column) => {
    const button = document.createElement("button");
    button.append(...heading.childNodes);
    heading.append(button);
    button.addEventListener("click", () => {
      const before = heading.getAttribute("aria-sort");
      const order = before === null ? "ascending" : before === "ascending" ? "descending" : null;
      headings.forEach((other) => other.removeAttribute("aria-sort"));
      const ranked = given.map((row) => ({ row, rank: rankOf(row.cells[column]) }));
      if (order) {
        heading.setAttribute("aria-sort", order);
        ranked.sort((left, right) => compare(left.rank, right.rank, order === "ascending" ? 1 : -1));
      }
      table.classList.toggle("sorted", order !== null);
      body.append(...ranked.map(({ row }) => row));
    });
  });
}

/**
 * Keeps the rows that have every word typed. A whole number must match whole, so that 1 does not find 10.
 * @param {Element} frame
 * @param {HTMLTableElement} table
 */
function addFilter(frame, table) {
  /** @param {string} text */
  const wordsOf = (text) => text.toLowerCase().split(/[\s,()]+/).filter(Boolean);
  const rows = [...table.tBodies[0].rows].map((row) => ({
    row,
    words: wordsOf([...row.cells].map((cell) => `${cell.textContent} ${cell.dataset.more ?? ""}`).join(" ")),
  }));
  const [bar, input, count] = [document.createElement("p"), document.createElement("input"), document.createElement("output")];
  bar.className = "filter";
  input.type = "search";
  input.placeholder = "Filter rows";
  input.setAttribute("aria-label", `Filter the rows of ${table.caption?.textContent}`);
  count.textContent = `${rows.length} rows`;
  input.addEventListener("input", () => {
    const wanted = wordsOf(input.value);
    for (const { row, words } of rows) {
      row.hidden = !wanted.every((typed) => words.some((word) => (/^\d+$/.test(typed) ? word === typed : word.startsWith(typed))));
    }
    const kept = rows.filter(({ row }) => !row.hidden).length;
    count.textContent = wanted.length ? `${kept} of ${rows.length} rows` : `${rows.length} rows`;
    bar.classList.toggle("used", wanted.length > 0);
  });
  bar.append(input, count);
  frame.prepend(bar);
}

for (const frame of document.querySelectorAll(".rows.long")) {
  const table = frame.querySelector("table");
  if (table) {
    addSorting(table);
    addFilter(frame, table);
  }
}

// Only the browser knows the address at which the page is published.
if (location.protocol.startsWith("http")) {
  for (const link of document.querySelectorAll("a")) {
    if (link.className === "address") link.textContent = link.href;
  }
}
