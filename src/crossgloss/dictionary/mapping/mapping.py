"""Learn a linear map between two languages' word vectors, and translate by it."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from crossgloss.core.arrays import Floats, Longs
from crossgloss.core.errors import InputError
from crossgloss.core.options import takes
from crossgloss.core.progress import Progress, batches, no_progress
from crossgloss.dictionary.entry import Candidate, Decisions, Entry, Pair, decided, unrejected
from crossgloss.dictionary.formats.decisions import as_decisions
from crossgloss.dictionary.formats.pairs import Pairs, as_pairs
from crossgloss.dictionary.mapping.alignment import align_vectors
from crossgloss.dictionary.mapping.confidence import CONTEXT, UNCALIBRATED, describe_matches
from crossgloss.dictionary.mapping.learning import PAPER_SEEDS, Learner
from crossgloss.dictionary.mapping.options import MappingOptions, Retrieval, TopOptions
from crossgloss.dictionary.mapping.registry import MAPPINGS
from crossgloss.dictionary.mapping.retrieval import (
    HUBNESS_SOURCES,
    Matches,
    Retriever,
    measure_hubness,
    penalties,
)
from crossgloss.dictionary.mapping.seeds import SeedReport, Seeds, identical_seeds, match_seeds
from crossgloss.dictionary.mapping.storage import Fitted, read_mapping, write_mapping
from crossgloss.dictionary.mapping.vocabulary import Vocabulary, select_vocabularies
from crossgloss.files.opening import FilePath
from crossgloss.text.words import fold
from crossgloss.vectors.vectors import Vectors, VectorSource, unit_length

logger = logging.getLogger(__name__)

_WORDS_FOR_SOUND_CONFIDENCE = 200
_WORDS_AT_ONCE = 32_768


@dataclass(frozen=True, eq=False, repr=False)
class Mapping(Fitted):
    """Two languages' vectors, brought into one space. Make one with `fit` or `load`.

    `method` names the mapping that was fitted, and `retrieval` with `frequency_prior` how
    translations are ranked. `known` holds every seed pair, usable or not, and `ranker` the trees
    of a `Translator` that was fitted with this mapping.
    """

    @classmethod
    @takes(MappingOptions)
    def fit(
        cls,
        source: VectorSource,
        target: VectorSource,
        seeds: Pairs = (),
        *,
        mapping: str = "auto",
        retrieval: Retrieval = "csls",
        frequency_prior: float | None = None,
        self_learning: bool = False,
        identical: bool = False,
        rounds: int = 10,
        max_seeds: int | None = None,
        max_words: int | None = None,
        spell_source: str | None = None,
        spell_target: str | None = None,
        decisions: Decisions | FilePath | None = None,
        progress: Progress = no_progress,
    ) -> "Mapping":
        """Learn a mapping, and how far to trust it.

        Args:
            source: The vectors of the language to translate from.
            target: Those of the other.
            seeds: Known translations: a file, or pairs of a source and a target word.
            decisions: A review. Pairs that it accepts join the seeds, and those rejected leave.

        Returns:
            The mapping.

        Example:
            ```python
            crossgloss.Mapping.fit("hu", "en.bin", "seeds.tsv").translate("kutya")
            ```
        """
        options = MappingOptions.among(locals())
        pairs, review = list(as_pairs(seeds)), as_decisions(decisions)
        sides = select_vocabularies(source, target, options, progress)
        return learn_mapping(*sides, pairs, options, decisions=review, progress=progress)

    @classmethod
    def load(cls, path: FilePath, source: VectorSource, target: VectorSource) -> "Mapping":
        """Read a saved mapping, for the same vectors that it was fitted to."""
        return cls(**vars(read_mapping(path, source, target)))

    def save(self, path: FilePath) -> None:
        """Write the mapping, without the vectors, as one safetensors file."""
        write_mapping(self, path)

    @property
    def headwords(self) -> Sequence[str]:
        """The source words, the most frequent first."""
        return self.source.words

    def cosine(self, source: str, target: str) -> float | None:
        """Compare two words in the shared space, if both have a vector."""
        left, right = self.source.vectors.vector(source), self.target.vectors.vector(target)
        if left is None or right is None:
            return None
        images = self.projections[0](left[None]), self.projections[1](right[None])
        return float(np.vdot(unit_length(images[0]), unit_length(images[1])))

    def translate(
        self, words: str | Iterable[str], *, top: int = 5, progress: Progress = no_progress
    ) -> list[Entry]:
        """Return an entry for each word, with its `top` candidates, or none if it has no vector.

        An unseen word gets its vector from subwords where the source has them.
        """
        top = TopOptions(top=top).top
        words = [words] if isinstance(words, str) else list(words)
        entries = []
        for block in batches(len(words), _WORDS_AT_ONCE, progress, "Translating", "words"):
            entries += self._translate_block(words[block], top)
        return entries

    def align(self, *, progress: Progress = no_progress) -> Vectors:
        """Put the source words' vectors in the target's own space, for a model trained there."""
        return align_vectors(self, self.search, progress)

    @cached_property
    def _retriever(self) -> Retriever:
        """The search among the projected target words."""
        targets = self.projections[1].of_rows(self.target.vectors.matrix, self.target.rows)
        return Retriever(targets, self.retrieval, self.penalties)

    def search(self, queries: Floats, top: int) -> Matches:
        """Find the nearest target words to vectors of the shared space."""
        return self._retriever.search(queries, top)

    def candidates(self, queries: Floats, rows: Longs, top: int) -> list[tuple[Candidate, ...]]:
        """Rank the targets for projected source words, whose ranks by frequency are `rows`."""
        matches = self.search(queries, max(top, CONTEXT))
        # The order is the retrieval's, so no candidate may promise more than one before it.
        confidences = self.calibration(describe_matches(matches, rows, self.target.rows))
        confidences = np.minimum.accumulate(confidences, axis=1)
        columns = (
            values[:, :top].tolist() for values in (matches.indices, matches.cosines, confidences)
        )
        return [
            tuple(
                Candidate(
                    self.target.words[index], confidence, evidence=("vectors",), cosine=cosine
                )
                for index, cosine, confidence in zip(*found, strict=True)
            )
            for found in zip(*columns, strict=True)
        ]

    def entry(self, word: str, candidates: Sequence[Candidate]) -> Entry:
        """Put a word with its candidates, its frequency, and what the seeds say of them."""
        vectors = self.source.vectors
        row, index = vectors.row(word), self.source.index(word)
        frequency = None if row is None or vectors.counts is None else int(vectors.counts[row])
        if given := self._seed_translations.get(-1 if index is None else index):
            candidates = [
                replace(c, known=True) if fold(c.target) in given else c for c in candidates
            ]
        return Entry(word, tuple(candidates), frequency, seed=bool(given))

    @cached_property
    def _seed_translations(self) -> dict[int, set[str]]:
        return self.seeds.translations(self.target)

    def _translate_block(self, words: Sequence[str], top: int) -> list[Entry]:
        vectors = self.source.vectors
        known = {
            word: vector
            for word in words
            if (vector := vectors.vector(word)) is not None and vector.any()
        }
        found = {}
        if known:
            rows = [len(vectors) if (row := vectors.row(word)) is None else row for word in known]
            queries = self.projections[0](np.stack(list(known.values())))
            found = dict(zip(known, self.candidates(queries, np.array(rows), top), strict=True))
        return [self.entry(word, found.get(word, ())) for word in words]

    def __repr__(self) -> str:
        sizes = f"{len(self.source):,} words to {len(self.target):,}"
        return f"<Mapping: {self.method}, {self.retrieval}, {sizes}>"


def learn_mapping(
    source: Vocabulary,
    target: Vocabulary,
    pairs: Sequence[Pair],
    options: MappingOptions,
    *,
    decisions: Decisions | None = None,
    unseen: Longs | None = None,
    calibrated: bool = True,
    progress: Progress = no_progress,
) -> Mapping:
    """Do the work of `Mapping.fit`. The source indices in `unseen` never become seeds.

    Unless it is `calibrated`, the mapping's own confidences mean nothing, and a ranker must judge.
    """
    paper = options.mapping != "auto" and MAPPINGS[options.mapping].as_in_paper
    cap = options.max_seeds or (PAPER_SEEDS if paper else None)
    kept = unrejected(pairs, decisions or {})
    gold, report = match_seeds(kept, source, target, cap)
    if pairs:
        logger.info("%s.", report)
    seeds = gold
    if accepted := decided(decisions or {}, True):
        reviewed = match_seeds(accepted, source, target)[0]
        logger.info("%s of %s accepted pairs join the seeds.", len(reviewed), len(accepted))
        seeds = reviewed + seeds
    listed = seeds
    if options.identical:
        twins = identical_seeds(source, target).without(seeds.words)
        twins = twins if unseen is None else twins.without(unseen)
        logger.info("%s identically spelt words join the seeds.", f"{len(twins):,}")
        seeds += twins
    _require_enough(seeds, report, max(source.vectors.dim, target.vectors.dim))
    # Accepted pairs are the mapping's own successes, and twins are no proof, so neither is held
    # out unless there is nothing else.
    if len(gold.words) < 2:
        gold = seeds
        logger.warning("With no seed pairs to hold out, confidences are only a rough guide.")
    elif len(gold.words) < _WORDS_FOR_SOUND_CONFIDENCE:
        logger.warning(
            "Confidences rest on only %d seed words, so they are rough.", len(gold.words)
        )

    learner = Learner(source, target, seeds, gold, options, progress)
    method, prior = options.mapping, options.frequency_prior or 0.0
    if method == "auto":
        method, prior = _choose(learner)
    projections = learner.fit(method, seeds)
    hubness = None
    if options.retrieval == "csls":
        hubness = measure_hubness(
            projections[1].of_rows(target.vectors.matrix, target.rows),
            projections[0].of_rows(source.vectors.matrix, source.rows[:HUBNESS_SOURCES]),
            progress,
        )
    penalty = penalties(target.rows, hubness, prior)
    return Mapping(
        method=method,
        retrieval=options.retrieval,
        frequency_prior=prior,
        seed_report=report,
        source=source,
        target=target,
        seeds=listed,
        projections=projections,
        penalties=penalty,
        calibration=learner.calibrate(method, penalty) if calibrated else UNCALIBRATED,
        known=tuple(kept),
    )


def _require_enough(seeds: Seeds, report: SeedReport, dimensions: int) -> None:
    if len(seeds.words) < 2:
        raise InputError(
            f"{report}. A mapping needs two source words at the very least: give `seeds`, check "
            "their direction (`reverse` swaps it), or try `identical`."
        )
    if len(seeds) < dimensions:
        logger.warning(
            "Only %d usable seed pairs for %d dimensions, so expect poor translations; give a few "
            "thousand, check their direction (`reverse`), or add `self_learning`.",
            len(seeds),
            dimensions,
        )


def _choose(learner: Learner) -> tuple[str, float]:
    precisions = learner.compare()
    # A tie goes to the weaker prior, then to the later mapping, which is the more regularised.
    method, prior = max(reversed(precisions), key=lambda key: (precisions[key], -key[1]))
    logger.info(
        "Chose the %s mapping, with `frequency_prior` %g, by P@1 on held-out seeds: %s.",
        method,
        prior,
        ", ".join(f"{key[0]} {share:.1%}" for key, share in precisions.items() if key[1] == prior),
    )
    return method, prior
