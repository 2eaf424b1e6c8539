"""The controls of an explorer.

A control's *setting* is what a page or a link holds, such as the label of an option. Its
*argument* is what the explorer's function gets for that setting.
"""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from itertools import pairwise
from typing import Any, Self

LARGEST_FILE = 200_000_000
LONGEST_TEXT = 10_000


class ControlError(ValueError):
    """A message for the reader, shown under the control that they should change.

    >>> ControlError("missing", "99 looks like a missing code.").control
    'missing'
    """

    def __init__(self, control: str, message: str) -> None:
        super().__init__(message)
        self.control = control


@dataclass
class Control:
    """What every control has. With ``resets``, changing it resets the controls that need it."""

    _: KW_ONLY
    label: str = ""
    hint: str = ""
    resets: bool = False

    def default(self) -> Any:
        """The setting before the reader changes it."""
        return getattr(self, "value", None)

    def keep(self, setting: Any) -> Any:
        """The setting if this control can hold it, and otherwise the default."""
        fits = type(setting) is type(self.default()) and len(str(setting)) <= LONGEST_TEXT
        return setting if fits else self.default()

    def argument(self, setting: Any) -> Any:
        """What the function gets."""
        return setting


@dataclass
class Range(Control):
    """Numbers from ``low`` to ``high`` in even steps."""

    low: float
    high: float

    def _settle(self, values: Sequence[float], step: float | None) -> float:
        """Check the defaults, and find a round step that they lie on if none was given."""
        for value in values:
            if not (self.low <= value <= self.high and self.low < self.high):
                raise ValueError(f"The value {value} must lie in a range {self.low} … {self.high}.")
        if step is None:
            coarse = 10.0 ** math.floor(math.log10((self.high - self.low) / 20))
            offsets = [value - self.low for value in [*values, self.high]]
            steps = (coarse, coarse / 2, coarse / 10)
            exact = (s for s in steps if all(abs(math.remainder(o, s)) < 1e-9 for o in offsets))
            step = next(exact, coarse)
        if not step > 0:
            raise ValueError(f"The step must be above zero, not {step}.")
        self._step = step
        return step

    @property
    def decimals(self) -> int:
        """How many decimal places the steps need."""
        numbers = (float(self.low), float(self._step))
        return max(len(f"{number:.10f}".rstrip("0").partition(".")[2]) for number in numbers)

    def _holds(self, setting: Any) -> bool:
        return type(setting) in (int, float) and self.low - 1e-9 <= setting <= self.high + 1e-9

    def _snap(self, value: float) -> float:
        most = math.floor((self.high - self.low) / self._step + 1e-9)
        snapped = float(self.low + min(round((value - self.low) / self._step), most) * self._step)
        return round(snapped, self.decimals) + 0.0 if self.decimals else round(snapped)


@dataclass
class Slider(Range):
    """A number chosen by sliding: an int if ``low`` and ``step`` are whole, else a float.

    >>> Slider(0.2, 4, value=2, label="Slope a").step
    0.1
    """

    value: float | None = None
    step: float | None = None

    def __post_init__(self) -> None:
        self.step = self._settle([] if self.value is None else [self.value], self.step)

    def default(self) -> float:
        return self._snap(self.low if self.value is None else self.value)

    def keep(self, setting: Any) -> float:
        return self._snap(setting) if self._holds(setting) else self.default()


@dataclass
class Integer(Slider):
    """A whole number typed into a field.

    >>> Integer(0, 9999, value=123, label="Seed").default()
    123
    """

    step: int = 1


@dataclass
class Sliders(Range):
    """A slider for each of ``values``, giving a tuple. In ``label``, ``{}`` counts from 1.

    With ``increasing``, they push one another along, and never meet or cross.

    >>> thresholds = Sliders(-3, 3, values=[-1, 0, 1], label="b{}", increasing=True)
    >>> thresholds.labels(), thresholds.moved([-1, 0, 1], 0, 0.5)
    (['b1', 'b2', 'b3'], [0.5, 0.6, 1.0])
    """

    values: Any
    step: float | None = None
    increasing: bool = False

    def __post_init__(self) -> None:
        self.values = [float(value) for value in self.values]
        self.step = self._settle(self.values, self.step)
        if not self._in_order(self.default()):
            raise ValueError(f"The values {self.values} must increase by at least one step.")

    def labels(self) -> list[str]:
        """The label of each slider."""
        pattern = self.label if "{}" in self.label else self.label + " {}"
        return [pattern.replace("{}", str(place + 1)) for place in range(len(self.values))]

    def moved(self, values: Sequence[float], place: int, to: float) -> list[float]:
        """All the values after one slider has moved."""
        if not self.increasing:
            return [to if i == place else value for i, value in enumerate(values)]
        above = len(values) - 1 - place
        to = min(max(to, self.low + place * self._step), self.high - above * self._step)
        nearest = [to + (i - place) * self._step for i in range(len(values))]
        pushed = [*map(min, values[:place], nearest), to]
        pushed += map(max, values[place + 1 :], nearest[place + 1 :])
        return [self._snap(value) for value in pushed]

    def default(self) -> list[float]:
        return [self._snap(value) for value in self.values]

    def keep(self, setting: Any) -> list[float]:
        """When sliders come or go, the others stay where they were."""
        if not (isinstance(setting, list) and setting and all(map(self._holds, setting))):
            return self.default()
        count = len(self.values)
        kept = [self._snap(value) for value in setting[:count]]
        values = kept + self.default()[len(kept) :]
        if not self._in_order(values) and self._in_order(kept):
            # New sliders share the room above the last, and push it down only if there is none.
            gap = max((self.high - kept[-1]) / (count - len(kept) + 1), self._step)
            values = kept + [kept[-1] + gap * (i + 1) for i in range(count - len(kept))]
            values = self.moved(values, count - 1, values[-1])
        return values if self._in_order(values) else self.default()

    def argument(self, setting: list[float]) -> tuple[float, ...]:
        return tuple(setting)

    def _in_order(self, values: list[float]) -> bool:
        return not self.increasing or all(low < high for low, high in pairwise(values))


