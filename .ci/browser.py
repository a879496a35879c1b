"""Has Chromium check each page on a phone, on a desktop and in print, with and without its script."""

import csv
import importlib.metadata
import itertools
import re
import shutil
import subprocess
import tempfile
from pathlib import Path
from urllib.parse import unquote, urlsplit

from playwright.sync_api import Locator, Page, Request, sync_playwright
from readers_support import SAMPLES, build, bundled_output, require

PHONE, DESKTOP = 390, 1280

# A4 less the margins that the style sheet sets.
PAPER = 695

MEASURES = Path(__file__).with_suffix(".js").read_text("utf-8")
AXE = importlib.metadata.distribution("axe-playwright-python").locate_file("axe_playwright_python/axe.min.js")

LOAD_FAULTS: list[str] = []


def note_failure(request: Request) -> None:
    """Keep a request that failed, unless Chromium gave it up itself, as it does a picture for another width."""
    if request.failure != "net::ERR_ABORTED":
        LOAD_FAULTS.append(f"{request.url}: {request.failure}")


def load(page: Page, address: str, width: int) -> None:
    """Load a page, with everything unfolded. Tabs are slow to open, so the same two serve throughout."""
    page.goto("about:blank")
    page.set_viewport_size({"width": width, "height": 800})
    page.emulate_media(media="null", color_scheme="light")
    page.goto(address)
    page.evaluate("document.querySelectorAll('details').forEach(details => details.open = true)")
    page.evaluate("Promise.allSettled([...document.images].map(image => (image.loading = 'eager', image.decode())))")
    page.add_script_tag(content=MEASURES)
    require(not LOAD_FAULTS and page.title() != "ran", f"{address} did not load cleanly: {LOAD_FAULTS}")


def measure(page: Page, function: str) -> None:
    """Stop if one of the functions in browser.js finds a fault."""
    faults = sorted(set(page.evaluate(f"{function}()")))
    require(not faults, f"{page.url} at {page.viewport_size}: {faults[:20]}")


def run_axe(page: Page) -> None:
    """Stop if axe finds anything. A table's later rows and parts only repeat the others, and would take it minutes."""
    page.add_script_tag(content=AXE.read_text())
    repeats = ".rows tbody tr:nth-child(n + 21), .part:nth-child(n + 5 of .part)"
    page.evaluate("repeats => document.querySelectorAll(repeats).forEach(each => each.remove())", repeats)
    found = page.evaluate("axe.run({ resultTypes: ['violations'] }).then(results => results.violations)")
    faults = [(violation["id"], violation["nodes"][0]["html"][:200]) for violation in found]
    require(not faults, f"axe on {page.url} at {page.viewport_size}: {faults}")


def check_links(page: Page) -> None:
    """Check that each link within the site leads somewhere, and that the others are plain web addresses."""
    for link in map(urlsplit, page.evaluate("[...document.links].map(link => link.href)")):
        is_there = link.scheme == "file" and Path(unquote(link.path)).is_file()
        require(is_there or link.scheme in ("http", "https"), f"{page.url} has a broken link: {link.geturl()}")
        if is_there and link.fragment:
            anchor = f'id="{unquote(link.fragment)}"'
            require(anchor in Path(unquote(link.path)).read_text("utf-8"), f"{link.geturl()} has no such anchor")


def check_shadow(page: Page) -> None:
    """Check that a table which scrolls sideways shows it, by a shadow that the same table lacks at its end."""
    frames = page.locator(".rows .scroll").all()
    for frame in [frame for frame in frames if frame.evaluate("frame => frame.scrollWidth > frame.clientWidth + 12")][
        :1
    ]:
        frame.scroll_into_view_if_needed()
        for is_at_end in (False, True):
            frame.evaluate("(frame, isAtEnd) => frame.scrollTo(isAtEnd ? frame.scrollWidth : 0, 0)", is_at_end)
            with_shadow = frame.screenshot()
            style = page.add_style_tag(content=".scroll::before { background: none !important }")
            require((frame.screenshot() == with_shadow) == is_at_end, f"{page.url}: the shadow misleads")
            style.evaluate("style => style.remove()")


