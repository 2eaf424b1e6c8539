"""How explorers behave on the static site, in a small book that uses every feature."""

import base64
import re
import subprocess
import sys
from urllib.parse import unquote
from xml.etree import ElementTree

import matplotlib
import pytest
from matplotlib.font_manager import get_font
from playwright.sync_api import expect

from tests.explorers import cells
from tests.explorers.driving import PATIENCE, LiveExplorer
from web.assets import ROOT, node_modules
from web.browser.explorers import explorers_in
from web.explorers.figures import panels_html
from web.explorers.fonts import page_fonts, use_page_font
from web.serve import serving

LATER = (cells.GAME, cells.STUDY, cells.FIGURES)


def build(folder, *sources):
    notebook = cells.write_notebook(folder / "trial.ipynb", *sources)
    command = [sys.executable, "-m", "web.preview", folder, notebook]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)


@pytest.fixture(scope="module")
def trial_site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trial")
    built = build(folder, cells.CURVES, cells.MARKS, cells.FILES, *LATER)
    assert built.returncode == 0, built.stdout + built.stderr
    return folder / "html"


@pytest.fixture(scope="module")
def url(trial_site):
    with serving(trial_site, prefix="/a/course/") as root:
        yield f"{root}book/trial.html"


def visit(page, url, name):
    page.goto(url)
    return LiveExplorer(page, f"explorer-{name}")


def thresholds(explorer):
    return [float(s.input_value()) for s in explorer.element.get_by_label("Threshold b").all()]


def hold_back_python(page):
    held = []
    page.context.route("**/numpy.pack", lambda route: held.append(route))

    def release():
        while not held:
            page.wait_for_timeout(20)
        held[0].continue_()

    return release


def test_the_build_names_what_a_cell_borrows_or_cannot_import(tmp_path):
    cell = cells.MARKS.replace("import numpy as np", "import scipy")
    built = build(tmp_path, "import numpy as np", cell)
    assert built.returncode != 0
    assert "It imports scipy, which the browser lacks. It uses np," in built.stdout + built.stderr


@pytest.mark.parametrize("width", [1280, 375])
def test_going_live_moves_nothing_and_honours_early_moves(page, url, width):
    page.set_viewport_size({"width": width, "height": 900})
    release = hold_back_python(page)
    curves = visit(page, url, "curves")
    expect(curves.element).to_have_attribute("data-state", "loading")
    expect(curves.part("still").locator("img").first).to_be_visible()
    curves.control("Slope a").fill("3.5")
    page.evaluate("document.fonts.ready")
    height = curves.element.bounding_box()["height"]
    release()
    assert curves.settle().last_answer()["settings"] == {"a": 3.5}
    expect(curves.part("still")).to_be_hidden()
    assert curves.element.bounding_box()["height"] == pytest.approx(height, abs=1)
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_controls_work_by_keyboard_depend_on_each_other_and_reset(page, url):
    curves = visit(page, url, "curves").wake()
    first = curves.drawing()
    curves.control("Slope a").focus()
    page.keyboard.press("Tab")
    page.keyboard.press("ArrowRight")
    assert thresholds(curves.settle()) == [-1.5, -0.5, 0.5, 1.5]
    expect(curves.control("Categories K")).to_be_focused()
    expect(curves.part("spoken")).to_have_text("Updated.")
    assert thresholds(curves.set("Threshold b1", 0.5)) == [0.5, 0.6, 0.7, 1.5]
    assert thresholds(curves.set("Threshold b4", -3)) == [-3, -2.9, -2.8, -2.7]
    assert curves.press("reset").drawing() == first
    assert thresholds(curves) == [-1, 0, 1]

    # The curve on the screen is the one that Python described: P(X ≥ 1) is 0.5 at θ = −1.
    miss = curves.element.locator("svg[role=img]").first.evaluate(
        """svg => {
            const [x, y] = svg.querySelector('[data-mark=line] path').getAttribute('d')
                .split('L')[60].split(',');
            return Math.hypot(x - svg.scale('x').apply(-1), y - svg.scale('y').apply(0.5));
        }"""
    )
    assert miss < 0.01

    # Of a burst of moves, the first is already under way, and only the last is computed after it.
    page.evaluate(
        """() => {
            window.asked = [];
            const post = Worker.prototype.postMessage;
            Worker.prototype.postMessage = function (message) {
                if (message.asked.name === 'curves') asked.push(message.asked.moves.a);
                post.call(this, message);
            };
            const slider = document.getElementById('explorer-curves-a');
            for (let tenths = 1; tenths <= 30; tenths++) {
                slider.value = tenths / 10;
                slider.dispatchEvent(new Event('input', {bubbles: true}));
            }
        }"""
    )
    curves.settle()
    assert page.evaluate("asked") in ([0.1, 3], [3])


