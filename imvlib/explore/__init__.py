"""Explorers: a function with controls, written once and live in Jupyter and on the static site.

Put an explorer in a code cell of its own and tag the cell ``hide-input``. It displays itself, so
the cell ends with the function::

    import numpy as np

    from imvlib import GRM
    from imvlib.explore import Chart, Slider, Sliders, explorer


    @explorer(
        a=Slider(0.2, 4, value=2, step=0.1, label="Slope a"),
        K=Slider(2, 7, value=4, step=1, label="Categories K"),
        b=lambda K: Sliders(
            -3, 3, values=np.arange(K - 1) - (K - 2) / 2, label="Threshold b{}", increasing=True
        ),
        caption="Category curves of a graded item.",
        alt="Four curves: one falls, two rise and fall in turn, and the last rises.",
    )
    def category_curves(a, K, b):
        theta = np.linspace(-4, 4, 161)
        chart = Chart(x="Ability θ", y="Probability", ylim=(0, 1))
        return chart.lines(theta, GRM(a, b).probabilities(theta), [f"X = {k}" for k in range(K)])

**The cell stands alone.** On the site it runs by itself, in its own namespace, so it imports all
that it uses and reads no name from another cell. It may import NumPy, ``imvlib`` and the standard
library, but not SciPy, pandas or matplotlib (so no ``.plot()`` or ``.to_frame()``). It may define
constants and helpers; put ``functools.cache`` on slow work that few controls change. The function
is pure: seed anything random. Its name is its address in links, so keep it unique on the page.

**Controls** are the decorator's keywords, and are described below. The function gets those that it
names. Each takes ``label=``, and ``hint=`` for a line of small print. Every value can be hashed, so
it can go straight to a cached helper. ``chart.handles("b", b)`` lets a reader drag a slider's value
on the chart itself.

**A control that depends on others** is a function of earlier controls, by name, as ``b`` is above.
It returns a control, or None to hide it (the function then gets None). It keeps its value while
that is valid, unless a `File`, or a control with ``resets=True``, changes upstream of it.

**The function returns** a `Chart`, a ``str``, a `Download`, a table, anything else that shows as
HTML, or a list of these (None is skipped). Consecutive charts are panels. Fix ``ylim`` where you
can, so that the curve moves and the axis does not. All labels, captions and text are plain text:
write θ, b₁ and ω_t, not LaTeX or Markdown.

**Errors.** A ValueError shows as its message, and the next move recovers. From a control's recipe
it stands under the first control that the recipe names; a `ControlError` chooses its own. The
default values must work, because they make the still figure, which ``alt`` describes.

**Long work.** The browser is about three times slower than CPython, and an explorer should answer
there within 300 ms. For more, pass ``run="Fit the models"``, and nothing is computed until that
button is pressed; or, so that other controls can still redraw, use a `Run` control. A function with
an argument ``progress`` gets ``progress(fraction, message)``, to call or to hand to the library.
That moves the bar, and in Jupyter it is also where Cancel takes effect.

**Checking claims.** The explorer is still the plain function, with its defaults filled in:
``category_curves(a=4).marks[1].y.max()``.
"""

import sys
from collections.abc import Callable
from typing import Any

from imvlib.charts import Chart
from imvlib.explore.controls import (
    Buttons,
    Choice,
    ControlError,
    File,
    Integer,
    MultiChoice,
    Note,
    Run,
    Slider,
    Sliders,
    Steps,
    Text,
    Toggle,
    Upload,
)
from imvlib.explore.definition import Explorer, Recipe
from imvlib.explore.outputs import Download
from imvlib.tables import Table

__all__ = [
    "Buttons",
    "Chart",
    "Choice",
    "ControlError",
    "Download",
    "Explorer",
    "File",
    "Integer",
    "MultiChoice",
    "Note",
    "Run",
    "Slider",
    "Sliders",
    "Steps",
    "Table",
    "Text",
    "Toggle",
    "Upload",
    "explorer",
]


def explorer(
    *, caption: str = "", alt: str = "", run: str | bool = False, **controls: Recipe
) -> Callable[[Callable[..., Any]], Explorer]:
    """Give a function controls and, in a notebook, display it.

    Parameters
    ----------
    caption, alt
        The caption, and a description of the figure at the default values.
    run
        The label of a button that starts the work. By default every move does.
    **controls
        A control, or a function of earlier controls, for each of the function's arguments.

    Examples
    --------
    >>> from imvlib.explore import Slider
    >>> @explorer(p=Slider(0.1, 0.9, value=0.8, label="Chance of winning"))
    ... def odds(p):
    ...     return f"{p / (1 - p):.0f} to 1"
    >>> odds(), odds(p=0.5)
    ('4 to 1', '1 to 1')
    """

    def decorate(function: Callable[..., Any]) -> Explorer:
        made = Explorer(function, controls, caption, alt, "Run" if run is True else run or "")
        shell: Any = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
        if hasattr(shell, "kernel"):
            displayers = shell.display_formatter.ipython_display_formatter
            if Explorer not in displayers:  # the site's build brings its own
                from imvlib.explore.notebook import display_explorer

                displayers.for_type(Explorer, display_explorer)
            displayers(made)
        return made

    return decorate
