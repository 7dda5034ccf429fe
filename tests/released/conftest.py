"""Compare what a program gives with what it gave in 0.2.0."""

import json
from pathlib import Path

import pytest

HERE = Path(__file__).parent
JSON_TYPES = {bool: "boolean", int: "number", float: "number", str: "string"}


def key_paths(value, path=""):
    """Yield the path of every key in some JSON, and each leaf's path with its type."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield f"{path}.{key}"
            yield from key_paths(inner, f"{path}.{key}")
    elif isinstance(value, list):
        for inner in value:
            yield from key_paths(inner, f"{path}[]")
    elif value is not None:
        yield f"{path}: {JSON_TYPES[type(value)]}"


def assert_holds(now, released, path):
    """Objects may have gained keys, and numbers may differ by rounding."""
    if isinstance(released, dict):
        for key, inner in released.items():
            assert key in now, f"{path}.{key} is gone"
            assert_holds(now[key], inner, f"{path}.{key}")
    elif isinstance(released, list):
        assert len(now) == len(released), path
        for index, pair in enumerate(zip(now, released, strict=True)):
            assert_holds(*pair, f"{path}[{index}]")
    elif isinstance(released, float):
        assert now == pytest.approx(released, abs=1e-4), path
    else:
        assert now == released, path


class Released:
    """The outputs of 0.2.0 for one file of tests, by name."""

    def __init__(self, path):
        self.outputs = json.loads(path.read_text("utf-8"))

    def values(self, name, now):
        assert_holds(json.loads(json.dumps(now)), self.outputs[name], name)

    def keys(self, name, now):
        missing = set(self.outputs[name]) - set(key_paths(json.loads(json.dumps(now))))
        assert not missing, f"{name} has lost {sorted(missing)}"


@pytest.fixture(scope="module")
def released(request):
    job = request.path.stem.removeprefix("test_").removesuffix("_programs")
    return Released(HERE / "outputs" / f"{job}.json")


@pytest.fixture(autouse=True)
def _work_in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
