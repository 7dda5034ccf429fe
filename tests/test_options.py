"""One declaration of an option serves Python, the shell and study files."""

import inspect
import math

import numpy as np
import pytest

import crossgloss
from crossgloss import InputError, train_vectors
from crossgloss.core.errors import respell
from crossgloss.core.registry import Registry
from crossgloss.vectors.training.options import TrainingOptions


def functions_with_options():
    for name in crossgloss.__all__:
        public = getattr(crossgloss, name)
        members = inspect.getmembers(public, inspect.isroutine) if inspect.isclass(public) else []
        for label, function in [(name, public), *((f"{name}.{m}", f) for m, f in members)]:
            if hasattr(function, "__options__"):
                yield label, function


def test_functions_spell_out_their_options_with_the_same_defaults():
    functions = dict(functions_with_options())
    assert "train_vectors" in functions
    for label, function in functions.items():
        parameters = inspect.signature(function).parameters
        assert not any(each.kind is each.VAR_KEYWORD for each in parameters.values()), label
        for model in function.__options__:
            for name, field in model.model_fields.items():
                default = inspect.Parameter.empty if field.is_required() else field.default
                assert name in parameters, f"{label} lacks {name}"
                assert parameters[name].default in (None, default), f"{label}: {name}"
                assert field.description, f"{label}: {name}"
        for name in parameters.keys() - {"self"}:
            assert f"\n    {name}: " in function.__doc__, f"{label} does not describe {name}"


@pytest.mark.parametrize(
    ("keywords", "flags", "in_python", "at_the_shell"),
    [
        (
            {"min_count": 0},
            ["--min-count", 0],
            "`min_count` is 0; give a value from 1",
            "--min-count is 0; give",
        ),
        ({"rate": math.nan}, ["--rate", "nan"], "`rate` is nan; give a value", "--rate is nan"),
        (
            {"architecture": "x"},
            ["--architecture", "x"],
            "one of skipgram, cbow",
            "--architecture is 'x'",
        ),
        (
            {"x_max": 5},
            ["--x-max", 5],
            "`x_max` needs `architecture='glove'`",
            "--x-max needs --architecture glove;",
        ),
        (
            {"negative": 0},
            ["--negative", 0],
            "add `hs=True`",
            "with --negative 0 there is nothing to learn from; add --hs.",
        ),
    ],
)
def test_a_message_names_an_option_as_its_reader_wrote_it(
    cli, tmp_path, keywords, flags, in_python, at_the_shell
):
    with pytest.raises(InputError, match=in_python) as refusal:
        train_vectors([["a"]], **keywords)
    assert refusal.value.options[0] in keywords
    outcome = cli("vectors", "train", "corpus.txt", "-o", tmp_path / "v", *flags)
    assert outcome.status == 2
    assert at_the_shell in outcome.stderr


def test_backticks_around_anything_else_are_left_alone():
    assert respell("run `nli train` on `cat`", {"train": "--train"}) == "run `nli train` on `cat`"


def test_a_flag_given_twice_is_refused(cli, tmp_path):
    outcome = cli("vectors", "train", "c.txt", "-o", tmp_path / "v", "--dim", 8, "--dim=9")
    assert (outcome.status, outcome.stderr) == (2, "error: --dim is given 2 times; give it once.\n")


def test_a_misspelt_option_gets_the_nearest_name():
    with pytest.raises(InputError, match="no option 'epocs'; try `epochs`"):
        TrainingOptions(epocs=3)


def test_numpy_numbers_become_plain_ones():
    options = TrainingOptions(dim=np.int64(8), rate=np.float32(0.5))
    assert (type(options.dim), type(options.rate)) == (int, float)


def test_a_registry_imports_an_entry_only_when_it_is_used():
    registry = Registry("none", {"root": "math:sqrt", "broken": "no_such_module:entry"})
    assert list(registry) == ["root", "broken"]
    assert registry["root"](9) == 3
    with pytest.raises(InputError, match="'root' is taken"):
        registry.register("root", math.cbrt)


def test_an_installed_package_adds_entries(tmp_path, monkeypatch):
    package = tmp_path / "roots-1.dist-info"
    package.mkdir()
    (package / "METADATA").write_text("Name: roots\nVersion: 1\n")
    (package / "entry_points.txt").write_text("[crossgloss.roots]\ncube = math:cbrt\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert Registry("crossgloss.roots", {})["cube"](8) == 2
