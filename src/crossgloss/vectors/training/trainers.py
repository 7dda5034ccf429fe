"""The architectures of `train_vectors`. A new one is a `VectorModel`, and an entry here."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

from crossgloss.core.registry import Registry


@dataclass(frozen=True)
class Trainer:
    """What can be known of an architecture without importing its kernels.

    Attributes:
        model: Its `VectorModel`, as `"module:class"`.
        traits: What the model does. Each option names the trait that it needs.
        defaults: Its own defaults, which may depend on the other options.
    """

    model: str
    traits: Collection[str] = ()
    defaults: Callable[[Any], dict[str, Any]] = lambda options: {}


def _word2vec(rate: float, *traits: str) -> Trainer:
    return Trainer(
        _WINDOW_MODEL,
        {"predicts", "subwords", *traits},
        lambda options: {"rate": rate, "epochs": 10 if options.subwords else 5},
    )


_WINDOW_MODEL = "crossgloss.vectors.training.architectures.word2vec:WindowModel"
_GLOVE_MODEL = "crossgloss.vectors.training.architectures.glove:GloveModel"
_LBL = {"predicts", "position weights"}

TRAINERS: Registry[Trainer] = Registry(
    "crossgloss.trainers",
    {
        "skipgram": _word2vec(0.05),
        "cbow": _word2vec(0.1, "pooled"),
        "glove": Trainer(_GLOVE_MODEL, {"counts"}, lambda _: {"window": 15, "epochs": 15}),
        # Each word of its fixed window pulls on the same rows, so a wide one needs a lower rate.
        "lbl-skipgram": Trainer(
            _WINDOW_MODEL, _LBL, lambda options: {"rate": 0.025 * (5 / max(5, options.window))}
        ),
        "lbl-cbow": Trainer(_WINDOW_MODEL, {*_LBL, "pooled"}, lambda _: {"rate": 0.025}),
    },
)
