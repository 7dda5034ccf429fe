"""Put what people vouch for before the guesses, and take out what they rejected."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from crossgloss.dictionary.entry import Candidate, Decisions, Entry, Pair, by_source, decided
from crossgloss.text.words import fold


class KnownPairs:
    """The seeds and a review's decisions. `cosine` compares a pair that was no candidate."""

    def __init__(
        self,
        seeds: Iterable[Pair],
        decisions: Decisions,
        cosine: Callable[[str, str], float | None] = lambda source, target: None,
    ) -> None:
        self._seeds, self._cosine = by_source(seeds), cosine
        self._accepted, self.rejected = (by_source(decided(decisions, v)) for v in (True, False))

    def applied(self, entry: Entry, top: int | None = None) -> Entry:
        """List accepted pairs first and seed pairs next, however many, and guesses up to `top`."""
        word = fold(entry.source)
        sure = {
            key: Candidate(target, 1.0, decision="accepted")
            for key, target in self._accepted.get(word, {}).items()
        }
        for key, target in self._seeds.get(word, {}).items():
            if key not in self.rejected.get(word, ()):
                sure.setdefault(key, Candidate(target, 1.0, known=True))
        found = {fold(each.target): each for each in reversed(entry.candidates)}
        first = [
            replace(each, evidence=found[key].evidence, cosine=found[key].cosine)
            if key in found
            else replace(each, cosine=self._cosine(entry.source, each.target))
            for key, each in sure.items()
        ]
        settled = {*sure, *self.rejected.get(word, ())}
        guesses = [each for each in entry.candidates if fold(each.target) not in settled]
        candidates = (*first, *guesses)[: top and max(top, len(first))]
        return replace(entry, candidates=candidates, seed=entry.seed or word in self._seeds)
