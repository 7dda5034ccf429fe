"""Have a model read a claim against a premise, and remember what it made of them."""

import io
from contextlib import suppress
from dataclasses import replace

import numpy as np

from crossgloss.checking.context import Query
from crossgloss.checking.scorer import Reading, scorer_for
from crossgloss.core.errors import InputError
from crossgloss.files.cache import READINGS
from crossgloss.files.hashed_store import HashedStore
from crossgloss.nli.classifier import Classifier, HasStates, MarksWords, ModelOutput, judge_pairs
from crossgloss.nli.pairs import Pair
from crossgloss.text.words import tokenize


class Reader:
    """A model with its scorer. The readings of a costly model are kept on disk."""

    def __init__(self, classifier: Classifier) -> None:
        self.classifier, traits = classifier, classifier.traits
        self.scorer = replace(scorer_for(traits.fingerprint), is_trusting=traits.is_checker)
        key = "-".join([traits.fingerprint, traits.arithmetic, self.scorer.digest])
        is_kept = traits.costly and traits.fingerprint and not traits.is_borrowed
        self._store = HashedStore(READINGS, key) if is_kept else None

    def __call__(self, premise: str, query: Query, *, cache: bool) -> Reading:
        """Read a claim, unless the `cache` has its reading. A cache that fails only costs time."""
        pair, store = Pair(premise, query.hypothesis), self._store if cache else None
        key = repr((self.classifier.labels, pair.texts))
        if isinstance(self.classifier, MarksWords):
            key += repr((query.question, query.prefix))
        with suppress(InputError, KeyError):
            if store:
                return Reading(**np.load(io.BytesIO(store.read([key])[key])))
        reading = self._read(pair, query)
        with suppress(InputError):
            if store:
                np.savez(file := io.BytesIO(), **vars(reading))
                store.write({key: file.getvalue()})
        return reading

    def _read(self, pair: Pair, query: Query) -> Reading:
        if isinstance(self.classifier, MarksWords):
            own = len(tokenize(query.statement.normalised))
            return Reading.of_risks(self.classifier.risks(pair, query.question)[-own:])
        if isinstance(self.classifier, HasStates):
            (output,) = self.classifier.inspect([pair])
        else:
            output = ModelOutput(np.log(judge_pairs(self.classifier, [pair])[0].clip(min=1e-30)))
        return self.scorer.read(output)
