"""The one way from inputs to entries: lexicons, candidates, a ranker, and its ranking."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from crossgloss.core.arrays import Floats
from crossgloss.core.errors import InputError
from crossgloss.core.options import takes
from crossgloss.core.progress import Progress, no_progress
from crossgloss.dictionary.candidates.base import Resources
from crossgloss.dictionary.candidates.mapped import MappedVectors
from crossgloss.dictionary.candidates.registry import GENERATORS
from crossgloss.dictionary.candidates.shortlist import SHORTLIST, CandidatePool
from crossgloss.dictionary.entry import (
    Candidate,
    Decisions,
    Entry,
    Pair,
    by_source,
    decided,
    unrejected,
)
from crossgloss.dictionary.formats.decisions import as_decisions
from crossgloss.dictionary.formats.pairs import Pairs, as_pairs
from crossgloss.dictionary.inputs import Inputs, read_inputs
from crossgloss.dictionary.lemma_vectors import FEWEST_TOKENS, lemma_vectors
from crossgloss.dictionary.lexicon import NONE, build_lexicons
from crossgloss.dictionary.mapping.mapping import Mapping, learn_mapping
from crossgloss.dictionary.mapping.options import MappingOptions, Retrieval, TopOptions
from crossgloss.dictionary.mapping.vocabulary import (
    Vocabulary,
    select_vocabularies,
    select_vocabulary,
)
from crossgloss.dictionary.options import EvidenceOptions
from crossgloss.dictionary.ranker import Ranker, learn_ranker
from crossgloss.files.opening import FilePath
from crossgloss.models.encoder import EncoderSource, unload
from crossgloss.text.words import fold
from crossgloss.vectors.vectors import VectorSource

logger = logging.getLogger(__name__)

# With fewer seed words that have vectors, the other evidence is asked for more.
_ENOUGH_FOR_A_MAPPING = 1000
_WORDS_SEARCHED_FOR_SEEDS, _MOST_FOUND = 12_000, 5000


@dataclass(frozen=True, eq=False, repr=False)
class Translator:
    """Mapped vectors, parallel text, pivots, an encoder and spelling, under one ranker.

    Attributes:
        mapping: The mapping of the vectors, if there are any. Saving it saves the ranker too.
        known: Every seed pair.
    """

    pool: CandidatePool
    ranker: Ranker
    mapping: Mapping | None
    known: tuple[Pair, ...]

    @classmethod
    @takes(MappingOptions, EvidenceOptions)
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
        languages: Sequence[str] | None = None,
        parallel: Sequence[FilePath] = (),
        pivots: Sequence[tuple[Pairs, Pairs]] = (),
        encoder: EncoderSource | None = None,
        device: str = "cpu",
        cluster: str | None = None,
        stored: FilePath | None = None,
        decisions: Decisions | FilePath | None = None,
        encoding: str | None = None,
        progress: Progress = no_progress,
    ) -> "Translator":
        """Read the evidence, and learn from the seeds how to weigh it.

        Args:
            source: The vectors of the language to translate from.
            target: Those of the other.
            seeds: Known translations. With an encoder, parallel text or pivots they may be left
                out, and the confidence is then an estimate.
            stored: A saved mapping to use, with its ranker, in place of fitting one.
            decisions: A review. Accepted pairs join the seeds, rejected ones leave, and the ranker
                learns from both.
            encoding: Of parallel text that is not UTF-8.

        Returns:
            The translator.

        Example:
            ```python
            translator = crossgloss.Translator.fit(
                "hu", "en.bin", "seeds.tsv", languages=("hu", "en"), parallel=["tatoeba.tsv"]
            )
            translator.translate(["kelet", "jó reggelt"])
            ```
        """
        fitting, evidence = MappingOptions.among(given := locals()), EvidenceOptions.among(given)
        pairs, review = as_pairs(seeds, evidence.languages), as_decisions(decisions)
        loaded = None if stored is None else Mapping.load(stored, source, target)
        inputs = read_inputs(evidence, loaded.known if loaded else pairs, encoding, progress)
        if loaded:
            sides = loaded.source, loaded.target
        else:
            sides = select_vocabularies(source, target, fitting, progress)
        return learn_translator(
            inputs, sides, fitting, progress, headwords=max_words, decisions=review, stored=loaded
        )

    @property
    def headwords(self) -> Sequence[str]:
        """The source words that some evidence speaks of, the most frequent first."""
        return list(self.pool.source.spellings.values())

    @property
    def evidence(self) -> tuple[str, ...]:
        """The kinds of evidence in use."""
        return tuple(each.name for each in self.pool.generators if each.backs)

    def cosine(self, source: str, target: str) -> float | None:
        """Compare two words' mapped vectors, if both have one."""
        return self.mapping.cosine(source, target) if self.mapping else None

    def translate(
        self, words: str | Iterable[str], *, top: int = 5, progress: Progress = no_progress
    ) -> list[Entry]:
        """Make an entry for each word or phrase, with its `top` candidates by confidence."""
        words = [words] if isinstance(words, str) else list(words)
        ranked = rank_candidates(self, list(map(fold, words)), TopOptions(top=top).top, progress)
        return [replace(entry, source=word) for word, (entry, _) in zip(words, ranked, strict=True)]

    def __repr__(self) -> str:
        return f"<Translator: {', '.join(self.evidence)}>"


