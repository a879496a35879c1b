// Makes the choosers work, sorts long tables, and prints one table or card. The page is whole without it.
// The address holds each choice as `?TABLE.COLUMN=value`, a search as `TABLE._search` and an order as `TABLE._sort`.
"use strict";

const within = (parent, selector) => [...parent.querySelectorAll(selector)];

const settings = new URLSearchParams(location.search);

/** Puts a setting in the address, or takes an empty one out. */
function remember(section, name, value) {
  if (value) settings.set(`${section.id}.${name}`, value);
  else settings.delete(`${section.id}.${name}`);
  const address = new URL(location.href);
  address.search = settings.toString();
  address.hash = encodeURIComponent(section.id);
  history.replaceState(null, "", address);
  showAddresses();
}

/** Only the browser knows the address at which the page is published. */
function showAddresses() {
  if (!location.protocol.startsWith("http")) return;
  for (const link of within(document, "a.address")) link.textContent = link.href;
}

/** The headings of a table's columns, in the order of each row's cells. */
const headingsOf = (table) => within(table, "th[scope=col]");

/** A cell's number, or else its text, or null if it is empty. */
function rankOf(cell) {
  const text = cell.textContent;
  const number = Number(cell.dataset.rank ?? text.replace(/%$/, "")) / (!cell.dataset.rank && text.endsWith("%") ? 100 : 1);
  if (text === "") return null;
  return Number.isNaN(number) ? text : number;
}

/** Numbers come before text, and empty cells last whichever the direction, which is 1 or -1. */
function compare(left, right, direction) {
  if (left === right) return 0;
  if (left === null || right === null) return left === null ? 1 : -1;
  if (typeof left === "number" && typeof right === "number") return direction * (left < right ? -1 : 1);
  if (typeof left !== typeof right) return direction * (typeof left === "number" ? -1 : 1);
  return direction * String(left).localeCompare(String(right), "en", { numeric: true });
}

/** Each press of a heading sorts all parts of its table up (`name`), then down (`-name`), then as they were given. */
function addSorting(section) {
  const tables = within(section, ".rows.long table").map((table) => ({ table, given: within(table, "tbody tr") }));
  let order = settings.get(`${section.id}._sort`) ?? "";
  const sort = () => {
    for (const { table, given } of tables) {
      const headings = headingsOf(table);
      const column = headings.findIndex(({ dataset }) => order === dataset.name || order === `-${dataset.name}`);
      const direction = order === headings[column]?.dataset.name ? 1 : -1;
      headings.forEach((heading) => heading.removeAttribute("aria-sort"));
      headings[column]?.setAttribute("aria-sort", direction < 0 ? "descending" : "ascending");
      const ranked = given.map((row) => ({ row, rank: column < 0 ? null : rankOf(row.children[column]) }));
      ranked.sort((left, right) => compare(left.rank, right.rank, direction));
      table.classList.toggle("sorted", column >= 0);
      table.tBodies[0].append(...ranked.map(({ row }) => row));
    }
  };
  for (const heading of tables.flatMap(({ table }) => headingsOf(table))) {
    const [button, name] = [document.createElement("button"), heading.dataset.name];
    button.append(...heading.childNodes);
    heading.append(button);
    button.addEventListener("click", () => {
      order = order === name ? `-${name}` : order === `-${name}` ? "" : name;
      sort();
      remember(section, "_sort", order);
    });
  }
  if (order) sort();
}

/** Hides the columns of a pivot that were not chosen, and narrows the headings that span them. True if none is left. */
function chooseColumns(table, isChosen) {
  const headings = headingsOf(table);
  const rows = within(table, "tr:not(.spanners)");
  headings.forEach((heading, column) => {
    const isLeftOut = !isChosen(heading);
    if (heading.hidden !== isLeftOut) rows.forEach((row) => row.children[column].toggleAttribute("hidden", isLeftOut));
  });
  let first = 0;
  for (const spanner of within(table, ".spanners > *")) {
    const count = Number((spanner.dataset.span ??= spanner.getAttribute("colspan") ?? "1"));
    const left = headings.slice(first, (first += count)).filter((heading) => !heading.hidden).length;
    spanner.hidden = left === 0;
    spanner.setAttribute("colspan", String(left || 1));
  }
  return headings.every((heading) => !heading.dataset.is || heading.hidden) && headings.some((heading) => heading.dataset.is);
}

