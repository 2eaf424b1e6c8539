"""Every page of the built site, as a reader meets it."""

import io
import re
from functools import cache
from urllib.parse import unquote, urlsplit

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect
from pypdf import PdfReader

from web.assets import ROOT, node_modules
from web.contents import chapters, pages
from web.pdf.printing import page_numbers, print_book, wait_for_mathematics

PHONE = {"width": 375, "height": 700}
RAW_MARKUP = re.compile(
    r":::|```|\$\$|\$[^$\n]*[\\_^][^$\n]*\$|\\[a-z]{3,}|\\[(\[]|\*\*\S|\]\(\S+\)|\{\{"
    r"|\{[a-z:-]+\}`|:[a-z]+:`|`[^`\n]+`"
)
PROSE = """() => {
  const article = document.querySelector("article").cloneNode(true);
  const verbatim = "pre, code, script, style, mjx-container, .sig, .field-list strong";
  article.querySelectorAll(verbatim).forEach((element) => element.remove());
  return article.textContent;
}"""
# A formula is on two lines if one of its pieces starts to the left of the piece before.
NEEDLESSLY_BROKEN = """() => [...document.querySelectorAll("span.math mjx-math")]
  .filter((formula) => {
    const boxes = [...formula.children].map((piece) => piece.getBoundingClientRect());
    const width = boxes.reduce((sum, box) => sum + box.width, 0);
    return width < 240 && boxes.some((box, i) => i && box.left < boxes[i - 1].left - 5);
  })
  .map((formula) => formula.dataset.latex)"""
# Highlighted code repeats a few colours thousands of times. One sample of each is enough, and
# typeset mathematics takes the colour of the text around it.
AXE = """async (options) => {
  const seen = new Set();
  for (const token of document.querySelectorAll(".highlight span[class]")) {
    if (seen.has(token.className)) token.replaceWith(token.textContent);
    seen.add(token.className);
  }
  document.querySelectorAll("mjx-math").forEach((formula) => formula.replaceChildren());
  const { violations } = await axe.run("article", { resultTypes: ["violations"], ...options });
  return violations
    .filter(({ impact }) => ["serious", "critical"].includes(impact))
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
}"""


