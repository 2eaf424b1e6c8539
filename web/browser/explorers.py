"""The Python half of an explorer on the static site: settings in, JSON out."""

from __future__ import annotations

import json
import linecache
import sys
import zlib
from functools import cache
from types import ModuleType
from typing import Any

from imvlib.explore import Explorer, File, Upload
from imvlib.explore.definition import Form, Progress
from imvlib.explore.outputs import blocks_of, message_of
from web.browser.blocks import blocks_as_data
from web.browser.inputs import control_html

# The page sends each file once, not with every move. Keys are (explorer, control).
uploads: dict[tuple[str, str], tuple[str, Upload]] = {}


@cache
def explorers_in(source: str) -> dict[str, Explorer]:
    """The explorers that a cell defines when it runs in a namespace of its own."""
    module = ModuleType(f"cell_{abs(hash(source))}")
    filename = f"<{module.__name__}>"
    # Dataclasses look their module up by name, and an explorer looks up its own source.
    sys.modules[module.__name__] = module
    linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
    exec(compile(source, filename, "exec", dont_inherit=True), vars(module))
    return {each.name: each for each in vars(module).values() if isinstance(each, Explorer)}


def keep_file(explorer: str, control: str, name: str = "", data: Any = None) -> None:
    """Remember the file in a control, given as a JavaScript array of bytes, or forget it."""
    uploads.pop((explorer, control), None)
    if data is not None:
        upload = Upload(name, data.to_bytes())
        uploads[explorer, control] = (f"{zlib.crc32(upload.data):08x}", upload)


def answer(request: str, progress: Progress | None = None) -> str:
    """Answer ``{source, name, settings, moves, link, compute}``.

    ``settings`` are what the reader had chosen at the last reply, and ``moves`` what they have
    changed since. The reply has ``{controls, settings, remark, blocks}``, or ``{error, atFault}``.
    """
    asked = json.loads(request)
    name, form = asked["name"], Form({})
    reply: dict[str, Any] = {}
    try:
        explorer = _explorer(asked["source"], name)
        form = _form(explorer, asked)
        reply["settings"] = {
            key: uploads[name, key][0] if isinstance(setting, Upload) else setting
            for key, setting in form.chosen.items()
        }
        reply["controls"] = [
            {
                "name": key,
                "html": control_html(name, key, control, key in form.elsewhere),
                "setting": None if isinstance(control, File) else form.settings[key],
            }
            for key, control in form.controls.items()
        ]
        reply["remark"] = form.remark
        if asked["compute"] or form.error:
            reply["blocks"] = blocks_as_data(blocks_of(explorer.compute(form, progress)))
    except Exception as error:
        reply |= {"error": message_of(error), "atFault": form.at_fault(error)}
    return json.dumps(reply)


def _explorer(source: str, name: str) -> Explorer:
    """A reader who edits the cell may rename its explorer, or remove it."""
    found = explorers_in(source)
    if not found:
        raise ValueError("The cell no longer defines an explorer. Reset it, or put one back.")
    return found.get(name) or list(found.values())[-1]


def _form(explorer: Explorer, asked: dict[str, Any]) -> Form:
    """A file's setting is its checksum, which says what the settings downstream were made for."""
    settings, moves, link = asked["settings"], asked.get("moves", {}), asked.get("link", {})
    for name in explorer.recipes:
        checksum, upload = uploads.get((asked["name"], name), (None, None))
        if moves.get(name, "") is None:  # a file has been picked, or removed
            del moves[name]
            if checksum != settings.get(name):
                for other in [name, *explorer.dependents(name)]:
                    settings.pop(other, None)
                    moves.pop(other, None)
                if checksum:
                    settings |= link if link.get(name) == checksum else {name: checksum}
        if upload and settings.get(name) == checksum:
            settings[name] = upload
    form = explorer.form(settings)
    return explorer.move(form, moves) if moves else form