/** Leaves the rows, cards and columns that have all that is chosen. `table.rs` tells what `data-is` holds. */
function addChoosing(section, form) {
  const [lists, search] = [[...form.querySelectorAll("select")], form.querySelector("input")];
  const controls = search ? [...lists, search] : lists;
  const choose = () => {
    const chosen = lists.map((list) => String(list.selectedIndex - 1));
    const sought = search?.value.trim().toLowerCase();
    const isChosen = (element) =>
      (element.dataset.is?.split(" ") ?? []).every((own, at) => own === "-" || chosen[at] === "-1" || own === chosen[at]);
    const isFound = (row) =>
      !sought || within(row, ".name").some((cell) => cell.textContent.toLowerCase().includes(sought));
    for (const part of within(section, ".part")) {
      const rows = within(part, ".rows tbody tr");
      const hasNoColumn = within(part, ".rows table").some((table) => chooseColumns(table, isChosen));
      rows.forEach((row) => (row.hidden = hasNoColumn || !isChosen(row) || !isFound(row)));
      part.hidden = rows.length ? rows.every((row) => row.hidden) : !isChosen(part);
    }
    const rows = within(section, ".rows tbody tr");
    const [things, name] = rows.length ? [rows, "row"] : [within(section, ".part"), "card"];
    const [left, all] = [things.filter((thing) => !thing.hidden).length, `${things.length} ${name}${things.length === 1 ? "" : "s"}`];
    const output = form.querySelector("output");
    output.value = left === 0 ? `No ${name} on this page has all of these` : left < things.length ? `${left} of ${all}` : all;
    section.classList.toggle("chosen", controls.some((control) => control.value !== ""));
    within(section, ".rows .scroll").forEach(blankHalfCovered);
  };
  for (const control of controls) {
    const value = settings.get(`${section.id}.${control.dataset.name}`) ?? "";
    // An address may name a value that the table no longer has.
    if (control instanceof HTMLInputElement || [...control.options].some((option) => option.value === value)) control.value = value;
    control.addEventListener("input", () => {
      choose();
      remember(section, control.dataset.name, control.value);
    });
  }
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("reset", (event) => {
    event.preventDefault();
    for (const control of controls.filter(({ value }) => value !== "")) remember(section, control.dataset.name, (control.value = ""));
    choose();
  });
  form.hidden = false;
  choose();
}

/** A figure that has slid partly under the pinned column may have lost its sign or its first digits, so it is not shown. */
function blankHalfCovered(frame) {
  const headings = headingsOf(frame);
  const edge = frame.querySelector("th[scope=col].first")?.getBoundingClientRect().right ?? frame.getBoundingClientRect().left;
  const isCovered = headings.map((heading) => !heading.matches(".first, .text") && heading.getBoundingClientRect().left < edge - 4 && frame.scrollLeft > 0);
  headings.forEach((heading, column) => {
    if (heading.hasAttribute("data-covered") === isCovered[column]) return;
    within(frame, "tr:not(.spanners)").forEach((row) => row.children[column].toggleAttribute("data-covered", isCovered[column]));
  });
}

/** The style sheet prints only what is marked, and sizes its text by the number of its rows. */
function printAlone(part) {
  within(document, ".printed").forEach((marked) => marked.classList.remove("printed"));
  const marked = [document.body, part.closest("section"), part];
  marked.forEach((element) => element.classList.add("printed"));
  part.style.setProperty("--lines", String(within(part, "tr:not([hidden])").length));
  addEventListener("afterprint", () => marked.forEach((element) => element.classList.remove("printed")), { once: true });
  print();
}

for (const section of within(document, "main > section")) {
  const form = section.querySelector("form");
  addSorting(section);
  if (form) addChoosing(section, form);
}
for (const frame of within(document, ".rows .scroll")) {
  frame.addEventListener("scroll", () => blankHalfCovered(frame), { passive: true });
}
for (const button of within(document, "button.print")) {
  button.hidden = false;
  button.addEventListener("click", () => printAlone(button.parentElement));
}
showAddresses();