@cache
def parsed(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


@cache
def anchors(path):
    return {element["id"] for element in parsed(path).select("[id]")}


@pytest.mark.parametrize("name", pages())
def test_page_reads_well_on_a_phone_in_light_and_dark(page, site_url, name):
    requested = []
    page.context.on("request", lambda request: requested.append(request.url))
    page.set_viewport_size(PHONE)
    # Other tests start Python. A reader who saves data is spared it until it is needed.
    page.add_init_script("Object.defineProperty(navigator.connection, 'saveData', {value: true})")
    page.goto(f"{site_url}{name}.html")
    wait_for_mathematics(page)
    page.evaluate("document.querySelectorAll('article details').forEach((d) => (d.open = true))")

    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    assert page.locator("article").evaluate("e => e.scrollWidth - e.clientWidth") <= 0
    assert page.locator(".math:not(:has(mjx-container))").all_text_contents() == []
    assert page.locator("mjx-merror").all_text_contents() == []
    assert page.evaluate(NEEDLESSLY_BROKEN) == []
    assert RAW_MARKUP.findall(page.evaluate(PROSE)) == []
    if page.locator(".explorer, #page-notebook").count() == 0:
        assert [url for url in requested if "/_static/explorers/" in url] == []

    # Halfway through a fade, any text has too little contrast.
    page.add_style_tag(content="* { transition: none !important; animation: none !important }")
    page.add_script_tag(path=node_modules() / "axe-core" / "axe.min.js")
    assert page.evaluate(AXE, {}) == []
    page.emulate_media(color_scheme="dark")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    assert page.evaluate(AXE, {"runOnly": ["color-contrast", "link-in-text-block"]}) == []


@pytest.mark.parametrize("name", pages())
def test_links_lead_somewhere_and_images_are_described(site, name):
    path = site / f"{name}.html"
    broken = []
    for element in parsed(path).select("a[href], link[href], img[src], script[src]"):
        link = element.get("href", element.get("src"))
        address = urlsplit(link)
        if address.scheme:
            continue
        target = (path.parent / unquote(address.path)).resolve() if address.path else path
        # An explorer's link carries its settings after its name.
        fragment = unquote(address.fragment.partition("?")[0])
        if not target.is_file() or (fragment and fragment not in anchors(target)):
            broken.append(link)
    assert broken == []
    # Sphinx gives an image without alt text its file name instead.
    alts = [image.get("alt", "").strip() for image in parsed(path).select("article img")]
    assert [alt for alt in alts if not alt or "_images/" in alt] == []


def test_root_leads_to_the_landing_page(page, site_url):
    page.goto(site_url)
    page.wait_for_url(f"{site_url}book/index.html")
    expect(page.locator("article h1")).to_be_visible()


def test_a_phone_can_open_the_menus(page, site_url):
    page.set_viewport_size(PHONE)
    page.goto(f"{site_url}{chapters()[0]}.html")
    page.locator(".bd-header-article .primary-toggle").click()
    page.get_by_role("link", name="Bibliography").first.click()
    expect(page.locator("article h1")).to_contain_text("Bibliography")
    page.go_back()
    page.reload()
    page.locator(".bd-header-article .secondary-toggle").click()
    page.locator("dialog[open]").get_by_role("link", name="Exercises").click()
    expect(page.locator("#exercises > h2")).to_be_in_viewport()
    page.locator(".dropdown-launch-buttons > button").click()
    expect(page.get_by_role("link", name="How to run it")).to_be_in_viewport(ratio=1)


def test_chapters_are_numbered_across_parts(site):
    for number, name in enumerate(chapters(), start=1):
        chapter = parsed(site / f"{name}.html")
        assert chapter.select_one("article h1").text.startswith(f"{number}. ")
        assert chapter.select_one("article h2").text.startswith(f"{number}.1. ")
        assert chapter.select_one(".exercise").text.strip().startswith(f"Exercise {number}.1 ")


def test_every_figure_of_a_chapter_has_its_number(site):
    for number, name in enumerate(chapters(), start=1):
        figures = parsed(site / f"{name}.html").select("article figure")
        labels = [figure.select_one("figcaption").text.split()[:2] for figure in figures]
        assert labels == [["Figure", f"{number}.{n + 1}."] for n in range(len(figures))]
        pictures = parsed(site / f"{name}.html").select("article img")
        assert [image["alt"] for image in pictures if not image.find_parent("figure")] == []


@pytest.mark.parametrize("width", [375, 1280])
def test_each_header_button_shows_its_focus(page, site_url, width):
    page.set_viewport_size({"width": width, "height": 700})
    page.goto(f"{site_url}book/from-r.html")
    page.keyboard.press("Tab")  # a browser draws rings only once the keyboard is in use
    buttons = page.locator(".bd-header-article :is(a, button):visible").all()
    assert len(buttons) >= 4
    for button in buttons:
        button.focus()
        expect(button).to_have_css("outline-style", "solid")
        expect(button).to_have_css("outline-width", "3px")


def test_nothing_floats_over_the_page_on_scrolling_back(page, site_url):
    page.set_viewport_size(PHONE)
    page.goto(f"{site_url}book/notation.html")
    for top in 3000, 2500:
        page.evaluate("top => scrollTo({top, behavior: 'instant'})", top)
        page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
    covered = """() => [...Array(55).keys()].map((step) => 100 + 10 * step)
        .filter((y) => !document.elementFromPoint(innerWidth / 2, y).closest("article"))"""
    assert page.evaluate(covered) == []


def test_no_property_has_half_its_description_taken_for_a_type(site):
    # Sphinx reads whatever comes before a colon in a property's first line as its type.
    page = parsed(site / "book" / "api.html")
    assert page.select("dl.property") and not page.select("dl.property .field-list")


def test_the_api_page_shows_nothing_private(site):
    signatures = parsed(site / "book" / "api.html").select("dt.sig")
    private = re.compile(r"[(,] ?\**_\w|<factory>")
    assert [found.text.strip() for found in signatures if private.search(found.text)] == []


def test_each_chapter_can_be_downloaded_and_launched(site):
    for name in chapters():
        chapter = parsed(site / f"{name}.html")
        assert chapter.select(f".dropdown-download-buttons a[href$='_sources/{name}.ipynb']")
        *binder, help_page = [a["href"] for a in chapter.select(".dropdown-launch-buttons a")]
        assert help_page == "running.html"
        assert len(binder) == len(chapter.select(".btn-source-repository-button"))
        assert all(link.endswith(f"?urlpath=lab/tree/{name}.ipynb") for link in binder)


def test_a_solution_and_its_code_unfold_from_the_keyboard(page, site_url):
    page.goto(f"{site_url}{chapters()[0]}.html")
    solution = page.locator("details.solution:has(.cell_input)").first
    expect(solution.locator(".cell_input").first).to_be_hidden()
    solution.locator("summary").first.press("Enter")
    expect(solution.locator(".cell_input").first).to_be_visible()


def test_only_the_book_is_published(site):
    published = [path for path in site.rglob("*") if path.is_file()]
    assert {path.name for path in site.rglob(".*")} <= {".buildinfo", ".nojekyll"}
    built = {path.relative_to(site).as_posix() for path in published if path.suffix == ".html"}
    extras = {
        name for name in built if not name.startswith(("book/", "course/student/", "_static/"))
    }
    assert extras <= {"index.html", "search.html", "genindex.html", "py-modindex.html"}
    masters = {path.read_bytes() for path in ROOT.glob("course/masters/*.ipynb")}
    notebooks = [path for path in published if path.suffix == ".ipynb"]
    assert [path for path in notebooks if path.read_bytes() in masters] == []


def test_pdf_has_every_page_figure_and_solution(page, site):
    pdf = PdfReader(io.BytesIO(print_book(page, site)))
    starts = page_numbers(pdf)
    front = pdf.pages[1 : starts["index--"] - 1]
    contents = [line for leaf in front for line in leaf.extract_text().splitlines()]
    for part in parsed(site / "book" / "index.html").select(".bd-docs-nav p.caption"):
        assert part.text in contents
    for number, name in enumerate(chapters(), start=1):
        start = starts[f"{name.removeprefix('book/')}--"]
        assert pdf.pages[start - 1].extract_text().startswith(f"{start}\n{number}. ")
        assert any(
            line.startswith(f"{number}.") and line.endswith(f" {start}") for line in contents
        )

    def on_site(selector):
        return sum(len(parsed(site / f"{name}.html").select(selector)) for name in pages())

    assert page.locator("article img:visible").count() == on_site("article img")
    assert page.locator(".math > mjx-container").count() == on_site("article .math")
    for fold in "details.solution", "details.notice":
        assert page.locator(f"{fold}[open]").count() == on_site(fold)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    links = page.locator("a[href^='#']")
    lost = "links => links.map((a) => a.hash.slice(1)).filter((id) => !document.getElementById(id))"
    assert links.evaluate_all(lost) == []
