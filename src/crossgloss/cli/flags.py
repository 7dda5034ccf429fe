"""Make a command's flags from the models of its options."""

import inspect
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import wraps
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import typer
from pydantic.fields import FieldInfo
from typer.core import TyperCommand

from crossgloss.cli import console
from crossgloss.core import errors
from crossgloss.core.errors import InputError
from crossgloss.core.options import Flag, Options, describe, marker, shown_default

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object and nothing else.")]
Html = Annotated[Path | None, typer.Option(help="Also write a self-contained HTML page.")]


def command(app: typer.Typer, name: str | None = None) -> Callable[[Callable[..., None]], None]:
    """Add a command to `app`. A parameter whose type is a model of options becomes its flags."""

    def add(function: Callable[..., None]) -> None:
        own = inspect.signature(function).parameters
        models = {key: each.annotation for key, each in own.items() if _is_model(each.annotation)}
        fields = {key: f for model in models.values() for key, f in model.model_fields.items()}

        @wraps(function)
        def run(**typed: Any) -> None:
            given = {key: _parsed(field, typed.pop(key)) for key, field in fields.items()}
            function(**typed, **{key: model.among(given) for key, model in models.items()})

        parameters = [each for key, each in own.items() if key not in models]
        parameters += [_parameter(key, field) for key, field in fields.items()]
        # Help lists the flags about output last.
        parameters.sort(key=lambda each: each.name in ("as_json", "html"))
        run.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
            [each.replace(kind=each.KEYWORD_ONLY) for each in parameters]
        )
        run.__annotations__ = {each.name: each.annotation for each in parameters}
        flags = {key: marker(field, Flag) or Flag() for key, field in fields.items()}
        widths = {key: flag.values for key, flag in flags.items() if flag.values > 1}
        app.command(name, cls=type("Command", (_Command,), {"widths": widths}))(run)

    return add


class _Command(TyperCommand):
    widths: Mapping[str, int]

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        flags = [each for each in self.params if each.param_type_name == "option"]
        console.flags = {str(each.name): max(each.opts, key=len) for each in flags}
        for name, width in self.widths.items():
            args = _repeating(console.flags[name], width, args)
        # Left alone, the last of two values would win in silence.
        uses = Counter(self.make_parser(ctx).parse_args(list(args))[2])
        rest = super().parse_args(ctx, args)
        for each in flags:
            if uses[each] > 1 and not (each.multiple or getattr(each, "is_flag", False)):
                raise InputError(f"`{each.name}` is given {uses[each]} times; give it once.")
        return rest


def _repeating(flag: str, width: int, args: list[str]) -> list[str]:
    """Put a flag before each of its values, since Typer cannot repeat one that takes several."""
    spelt = [
        part
        for arg in args
        for part in (arg.split("=", 1) if arg.startswith(f"{flag}=") else [arg])
    ]
    for at in reversed([at for at, arg in enumerate(spelt) if arg == flag]):
        values = spelt[at + 1 : at + 1 + width]
        if len(values) < width or any(value.startswith("-") for value in values):
            raise InputError(f"{flag} takes {width} values.")
        spelt[at : at + 1 + width] = [part for value in values for part in (flag, value)]
    return spelt


def _is_model(kind: Any) -> bool:
    return get_origin(kind) is None and isinstance(kind, type) and issubclass(kind, Options)


def _parameter(name: str, field: FieldInfo) -> inspect.Parameter:
    """Make an option's flag. It defaults to None, which leaves the real default to the model."""
    flag = marker(field, Flag) or Flag()
    option = typer.Option(
        flag.name or errors.flag(name),
        help=describe(field, with_default=False).replace("`", ""),
        metavar=flag.metavar,
        show_default=shown_default(field) or False,
        rich_help_panel=flag.panel,
    )
    typed_as: Any = flag.kind or _typed_as(field.annotation)
    kind: Any = typed_as | None
    return inspect.Parameter(
        name,
        inspect.Parameter.KEYWORD_ONLY,
        default=inspect.Parameter.empty if field.is_required() else None,
        annotation=Annotated[kind, option],
    )


def _typed_as(kind: Any) -> Any:
    origin, parts = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        return _typed_as(next(part for part in parts if part is not NoneType))
    if origin in (Sequence, list, tuple):
        return list[_typed_as(parts[0])]  # type: ignore[misc]
    # The model checks a choice, so that the message is the same everywhere.
    return str if origin is Literal else kind


def _parsed(field: FieldInfo, typed: Any) -> Any:
    flag = marker(field, Flag)
    if flag and flag.values > 1 and typed:
        return [tuple(typed[at : at + flag.values]) for at in range(0, len(typed), flag.values)]
    return flag.parse(typed) if flag and flag.parse and typed is not None else typed
