"""The Jupyter host: ipywidgets for the controls, matplotlib for the picture."""

import re
import threading
from collections.abc import Callable
from functools import partial
from html import escape
from pathlib import Path
from typing import Any

import ipywidgets as widgets
from IPython.display import display

import imvlib.explore.controls as kinds
from imvlib.charts.painter import panels_html
from imvlib.explore.definition import Explorer, Form, Progress
from imvlib.explore.outputs import Block, blocks_html, blocks_of, message_of

STYLE = Path(__file__).with_name("notebook.css").read_text(encoding="utf-8")
FLOWING = {"flex_flow": "row wrap", "grid_gap": "0 16px", "align_content": "flex-start"}
WIDE = kinds.Sliders | kinds.MultiChoice | kinds.Buttons | kinds.Steps | kinds.Note


class Cancelled(BaseException):
    """Raised in a run's ``progress``. It is no Exception, so that the work cannot swallow it."""


def display_explorer(explorer: Explorer) -> None:
    """Display the widgets, with a still figure for wherever widgets cannot be shown."""
    host = Host(explorer, blocks_of(explorer()))
    still = {"text/plain": repr(explorer), "text/html": host.first_view}
    display(host.box._repr_mimebundle_() | still, raw=True)


class Host:
    """The widgets of one explorer, starting from the ``blocks`` of its default values."""

    def __init__(self, explorer: Explorer, blocks: list[Block]) -> None:
        self.explorer, self.form = explorer, explorer.form({})
        self.fields: dict[str, tuple[str, Field]] = {}
        self.running: threading.Thread | None = None
        self.first_view = blocks_html(blocks, panels_html, explorer.alt)

        self.controls = widgets.Box(layout=FLOWING)
        self.run_button = _button(explorer.button, self.run, "primary")
        self.cancel_button = _button("Cancel", self.cancel)
        self.bar = widgets.FloatProgress(max=1, layout={"width": "160px"})
        self.working = widgets.HBox([self.cancel_button, self.bar])
        self.status, self.error = widgets.HTML(), _across("")
        self.view = widgets.HTML()
        first = [self.run_button] if explorer.button else []
        buttons = widgets.HBox([*first, _button("Reset", self.reset), self.working, self.status])
        caption = widgets.HTML(f"<style>{STYLE}</style>{escape(explorer.caption)}")
        self.box = widgets.VBox([self.controls, buttons, self.view, caption])
        self.box.add_class("imv-explorer")
        self.reset()

    def change(self, name: str, setting: Any) -> None:
        """Take a setting from the reader."""
        if isinstance(setting, kinds.Upload) and len(setting.data) > kinds.LARGEST_FILE:
            return self._show(ValueError(f"The file is over {kinds.LARGEST_FILE // 10**6} MB."))
        self.form = self.explorer.move(self.form, {name: setting})
        self._stop(self.form.remark)
        if self.explorer.button and not self.form.error:
            self._stop(f"Press “{self.explorer.button}” to update the results.")
            self._show("")
        elif self._pressed():
            self._show_controls(None)
            self.run()
        else:
            self._show(self._attempt(self.form, None))

    def reset(self) -> None:
        """Go back to the default values."""
        self.form = self.explorer.form({})
        self._stop("")
        self._show(self.first_view)

    def run(self) -> None:
        """Start long work in a thread, which leaves the kernel free to hear Cancel."""

        def progress(fraction: float, message: str) -> None:
            if self.running is not thread:
                raise Cancelled
            self.bar.value, self.status.value = fraction, escape(message)

        def work(form: Form) -> None:
            try:
                outcome = self._attempt(form, progress)
                progress(1, "")
            except Cancelled:
                return
            self._show(outcome)
            self._stop("")

        self.running = thread = threading.Thread(target=work, args=[self.form], daemon=True)
        self.run_button.disabled, self.working.layout.display = True, None
        self.bar.value, self.status.value = 0, "Working…"
        thread.start()

    def cancel(self) -> None:
        """Abandon the run. Its thread ends when it next reports progress."""
        for name in self._pressed()[-1:]:
            self.change(name, False)
        self._stop("Cancelled.")

    def _pressed(self) -> list[str]:
        runs = [name for name, each in self.form.controls.items() if isinstance(each, kinds.Run)]
        return [name for name in runs if self.form.settings[name]]

    def _stop(self, status: str) -> None:
        self.running = None
        self.run_button.disabled, self.working.layout.display = False, "none"
        self.status.value = escape(status)

    def _attempt(self, form: Form, progress: Progress | None) -> str | Exception:
        try:
            return blocks_html(blocks_of(self.explorer.compute(form, progress)), panels_html)
        except Exception as error:
            return error

    def _show(self, outcome: str | Exception) -> None:
        self._show_controls(outcome if isinstance(outcome, Exception) else None)
        # A result that no longer holds is hidden, not removed, so that the page stays still.
        shown = isinstance(outcome, str) and outcome != ""
        self.view.layout.visibility = "visible" if shown else "hidden"
        if shown:
            self.view.value = outcome

    def _show_controls(self, error: Exception | None) -> None:
        words = escape(message_of(error)) if error else ""
        self.error.value = words and f'<p class="explorer-error" role="alert">{words}</p>'
        at_fault = error and self.form.at_fault(error)
        old, self.fields, boxes = self.fields, {}, []
        for name, control in self.form.controls.items():
            shape, setting = repr(control), self.form.settings[name]
            # Widgets that still show the right thing stay, and so keep the keyboard's focus.
            if name in old and (old[name][0], old[name][1].setting) == (shape, setting):
                _, field = old.pop(name)
            else:
                field = Field(control, setting, partial(self.change, name))
            self.fields[name] = shape, field
            if name == at_fault:
                boxes += [field.box, self.error]
            elif name not in self.form.elsewhere:
                boxes.append(field.box)
        self.controls.children = boxes if at_fault else [*boxes, self.error]
        for _, field in old.values():
            for widget in [field.box, *field.box.children]:
                widget.close()


