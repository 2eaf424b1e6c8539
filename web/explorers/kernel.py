"""What the build's kernels run first, as their ``PYTHONSTARTUP``."""


def _draw_for_the_site() -> None:
    """Show explorers and charts as the site's HTML, and paint in the page's font."""
    from IPython import get_ipython

    import imvlib.charts
    from imvlib.explore import Chart, Explorer
    from web.explorers.figures import show
    from web.explorers.fonts import use_page_font
    from web.explorers.still import display_still

    if shell := get_ipython():
        shell.display_formatter.ipython_display_formatter.for_type(Explorer, display_still)
        shell.display_formatter.ipython_display_formatter.for_type(Chart, show)
        vars(imvlib.charts).update(show=show)
        use_page_font()


if __name__ == "__main__":
    _draw_for_the_site()
