"""Have a model read a claim against a premise, and remember what it made of them."""

import io
from contextlib import suppress

import numpy as np

from crossgloss.checking.scorer import Reading, scorer_for
from crossgloss.core.errors import InputError
from crossgloss.files.cache import READINGS
from crossgloss.files.hashed_store import HashedStore
from crossgloss.nli.classifier import Classifier, HasStates, ModelOutput, judge_pairs
from crossgloss.nli.pairs import Pair


class Reader:
    """A model with its scorer. The readings of a costly model are kept on disk."""

    def __init__(self, classifier: Classifier) -> None:
        self.classifier, traits = classifier, classifier.traits
        self.scorer = scorer_for(traits.fingerprint)
        key = "-".join([traits.fingerprint, traits.arithmetic, self.scorer.digest])
        self._store = HashedStore(READINGS, key) if traits.costly and traits.fingerprint else None

    def __call__(self, pair: Pair, *, cache: bool) -> Reading:
        """Read a pair, unless the `cache` has its reading. A cache that fails only costs time."""
        store, key = self._store if cache else None, repr((self.classifier.labels, pair.texts))
        with suppress(InputError, KeyError):
            if store:
                return Reading(**np.load(io.BytesIO(store.read([key])[key])))
        if isinstance(self.classifier, HasStates):
            (output,) = self.classifier.inspect([pair])
        else:
            output = ModelOutput(np.log(judge_pairs(self.classifier, [pair])[0].clip(min=1e-30)))
        reading = self.scorer.read(output)
        with suppress(InputError):
            if store:
                np.savez(file := io.BytesIO(), **vars(reading))
                store.write({key: file.getvalue()})
        return reading