class Field:
    """The widgets of a control at a setting. Each setting the reader makes goes to ``changed``."""

    def __init__(self, control: kinds.Control, setting: Any, changed: Callable[..., None]) -> None:
        self.control, self.setting, self.changed = control, setting, changed
        self.inputs = self._inputs(control, setting)
        hint = [_across(f"<small>{escape(control.hint)}</small>")] if control.hint else []
        width = "100%" if isinstance(control, WIDE) else "344px"
        self.box = widgets.Box(self.inputs + hint, layout={"width": width, **FLOWING})

    def _inputs(self, control: kinds.Control, setting: Any) -> list[Any]:
        label, take = control.label, self._take
        match control:
            case kinds.Integer():
                steps = {"min": control.low, "max": control.high, "step": control.step}
                return [_input(widgets.BoundedIntText(setting, **steps), label, take)]
            case kinds.Slider():
                return [_input(_slider(control, setting), label, lambda to: take(control.keep(to)))]
            case kinds.Sliders():
                return [
                    _input(_slider(control, setting[i]), text, partial(self._push, control, i))
                    for i, text in enumerate(control.labels())
                ]
            case kinds.MultiChoice():
                boxes = {o: widgets.Checkbox(o in setting, indent=False) for o in control.options}
                ticks = [_input(box, o, partial(self._tick, o), "auto") for o, box in boxes.items()]
                return [_across(escape(label)), *ticks]
            case kinds.Steps():
                steps = widgets.ToggleButtons(options=list(control.options), value=setting)
                return [_input(steps, "", take, "auto")]
            case kinds.Choice():
                menu = widgets.Dropdown(options=list(control.options), value=setting)
                return [_input(menu, label, take)]
            case kinds.Toggle():
                return [_input(widgets.Checkbox(setting, indent=False), label, take)]
            case kinds.Text():
                typing = {"placeholder": control.placeholder, "continuous_update": False}
                return [_input(widgets.Text(setting, **typing), label, take)]
            case kinds.File():
                picker = _input(widgets.FileUpload(accept=control.accept), label, self._upload)
                remove = f"Remove {setting.name}" if setting else ""
                return [picker, _button(remove, lambda: self.changed(None))]
            case kinds.Buttons():
                presses = [_button(o, partial(self._press, o), "primary") for o in control.options]
                undo = _button("Undo", lambda: take(self.setting[:-1]))
                return [_across(escape(label)), *presses, undo]
            case kinds.Run():
                return [_button(label, lambda: take(True), "primary")]
            case kinds.Note():
                return [_across(blocks_html(blocks_of(control.content), panels_html))]
        raise TypeError(f"{control!r} is not a control.")

    def _take(self, setting: Any) -> None:
        self.setting = setting
        self.changed(setting)

    def _push(self, control: kinds.Sliders, place: int, to: float) -> None:
        # The sliders that this one pushes report their moves too, when they are no longer news.
        if to != self.setting[place]:
            self.setting = control.keep(control.moved(self.setting, place, to))
            for slider, value in zip(self.inputs, self.setting, strict=True):
                # Correcting a rounding error would pull a slider back from under the pointer.
                if abs(slider.value - value) > 1e-9:
                    slider.value = value
            self.changed(self.setting)

    def _tick(self, option: str, _: bool) -> None:
        self._take(self.control.keep(list({*self.setting} ^ {option})))

    def _press(self, option: str) -> None:
        self._take([*self.setting, option])

    def _upload(self, files: Any) -> None:
        upload = kinds.Upload(files[0]["name"], bytes(files[0]["content"]))
        self.inputs[1].description = f"Remove {upload.name}"
        self._take(upload)


def _input(widget: Any, label: str, action: Callable[[Any], None], width: str = "340px") -> Any:
    """The widget, labelled, and calling ``action`` with each new value."""
    # Jupyter hands descriptions to MathJax, which would read $ … $ as a formula.
    widget.description = re.sub(r"[\\$]", r"\\\g<0>", label)
    widget.style.description_width, widget.layout.width = "initial", width
    widget.observe(lambda change: action(change.new), "value")
    return widget


def _slider(control: kinds.Slider | kinds.Sliders, value: float) -> widgets.FloatSlider:
    steps = {"min": control.low, "max": control.high, "step": control.step}
    return widgets.FloatSlider(value, readout_format=f".{control.decimals}f", **steps)


def _button(label: str, action: Callable[[], None], style: str = "") -> widgets.Button:
    made = widgets.Button(description=label, button_style=style, layout={"width": "auto"})
    made.on_click(lambda _: action())
    return made


def _across(markup: str) -> widgets.HTML:
    return widgets.HTML(markup, layout={"width": "100%"})
