"""Has Chromium check each page on a phone, on a desktop and in print, with and without its script."""

import importlib.metadata
import re
import shutil
import subprocess
import tempfile
from pathlib import Path
from urllib.parse import unquote, urlsplit

from playwright.sync_api import Browser, Page, sync_playwright
from readers_support import SAMPLES, build, bundled_output, require

PHONE, DESKTOP = 390, 1280

# A4 less the margins that the style sheet sets.
PAPER = 695

MEASURES = Path(__file__).with_suffix(".js").read_text("utf-8")
AXE = importlib.metadata.distribution("axe-playwright-python").locate_file("axe_playwright_python/axe.min.js")


def opened(browser: Browser, file: Path, width: int) -> Page:
    """Load a page with no network, with everything unfolded."""
    page = browser.new_page(viewport={"width": width, "height": 800}, offline=True)
    faults: list[str] = []
    page.on("requestfailed", lambda request: faults.append(request.url))
    page.on("pageerror", lambda error: faults.append(error.message))
    page.goto(file.as_uri())
    page.evaluate("document.querySelectorAll('details').forEach(details => details.open = true)")
    page.evaluate("Promise.allSettled([...document.images].map(image => (image.loading = 'eager', image.decode())))")
    page.add_script_tag(content=MEASURES)
    require(not faults and page.title() != "ran", f"{file} did not load cleanly: {faults}")
    return page


def measure(page: Page, function: str) -> None:
    """Stop if one of the functions in browser.js finds a fault."""
    faults = sorted(set(page.evaluate(f"{function}()")))
    require(not faults, f"{page.url} at {page.viewport_size}: {faults[:20]}")


def run_axe(page: Page) -> None:
    """Stop if axe finds anything. Rows past a table's twentieth only repeat the others, and would take it minutes."""
    page.add_script_tag(content=AXE.read_text())
    page.evaluate("document.querySelectorAll('.rows tbody tr:nth-child(n + 21)').forEach(row => row.remove())")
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


def check_script(page: Page) -> None:
    """Sort and filter the sample's table of the dealer's totals."""
    table = page.locator("#every-digit")
    busts = table.locator("tbody tr:visible td:nth-last-child(2)")
    given = busts.all_text_contents()
    for expected in (sorted(given, key=float), sorted(given, key=float, reverse=True), given):
        table.locator("thead tr:last-child th:nth-last-child(2) button").click()
        require(len(given) == 240 and busts.all_text_contents() == expected, "a heading does not sort its table")
    table.locator("thead tr:last-child th:first-child button").click()
    require(table.locator("tbody tr:last-child th").first.text_content() == "infinite", "infinite is not sorted last")
    table.get_by_role("searchbox").fill("infinite US")
    require(busts.count() == 10 and "10 of 240" in table.locator("output").inner_text(), "the filter does not filter")


def check_printed_headers(page: Page) -> None:
    """Check that each printed sheet of the sample's table of the dealer's totals has its headers."""
    page.evaluate("document.querySelectorAll('main > section:not(#every-digit)').forEach(other => other.remove())")
    text = subprocess.run(["pdftotext", "-", "-"], input=page.pdf(), capture_output=True, check=True).stdout.decode()
    sheets = [sheet for sheet in text.split("\f") if sheet.count("0.") > 20]
    require(len(sheets) > 1 and all("busts" in sheet for sheet in sheets), "a printed sheet has no headers")


def check_page(browser: Browser, file: Path) -> None:
    """Run every check on one page, and on a copy of it that has no script."""
    bare = file.with_name("no-script.html")
    bare.write_text(re.sub("<script>.*?</script>", "", file.read_text("utf-8"), flags=re.DOTALL), "utf-8")
    for width in (PHONE, DESKTOP):
        cells = []
        for version in (file, bare):
            page = opened(browser, version, width)
            cells.append(page.evaluate("[...document.querySelectorAll('th, td')].map(cell => cell.textContent)"))
            for function in ["generalFaults", "scrollingFaults", *(["desktopFaults"] if width == DESKTOP else [])]:
                measure(page, function)
            if version == bare:
                check_links(page) if width == DESKTOP else check_shadow(page)
                # The two versions differ only in the controls, so this one also stands for the dark colours.
                page.emulate_media(color_scheme="dark" if width == PHONE else "light")
            elif width == DESKTOP:
                page.emulate_media(color_scheme="dark")
            run_axe(page)
            page.close()
        require(cells[0] == cells[1], f"{file} has other tables without its script")
    page = opened(browser, file, PAPER)
    page.emulate_media(media="print")
    measure(page, "printFaults")
    page.close()


def main() -> None:
    """Check the bundled site and the awkward sample."""
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        site = shutil.copytree(bundled_output(), Path(folder) / "site")
        samples = build(SAMPLES, Path(folder) / "samples")
        files = [file for output in (site, samples) for file in sorted(output.glob("**/index.html"))]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-quic"])
        check_script(opened(browser, samples / "awkward" / "index.html", DESKTOP))
        check_printed_headers(opened(browser, samples / "awkward" / "index.html", DESKTOP))
        for file in files:
            check_page(browser, file)
        browser.close()
    print(f"Chromium and axe found nothing wrong with {len(files)} pages")


if __name__ == "__main__":
    main()
