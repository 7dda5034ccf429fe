"""The options of a training run, with each model's defaults."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

from crossgloss.errors import InputError, flag, require_choice, require_range


@dataclass(frozen=True)
class Settings:
    """All that decides the vectors, given the split corpus. The defaults are skip-gram's."""

    architecture: str = "skipgram"
    dim: int = 100
    window: int = 5
    epochs: int = 5
    min_count: int = 5
    rate: float = 0.05
    seed: int = 0
    negative: int = 5
    hs: bool = False
    subsample: float = 1e-4
    subwords: bool = False
    min_ngram: int = 3
    max_ngram: int = 6
    x_max: float = 10.0
    alpha: float = 0.75
    glove_vectors: str = "mean"

    def as_options(self) -> dict[str, Any]:
        """Give those settings that apply to the model, as arguments of `train_vectors`."""
        return {
            option: value
            for option, value in asdict(self).items()
            if not _unmet_need(option, self.architecture, self.subwords)
        }


_DEFAULTS: dict[str, dict[str, Any]] = {
    "skipgram": {},
    "cbow": {"rate": 0.1},
    "glove": {"window": 15, "epochs": 15},
    "lbl-skipgram": {"rate": 0.025},
    "lbl-cbow": {"rate": 0.025},
}
_SUBWORD_DEFAULTS: dict[str, Any] = {"epochs": 10}

_RANGES = {
    "dim": (1, 4096),
    "window": (1, 1000),
    "epochs": (1, 10_000),
    "min_count": (1, 10**12),
    "rate": (1e-9, 1e6),
    "seed": (0, 2**63 - 1),
    "negative": (0, 1000),
    "subsample": (0, 1),
    "min_ngram": (2, 20),
    "max_ngram": (2, 20),
    "x_max": (1e-3, 1e12),
    "alpha": (0, 10),
}


def describe_default(option: str) -> str:
    """Give an option's default, and the models that have another."""
    cases = _DEFAULTS | {"with --subwords": _SUBWORD_DEFAULTS}
    others = [f"{case} {values[option]}" for case, values in cases.items() if option in values]
    return "; ".join([str(getattr(Settings, option)), *others])


def choose_settings(architecture: str, options: Mapping[str, Any]) -> Settings:
    """Check the options that were given, and fill those that are None or False with defaults."""
    require_choice("--architecture", architecture, _DEFAULTS)
    given = {key: value for key, value in options.items() if not (value is None or value is False)}
    for option, value in given.items():
        if need := _unmet_need(option, architecture, "subwords" in given):
            raise InputError(f"{flag(option)} needs {need}; add that, or leave the option out.")
        if option in _RANGES:
            require_range(flag(option), value, *_RANGES[option])
    defaults = _DEFAULTS[architecture] | (_SUBWORD_DEFAULTS if "subwords" in given else {})
    if architecture == "lbl-skipgram":
        # Each word of its fixed window pulls on the same rows, so a wide one needs a lower rate.
        defaults["rate"] *= min(1, Settings.window / given.get("window", Settings.window))
    settings = Settings(architecture, **defaults | given)
    require_choice("--glove-vectors", settings.glove_vectors, ("mean", "word"))
    require_range("--max-ngram", settings.max_ngram, settings.min_ngram, _RANGES["max_ngram"][1])
    if not settings.negative and not settings.hs:
        raise InputError("with --negative 0 there is nothing to learn from; add --hs.")
    return settings


def _unmet_need(option: str, architecture: str, subwords: bool) -> str | None:
    if option in ("x_max", "alpha", "glove_vectors") and architecture != "glove":
        return "--architecture glove"
    if option in ("negative", "hs", "subsample") and architecture == "glove":
        return "an --architecture other than glove"
    if option == "subwords" and architecture not in ("skipgram", "cbow"):
        return "--architecture skipgram or cbow"
    if option in ("min_ngram", "max_ngram") and not subwords:
        return "--subwords"
    return None
