"""Keep the import paths of earlier releases working.

A module that is gone is made up on import. One that stays, but has lost names to others, ends with
`__getattr__ = moved_names(__name__)`.
"""

import sys
from collections.abc import Callable
from importlib import import_module
from importlib.abc import Loader
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

# Each former module, and the modules that now hold its names.
MODULES = {
    "dictionary.extraction": ["dictionary.seeds.extraction"],
    "dictionary.mapping": ["dictionary.mapping.mapping"],
    "dictionary.pairs": ["dictionary.formats.pairs"],
    "dictionary.seeds": ["dictionary.seeds.matching"],
    "dictionary.triangulation": ["dictionary.seeds.triangulation"],
    "explainers.evaluation": ["explainers.evaluation.evaluate"],
    "explainers.faithfulness": ["explainers.evaluation.faithfulness"],
    "explainers.scores": ["explainers.evaluation.scores"],
    "nli.labelled": ["nli.data.labelled"],
    "vectors.analogies": ["vectors.scoring.analogies"],
    "vectors.similarity": ["vectors.scoring.similarity"],
}
# "module.FormerName": "NewName"
RENAMED = {
    "nli.training.journal.Journal": "EpochFiles",
    "vectors.analogies.Score": "SectionScore",
}


def moved_names(module: str) -> Callable[[str], Any]:
    """Make the `__getattr__` that finds a module's former names where they are now."""
    former = module.removeprefix("crossgloss.")

    def find(name: str) -> Any:
        current = RENAMED.get(f"{former}.{name}", name)
        for home in () if name.startswith("_") else MODULES.get(former, [former]):
            names = vars(import_module(f"crossgloss.{home}"))
            if current in names:
                return names[current]
        raise AttributeError(f"module {module!r} has no attribute {name!r}")

    return find


class _FormerModules(Loader):
    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        package, _, former = name.partition(".")
        return ModuleSpec(name, self) if package == "crossgloss" and former in MODULES else None

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = moved_names(module.__name__)


# Last in line, so that a module that exists is always found first.
sys.meta_path.append(_FormerModules())
