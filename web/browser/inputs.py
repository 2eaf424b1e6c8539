"""Controls as native HTML inputs, for the static site."""

from __future__ import annotations

import json
import zlib
from html import escape
from typing import Any

from imvlib.explore import controls as kinds
from imvlib.explore.outputs import blocks_of

# Up to this many letters, a choice shows all its options at once; beyond, it is a menu.
LETTERS_IN_A_ROW = 38


def control_html(explorer: str, name: str, control: kinds.Control, hidden: bool = False) -> str:
    """A control at its default setting.

    ``data-shape`` changes only when the control does, so the page can leave the others in place.
    """
    key = f"explorer-{explorer}-{name}"
    inner = _inputs(key, control)
    if control.hint:
        inner += _tag("small", escape(control.hint), id=f"{key}-hint")
    return _tag(
        "div",
        inner,
        class_="explorer-control",
        data_name=name,
        data_kind=type(control).__name__,
        data_increasing=getattr(control, "increasing", False),
        hidden=hidden,
        data_shape=zlib.crc32(inner.encode()),
    )


def _inputs(key: str, control: kinds.Control) -> str:
    setting = control.default()
    hinted = {"aria_describedby": bool(control.hint) and f"{key}-hint"}
    label = _tag("label", escape(control.label), for_=key)

    def field(kind: str, **attributes: Any) -> str:
        return _tag("input", None, type=kind, id=key, autocomplete="off", **hinted, **attributes)

    match control:
        case kinds.Integer():
            bounds = {"min": control.low, "max": control.high, "step": control.step}
            return label + field("number", value=setting, required=True, **bounds)
        case kinds.Slider():
            return _slider(key, control.label, control, setting, hinted)
        case kinds.Sliders():
            return "".join(
                _slider(f"{key}-{place}", text, control, value, hinted)
                for place, (text, value) in enumerate(zip(control.labels(), setting, strict=True))
            )
        case kinds.MultiChoice():
            return _boxes(key, "checkbox", control, setting, hinted)
        case kinds.Steps():
            return _boxes(key, "radio", control, [setting], hinted)
        case kinds.Buttons():
            presses = "".join(
                _button("press", escape(option), id=f"{key}-{place}", value=option)
                for place, option in enumerate(control.options)
            )
            buttons = _tag("div", presses + _button("undo", "Undo", id=f"{key}-undo"))
            legend = _tag("legend", escape(control.label), aria_live="polite")
            return _held(setting) + _tag("fieldset", legend + buttons, **hinted)
        case kinds.Run():
            return _held(setting) + _button("run", escape(control.label), id=key, **hinted)
        case kinds.Choice():
            if sum(len(option) + 4 for option in control.options) <= LETTERS_IN_A_ROW:
                return _boxes(key, "radio", control, [setting], hinted)
            options = "".join(
                _tag("option", escape(option), value=option, selected=option == setting)
                for option in control.options
            )
            return label + _tag("select", options, id=key, autocomplete="off", **hinted)
        case kinds.Toggle():
            return field("checkbox", checked=setting) + label
        case kinds.Text():
            words = {"value": setting, "placeholder": control.placeholder}
            return label + field("text", maxlength=kinds.LONGEST_TEXT, spellcheck="false", **words)
        case kinds.File():
            picker = field("file", accept=control.accept, data_largest=kinds.LARGEST_FILE)
            return label + _tag("div", picker + _button("remove", "Remove"))
        case kinds.Note():
            return "".join(part for part in blocks_of(control.content) if isinstance(part, str))
    raise TypeError(f"{control!r} is not a control.")


def _slider(
    key: str, label: str, control: kinds.Slider | kinds.Sliders, value: float, more: dict[str, Any]
) -> str:
    bounds = {"min": control.low, "max": control.high, "step": f"{control.step:.10g}"}
    shown = f"{value:.{control.decimals}f}".replace("-", "−")
    parts = [
        _tag("label", escape(label), for_=key),
        # A screen reader already hears the value from the slider itself.
        _tag("span", shown, aria_hidden="true", data_decimals=control.decimals),
        _tag(
            "input", None, type="range", id=key, autocomplete="off", **bounds, value=value, **more
        ),
    ]
    return _tag("div", "".join(parts), class_="explorer-slider")


def _boxes(
    key: str, kind: str, control: kinds.Options, chosen: list[str], more: dict[str, Any]
) -> str:
    chosen_set = set(chosen)
    boxes = ""
    for option in control.options:
        state = {"value": option, "checked": option in chosen_set, "autocomplete": "off"}
        box = _tag("input", None, type=kind, name=key, **state)
        boxes += _tag("label", box + _tag("span", escape(option)))
    many = kind == "checkbox" and len(control.options) > 6
    shortcuts = _button("all", "All") + _button("none", "None") if many else ""
    legend = _tag("legend", escape(control.label))
    return _tag("fieldset", legend + _tag("div", boxes) + shortcuts, **more)


def _button(action: str, label: str, **more: Any) -> str:
    return _tag("button", label, type="button", data_action=action, **more)


def _held(setting: Any) -> str:
    """Buttons have no state of their own, so their setting is kept beside them."""
    return _tag("input", None, type="hidden", value=json.dumps(setting), autocomplete="off")


def _tag(tag: str, inner: str | None, /, **attributes: Any) -> str:
    """An element. Attributes are escaped here, and left out when False; ``inner`` is HTML."""
    written = "".join(
        f' {name.rstrip("_").replace("_", "-")}="{"" if value is True else escape(str(value))}"'
        for name, value in attributes.items()
        if value is not False
    )
    return f"<{tag}{written}>" + ("" if inner is None else f"{inner}</{tag}>")
