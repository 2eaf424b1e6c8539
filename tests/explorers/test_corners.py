"""Every explorer in the book, run alone, at the corners of its controls."""

import itertools
import json
import math
import random
import re
import traceback
from pathlib import Path

import numpy as np
import pytest

from imvlib.charts.painter import HALF_WIDTH, chart_picture
from imvlib.explore import (
    Buttons,
    Choice,
    ControlError,
    Download,
    MultiChoice,
    Run,
    Slider,
    Sliders,
    Toggle,
)
from imvlib.explore.outputs import blocks_of
from web.browser.blocks import blocks_as_data
from web.browser.explorers import explorers_in

BOOK = Path(__file__).parents[2] / "book"
MOST_CORNERS = 32
SAMPLED_CORNERS = 8
MOST_OPTIONS = 8


def explorer_cells():
    for path in sorted(BOOK.glob("*.ipynb")):
        for cell in json.loads(path.read_text(encoding="utf-8"))["cells"]:
            source = "".join(cell["source"])
            if cell["cell_type"] == "code":
                for name in re.findall(r"^@explorer\(.*?^def (\w+)", source, re.M | re.S):
                    yield pytest.param(source, name, id=f"{path.stem}-{name}")


def extremes(control):
    """The settings to try, with the lowest first and the highest last."""
    match control:
        case Slider():
            return [control.low, control.high]
        case Sliders() if control.values:
            last = len(control.values) - 1
            if control.increasing:
                low = control.moved(control.default(), last, control.low)
                high = control.moved(control.default(), 0, control.high)
            else:
                low, high = [control.low] * (last + 1), [control.high] * (last + 1)
            return [low, low[:1] + high[1:], high]
        case Choice():
            options = list(control.options)
            return options[:-1][: MOST_OPTIONS - 1] + options[-1:]
        case MultiChoice():
            return [[], list(control.options)[:1], list(control.options)]
        case Buttons() if control.options:
            first, *_, last = [*control.options] * 2
            return [[], [first] * 12, [last] * 12]
        case Toggle() | Run():
            return [False, True]
    return [control.default()]


def corners(explorer):
    """Each corner says which extreme to take for some controls; the rest keep their defaults."""
    shown = explorer.form({}).controls
    counts = {name: len(extremes(shown[name])) if name in shown else 2 for name in explorer.recipes}
    yield from ({}, dict.fromkeys(counts, 0), dict.fromkeys(counts, -1))
    is_long = explorer.button or any(isinstance(control, Run) for control in shown.values())
    if is_long:
        # Each call is long work, so only every choice is tried besides.
        counts = {name: n for name, n in counts.items() if isinstance(shown.get(name), Choice)}
    yield from ({name: place} for name, count in counts.items() for place in range(count))
    if is_long:
        return
    if math.prod(counts.values()) <= MOST_CORNERS:
        for places in itertools.product(*map(range, counts.values())):
            yield dict(zip(counts, places, strict=True))
    else:
        rng = random.Random(0)
        for _ in range(SAMPLED_CORNERS):
            yield {name: rng.randrange(count) for name, count in counts.items()}


def form_at(explorer, corner):
    """Settle the controls in order, since one's extremes may depend on those before it."""
    settings = {}
    for name, place in corner.items():
        if control := explorer.form(settings).controls.get(name):
            options = extremes(control)
            settings[name] = options[place % len(options)]
    return explorer.form(settings)


def is_fair_refusal(error, form):
    """The cell refused on purpose, or the reader ticked a set of boxes that makes no sense."""
    if isinstance(error, ControlError):
        return True
    frame = traceback.extract_tb(error.__traceback__)[-1]
    if frame.filename.startswith("<cell") and frame.line.startswith("raise"):
        return True
    return any(
        isinstance(control, MultiChoice) and form.settings[name] != control.default()
        for name, control in form.controls.items()
    )


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("source", "name"), list(explorer_cells()))
def test_explorer_draws_at_every_corner(source, name):
    explorer = explorers_in(source)[name]
    assert explorer.caption and explorer.alt, "An explorer needs a caption and alt text."
    tried = []
    for corner in corners(explorer):
        form = form_at(explorer, corner)
        if form.settings in tried:
            continue
        tried.append(form.settings)
        try:
            blocks = blocks_of(explorer.compute(form))
        except Exception as error:
            if corner and isinstance(error, ValueError) and is_fair_refusal(error, form):
                continue
            error.add_note(f"Settings: {form.settings}")
            raise
        assert blocks, f"Nothing is shown at {form.settings}"
        json.dumps(blocks_as_data(blocks), allow_nan=False)
        for block in blocks:
            if isinstance(block, Download):
                continue
            if isinstance(block, str):
                words = re.sub(r"<[^>]*>", " ", block)
                assert not re.search(r"\bnan\b", words), f"NaN is printed at {form.settings}"
                continue
            for chart in block:
                drawn = [np.isfinite(mark.reach("y")).any() for mark in chart.marks]
                assert any(drawn), f"The chart {chart.title!r} is empty at {form.settings}"
                for control, place in (mark.moves for mark in chart.marks if mark.moves):
                    assert isinstance(form.controls.get(control), Slider | Sliders), control
                    assert place < np.size(form.settings[control]), f"{control} lacks a slider"
                # Painting is slow, so it is done for the default, lowest and highest corners.
                if len(tried) <= 3:
                    chart_picture(chart, HALF_WIDTH)
