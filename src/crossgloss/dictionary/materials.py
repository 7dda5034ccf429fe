"""Read what the user has, and list the words of both languages that it speaks of."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from os import PathLike

import numpy as np

from crossgloss.core.errors import InputError
from crossgloss.core.progress import Progress
from crossgloss.dictionary.candidates.base import Inventory
from crossgloss.dictionary.candidates.pivots import Pivot
from crossgloss.dictionary.formats.pairs import Pair, as_pairs
from crossgloss.dictionary.options import EvidenceOptions
from crossgloss.dictionary.word_alignment import SentencePairs, number_pairs
from crossgloss.files.opening import FilePath, require_file
from crossgloss.models.encoder import Encoder
from crossgloss.readers.corpora.parallel import read_parallel
from crossgloss.text.lemmas import Lemmatizer
from crossgloss.text.token_ids import Numbered, find_phrases
from crossgloss.text.words import fold

# Seeds with this share of lemmas among their translations ask for a dictionary of lemmas.
_LEMMA_SHARE = 0.8

Tap = Callable[[FilePath, SentencePairs], SentencePairs]


@dataclass(frozen=True, eq=False)
class Materials:
    """All evidence but the vectors, read and not yet weighed."""

    lemmatizers: tuple[Lemmatizer, Lemmatizer]
    parallel: tuple[Numbered, Numbered] | None
    pivots: Sequence[Pivot]
    encoder: Encoder | None

    @classmethod
    def read(
        cls,
        options: EvidenceOptions,
        progress: Progress,
        encoding: str | None = None,
        tap: Tap = lambda path, pairs: pairs,
    ) -> "Materials":
        """Read the files, after checking that all are there. Parallel text passes through `tap`."""
        files = parallel_files(options)
        for path in files:
            require_file(path)
        if any(isinstance(two, str | PathLike) or len(two) != 2 for two in options.pivots):
            raise InputError("each of `pivots` is two dictionaries: source-pivot, target-pivot.")
        source, target = options.languages or (None, None)
        pivots = [
            (as_pairs(left, (source, None), encoding), as_pairs(right, (target, None), encoding))
            for left, right in options.pivots
        ]
        languages = options.languages
        streams = [
            (p, _begun(read_parallel(p, languages=languages, encoding=encoding))) for p in files
        ]
        encoder = options.has_encoder and Encoder(options.encoder, options.device, options.cluster)
        if encoder:
            encoder.fetch()
        texts = [(path, tap(path, pairs)) for path, pairs in streams]
        sides = number_pairs(texts, progress, distinct=True) if texts else None
        first, second = map(Lemmatizer, languages or (None, None))
        return cls((first, second), sides, pivots, encoder or None)

    def with_phrases(self, listed: tuple[Iterable[str], Iterable[str]]) -> "Materials":
        """Join, in the parallel text, the phrases that are `listed` and the target's own."""
        if self.parallel is None:
            return self
        joined = []
        for side, (text, lemmatize) in enumerate(zip(self.parallel, self.lemmatizers, strict=True)):
            phrases = {fold(word) for word in listed[side] if " " in word}
            found = find_phrases(text, lemmatize) if side else ()
            joined.append(text.joined(phrases.union(found), lemmatize))
        return Materials(self.lemmatizers, (joined[0], joined[1]), self.pivots, self.encoder)

    def wants_lemmas(self, seeds: Sequence[Pair]) -> bool:
        """Tell from the seeds whether translations should be lemmas."""
        targets, lemmatize = [fold(target) for _, target in seeds], self.lemmatizers[1]
        own = sum(map(str.__eq__, targets, lemmatize(targets)))
        return bool(lemmatize) and own > _LEMMA_SHARE * len(targets)

    def inventory(self, side: int, ranked: Sequence[str], *, lemmas: bool) -> Inventory:
        """Add the words of the other evidence to the `ranked` ones, and order all by frequency."""
        lemmatize = self.lemmatizers[side]
        # By Zipf's law, a word's share of its text is about a tenth over its rank.
        shares = Counter({word.replace("_", " "): 0.1 / (at + 3) for at, word in enumerate(ranked)})
        if self.parallel:
            text = self.parallel[side]
            for word, count in zip(text.words, text.counts.tolist(), strict=True):
                if word[0].isalpha() and (count > 2 or (count and lemmatize.knows(word))):
                    shares[word] += count / (2 * len(text.tokens) + 1e6)
        if lemmas:
            forms, shares = shares, Counter()
            spellings = {fold(word): word for word in reversed(forms)}
            for form, lemma in zip(forms, lemmatize(map(fold, forms)), strict=True):
                shares[spellings.get(lemma, lemma)] += forms[form]
        listed = (word for pivot in self.pivots for word, _ in pivot[side])
        words = list(shares)
        order = np.argsort(-np.array(list(shares.values())), kind="stable")
        reserve = lemmatize.reserve(shares) if lemmas and self.encoder else ()
        return Inventory.of([*(words[at] for at in order), *listed, *reserve], lemmatize)


def _begun(pairs: SentencePairs) -> SentencePairs:
    """Read the first pair now, since a reader tests the file's languages before it gives that."""
    rest = iter(pairs)
    return chain(list(islice(rest, 1)), rest)


def parallel_files(options: EvidenceOptions) -> list[FilePath]:
    """List the parallel files, of which one may be given bare."""
    given = options.parallel
    return [given] if isinstance(given, str | PathLike) else list(given)
