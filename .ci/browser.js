// What browser.py measures inside a page. Each function gives the faults that it finds.
"use strict";

/** @param {string} selector */
const all = (selector) => [...document.querySelectorAll(selector)].filter((element) => element.checkVisibility());

/** @param {Element} element */
const nameOf = (element) => element.closest("[id]")?.id ?? "the page";

/**
 * @param {Element} inner
 * @param {Element} frame
 */
function isInside(inner, frame) {
  const [box, edge] = [inner.getBoundingClientRect(), frame.getBoundingClientRect()];
  return box.left >= edge.left - 1 && box.right <= edge.right + 1 && box.top >= edge.top - 1 && box.bottom <= edge.bottom + 1;
}

/** What holds at any width. */
function generalFaults() {
  const ids = [...document.querySelectorAll("[id]")].map((element) => element.id);
  const hasOwnLink = (/** @type {Element} */ element) => element.querySelector(`a.address[href="#${encodeURIComponent(element.id)}"]`);
  const isName = (/** @type {Element} */ element) => /^[a-z]+(_[a-z0-9]+)+$| = /.test(element.textContent ?? "");
  return [
    ...(document.documentElement.scrollWidth > innerWidth ? ["the page scrolls sideways"] : []),
    ...ids.filter((id, at) => ids.indexOf(id) < at).map((id) => `two things are called ${id}`),
    ...[...document.images].filter((image) => !image.naturalWidth).map((image) => `${image.src} is broken`),
    ...[...document.querySelectorAll("main > section, figure")].filter((part) => !hasOwnLink(part)).map((part) => `${nameOf(part)} has no line to cite`),
    ...all("th").filter(isName).map((heading) => `${nameOf(heading)} has ${heading.textContent} for a heading`),
    ...all(".rows table, .card table").filter((table) => !table.querySelector("caption")).map((table) => `${nameOf(table)} has no caption`),
    ...all(".card td").filter((cell) => cell.scrollWidth > cell.clientWidth || cell.getBoundingClientRect().right > innerWidth).map((cell) => `${nameOf(cell)}: the card does not fit`),
    ...all("th, td").filter((cell) => parseFloat(getComputedStyle(cell).fontSize) < 11).map((cell) => `${nameOf(cell)} has tiny text`),
    // A chart's smallest text is 20 pixels high in its picture.
    ...[...document.images].filter((image) => image.closest("figure") && (20 * image.width) / image.naturalWidth < 9.99).map((image) => `${image.currentSrc} has text under 10 px`),
  ];
}

/** A desktop shows every figure with no scrolling sideways. */
function desktopFaults() {
  return all(".rows .scroll").filter((frame) => frame.scrollWidth > frame.clientWidth + 1).map((frame) => `${nameOf(frame)} scrolls sideways`);
}

/** Scrolled to its far corner, a table still shows its last row's label, and its last column's heading and figure. */
function scrollingFaults() {
  return all(".rows .scroll").flatMap((frame) => {
    const lastRow = frame.querySelector("tbody tr:last-child");
    const heading = frame.querySelector("thead tr:last-child th:last-child");
    if (!lastRow?.lastElementChild || !heading) return [];
    frame.scrollTo(frame.scrollWidth, frame.scrollHeight);
    const labels = [...lastRow.querySelectorAll("th")].filter((label) => label.checkVisibility());
    const covers = labels.some((label) => label !== lastRow.lastElementChild && label.getBoundingClientRect().right > heading.getBoundingClientRect().left + 1);
    const isWhole = [heading, lastRow.lastElementChild, ...labels].every((cell) => isInside(cell, frame)) && !covers;
    const fitsScreen = innerWidth > 600 || frame.clientHeight <= innerHeight;
    frame.scrollTo(0, 0);
    return isWhole && fitsScreen ? [] : [`${nameOf(frame)} loses a label or a heading when it scrolls`];
  });
}

/** However far a table is scrolled, no figure shows its digits while the pinned column covers its sign. */
async function coveredSignFaults() {
  const frame = all("#gains .scroll")[0];
  const range = document.createRange();
  const faults = frame.scrollWidth > 2 * frame.clientWidth ? [] : ["the sample does not scroll"];
  for (let left = 0; left < frame.scrollWidth - frame.clientWidth + 7; left += 7) {
    frame.scrollTo(left, 0);
    await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
    const [label, ...cells] = /** @type {Element} */ (frame.querySelector("tbody tr")).children;
    const edge = label.getBoundingClientRect().right;
    const shown = cells.filter((cell) => getComputedStyle(cell).color !== "rgba(0, 0, 0, 0)");
    for (const cell of shown) {
      range.selectNodeContents(cell);
      const text = range.getBoundingClientRect();
      if (text.left < edge - 1 && text.right > edge) faults.push(`${cell.textContent} is half covered at ${left} px`);
    }
    if (!shown.some((cell) => isInside(cell, frame))) faults.push(`no figure shows at ${left} px`);
  }
  return faults;
}

/** On paper, no table or picture is cut off, and no word or number runs over two lines. */
function printFaults() {
  const faults = all("table, img").filter((part) => !part.closest(".sideways") && part.getBoundingClientRect().right > innerWidth + 1).map((part) => `${nameOf(part)} is cut off`);
  const texts = document.createTreeWalker(document.querySelector("main") ?? document.body, NodeFilter.SHOW_TEXT);
  const range = document.createRange();
  for (let text = texts.nextNode(); text; text = texts.nextNode()) {
    for (const word of (text.textContent ?? "").matchAll(/-?\d[\d.,]*(e-?\d+)?%?|[A-Za-z]+/g)) {
      range.setStart(text, word.index + Number(word[0].startsWith("-") && /\w/.test(text.textContent?.[word.index - 1] ?? "")));
      range.setEnd(text, word.index + word[0].length);
      const lines = new Set([...range.getClientRects()].filter((box) => box.width).map((box) => Math.round(box.top)));
      if (lines.size > 1) faults.push(`${word[0]} is broken over two lines`);
    }
  }
  return faults;
}
