"""How a job declares its options: once, for Python, the shell, study files and the HTTP API.

Modules of options import no NumPy, since `--help` reads them.
"""

import inspect
import re
import textwrap
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator
from pydantic.fields import FieldInfo

from crossgloss.core.errors import InputError, require_choice

Function = TypeVar("Function", bound=Callable[..., Any])
Marker = TypeVar("Marker")


def about(description: str, low: float | None = None, high: float | None = None) -> Any:
    """Describe an option and, for a number, the range that it must lie in, ends included."""
    return Field(description=description, ge=low, le=high)


@dataclass(frozen=True)
class Flag:
    """How an option is typed at the shell, where its name and its type do not tell."""

    name: str | None = None
    metavar: str | None = None
    kind: Any = None
    """The type that is typed, if Python takes others too: `Path`, `list[Path]` or `str`."""
    parse: Callable[[Any], Any] | None = None
    """Turns what was typed into the option's value."""
    panel: str | None = None
    shown_default: str | None = None
    values: int = 1
    """How many values follow each use of the flag."""


@dataclass(frozen=True, eq=False)
class OneOf:
    """Limits an option, or each item of a list, to the names of a registry."""

    names: Collection[str]


@dataclass(frozen=True)
class Needs:
    """Refuses an option that would have no effect. `wording` says what it goes with."""

    wording: str
    is_met: Callable[[Any], bool]


def marker(field: FieldInfo, kind: type[Marker]) -> Marker | None:
    """Find an option's `Flag`, `OneOf` or `Needs`. Of several, the last counts."""
    return next((item for item in reversed(field.metadata) if isinstance(item, kind)), None)


def choices(field: FieldInfo) -> list[str]:
    """List the names that an option may have, if it has such a list."""
    if one_of := marker(field, OneOf):
        return list(one_of.names)
    kinds = (field.annotation, *get_args(field.annotation))
    return [name for kind in kinds if get_origin(kind) is Literal for name in get_args(kind)]


class Options(BaseModel):
    """The checked options of one job. None stands for an option's default."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", arbitrary_types_allowed=True, defer_build=True
    )

    def __init__(self, /, **given: Any) -> None:
        try:
            super().__init__(**{name: value for name, value in given.items() if value is not None})
        except ValidationError as error:
            raise self._refusal(error.errors()[0]) from None

    @classmethod
    def keywords(cls, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """Pick these options out of a function's `locals()`, or out of a study's table."""
        return {
            name: arguments[name] for name in cls.model_fields if arguments.get(name) is not None
        }

    @classmethod
    def among(cls, arguments: Mapping[str, Any]) -> Self:
        """Pick them out, and check them."""
        return cls(**cls.keywords(arguments))

    def given(self) -> dict[str, Any]:
        """Return the options that were set, as keywords for the job's function."""
        return {name: value for name, value in self if name in self.model_fields_set}

    def applies(self, name: str) -> bool:
        """Say whether an option has any effect beside the others."""
        needs = marker(type(self).model_fields[name], Needs)
        return needs is None or needs.is_met(self)

    @model_validator(mode="after")
    def _check_markers(self) -> Self:
        for name, value in self.given().items():
            field = type(self).model_fields[name]
            if one_of := marker(field, OneOf):
                for item in [value] if isinstance(value, str) else value:
                    require_choice(name, item, one_of.names)
            if (needs := marker(field, Needs)) and value is not False and not needs.is_met(self):
                raise InputError(f"`{name}` needs {needs.wording}; add that, or leave it out.")
        return self

    @classmethod
    def _refusal(cls, fault: Mapping[str, Any]) -> InputError:
        if isinstance(cause := fault.get("ctx", {}).get("error"), InputError):
            return cause
        name = str(fault["loc"][0])
        if (field := cls.model_fields.get(name)) is None:
            alike = get_close_matches(name, cls.model_fields, 1) or cls.model_fields
            return InputError(f"there is no option {name!r}; try `{'`, `'.join(alike)}`.")
        if fault["type"] == "missing":
            return InputError(f"`{name}` is missing.")
        limits = [
            getattr(m, end) for end in ("ge", "le") for m in field.metadata if hasattr(m, end)
        ]
        advice = fault["msg"].replace("Input should be", "give")
        if len(limits) == 2 and "than_equal" in fault["type"]:
            advice = f"give a value from {limits[0]:,} to {limits[1]:,}"
        elif names := choices(field):
            advice = f"choose one of {', '.join(names)}"
        return InputError(f"`{name}` is {fault['input']!r:.80}; {advice}.")


