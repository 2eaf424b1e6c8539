"""Sphinx extension that brings the book's explorers to life on the static site.

``still`` writes an explorer's HTML and ``figures`` its pictures, ``standalone`` checks that its
cell can run in the browser, and ``static/`` holds the page's side, from ``main.js`` on.
`web.runtime` provides the Python.
"""

from __future__ import annotations

import json
import os
import re
import shutil
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.errors import ExtensionError

from web.explorers.fonts import page_fonts
from web.explorers.standalone import faults_of
from web.runtime.parts import importable

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
WIDGET_STATE = "application/vnd.jupyter.widget-state+json"
CELL_DATA = re.compile(
    r'<figure class="explorer [^>]*><script type="application/json">(.*?)</script>'
)


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("config-inited", prefer_html_to_widgets)
    app.connect("config-inited", prepare_kernels)
    app.connect("builder-inited", publish_styles)
    app.connect("html-page-context", equip_page, priority=900)
    return {"parallel_read_safe": True, "parallel_write_safe": True}


def prepare_kernels(app: Sphinx, config: Config) -> None:
    """Have each kernel draw for the site. The fonts are made here, once, before any needs them."""
    page_fonts()
    os.environ["PYTHONSTARTUP"] = str(Path(__file__).parent / "kernel.py")


def prefer_html_to_widgets(app: Sphinx, config: Config) -> None:
    """A widget is dead without a kernel, and its scripts would come from another host."""
    dropped = [(builder, WIDGET_VIEW, None) for builder in ("html", "dirhtml", "singlehtml")]
    config.nb_mime_priority_overrides = [*config.nb_mime_priority_overrides, *dropped]
    config.nb_ipywidgets_js = {}


def publish_styles(app: Sphinx) -> None:
    """The sheet also styles ordinary figures, so every page has it."""
    if app.builder.format == "html":
        target = Path(app.outdir, "_static")
        target.mkdir(parents=True, exist_ok=True)
        shutil.copy(Path(__file__).parent / "static" / "explorers.css", target)
        app.add_css_file("explorers.css")


def equip_page(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: nodes.document | None
) -> None:
    """Drop the state of dead widgets, and check that each explorer can run by itself."""
    if "script_files" in context:
        context["script_files"][:] = [
            script
            for script in context["script_files"]
            if getattr(script, "attributes", {}).get("type") != WIDGET_STATE
        ]
    cells = [json.loads(data) for data in CELL_DATA.findall(context.get("body", ""))]
    if not cells:
        return
    names = [cell["name"] for cell in cells]
    for cell in cells:
        faults = faults_of(cell["source"], importable())
        if names.count(cell["name"]) > 1:
            faults.append("Another explorer on the page has the same name. Rename one.")
        if faults:
            raise ExtensionError(
                f"The explorer {cell['name']} in {page} cannot run on the site. {' '.join(faults)}"
            )
