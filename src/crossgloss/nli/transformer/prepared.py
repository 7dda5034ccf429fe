"""An NLI model on our own runtime, which starts and reads quickly and gives no gradients."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from crossgloss.core.arrays import Doubles
from crossgloss.models.fetching import model_folder
from crossgloss.nli.classifier import ModelOutput, Traits, require_room
from crossgloss.nli.labels import checkpoint_labels
from crossgloss.nli.options import GOOD_PREMISE_SUBWORDS
from crossgloss.nli.pairs import Pair
from crossgloss.nli.transformer.subwords import model_output, token_overlaps
from crossgloss.text.words import compose


class PreparedClassifier:
    """A transformer that reads both sentences at once, one pair at a time."""

    def __init__(self, name: str, labels: Sequence[str] | None) -> None:
        from crossgloss.models.prepared import prepare, uses_integers

        ready = prepare(name, model_folder(name), "classifier", partial(_load, name, labels))
        self._transformer, self._tokenizer, facts = ready.transformer, ready.tokenizer, ready.facts
        self.labels = checkpoint_labels(facts["labels"], labels, name)
        arithmetic = "int8" if uses_integers() else "float32"
        self.traits = Traits(
            name,
            True,
            fingerprint=facts["fingerprint"],
            arithmetic=arithmetic,
            is_checker=facts["is_checker"],
        )
        self.max_subwords = facts["longest"] - self._tokenizer.num_special_tokens_to_add(True)
        self.good_premise_subwords = GOOD_PREMISE_SUBWORDS.get(name, self.max_subwords)

    def count_subwords(self, text: str) -> int:
        """Return the number of the tokenizer's subwords in a text."""
        return len(self._tokenizer.encode(compose(text), add_special_tokens=False))

    def probabilities(self, premises: Sequence[str], hypotheses: Sequence[str]) -> Doubles:
        """Return a row for each pair and a column for each label."""
        outputs = self.inspect(list(map(Pair, premises, hypotheses)))
        return np.exp([each.log_probabilities for each in outputs]).reshape(-1, len(self.labels))

    def inspect(self, pairs: Sequence[Pair]) -> list[ModelOutput]:
        """Read each pair once."""
        require_room(self, (pair.texts for pair in pairs))
        return list(map(self._inspect, pairs))

    def _inspect(self, pair: Pair) -> ModelOutput:
        encoded = self._tokenizer.encode(compose(pair.premise), compose(pair.hypothesis))
        layers = list(self._transformer.states([encoded.ids], [encoded.type_ids]))
        overlaps = token_overlaps(pair, np.array(encoded.offsets), encoded.sequence_ids)
        return model_output(self._transformer.logits(layers[-1][0]), layers, overlaps)

    def __reduce__(self) -> tuple[Any, ...]:
        return PreparedClassifier, (self.traits.name, self.labels)


def _load(name: str, labels: Sequence[str] | None) -> tuple[Any, Any, dict[str, Any]]:
    from crossgloss.models.loading import longest_input
    from crossgloss.nli.transformer.checkpoints import fingerprint, label_names, load_checkpoint

    checkpoint = load_checkpoint(name, labels)
    model, tokenizer = checkpoint.model, checkpoint.tokenizer
    facts = {
        "labels": label_names(model.config),
        "fingerprint": fingerprint(checkpoint),
        "is_checker": checkpoint.is_checker,
        "longest": longest_input(model, tokenizer),
    }
    return model, tokenizer, facts