def check_sorting(page: Page) -> None:
    """Sort the sample's table of the dealer's totals by keyboard, and open its address anew."""
    table = page.locator("#every-digit")
    busts = table.locator("tbody tr:visible td:nth-last-child(2)")
    given = busts.all_text_contents()
    for expected in (sorted(given, key=float), sorted(given, key=float, reverse=True), given):
        table.locator("thead tr:last-child th:nth-last-child(2) button").press("Enter")
        require(len(given) == 240 and busts.all_text_contents() == expected, "a heading does not sort its table")
    table.locator("thead tr:last-child th:first-child button").click()
    require(table.locator("tbody tr:last-child th").first.text_content() == "infinite", "infinite is not sorted last")
    pick(page, table.get_by_label("Dealer's upcard"), 1)
    require(busts.count() == 24 and "24 of 240" in table.locator("output").inner_text(), "a chooser does not choose")
    check_address(page, "#every-digit")


def pick(page: Page, chooser: Locator, option: int) -> None:
    """Pick an option by keyboard alone. Option 0 is all."""
    chooser.press("Home")
    for _ in range(option):
        page.keyboard.press("ArrowDown")


def check_address(page: Page, section: str) -> None:
    """Check that a page's address gives the same view in the other tab."""
    assert page.viewport_size
    other = page.context.pages[-1]
    load(other, page.url, page.viewport_size["width"])
    views = [
        [each.locator(section).inner_text(), *(own.input_value() for own in each.locator("select, input").all())]
        for each in (page, other)
    ]
    require("?" in page.url and views[0] == views[1], f"{page.url} does not restore its view")


def check_choices(page: Page, report: Path, width: int) -> None:
    """Check against the CSV that each choice among parts, rows and columns leaves exactly the figures that have it."""
    load(page, (report / "index.html").as_uri(), width)
    section = page.locator("#busts")
    figures = [
        ({**row, **dict(pair.split("=") for pair in header.split())}, float(text))
        for row in csv.DictReader((report / "busts.csv").read_text("utf-8").splitlines())
        for header, text in row.items()
        if header.startswith("soft_17=")
    ]
    values = {
        "Casino & <co>": list(dict.fromkeys(rules["Casino & <co>"] for rules, _ in figures)),
        "upcard": ["2", "6", "A"],
        "soft_17": ["stand", "hit"],
        "peek": ["true", "false"],
    }
    choosers = [section.locator(f'select[data-name="{name}"]') for name in values]
    require(choosers[0].locator("option").all_text_contents()[1:] == values["Casino & <co>"], "a label is not text")
    last = (0,) * len(values)
    for options in itertools.product(*(range(1 + len(own)) for own in values.values())):
        for chooser, option, before in zip(choosers, options, last, strict=True):
            if option != before:
                pick(page, chooser, option)
        last = options
        wanted = {name: own[option - 1] for (name, own), option in zip(values.items(), options, strict=True) if option}
        expected = [float(f"{figure:.6g}") for rules, figure in figures if wanted.items() <= rules.items()]
        shown = section.locator("td.plus:visible").all_text_contents()
        require(sorted(map(float, shown)) == sorted(expected), f"{wanted} leaves {shown}")
        if len(expected) == 1 and options[1:] == (1, 1, 1):
            check_address(page, "#busts")
    section.get_by_role("button", name="Show all").press("Enter")
    require(section.locator("td.plus:visible").count() == len(figures) and "?" not in page.url, "choices remain")

    page.locator("#searched").get_by_role("searchbox").press_sequentially("No smoking")
    page.keyboard.press("Enter")
    labels = page.locator("#searched tbody tr:visible .name").all_text_contents()
    require(labels == ["no smoking"] * 10, f"a search leaves {labels}")
    check_address(page, "#searched")
    if width == PHONE:
        measure(page, "coveredSignFaults")


def printed_sheets(page: Page) -> list[str]:
    """Give the text of each sheet that a page prints."""
    text = subprocess.run(["pdftotext", "-", "-"], input=page.pdf(), capture_output=True, check=True).stdout.decode()
    return [" ".join(sheet.split()) for sheet in text.split("\f")[:-1]]