def test_errors_show_and_the_next_move_recovers(page, url):
    curves = visit(page, url, "curves").wake().set("Slope a", 0)
    assert curves.state == "error"
    expect(curves.part("error")).to_have_text("A slope of 0 tells nobody apart.")
    assert curves.set("Slope a", 1).state == "live"
    expect(curves.part("error")).to_be_hidden()

    marks = LiveExplorer(page, "explorer-marks").wake()
    marks.element.locator("select").select_option(index=1)
    expect(marks.part("error")).to_contain_text("ZeroDivisionError")
    marks.press("reset").control("Seed").fill("5000")
    marks.control("Seed").press("Enter")
    assert marks.settle().last_answer()["settings"] == {"seed": 999}


def test_labels_stay_text_and_the_page_is_accessible(page, url):
    marks = visit(page, url, "marks").wake()
    word = "<img src=x> <b>$x$</b>"
    marks.set("A <b>label</b>", word)
    for place in (".imv-legend", ".imv-title", "svg", ".explorer-text"):
        expect(marks.part("output").locator(place).filter(has_text=word).first).to_be_visible()
    expect(marks.element.locator(".explorer-output img, b, i, mjx-container")).to_have_count(0)

    marks.element.locator("[data-mark=rect] rect").first.hover(position={"x": 5, "y": 2})
    expect(marks.element.locator(".imv-readout").first).to_contain_text("Strongly disagree")

    LiveExplorer(page, "explorer-totals").wake()
    page.add_script_tag(path=node_modules() / "axe-core/axe.min.js")
    for theme in ("light", "dark"):
        page.evaluate("theme => { document.documentElement.dataset.theme = theme }", theme)
        page.wait_for_function("document.getAnimations().every(a => a.playState !== 'running')")
        assert page.evaluate("axe.run('.explorer, .imv-figure')")["violations"] == []


def test_a_link_restores_the_view_and_bad_values_are_replaced(page, url):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    curves = visit(page, url, "curves").wake().set("Categories K", 3).set("Threshold b1", -2)
    curves.control("Shading").check()
    drawing = curves.settle().drawing()
    expect(curves.press("link").part("status")).to_have_text("Link copied.")
    link = page.evaluate("navigator.clipboard.readText()")

    page.goto("about:blank")
    curves = visit(page, link, "curves").settle()
    assert (curves.drawing(), thresholds(curves)) == (drawing, [-2, 0.5])

    page.goto(f'{url}#explorer-curves?a=1e99&K=5&b=[1,0,2,3]&view=<b>&marked="no"&__proto__=1')
    expect(curves.part("status")).to_contain_text("do not fit")
    assert curves.control("Slope a").input_value() == "2"
    assert thresholds(curves) == [-1.5, -0.5, 0.5, 1.5]

    expect(curves.control("Lines")).to_be_checked()

    page.goto("about:blank")
    totals = visit(page, f'{url}#explorer-totals?items=["second"]', "totals").settle()
    expect(totals.part("controls")).to_be_in_viewport()
    expect(totals.part("output").locator("tbody tr")).to_have_count(1)