def takes(*models: type[Options]) -> Callable[[Function], Function]:
    """Mark a function or class whose keywords are these options, and add them to its `Args`."""

    def document(function: Function) -> Function:
        text = inspect.cleandoc(function.__doc__ or "")
        entries = [
            textwrap.fill(f"{name}: {describe(field)}", 92, subsequent_indent=" " * 4)
            for model in models
            for name, field in model.model_fields.items()
            if not re.search(rf"^    {name}:", text, re.MULTILINE)
        ]
        if "progress" in inspect.signature(function).parameters:
            entries.append("progress: Called with a `Step` as the work goes on.")
        added = textwrap.indent("".join(f"\n{entry}" for entry in entries), " " * 4)
        function.__doc__ = re.sub(r"Args:(\n    .*)*", lambda own: own[0] + added, text, count=1)
        function.__options__ = models  # type: ignore[attr-defined]
        return function

    return document


def describe(field: FieldInfo, *, with_default: bool = True) -> str:
    """Put an option's purpose, choices and default into words."""
    parts = [field.description or ""]
    if names := choices(field):
        parts.append(f"One of: {', '.join(names)}.")
    if with_default and (default := shown_default(field)):
        parts.append(f"Default: {default}.")
    return " ".join(parts)


def shown_default(field: FieldInfo) -> str | None:
    """Word an option's default, unless that is to be off or absent."""
    if (flag := marker(field, Flag)) and flag.shown_default:
        return flag.shown_default
    return str(field.default) if type(field.default) in (int, float, str) else None


def split_commas(names: str) -> list[str]:
    """Parse a flag whose value is `A,B,C`."""
    return [name.strip() for name in names.split(",")]


def _parse_columns(columns: list[str]) -> dict[str, str]:
    parts = [column.partition("=") for column in columns]
    for role, _, heading in parts:
        if not heading:
            raise InputError(f"`columns` is {role!r}; write ROLE=HEADING, such as premise=text_a.")
    return {role: heading for role, _, heading in parts}


# Options that mean the same in every job.
Seed = Annotated[int, about("The seed of all random choices.", 0, 2**63 - 1)]
Resume = Annotated[
    bool, about("Vouch that this continues an earlier run. The same run goes on anyway.")
]
Encoding = Annotated[str | None, about("The encoding of text that is not UTF-8, such as cp1250.")]
Device = Annotated[str, about("Where a model runs: cpu, cuda, cuda:N, mps, or auto for any GPU.")]
Cluster = Annotated[
    str | None, about("Send the work to this Dask scheduler."), Flag(metavar="ADDRESS")
]
Offensive = Annotated[
    Any,
    about("Further offensive words, one a line. `!word` says that one is not offensive."),
    Flag(metavar="FILE", kind=Path),
]
LlmUrl = Annotated[
    str | None,
    about("The server of `llm`. Its key, if it needs one, is read from OPENAI_API_KEY."),
    Flag(metavar="URL", shown_default="OPENAI_BASE_URL, or else OpenAI's"),
    Needs("`llm`", lambda options: bool(options.llm)),
]
COLUMN_FLAG = Flag("--column", "ROLE=HEADING", list[str], _parse_columns)
Columns = Annotated[Mapping[str, str] | None, COLUMN_FLAG]
"""Each job adds `about`, to name its roles."""
COMMAS = Flag(metavar="A,B,C", kind=str, parse=split_commas)