@dataclass
class Options(Control):
    """Options given as a list, or as a mapping from label to argument. A setting lists labels."""

    options: Any
    value: Any = None

    def __post_init__(self) -> None:
        given = self.options
        pairs = given.items() if isinstance(given, Mapping) else ((each, each) for each in given)
        self.options = {str(label): argument for label, argument in pairs}

    def default(self) -> Any:
        return [] if self.value is None else list(map(self._label_of, self.value))

    def argument(self, setting: Any) -> Any:
        return tuple(self.options[label] for label in setting)

    def _label_of(self, value: Any) -> str:
        for label, argument in self.options.items():
            if argument is value or argument == value:
                return label
        if str(value) not in self.options:
            raise ValueError(f"The value {value!r} is not among the options {list(self.options)}.")
        return str(value)


@dataclass
class Choice(Options):
    """One of several options, by default the first.

    Options are a list, or a dict from what the reader sees to what the function gets.

    >>> Choice({"Graded": "grm", "Partial credit": "gpcm"}, value="gpcm").default()
    'Partial credit'
    """

    def default(self) -> str:
        if not self.options:
            raise ValueError(f"There is nothing to choose from for {self.label!r}.")
        return next(iter(self.options)) if self.value is None else self._label_of(self.value)

    def keep(self, setting: Any) -> str:
        return setting if isinstance(setting, str) and setting in self.options else self.default()

    def argument(self, setting: str) -> Any:
        return self.options[setting]


@dataclass
class Steps(Choice):
    """A long form in steps. Each step lists the controls that it shows, and gives its own name.

    >>> Steps({"Read": ["file"], "Fit": ["model"]}).elsewhere("Read")
    {'model'}
    """

    def argument(self, setting: str) -> str:
        return setting

    def elsewhere(self, setting: str) -> set[str]:
        """The controls that only other steps show. They keep their values."""
        return set().union(*self.options.values()) - set(self.options[setting])


@dataclass
class Buttons(Options):
    """A button for each option. The function gets a tuple of the presses so far, up to ``most``.

    ``ask(presses)`` gives the words above the buttons, or None when there is no more to ask.

    >>> Buttons({"Bet once": 1, "Bet ten times": 10}).argument(["Bet once", "Bet ten times"])
    (1, 10)
    """

    ask: Callable[[tuple[Any, ...]], str | None] | None = None
    most: int = 200

    def keep(self, setting: Any) -> list[str]:
        if not isinstance(setting, list) or not all(str(s) in self.options for s in setting):
            return self.default()
        presses = list(map(str, setting[: self.most]))
        while presses and not self.after(presses[:-1]).options:
            presses.pop()
        return presses

    def after(self, setting: list[str]) -> Self:
        """The control as it stands after these presses."""
        words = self.ask(self.argument(setting)) if self.ask else self.label
        if words is None or len(setting) >= self.most:
            return replace(self, label="Finished", options={})
        return replace(self, label=words)


@dataclass
class MultiChoice(Options):
    """Any number of options, by default none: a tuple, in the order of the options.

    >>> MultiChoice(["N1", "N2", "N3"], value=["N3", "N1"]).default()
    ['N1', 'N3']
    """

    def default(self) -> list[str]:
        return self._among(super().default())

    def keep(self, setting: Any) -> list[str]:
        if not isinstance(setting, list):
            return self.default()
        return self._among(map(str, setting)) or (self.default() if setting else [])

    def _among(self, labels: Iterable[str]) -> list[str]:
        chosen = set(labels)
        return [label for label in self.options if label in chosen]


@dataclass
class Toggle(Control):
    """On or off.

    >>> Toggle(label="Show the boundaries").default()
    False
    """

    value: bool = False

    def default(self) -> bool:
        return bool(self.value)


@dataclass
class Run(Control):
    """A button for long work: True once pressed, and False again when a control it needs changes.

    >>> Run("Compare the models").default()
    False
    """

    label: str = "Run"
    value = False


@dataclass
class Text(Control):
    """A line of text.

    >>> Text(placeholder="99, -9", label="Missing codes").default()
    ''
    """

    value: str = ""
    placeholder: str = ""


@dataclass(frozen=True)
class Upload:
    """The file that a reader picked. Files with the same contents are the same file.

    >>> Upload("responses.csv", b"N1,N2")
    Upload(name='responses.csv')
    """

    name: str = field(compare=False)
    data: bytes = field(repr=False)


@dataclass
class File(Control):
    """A file of up to 200 MB from the reader's computer: an `Upload`, or None.

    >>> File(accept=".csv", label="Your responses").default() is None
    True
    """

    accept: str = ""
    resets: bool = field(default=True, init=False)

    def keep(self, setting: Any) -> Upload | None:
        if isinstance(setting, str):  # a link holds only the file's checksum
            raise ValueError("This link was made with a file. Choose it, and its settings return.")
        return setting if isinstance(setting, Upload) else None


@dataclass
class Note(Control):
    """Text, a table or a list of them, shown among the controls before anything is run.

    >>> Note("2,800 people and 5 items.").content
    '2,800 people and 5 items.'
    """

    content: Any