def test_a_file_is_read_run_cancelled_and_downloaded_without_leaving_the_page(page, url):
    requests = []
    page.context.on("request", lambda request: requests.append((request.method, request.url)))
    totals = visit(page, url, "totals").wake()
    expect(totals.element.locator("svg[role=img]")).to_be_visible()
    assert not [address for _, address in requests if address.endswith(".zip")]

    def pick(name, data):
        file = {"name": name, "mimeType": "text/csv", "buffer": data}
        totals.control("Your file").set_input_files(file)
        totals.settle()

    pick("<b>empty.csv", b"p,q\n")
    expect(totals.part("error")).to_have_text("<b>empty.csv has no rows.")
    pick("mine.csv", b"p,=q\n1,20\n3,40\n")
    totals.control("p").uncheck()
    expect(totals.part("controls")).to_contain_text("1 chosen.")
    expect(totals.part("status")).to_contain_text("Press “Add up”")

    totals.control("Never finish").check()
    totals.element.get_by_role("button", name="Add up").press("Enter")
    expect(totals.part("status")).to_have_text("Halfway for ever", timeout=PATIENCE)
    assert (totals.state, totals.element.locator("progress").get_attribute("value")) == (
        "busy",
        "0.5",
    )
    page.keyboard.press("Enter")
    expect(totals.part("status")).to_have_text("Cancelled.")

    totals.control("Never finish").uncheck()
    link = totals.press("run").part("output").get_by_role("link")
    with page.expect_download() as saving:
        link.click()
    assert saving.value.suggested_filename == "totals.csv"
    assert saving.value.path().read_bytes() == b"\xef\xbb\xbfItem,Total\r\n'=q,60.0\r\n"
    assert all(method == "GET" and "mine" not in address for method, address in requests)

    totals.press("remove")
    expect(totals.control("first")).to_be_checked()


def address_becomes(page, ending):
    page.wait_for_function("end => decodeURIComponent(location.hash) === end", arg=ending)


def pick_file(explorer, data):
    file = {"name": "same.csv", "mimeType": "text/csv", "buffer": data}
    explorer.control("Responses").set_input_files(file)
    return explorer.settle()


def saved(page, button):
    with page.expect_download() as saving:
        button.click()
    return saving.value.path().read_text(encoding="utf-8")


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_controls_result_and_address_agree_while_python_loads(page, url):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    release = hold_back_python(page)
    curves = visit(page, f"{url}#explorer-curves?a=3.5&view=%22Shading%22", "curves")
    expect(curves.control("Slope a")).to_have_value("3.5")
    expect(curves.control("Shading")).to_be_checked()
    expect(curves.part("still")).to_have_css("opacity", "0.2")
    curves.element.get_by_role("button", name="Copy link").click()
    expect(curves.part("status")).to_have_text("Link copied.")
    assert unquote(page.evaluate("navigator.clipboard.readText()")).endswith('a=3.5&view="Shading"')

    curves.element.get_by_role("button", name="Reset").click()
    expect(curves.control("Slope a")).to_have_value("2")
    expect(curves.part("still")).to_have_css("opacity", "1")
    address_becomes(page, "#explorer-curves")
    release()
    assert curves.settle().last_answer()["settings"] == {}

    # A link restores its view in an open tab, even the link that the tab was opened with.
    for link, slope in [("?a=1", "1"), ("?a=1", "1"), ("", "2")]:
        curves.set("Slope a", 3)
        address_becomes(page, "#explorer-curves?a=3")
        page.goto(f"{url}#explorer-curves{link}")
        expect(curves.control("Slope a")).to_have_value(slope)
        curves.settle()


