"""The Jupyter host, driven through its widgets."""

import base64
import re
import time
from datetime import UTC, datetime
from xml.etree import ElementTree

from imvlib.explore import controls, notebook
from imvlib.explore.outputs import blocks_of
from tests.explorers import cells
from web.browser.explorers import explorers_in


def host_of(source):
    (explorer,) = explorers_in(source).values()
    return notebook.Host(explorer, blocks_of(explorer()))


def inputs(host, name):
    return host.fields[name][1].inputs


def upload(host, name, data):
    details = {"type": "", "size": len(data), "last_modified": datetime.now(UTC)}
    inputs(host, "file")[0].value = [{"name": name, "content": memoryview(data), **details}]


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def test_a_move_redraws_and_reset_goes_back():
    host = host_of(cells.CURVES)
    first = host.view.value
    inputs(host, "a")[0].value = 4
    assert host.view.value != first
    host.reset()
    assert (host.view.value, inputs(host, "a")[0].value) == (first, 2)


def test_thresholds_follow_k_and_push_each_other():
    host = host_of(cells.CURVES)
    inputs(host, "K")[0].value = 5
    assert [slider.value for slider in inputs(host, "b")] == [-1.5, -0.5, 0.5, 1.5]
    inputs(host, "b")[0].value = 0.5
    assert [slider.value for slider in inputs(host, "b")] == [0.5, 0.6, 0.7, 1.5]
    assert inputs(host, "b")[3].description == "Threshold b4"


def test_an_error_shows_and_the_next_move_recovers():
    host = host_of(cells.CURVES)
    inputs(host, "a")[0].value = 0
    assert "A slope of 0 tells nobody apart." in host.error.value
    assert host.view.layout.visibility == "hidden"
    inputs(host, "a")[0].value = 1
    assert (host.error.value, host.view.layout.visibility) == ("", "visible")


def test_a_file_sets_the_options_and_run_uses_them():
    host = host_of(cells.FILES)
    upload(host, "empty.csv", b"p,q\n")
    assert "empty.csv has no rows." in host.error.value
    upload(host, "mine.csv", b"p,<b>q\n1,20\n3,40\n")
    assert [box.description for box in inputs(host, "items")[1:]] == ["p", "<b>q"]
    inputs(host, "items")[1].value = False
    host.run_button.click()
    wait_until(lambda: host.running is None)
    assert "&lt;b&gt;q" in host.view.value and "60.000" in host.view.value
    assert "4.000" not in host.view.value
    assert 'download="totals.csv"' in host.view.value


def test_choices_outlast_picking_the_file_again_but_not_another_of_the_same_name():
    host = host_of(cells.FILES)
    upload(host, "first.csv", b"p,q\n1,2\n")
    inputs(host, "items")[1].value = False
    for data, ticks in [(b"p,q\n1,2\n", [False, True]), (b"p,q\n3,4\n", [True, True])]:
        upload(host, "first.csv", data)
        assert [box.value for box in inputs(host, "items")[1:]] == ticks


def test_cancel_ends_the_thread():
    host = host_of(cells.FILES)
    inputs(host, "endless")[0].value = True
    host.run_button.click()
    thread = host.running
    wait_until(lambda: host.status.value == "Halfway for ever")
    host.cancel_button.click()
    wait_until(lambda: not thread.is_alive())
    assert (host.status.value, host.run_button.disabled) == ("Cancelled.", False)


def test_the_widgets_come_with_a_still_figure(monkeypatch):
    shown = []
    monkeypatch.setattr(notebook, "display", lambda bundle, raw: shown.append(bundle))
    notebook.display_explorer(explorers_in(cells.MARKS)["marks"])
    (bundle,) = shown
    assert {"application/vnd.jupyter.widget-view+json", "text/html"} < set(bundle)
    assert "<b>" not in bundle["text/html"] and "<img src=x" not in bundle["text/html"]
    assert "<img" in bundle["text/html"]


def press(host, name, label):
    next(each for each in inputs(host, name) if each.description == label).click()


def test_buttons_add_up_until_the_end_and_undo():
    host = host_of(cells.GAME)
    for label in ["One", "Ten", "Ten"]:
        press(host, "bets", label)
    assert "Staked 21" in host.view.value and "&lt;b&gt;0.66" in host.view.value
    assert [button.description for button in inputs(host, "bets")[1:]] == ["Undo"]
    press(host, "bets", "Undo")
    assert "Staked 11" in host.view.value and inputs(host, "bets")[0].value == "Bet 3"


def test_a_study_goes_in_steps_and_redraws_without_running_again():
    host = host_of(cells.STUDY)

    def showing():
        names = {field.box: name for name, (_, field) in host.fields.items()}
        return [names.get(box, "error") for box in host.controls.children]

    assert showing() == ["step", "file", "sample", "error"]
    inputs(host, "step")[0].value = "Fit"
    inputs(host, "order")[0].value = "bad"
    assert showing() == ["step", "order", "error", "slow", "go", "view"]
    inputs(host, "order")[0].value = ""
    for act in (lambda: press(host, "go", "Fit them"), lambda: host.change("view", "Points")):
        act()
        wait_until(lambda: host.running is None)
        assert "Runs: 1." in host.view.value
    report = base64.b64decode(re.search(r'report.html" href="[^,]*,([^"]*)', host.view.value)[1])
    assert ElementTree.fromstring(report.partition(b"</h1>")[2]).tag.endswith("}svg")

    inputs(host, "slow")[0].value = True
    assert "Runs" not in host.view.value
    press(host, "go", "Fit them")
    wait_until(lambda: host.status.value == "Halfway for ever")
    host.cancel_button.click()
    assert (host.status.value, host.form.settings["go"]) == ("Cancelled.", False)


def test_a_dragged_slider_is_left_alone_and_a_typed_number_shows_what_was_used():
    host = host_of(cells.CURVES)
    for name in ("a", "b"):
        slider = inputs(host, name)[0]
        slider.value = 0.1 + 0.2
        assert inputs(host, name)[0] is slider and slider.value == 0.1 + 0.2
    assert (host.form.settings["a"], host.form.settings["b"]) == (0.3, [0.3, 0.4, 1])

    host = host_of(cells.MARKS.replace("value=1,", "value=0, step=5,"))
    inputs(host, "seed")[0].value = 7
    assert inputs(host, "seed")[0].value == host.form.settings["seed"] == 5


def test_a_file_can_be_removed_and_one_too_large_is_not_taken(monkeypatch):
    monkeypatch.setattr(controls, "LARGEST_FILE", 20)
    host = host_of(cells.FILES)
    upload(host, "mine.csv", b"p,q\n1,2\n")
    upload(host, "large.csv", b"p,q\n" + b"1,2\n" * 9)
    assert "The file is over" in host.error.value
    press(host, "file", "Remove mine.csv")
    assert host.form.settings["file"] is None and not inputs(host, "file")[0].value
