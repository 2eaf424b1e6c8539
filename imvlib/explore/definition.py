"""An explorer: a function, and how its controls follow from the reader's settings."""

import functools
import inspect
import linecache
from collections.abc import Callable, Mapping
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from typing import Any

from imvlib.explore.controls import Buttons, Control, Run, Sliders, Steps

# A control, or a function of earlier controls that gives one (or None, to hide it).
Recipe = Control | Callable[..., Control | None]
Progress = Callable[[float, str], None]
_watcher: ContextVar[Progress | None] = ContextVar("watcher")


def _report(fraction: float, message: str = "") -> None:
    """Every call gets this one function as ``progress``, so a cached helper can take it too."""
    if watcher := _watcher.get():
        watcher(float(fraction), str(message))


@dataclass
class Form:
    """The controls, their settings, and the arguments that these stand for.

    ``chosen`` is what the reader has set, which is all that a link needs. ``remark`` names any
    control that their last move forced to change.
    """

    chosen: dict[str, Any]
    arguments: dict[str, Any] = field(default_factory=dict)
    controls: dict[str, Control] = field(default_factory=dict)
    settings: dict[str, Any] = field(default_factory=dict)
    elsewhere: set[str] = field(default_factory=set)  # in other steps
    remark: str = ""
    error: Exception | None = None
    suspect: str | None = None

    def add(self, name: str, control: Control) -> None:
        """Settle a control: at the reader's setting if that is valid, and else at its default."""
        self.settings[name] = control.default()
        self.controls[name] = control = replace(control, label=control.label or name)
        if name in self.chosen:
            self.settings[name] = control.keep(self.chosen[name])
            # Sliders that have gone are remembered, in case they come back.
            if not (isinstance(control, Sliders) and self.holds(name, self.chosen[name])):
                self.chosen[name] = self.settings[name]
        self.arguments[name] = control.argument(self.settings[name])
        if isinstance(control, Buttons):
            self.controls[name] = control.after(self.settings[name])
        if isinstance(control, Steps):
            self.elsewhere |= control.elsewhere(self.settings[name])

    def holds(self, name: str, chosen: Any) -> bool:
        """Whether a control is as the reader chose. Sliders that come or go do not count."""
        setting = self.settings[name]
        if isinstance(self.controls[name], Sliders) and isinstance(chosen, list):
            return chosen[: len(setting)] == setting[: len(chosen)]
        return chosen == setting

    def at_fault(self, error: Exception) -> str | None:
        """The control under which an error belongs, if any."""
        name = getattr(error, "control", self.suspect)
        return name if name in self.controls else self.suspect


class Explorer:
    """A function with controls. Calling it calls the function, with defaults filled in."""

    def __init__(
        self,
        function: Callable[..., Any],
        recipes: Mapping[str, Recipe],
        caption: str,
        alt: str,
        button: str,
    ) -> None:
        functools.update_wrapper(self, function)
        self.function, self.recipes = function, recipes
        self.caption, self.alt, self.button = caption, alt, button
        self.name = function.__name__
        self.signature = inspect.signature(function)
        self.source = "".join(linecache.getlines(inspect.unwrap(function).__code__.co_filename))
        self.needs: dict[str, list[str]] = {}
        for name, recipe in recipes.items():
            needs = [] if isinstance(recipe, Control) else [*inspect.signature(recipe).parameters]
            if unknown := [other for other in needs if other not in self.needs]:
                raise ValueError(
                    f"The control {name!r} depends on {unknown[0]!r}, "
                    "which must be a control listed before it."
                )
            self.needs[name] = needs
        for name, parameter in self.signature.parameters.items():
            if name not in [*recipes, "progress"] and parameter.default is parameter.empty:
                raise ValueError(f"{self.name} takes {name!r}. Give it a control of that name.")

    def __call__(self, *positional: Any, **named: Any) -> Any:
        for_controls = {name: named.pop(name) for name in self.recipes if name in named}
        given = self.signature.bind_partial(*positional, **named).arguments | for_controls
        return self.compute(self._fill(Form({}, arguments=given)), given.get("progress"))

    def __repr__(self) -> str:
        return f"Explorer {self.name}({', '.join(self.recipes)})"

    def form(self, settings: Mapping[str, Any]) -> Form:
        """The controls for what a reader has set. A setting that is not valid is ignored."""
        return self._fill(Form({name: settings[name] for name in self.recipes if name in settings}))

    def move(self, form: Form, moves: Mapping[str, Any]) -> Form:
        """The controls after some settings change. The others stay, unless these reset them."""
        chosen = dict(form.chosen)
        for name, setting in moves.items():
            resets = name in form.controls and form.controls[name].resets
            for other in self.dependents(name) if setting != form.settings.get(name) else []:
                control = form.controls.get(other)
                if resets or isinstance(control, Run):
                    chosen.pop(other, None)
                elif form.settings.get(other) and not isinstance(control, Sliders):
                    chosen.setdefault(other, form.settings[other])
            chosen[name] = setting
        after = self.form(chosen)
        after.remark = " ".join(
            f"“{control.label.replace('{}', '').strip()}” had to change too."
            for name, control in after.controls.items()
            if name in chosen and name not in moves and not after.holds(name, chosen[name])
        )
        return after

    def dependents(self, name: str) -> list[str]:
        """The controls that depend on this one, directly or through others."""
        found: list[str] = []
        for other, needs in self.needs.items():
            if not {name, *found}.isdisjoint(needs):
                found.append(other)
        return found

    def compute(self, form: Form, progress: Progress | None = None) -> Any:
        """Call the function with the arguments that it names."""
        if form.error:
            raise form.error
        _watcher.set(progress)
        offered = form.arguments | {"progress": _report}
        wanted = {name: offered[name] for name in self.signature.parameters if name in offered}
        return self.function(**wanted)

    def _fill(self, form: Form) -> Form:
        """Add, in turn, each control whose argument the form lacks.

        A control that fails is left out, with those that depend on it. The rest remain, since the
        reader may need them to put the fault right.
        """
        for name, recipe in self.recipes.items():
            needs = self.needs[name]
            if name in form.arguments or any(other not in form.arguments for other in needs):
                continue
            try:
                inputs = {other: form.arguments[other] for other in needs}
                if control := recipe if isinstance(recipe, Control) else recipe(**inputs):
                    form.add(name, control)
                form.arguments.setdefault(name, None)
            except Exception as error:
                suspects = (each for each in [name, *needs] if each in form.controls)
                if not form.error:
                    form.error, form.suspect = error, next(suspects, None)
        return form