def test_cancelling_a_links_run_dims_the_old_result_and_a_double_click_runs(page, url):
    totals = visit(page, f"{url}#explorer-totals?endless=true", "totals")
    expect(totals.part("status")).to_have_text("Halfway for ever", timeout=PATIENCE)
    totals.press("cancel")
    expect(totals.control("Never finish")).to_be_checked()
    expect(totals.part("output")).to_have_css("opacity", "0.2")
    totals.element.get_by_role("button", name="Add up").dblclick()
    expect(totals.part("status")).to_have_text("Halfway for ever", timeout=PATIENCE)


def test_a_mouse_drags_a_threshold_even_in_full_screen_and_the_picture_is_saved(page, url):
    curves = visit(page, url, "curves").wake()
    chart = curves.element.locator("svg[role=img]").first

    def drag_onto_the_first(place):
        handles = chart.locator(".imv-handle")
        target = centre(handles.first)
        page.mouse.move(*centre(handles.nth(place)))
        page.mouse.down()
        page.mouse.move(*target, steps=4)
        page.mouse.up()
        return thresholds(curves.settle())

    assert drag_onto_the_first(1) == [-1.1, -1, 1]
    address_becomes(page, "#explorer-curves?b=[-1.1,-1,1]")
    small = chart.bounding_box()
    curves.press("full")
    page.wait_for_function(
        "w => document.querySelector('.imv-panel > svg').clientHeight > w", arg=500
    )
    assert curves.element.bounding_box() == {"x": 0, "y": 0, "width": 1280, "height": 900}
    assert drag_onto_the_first(2) == [-1.3, -1.2, -1.1]
    page.keyboard.press("Escape")
    expect(chart).to_have_attribute("width", str(int(small["width"])))

    picture = saved(page, curves.element.get_by_role("button", name="Save picture"))
    words = set(ElementTree.fromstring(picture).itertext())
    assert {"Boundaries", "Categories", "X = 3", "Ability θ"} <= words and "var(" not in picture


def test_a_finger_drags_sideways_and_scrolls_upright_without_moving_a_slider(browser, url):
    phone = {"viewport": {"width": 375, "height": 667}, "has_touch": True, "is_mobile": True}
    with browser.new_context(**phone) as context:
        page = context.new_page()
        curves = visit(page, url, "curves").wake()
        session = context.new_cdp_session(page)

        def swipe(x, y, across, down):
            for step in range(9):
                point = {"x": x + across * step / 8, "y": y + down * step / 8}
                touch = {"type": "touchMove" if step else "touchStart", "touchPoints": [point]}
                session.send("Input.dispatchTouchEvent", touch)
                page.wait_for_timeout(30)
            page.wait_for_timeout(200)  # a finger that has stopped flings nothing
            session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
            return thresholds(curves.settle())

        handle, track = curves.element.locator(".imv-handle").last, curves.control("Threshold b3")
        handle.evaluate("e => e.scrollIntoView({block: 'center', behavior: 'instant'})")
        assert swipe(*centre(handle), 60, 4)[2] > 2
        chosen = thresholds(curves)
        scrolled = "scrollY + document.querySelector('.explorer-controls').scrollTop"
        for start in (handle, track):
            top = page.evaluate(scrolled)
            x, y = centre(start)
            assert swipe(x - 10, y, 3, -60) == chosen
            assert page.evaluate(scrolled) > top
        assert swipe(*centre(track), -30, 0)[2] < -0.5
        page.touchscreen.tap(*centre(track))
        assert thresholds(curves.settle())[2] == 0


def test_every_press_of_a_button_counts_and_the_link_replays_them(page, url):
    game = visit(page, url, "game").wake()
    game.element.get_by_role("button", name="One").click(click_count=3)
    expect(game.part("output")).to_contain_text("Staked 3,")
    game.element.get_by_role("button", name="Ten").press("Enter")
    expect(game.part("controls")).to_contain_text("Bet 5")
    page.keyboard.press("Enter")
    expect(game.part("controls")).to_contain_text("Finished")
    game.press("undo")
    address_becomes(page, '#explorer-game?bets=["One","One","One","Ten"]')
    page.reload()
    expect(game.settle().part("output")).to_contain_text("Staked 13,")
    expect(game.part("output")).to_contain_text("<b>0.66")

    game.element.get_by_role("group", name="High").get_by_label("2").check()
    expect(game.part("status")).to_have_text("“Low” had to change too.")