def learn_translator(
    inputs: Inputs,
    vectors: Sequence[Vocabulary | None],
    options: MappingOptions,
    progress: Progress,
    *,
    headwords: int | None = None,
    decisions: Decisions | None = None,
    examined: Decisions | None = None,
    stored: Mapping | None = None,
    is_unseen: Callable[[str], bool] = lambda word: False,
    seed: int = 0,
) -> Translator:
    """Run the pipeline from the inputs to the ranker, for `build`, `draft` and `evaluate` alike.

    Args:
        inputs: What `read_inputs` gives.
        vectors: Of each language. Those that are missing are trained, if there is text enough.
        options: How the vectors are mapped.
        progress: Called with a `Step` as the work goes on.
        headwords: How many source words to take.
        decisions: A review, which changes the seeds.
        examined: The part of it from which the ranker learns; by default, all.
        stored: A mapping to use, with its ranker, in place of fitting one.
        is_unseen: Tells a test word, which never becomes a seed.
        seed: Of the training of vectors.
    """
    decisions = decisions or {}
    vector_words = [side.words if side else () for side in vectors]
    source, target = build_lexicons(inputs, vector_words, headwords, progress)
    seeds = known = unrejected(inputs.seeds, decisions)
    if inputs.is_draft:
        lemmas = (
            side.lemmatize(fold(p[n]) for p in known) for n, side in enumerate((source, target))
        )
        seeds = list(dict.fromkeys(zip(*lemmas, strict=True)))
    resources = Resources(inputs, source, target, progress)
    generators = [made for make in GENERATORS.discover().values() if (made := make(resources))]
    pool = CandidatePool(generators, source, target)

    mapping = stored
    if mapping is None and (sides := _with_trained(vectors, resources, options.max_words, seed)):
        listed = [*seeds, *decided(decisions, True)]
        usable = {fold(s) for s, t in listed if None not in (sides[0].index(s), sides[1].index(t))}
        if len(usable) < _ENOUGH_FOR_A_MAPPING and len(generators) > 1:
            taken = by_source([*listed, *decisions])
            listed += _find_seeds(pool, lambda word: word in taken or is_unseen(word), progress)
        unseen = np.flatnonzero([is_unseen(fold(word)) for word in sides[0].words])
        mapping = learn_mapping(*sides, listed, options, unseen=unseen, progress=progress)
    if mapping:
        pool = replace(pool, generators=[MappedVectors(mapping, target, progress), *generators])

    if stored and stored.ranker:
        ranker = Ranker.parse(stored.ranker)
    else:
        ranker = learn_ranker(pool, seeds, decisions if examined is None else examined, progress)
    mapping = mapping and replace(mapping, known=tuple(known), ranker=ranker.dump())
    return Translator(pool, ranker, mapping, tuple(known))


