"""Every name, keyword and attribute of 0.2.0 is still there. More may be added."""

import ast
import inspect
import pkgutil
import tomllib
from inspect import Parameter
from pathlib import Path

import pytest

import crossgloss

SURFACE = tomllib.loads(Path(__file__).with_name("surface.toml").read_text("utf-8"))
HOMES = {
    "Checker": "checking.checker",
    "check": "checking.checker",
    "check_file": "checking.rows",
    "build_dictionary": "dictionary.building",
    "evaluate_dictionary": "dictionary.evaluation",
    "extract_pairs": "dictionary.extraction",
    "Mapping": "dictionary.mapping",
    "read_pairs": "dictionary.pairs",
    "triangulate_pairs": "dictionary.triangulation",
    "InputError": "errors",
    "evaluate_classifier": "explainers.evaluation",
    "Explainer": "explainers.explainer",
    "explain": "explainers.explainer",
    "explain_file": "explainers.files",
    "explain_rows": "explainers.files",
    "Explanation": "highlights.explanation",
    "Classifier": "nli.classifier",
    "load_classifier": "nli.loading",
    "train_classifier": "nli.training.train",
    "Step": "progress",
    "write_dictionary": "report.dictionary_files",
    "run_study": "study.study",
    "train_vectors": "training.train",
    "compare_analogies": "vectors.analogies",
    "score_analogies": "vectors.analogies",
    "build_questions": "vectors.questions.building",
    "score_similarity": "vectors.similarity",
    "Vectors": "vectors.vectors",
}


def find(module, name):
    return pkgutil.resolve_name(f"{module}:{name}")


def released_parameters(call):
    """Read `f(a, *, b=1)` into parameters."""
    arguments = ast.parse(f"def f{call[call.index('(') :]}: pass").body[0].args
    defaults = [None] * (len(arguments.args) - len(arguments.defaults)) + arguments.defaults
    groups = {
        Parameter.POSITIONAL_OR_KEYWORD: zip(arguments.args, defaults, strict=True),
        Parameter.KEYWORD_ONLY: zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True),
    }
    return [
        Parameter(name.arg, kind, default=ast.literal_eval(value) if value else Parameter.empty)
        for kind, group in groups.items()
        for name, value in group
    ]


def breaks(released, current):
    """List the ways in which a call that fitted `released` could fail or differ on `current`."""
    by_name = {new.name: new for new in current}
    in_order = [new.name for new in current if new.kind is Parameter.POSITIONAL_OR_KEYWORD]
    takes_any = any(new.kind is Parameter.VAR_KEYWORD for new in current)
    for position, old in enumerate(released):
        new = by_name.pop(old.name, None)
        if old.kind is not Parameter.KEYWORD_ONLY and in_order[position:][:1] != [old.name]:
            yield f"{old.name} is no longer argument {position + 1}"
        elif new is None:
            if not takes_any:
                yield f"{old.name} is gone"
        elif old.default is Parameter.empty:
            continue
        elif new.default is Parameter.empty:
            yield f"{old.name} has lost its default"
        elif old.default not in (None, ...) and new.default not in (None, old.default):
            yield f"{old.name} defaults to {new.default!r}, not {old.default!r}"
    for new in by_name.values():
        if new.default is Parameter.empty and new.kind not in (new.VAR_KEYWORD, new.VAR_POSITIONAL):
            yield f"{new.name} is new, and required"


def call_breaks(module, call):
    current = inspect.signature(find(module, call.partition("(")[0])).parameters.values()
    return breaks(released_parameters(call), [new for new in current if new.name != "self"])


def members(kind):
    return {*dir(kind), *(name for base in kind.__mro__ for name in inspect.get_annotations(base))}


@pytest.mark.parametrize(("name", "home"), HOMES.items())
def test_a_public_name_is_at_the_top_and_in_its_module(name, home):
    assert name in crossgloss.__all__
    assert getattr(crossgloss, name) is find(f"crossgloss.{home}", name)


@pytest.mark.parametrize("module", SURFACE)
def test_a_module_keeps_its_names_calls_and_attributes(module):
    released = SURFACE[module]
    for name in released.get("names", "").split():
        find(module, name)
    faults = [
        f"{call.partition('(')[0]}: {fault}"
        for call in released.get("calls", ())
        for fault in call_breaks(module, call)
    ]
    faults += [
        f"{kind}.{name} is gone"
        for kind, names in released.get("attributes", {}).items()
        for name in set(names.split()) - members(find(module, kind))
    ]
    assert not faults


@pytest.mark.parametrize(
    ("now", "compatible"),
    [
        ("f(a, b=1, *, c='x')", True),
        ("f(a=None, b=None, more=2, *, c='x', d=3)", True),
        ("f(b=1, a=None, *, c='x')", False),
        ("f(a, *, b=1, c='x')", False),
        ("f(a, b=2, *, c='x')", False),
        ("f(a, b=1, *, c)", False),
        ("f(a, b=1)", False),
        ("f(a, b=1, *, c='x', d)", False),
    ],
)
def test_the_comparison_tells_additions_from_breaks(now, compatible):
    found = list(breaks(released_parameters("f(a, b=1, *, c='x')"), released_parameters(now)))
    assert (not found) == compatible