def test_a_study_keeps_settings_for_their_own_file_only(page, url):
    study = visit(page, url, "study").wake()
    pick_file(study, b"p")
    expect(study.element.locator("[data-name=file] + .explorer-error")).to_contain_text("only one")
    expect(study.control("Order")).to_be_hidden()
    pick_file(study, b"p,q,r\n1").press("next").control("q").uncheck()
    study.set("Order", "bad")
    expect(study.element.locator("[data-name=order] + .explorer-error")).to_be_in_viewport()
    expect(study.set("Order", "5-1").part("output")).to_have_text("Check: p r 5-1")
    page.wait_for_url("**5-1*")

    page.reload()
    expect(study.settle().part("error")).to_contain_text("made with a file")
    expect(pick_file(study, b"p,q,r\n2").part("output")).to_have_text("Check: p q r")
    study.control("Read").check()
    expect(pick_file(study.settle(), b"p,q,r\n1").part("output")).to_have_text("Check: p r 5-1")


def test_a_study_redraws_without_running_again_and_its_report_stands_alone(page, url):
    study = visit(page, f"{url}#explorer-study?step=%22Fit%22", "study").settle()
    bars = study.press("run").drawing()
    study.control("Points").check()
    assert study.settle().drawing() != bars
    expect(study.part("output")).to_contain_text("Runs: 1.")
    report = saved(page, study.element.get_by_role("link", name="Download report.html"))
    heading, _, chart = report.partition("</h1>")
    assert heading.endswith("Report θ")
    assert {"<b>Sizes & more", "Size"} <= set(ElementTree.fromstring(chart).itertext())

    study.control("Slow").check()
    study.settle().element.get_by_role("button", name="Fit them").dblclick()
    expect(study.part("status")).to_have_text("Halfway for ever", timeout=PATIENCE)
    expect(study.press("cancel").part("status")).to_have_text("Cancelled.")
    expect(study.part("output")).to_have_text("Fit: a b")


def test_print_shows_the_still_figure_and_its_settings(page, url):
    curves = visit(page, url, "curves").wake().set("Slope a", 4)
    page.emulate_media(media="print")
    expect(curves.element.get_by_alt_text("Three rising curves")).to_be_visible()
    expect(curves.part("defaults")).to_be_visible()
    expect(curves.part("defaults")).to_contain_text("Slope a: 2.0")
    expect(curves.part("output")).to_be_hidden()


def test_still_figures_are_painted_in_the_pages_font(page, url):
    curves = visit(page, url, "curves")
    family = curves.element.evaluate("e => getComputedStyle(e).fontFamily").split('"')[1]
    assert all(get_font(font.fname).family_name.startswith(family) for font in page_fonts())
    charts = explorers_in(cells.CURVES)["curves"]()[:2]
    with matplotlib.rc_context():
        use_page_font()
        expected = re.search(r'src="([^"]*)', panels_html(charts, ""))[1]
    assert curves.part("still").locator("img").first.get_attribute("src") == expected


def test_each_ordinary_figure_shows_once(trial_site):
    text = (trial_site / "book/trial.html").read_text(encoding="utf-8")
    figures = re.findall(r'<figure class="imv-figure.*?</figure>', text)
    assert len(figures) == 3 and "_images/" not in text
    assert 'alt="Three lines."' in figures[0] and "An ordinary figure." in figures[0]
    assert base64.b64decode(re.search(r'base64,([^"]*)', figures[0])[1]).startswith(b"\x89PNG")
