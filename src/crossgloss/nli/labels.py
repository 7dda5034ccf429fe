"""Match labels by name, however a model or a data set spells them."""

import re
from collections.abc import Collection, Sequence

from crossgloss.core.errors import InputError
from crossgloss.files.tables import column_key

ENTAILMENT, NEUTRAL, CONTRADICTION = "entailment", "neutral", "contradiction"
NOT_ENTAILMENT = "not_entailment"
NLI_LABELS = (ENTAILMENT, NEUTRAL, CONTRADICTION, NOT_ENTAILMENT)

_SPELLINGS = {
    **dict.fromkeys(["entailment", "entails", "entail", "entailed"], ENTAILMENT),
    "neutral": NEUTRAL,
    **dict.fromkeys(["contradiction", "contradictory", "contradicts", "contradict"], CONTRADICTION),
    **dict.fromkeys(
        ["notentailment", "nonentailment", "noentailment", "notentailed"], NOT_ENTAILMENT
    ),
}
_PLACEHOLDER = re.compile(r"(label)?\d*")


def standard_label(name: str) -> str:
    """Return our spelling of an NLI label. Any other name is only put into lower case."""
    return _SPELLINGS.get(column_key(name), name.strip().lower())


def says_nothing(label: str) -> bool:
    """Tell a label such as `LABEL_0`, which only numbers an output."""
    return bool(_PLACEHOLDER.fullmatch(column_key(str(label))))


def model_labels(names: Sequence[str] | str) -> tuple[str, ...]:
    """Standardise the names of a model's outputs, refusing those that say nothing."""
    names = names.split(",") if isinstance(names, str) else [str(name) for name in names]
    labels = tuple(map(standard_label, names))
    if any(map(says_nothing, labels)):
        raise InputError(
            f"the labels are called {', '.join(names)}, which does not say what they mean. Name "
            "them in the model's order with `labels`, such as entailment,neutral,contradiction."
        )
    if len(set(labels)) < max(len(labels), 2):
        raise InputError(f"the labels are {', '.join(names)}; give two or more different names.")
    return labels


def checkpoint_labels(
    names: Sequence[str], given: Sequence[str] | None, model: str
) -> tuple[str, ...]:
    """Take the labels that are `given` for a model's outputs, or else its own `names`."""
    if len(names) < 2:
        problem = "it has one output, as a reranker does; give a model trained for NLI."
        raise InputError(problem, model)
    labels = model_labels(names if given is None else given)
    if len(labels) != len(names):
        problem = f"`labels` names {len(labels)} labels, and the model has {len(names)}."
        raise InputError(problem, model)
    if given is None and ENTAILMENT not in labels:
        raise InputError(
            f"its labels are {', '.join(names)}, so it seems not to be an NLI model. If it is one, "
            "name its labels in order with `labels`.",
            model,
        )
    return labels


def same_verdict(first: str, second: str) -> bool:
    """Compare two labels. Neutral and contradiction are both ways of not being entailed."""
    if NOT_ENTAILMENT in (first, second):
        return {first, second} <= {NOT_ENTAILMENT, NEUTRAL, CONTRADICTION}
    return first == second


def require_comparable(gold: Collection[str], labels: Sequence[str]) -> None:
    """Refuse gold labels that no verdict of a model with these `labels` could match."""
    for name in sorted(gold):
        if not any(same_verdict(name, label) for label in labels):
            raise InputError(
                f"a pair has the label {name!r}, and the model's labels are {', '.join(labels)}; "
                "correct the file, or name the model's labels with `labels`."
            )
