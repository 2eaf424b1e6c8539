"""An explorer before it is live: its controls, its source, and the figure at default values."""

from __future__ import annotations

import json
import re
from html import escape

from IPython.display import display

from imvlib.explore import Explorer, File, Steps
from imvlib.explore.definition import Form
from imvlib.explore.outputs import blocks_html, blocks_of
from web.browser.blocks import blocks_as_data
from web.browser.inputs import control_html
from web.explorers.figures import panels_html

TOOLS = {"reset": "Reset", "link": "Copy link", "save": "Save picture", "full": "Full screen"}


def display_still(explorer: Explorer) -> None:
    """Stand in for the widgets, which would be dead on the site."""
    display({"text/plain": repr(explorer), "text/html": explorer_html(explorer)}, raw=True)


def explorer_html(explorer: Explorer) -> str:
    """The element that the site's script brings to life."""
    name, form = explorer.name, explorer.form({})
    blocks = blocks_of(explorer.compute(form))
    cell = {"name": name, "source": explorer.source, "alt": explorer.alt}
    # Long work is not repeated on opening the page: its first result comes with it.
    first = {"blocks": blocks_as_data(blocks)} if explorer.button else {}
    data = json.dumps(cell | first, separators=(",", ":")).replace("<", "\\u003c")
    controls = "".join(
        control_html(name, key, control, key in form.elsewhere)
        for key, control in form.controls.items()
    )
    is_form = any(isinstance(control, File | Steps) for control in form.controls.values())
    run = _button("run", explorer.button) if explorer.button else ""
    tools = "".join(_button(*tool) for tool in TOOLS.items())
    caption = f"<figcaption>{escape(explorer.caption)}</figcaption>" if explorer.caption else ""
    return (
        f'<figure class="explorer {"explorer-form " * is_form}tex2jax_ignore mathjax_ignore" '
        f'id="explorer-{name}" data-state="static"><script type="application/json">{data}</script>'
        f'<div class="explorer-dock"><div class="explorer-controls">{controls}</div>'
        f'<div class="explorer-bar">{run}<progress aria-label="Progress" hidden></progress>'
        f'{_button("cancel", "Cancel", " hidden")}<p class="explorer-status" role="status"></p>'
        f'</div></div><div class="explorer-tools">{tools}</div>'
        '<p class="explorer-spoken visually-hidden" aria-live="polite"></p>'
        f'<p class="explorer-defaults">{escape(_in_words(form))}</p>'
        '<div class="explorer-view"><p class="explorer-error" role="alert"></p>'
        f'<div class="explorer-still">{blocks_html(blocks, panels_html, explorer.alt)}</div>'
        '<div class="explorer-output"></div></div>'
        f"{_button('next', '', ' hidden')}{caption}</figure>"
    )


def _button(action: str, label: str, state: str = "") -> str:
    return f'<button type="button" data-action="{action}"{state}>{escape(label)}</button>'


def _in_words(form: Form) -> str:
    """The default settings in a line, for print."""
    parts = []
    for name, setting in form.settings.items():
        if isinstance(setting, bool):
            setting = "on" if setting else "off"
        if setting not in (None, "", []):
            words = ", ".join(map(str, setting)) if isinstance(setting, list) else setting
            words = re.sub(r"(?<!\w)-(?=\d)", "−", str(words))
            parts.append(f"{form.controls[name].label.replace('{}', '').strip()}: {words}")
    return " · ".join(parts)