def check_printing_alone(page: Page, report: Path, width: int) -> None:
    """Tab to a card, pick its rules and print it, by keyboard alone. It and a table each take one sheet."""
    load(page, (report / "index.html").as_uri(), width)
    page.evaluate("() => { window.print = () => {} }")
    page.locator("#cards h2 a").focus()
    for key in ["Tab", "End", "Tab", "End", "Tab", "Tab", "Tab", "Enter"]:
        page.keyboard.press(key)
    require(page.locator("#cards .card:visible").count() == 1, "picking the rules does not leave one card")
    check_address(page, "#cards")
    sheets = printed_sheets(page)
    rules = ["an infinite shoe", "split to 2 hands", "Dealer hits soft 17, late surrender", "hard 5", "pair A"]
    require(len(sheets) == 1 and all(rule in sheets[0] for rule in rules), f"the card prints as {sheets}")
    require("stands on" not in sheets[0], "another card is printed too")
    page.locator("#gains .print").press("Enter")
    sheets = printed_sheets(page)
    require(len(sheets) == 1 and "no surrender" in sheets[0] and "pair A" in sheets[0], f"a table prints as {sheets}")
    require(len(printed_sheets(page)) > 1, "the whole page no longer prints")


def check_printed_headers(page: Page) -> None:
    """Check that each printed sheet of the sample's table of the dealer's totals has its headers."""
    page.evaluate("document.querySelectorAll('main > section:not(#every-digit)').forEach(other => other.remove())")
    sheets = [sheet for sheet in printed_sheets(page) if sheet.count("0.") > 20]
    require(len(sheets) > 1 and all("busts" in sheet for sheet in sheets), "a printed sheet has no headers")


def check_page(page: Page, file: Path) -> None:
    """Run every check on one page, and all but axe on a copy that lacks its script and so its controls."""
    bare = file.with_name("no-script.html")
    bare.write_text(re.sub("<script>.*?</script>", "", file.read_text("utf-8"), flags=re.DOTALL), "utf-8")
    cells = []
    for version, width in itertools.product((file, bare), (PHONE, DESKTOP)):
        load(page, version.as_uri(), width)
        cells.append(page.evaluate("[...document.querySelectorAll('th, td')].map(cell => cell.textContent).join('|')"))
        for function in ["generalFaults", "scrollingFaults", *(["desktopFaults"] if width == DESKTOP else [])]:
            measure(page, function)
        if version == bare:
            check_links(page) if width == DESKTOP else check_shadow(page)
        else:
            # No colour depends on the width, so each width is checked in one mode.
            page.emulate_media(color_scheme="dark" if width == PHONE else "light")
            run_axe(page)
    require(len(set(cells)) == 1, f"{file} has other tables without its script")
    load(page, file.as_uri(), PAPER)
    page.emulate_media(media="print")
    measure(page, "printFaults")


def main() -> None:
    """Check the bundled site and the awkward sample, with no network."""
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        site = shutil.copytree(bundled_output(), Path(folder) / "site")
        samples = build(SAMPLES, Path(folder) / "samples")
        files = [file for output in (site, samples) for file in sorted(output.glob("**/index.html"))]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-quic"])
        tabs = browser.new_context(offline=True)
        tabs.on("requestfailed", note_failure)
        tabs.on("weberror", lambda error: LOAD_FAULTS.append(error.error.message))
        page, _ = tabs.new_page(), tabs.new_page()
        page.bring_to_front()
        for width in (PHONE, DESKTOP):
            check_choices(page, samples / "choosing", width)
            check_printing_alone(page, samples / "choosing", width)
        for check in (check_sorting, check_printed_headers):
            load(page, (samples / "awkward" / "index.html").as_uri(), DESKTOP)
            check(page)
        for file in files:
            check_page(page, file)
        browser.close()
    print(f"Chromium and axe found nothing wrong with {len(files)} pages")


if __name__ == "__main__":
    main()
