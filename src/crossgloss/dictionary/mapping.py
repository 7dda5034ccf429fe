"""The `Mapping` type."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from crossgloss.arrays import Floats, Longs
from crossgloss.dictionary.confidence import CONTEXT, Calibration, evidence
from crossgloss.dictionary.decisions import Decisions, as_decisions
from crossgloss.dictionary.entries import MAX_TOP, Candidate, Entry
from crossgloss.dictionary.learning import PAPER_SEEDS, Learner, Projections, Recipe
from crossgloss.dictionary.pairs import Pair, Pairs, as_pairs, fold_pair
from crossgloss.dictionary.projection import blocks
from crossgloss.dictionary.retrieval import Retriever, handicaps, measure_hubness
from crossgloss.dictionary.seeds import SeedReport, Seeds, identical_seeds, match_seeds
from crossgloss.dictionary.vocabulary import Vocabulary, select_vocabularies
from crossgloss.errors import InputError, require_range
from crossgloss.progress import Progress, Step, no_progress
from crossgloss.text.files import FilePath
from crossgloss.text.words import fold
from crossgloss.vectors.vectors import Vectors

logger = logging.getLogger(__name__)

_WORDS_FOR_SOUND_CONFIDENCE = 200


@dataclass(frozen=True, eq=False, repr=False)
class Mapping:
    """Two languages' vectors, brought into one space. Make one with `fit` or `load`.

    `method` names the mapping that was fitted, and `retrieval` with `frequency_prior` how
    translations are ranked.
    """

    method: str
    retrieval: str
    frequency_prior: float
    seed_report: SeedReport
    source: Vocabulary
    target: Vocabulary
    seeds: Seeds
    projections: Projections
    handicaps: Floats
    calibration: Calibration

    @classmethod
    def fit(
        cls,
        source: Vectors | FilePath,
        target: Vectors | FilePath,
        seeds: Pairs = (),
        *,
        mapping: str = "auto",
        retrieval: str = "csls",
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
        """Learn a mapping, and how far to trust it, from (source, target) seed pairs.

        `mapping` is `least-squares` (Makrai's), `procrustes`, `whitened`, `ridge`, `rcsls`, or
        `auto` for the best of the first four on held-out seeds. `frequency_prior` times the log of
        a target's rank comes off its cosine; `auto` chooses it too, and otherwise it is 0.
        `rounds` caps RCSLS and `self_learning`. `identical` adds words spelt alike as seeds.
        `max_seeds` keeps the most frequent seed words: all by default, 5,000 for least squares.
        Pairs that `decisions` accept join the seeds, and those that they reject leave.
        """
        recipe = Recipe(
            mapping=mapping,
            retrieval=retrieval,
            frequency_prior=frequency_prior,
            self_learning=self_learning,
            identical=identical,
            rounds=rounds,
            max_seeds=max_seeds,
        )
        pairs, decided = as_pairs(seeds), as_decisions(decisions)
        vocabularies = select_vocabularies(
            source,
            target,
            max_words=max_words,
            spell_source=spell_source,
            spell_target=spell_target,
            progress=progress,
        )
        return learn_mapping(*vocabularies, pairs, recipe, decisions=decided, progress=progress)

    @classmethod
    def load(
        cls, path: FilePath, source: Vectors | FilePath, target: Vectors | FilePath
    ) -> "Mapping":
        """Read a saved mapping, for the same vectors that it was fitted to."""
        from crossgloss.dictionary.storage import read_mapping

        return read_mapping(path, source, target)

    def save(self, path: FilePath) -> None:
        """Write the mapping, without the vectors, as one safetensors file."""
        from crossgloss.dictionary.storage import write_mapping

        write_mapping(self, path)

    def translate(
        self, words: str | Iterable[str], *, top: int = 5, progress: Progress = no_progress
    ) -> list[Entry]:
        """Give an entry for each word, with its `top` candidates, or none if it has no vector.

        An unseen word gets its vector from subwords where the source has them.
        """
        require_range("--top", top, 1, MAX_TOP)
        words = [words] if isinstance(words, str) else list(words)
        entries = []
        for block in blocks(len(words)):
            progress(Step("Translating", block.start, len(words), "words"))
            entries += self._translate_block(words[block], top)
        return entries

    def align(self, *, progress: Progress = no_progress) -> Vectors:
        """Give the source words vectors in the target's own space, for a model trained there."""
        from crossgloss.dictionary.alignment import align_vectors

        return align_vectors(self, progress)

    @cached_property
    def retriever(self) -> Retriever:
        """The search among the projected target words."""
        targets = self.projections[1].of_rows(self.target.vectors.matrix, self.target.rows)
        return Retriever(targets, self.retrieval, self.handicaps)

    def candidates(self, queries: Floats, rows: Longs, top: int) -> list[tuple[Candidate, ...]]:
        """Rank the targets for projected source words, whose ranks by frequency are `rows`."""
        matches = self.retriever.search(queries, max(top, CONTEXT))
        confidences = self.calibration(evidence(matches, rows, self.target.rows))
        columns = (
            values[:, :top].tolist() for values in (matches.places, matches.cosines, confidences)
        )
        return [
            tuple(
                Candidate(self.target.words[place], cosine, confidence)
                for place, cosine, confidence in zip(*found, strict=True)
            )
            for found in zip(*columns, strict=True)
        ]

    def entry(self, word: str, candidates: Sequence[Candidate]) -> Entry:
        """Put a word with its candidates, its frequency, and what the seeds say of them."""
        vectors = self.source.vectors
        row, place = vectors.row(word), self.source.place(word)
        frequency = None if row is None or vectors.counts is None else int(vectors.counts[row])
        if given := self._seed_translations.get(-1 if place is None else place):
            candidates = [c.marked("seed") if fold(c.target) in given else c for c in candidates]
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
    recipe: Recipe,
    *,
    decisions: Decisions | None = None,
    unseen: Longs | None = None,
    progress: Progress = no_progress,
) -> Mapping:
    """Do the work of `Mapping.fit`. The source places in `unseen` never become seeds."""
    paper = recipe.mapping == "least-squares"
    cap = recipe.max_seeds or (PAPER_SEEDS if paper else None)
    rejected = {fold_pair(pair) for pair, verdict in (decisions or {}).items() if not verdict}
    kept = [pair for pair in pairs if fold_pair(pair) not in rejected]
    gold, report = match_seeds(kept, source, target, cap)
    if pairs:
        logger.info("%s.", report)
    seeds = gold
    if accepted := [pair for pair, verdict in (decisions or {}).items() if verdict]:
        reviewed = match_seeds(accepted, source, target)[0]
        logger.info("%s of %s accepted pairs join the seeds.", len(reviewed), len(accepted))
        seeds = reviewed + seeds
    listed = seeds
    if recipe.identical:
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

    learner = Learner(source, target, seeds, gold, recipe, progress)
    method, prior = recipe.mapping, recipe.frequency_prior or 0.0
    if method == "auto":
        method, prior = _choose(learner)
    projections = learner.fit(method, seeds)
    hubness = None
    if recipe.retrieval == "csls":
        hubness = measure_hubness(
            projections[1].of_rows(target.vectors.matrix, target.rows),
            projections[0].of_rows(source.vectors.matrix, source.rows),
            progress,
        )
    handicap = handicaps(target.rows, hubness, prior)
    return Mapping(
        method=method,
        retrieval=recipe.retrieval,
        frequency_prior=prior,
        seed_report=report,
        source=source,
        target=target,
        seeds=listed,
        projections=projections,
        handicaps=handicap,
        calibration=learner.calibrate(method, handicap),
    )


def _require_enough(seeds: Seeds, report: SeedReport, dimensions: int) -> None:
    if len(seeds.words) < 2:
        raise InputError(
            f"{report}. A mapping needs two source words at the very least: give --seeds, check "
            "their direction (--reverse swaps it), or try --identical."
        )
    if len(seeds) < dimensions:
        logger.warning(
            "Only %d usable seed pairs for %d dimensions, so expect poor translations; give a few "
            "thousand, check their direction (--reverse), or add --self-learning.",
            len(seeds),
            dimensions,
        )


def _choose(learner: Learner) -> tuple[str, float]:
    precisions = learner.compare()
    # A tie goes to the weaker prior, then to the later mapping, which is the more regularised.
    method, prior = max(reversed(precisions), key=lambda key: (precisions[key], -key[1]))
    logger.info(
        "Chose the %s mapping, with --frequency-prior %g, by P@1 on held-out seeds: %s.",
        method,
        prior,
        ", ".join(f"{key[0]} {share:.1%}" for key, share in precisions.items() if key[1] == prior),
    )
    return method, prior