def rank_candidates(
    translator: Translator,
    words: Sequence[str],
    top: int,
    progress: Progress,
    *,
    held_out: bool = False,
) -> Iterator[tuple[Entry, Floats]]:
    """Yield each folded word's entry, with a row of the ranker's features for each candidate.

    Words that are `held_out` are ranked as if they had not been seeds, and come in another order.
    """
    pool, mapping, seeds = translator.pool, translator.mapping, by_source(translator.known)
    shortlists = pool.held_out if held_out else pool.shortlists
    for shortlist in shortlists(words, max(top, SHORTLIST), progress):
        confidences, evidence = translator.ranker(shortlist), pool.evidence(shortlist)
        orders = np.argsort(-confidences, axis=1, kind="stable")[:, :top].tolist()
        indices, cosines = shortlist.candidates.tolist(), shortlist["vectors.cosine"].tolist()
        for at, word in enumerate(shortlist.words):
            targets = {
                k: pool.target.words[indices[at][k]] for k in orders[at] if indices[at][k] != NONE
            }
            candidates = tuple(
                Candidate(
                    pool.target.spellings[target],
                    float(confidences[at, k]),
                    known=target in seeds.get(word, ()),
                    evidence=evidence[at][k],
                    cosine=None if np.isnan(cosines[at][k]) else cosines[at][k],
                )
                for k, target in targets.items()
            )
            frequency = mapping.entry(word, ()).frequency if mapping else None
            yield (
                Entry(word, candidates, frequency, word in seeds),
                shortlist.values[at, [*targets]],
            )


def _with_trained(
    vectors: Sequence[Vocabulary | None], resources: Resources, limit: int | None, seed: int
) -> tuple[Vocabulary, Vocabulary] | None:
    """Train the vectors that are missing, if both languages can have some, and keep `limit`."""
    inputs, progress = resources.inputs, resources.progress
    sizes = [
        len(text.lemmas.tokens) for text, own in zip(inputs.texts, vectors, strict=True) if not own
    ]
    if min(sizes, default=FEWEST_TOKENS) < FEWEST_TOKENS:
        problem = f"vectors need {FEWEST_TOKENS:,} words a language, not {min(sizes):,}"
        if not (inputs.encoder or inputs.has_parallel or inputs.pivots):
            raise InputError(f"{problem}; give more text, `parallel` text or an `encoder`.")
        logger.info("The other evidence decides: %s.", problem)
        return None
    if sizes and inputs.encoder:
        # All at once, so that the model and the training are never in memory together.
        asked = [*map(fold, inputs.words), *by_source(inputs.seeds)]
        inputs.encoder(
            [*resources.source.words, *asked, *resources.source.lemmatize(asked)], progress
        )
        unload()
    source, target = (
        own or select_vocabulary(lemma_vectors(text, seed, progress), None, side, progress)
        for own, text, side in zip(vectors, inputs.texts, ("source", "target"), strict=True)
    )
    return replace(source, rows=source.rows[:limit]), replace(target, rows=target.rows[:limit])


def _find_seeds(
    pool: CandidatePool, is_barred: Callable[[str], bool], progress: Progress
) -> list[Pair]:
    """Take the surest translations of the frequent words, with each target used only once."""
    words = [w for w in pool.source.words[:_WORDS_SEARCHED_FOR_SEEDS] if not is_barred(w)]
    estimate, best = Ranker(), list[tuple[float, int]]()
    for shortlist in pool.shortlists(words, SHORTLIST, progress):
        is_backed = np.array([bool({*row[0]} - {"spelling"}) for row in pool.evidence(shortlist)])
        confidences = estimate(shortlist)[:, 0] * is_backed
        best += zip(confidences.tolist(), shortlist.candidates[:, 0].tolist(), strict=True)
    found: dict[int, str] = {}
    for (confidence, index), word in sorted(zip(best, words, strict=True), reverse=True):
        if confidence and len(found) < _MOST_FOUND:
            found.setdefault(index, word)
    logger.info("Found %s seed pairs for the mapping in the other evidence.", f"{len(found):,}")
    return [(word, pool.target.words[index]) for index, word in found.items()]
