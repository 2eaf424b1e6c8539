"""Charts as plain data, painted by matplotlib here and by Observable Plot on the book's site.

A `Chart` only describes what to draw. Nothing imports matplotlib until something is painted.
"""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from imvlib.charts.chart import Chart
from imvlib.charts.drawing import COLORS, DASHES

if TYPE_CHECKING:
    from matplotlib.figure import Figure

__all__ = ["COLORS", "Chart", "plot_panels", "show", "use_book_style"]


def plot_panels(charts: Iterable[Chart], columns: int = 2) -> "Figure":
    """Paint charts side by side in one matplotlib figure, wrapping onto further rows.

    >>> figure = plot_panels([Chart(title=name).lines([0, 1], [0, 1]) for name in "ABC"])
    >>> len(figure.axes)
    3
    """
    from imvlib.charts.painter import paint_panels

    return paint_panels(list(charts), columns)


def use_book_style() -> None:
    """Give ordinary matplotlib figures the book's colours, dashes and size.

    ``ax.legend()`` then still sits inside the axes. To keep it clear of the data, use
    ``figure.legend(loc="outside upper center", ncols=4)``.

    >>> import matplotlib
    >>> with matplotlib.rc_context():
    ...     use_book_style()
    ...     matplotlib.rcParams["axes.spines.top"]
    False
    """
    from imvlib.charts.painter import STYLE_SHEET, plt

    # A notebook's backend brings its own settings when it starts, so it has to start first.
    plt.get_backend()
    dashes = [(0, pattern) if pattern else "-" for pattern in DASHES.values()]
    cycle = plt.cycler(color=list(COLORS.values()), linestyle=(dashes * 2)[: len(COLORS)])
    plt.style.use([STYLE_SHEET, {"axes.prop_cycle": cycle}])


def show(figure: Any = None, *, caption: str, alt: str) -> None:
    """Display a figure in a notebook, with a caption and a description for those who cannot see it.

    Parameters
    ----------
    figure
        A matplotlib figure or axes, a `Chart`, a list of charts, or anything that shows as HTML.
        By default, the current figure.
    caption, alt
        Plain text.

    Examples
    --------
    >>> chart = Chart(x="θ", y="Score").lines([-1, 1], [0, 2])
    >>> show(chart, caption="The expected score.", alt="A rising line.")
    {'text/plain': 'The expected score.', ...
    """
    from imvlib.charts.painter import display_figure, display_html, panels_html, plt

    figure = [figure] if isinstance(figure, Chart) else plt.gcf() if figure is None else figure
    if isinstance(figure, list | tuple):
        display_html(panels_html(figure, alt), caption)
    elif hasattr(figure, "figure"):
        display_figure(figure.figure, caption, alt)
    else:
        display_html(figure._repr_html_(), caption)
