"""What every method is made of."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from crossgloss.highlights.attribution import Attribution
from crossgloss.highlights.selection import Selection
from crossgloss.nli.classifier import Classifier
from crossgloss.nli.pairs import Pair
from crossgloss.progress import Progress, no_progress


@dataclass(frozen=True)
class Settings:
    """The choices that a method may heed. `max_calls` is for one pair; None is the default."""

    max_calls: int | None = None
    seed: int = 0
    progress: Progress = no_progress


@dataclass(frozen=True)
class Method:
    """A way to score words.

    `selection` holds for models with no tuned rule of their own. A `batched` method gains from
    taking many pairs at once. `needs` says in words what `works_with` asks of a model.
    """

    name: str
    attribute: Callable[[Classifier, Sequence[Pair], Settings], list[Attribution]]
    selection: Selection
    batched: bool = False
    works_with: Callable[[Classifier], bool] = lambda classifier: True
    needs: str = ""
