"""Translate from all the evidence at once."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from crossgloss.core.arrays import Floats
from crossgloss.core.options import takes
from crossgloss.core.progress import Progress, no_progress
from crossgloss.dictionary.candidates.base import NONE, EvidenceKind, Inventory
from crossgloss.dictionary.candidates.encoder import EncodedWords
from crossgloss.dictionary.candidates.mapped import MappedVectors
from crossgloss.dictionary.candidates.parallel import aligned_words
from crossgloss.dictionary.candidates.pivots import pivoted_words
from crossgloss.dictionary.candidates.shortlist import SHORTLIST, Pool
from crossgloss.dictionary.candidates.spelling import Spelling
from crossgloss.dictionary.decisions import Decisions, as_decisions
from crossgloss.dictionary.entries import Candidate, Entry
from crossgloss.dictionary.formats.pairs import Pair, Pairs, as_pairs, fold_pair
from crossgloss.dictionary.mapping.mapping import Mapping, learn_mapping
from crossgloss.dictionary.mapping.vocabulary import Vocabulary, select_vocabularies
from crossgloss.dictionary.materials import Materials
from crossgloss.dictionary.options import EvidenceOptions, MappingOptions, Retrieval, TopOptions
from crossgloss.dictionary.ranking.ranker import Ranker
from crossgloss.dictionary.ranking.training import find_seeds, learn_ranker, trust_in
from crossgloss.files.opening import FilePath
from crossgloss.models.encoder import EncoderSource
from crossgloss.text.words import fold
from crossgloss.vectors.vectors import VectorSource

logger = logging.getLogger(__name__)

# With fewer seed words that have vectors, the other evidence is asked for more.
_ENOUGH_FOR_A_MAPPING = 1000


@dataclass(frozen=True, eq=False, repr=False)
class Translator:
    """Mapped vectors, parallel text, pivots, an encoder and spelling, under one ranker.

    Attributes:
        mapping: The mapping of the vectors, if there are any. Saving it saves the ranker too.
        known: Every seed pair.
    """

    pool: Pool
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
        """Gather the evidence, and learn from the seeds how to weigh it.

        Args:
            source: The vectors of the language to translate from.
            target: Those of the other.
            seeds: Known translations. With an encoder, parallel text or pivots they may be left
                out, and the confidence is then an estimate.
            stored: A saved mapping to use, with its ranker, in place of fitting one.
            decisions: A review. Pairs that it accepts join the seeds, and those rejected leave.
            encoding: Of parallel text that is not UTF-8.
            progress: Called with a `Step` as the work goes on.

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
        pairs, decided = as_pairs(seeds, evidence.languages), as_decisions(decisions)
        rejected = {fold_pair(pair) for pair, is_right in decided.items() if not is_right}
        pairs = [pair for pair in pairs if fold_pair(pair) not in rejected]
        loaded = None if stored is None else Mapping.load(stored, source, target)
        materials = Materials.read(evidence, progress, encoding)
        if loaded:
            sides, pairs = (loaded.source, loaded.target), list(loaded.known)
        else:
            sides = select_vocabularies(source, target, fitting, progress)
        accepted = [pair for pair, is_right in decided.items() if is_right]
        return learn_translator(
            sides, pairs, materials, fitting, progress, accepted=accepted, stored=loaded
        )

    @property
    def headwords(self) -> Sequence[str]:
        """The source words that some evidence speaks of, the most frequent first."""
        return list(self.pool.sources.spellings.values())

    @property
    def evidence(self) -> tuple[str, ...]:
        """The kinds of evidence in use."""
        return tuple(kind.name for kind in self.pool.evidence if kind.name != "forms")

    def cosine(self, source: str, target: str) -> float | None:
        """Compare two words' mapped vectors, if both have one."""
        return self.mapping.cosine(source, target) if self.mapping else None

    def translate(
        self, words: str | Iterable[str], *, top: int = 5, progress: Progress = no_progress
    ) -> list[Entry]:
        """Make an entry for each word or phrase, with its `top` candidates by confidence."""
        words = [words] if isinstance(words, str) else list(words)
        return [entry for entry, _ in self.described(words, TopOptions(top=top).top, progress)]

    def described(
        self, words: Sequence[str], top: int, progress: Progress
    ) -> Iterator[tuple[Entry, Floats]]:
        """Yield each word's entry, with a row of the ranker's features for each candidate."""
        targets = list(self.pool.targets.spellings.values())
        asked = iter(words)
        for shortlist in self.pool.shortlists(
            list(map(fold, words)), max(top, SHORTLIST), progress
        ):
            confidences, backers = self.ranker(shortlist), shortlist.backers()
            orders = np.argsort(-confidences, axis=1, kind="stable")[:, :top].tolist()
            columns = (
                each.tolist() for each in (shortlist.candidates, shortlist["vectors.cosine"])
            )
            for at, (order, places, cosines) in enumerate(zip(orders, *columns, strict=True)):
                word = next(asked)
                known = self._known.get(fold(word), ())
                order = [k for k in order if places[k] != NONE]
                candidates = tuple(
                    Candidate(
                        targets[places[k]],
                        None if np.isnan(cosines[k]) else cosines[k],
                        float(confidences[at, k]),
                        "seed" if self.pool.targets.words[places[k]] in known else "",
                        backers[at][k],
                    )
                    for k in order
                )
                frequency = self.mapping.entry(word, ()).frequency if self.mapping else None
                yield Entry(word, candidates, frequency, bool(known)), shortlist.values[at, order]

    @cached_property
    def _known(self) -> dict[str, set[str]]:
        known = defaultdict(set)
        for source, target in map(fold_pair, self.known):
            known[source].add(target)
        return dict(known)

    def __repr__(self) -> str:
        return f"<Translator: {', '.join(self.evidence)}>"


def learn_translator(
    sides: tuple[Vocabulary, Vocabulary] | None,
    pairs: Sequence[Pair],
    materials: Materials,
    options: MappingOptions,
    progress: Progress,
    *,
    inventories: tuple[Inventory, Inventory] | None = None,
    accepted: Sequence[Pair] = (),
    is_unseen: Callable[[str], bool] = lambda word: False,
    stored: Mapping | None = None,
) -> Translator:
    """Do the work of `Translator.fit`. A word that `is_unseen` never becomes a seed."""
    if inventories is None:
        materials = materials.with_phrases(([source for source, _ in pairs], ()))
        as_lemmas = materials.wants_lemmas(pairs)
        if as_lemmas:
            logger.info("The seeds' translations are lemmas, so the candidates are lemmas too.")
        ranked = [side.words for side in sides] if sides else [(), ()]
        sources = materials.inventory(0, ranked[0], lemmas=False)
        commonest = list(sources.spellings.values())[: options.max_words]
        sources = Inventory.of(
            [*commonest, *(s for p in materials.pivots for s, _ in p[0])], sources.lemmatize
        )
        targets = materials.inventory(1, ranked[1], lemmas=as_lemmas)
    else:
        (sources, targets), as_lemmas = inventories, True
    evidence = _gather(materials, sources, targets, as_lemmas, progress)
    pool, mapping = Pool(evidence, sources, targets, 0), stored
    if sides and mapping is None:
        usable = {fold(s) for s, t in pairs if None not in (sides[0].place(s), sides[1].place(t))}
        found: list[Pair] = []
        if len(usable) < _ENOUGH_FOR_A_MAPPING and len(evidence) > 1:
            listed = {fold(source) for source, _ in pairs}
            found = find_seeds(pool, lambda word: word in listed or is_unseen(word), progress)
        unseen = np.flatnonzero([is_unseen(fold(word)) for word in sides[0].words])
        fitted = [*pairs, *accepted, *found]
        mapping = learn_mapping(*sides, fitted, options, unseen=unseen, progress=progress)
    if mapping:
        vectors = MappedVectors.of(mapping, targets, progress)
        pool = Pool([vectors, *evidence], sources, targets, trust_in(vectors, targets))
    if stored and stored.ranker:
        ranker = Ranker.parse(stored.ranker)
    else:
        ranker = learn_ranker(pool, pairs, progress)
    mapping = mapping and replace(mapping, known=tuple(pairs), ranker=ranker.dump())
    return Translator(pool, ranker, mapping, tuple(pairs))


def _gather(
    materials: Materials,
    sources: Inventory,
    targets: Inventory,
    as_lemmas: bool,
    progress: Progress,
) -> list[EvidenceKind]:
    evidence: list[EvidenceKind] = []
    if materials.encoder:
        evidence.append(EncodedWords(materials.encoder, sources, targets, progress))
    if text := materials.parallel:
        evidence.append(aligned_words("parallel", text, targets, progress, sources.lemmatize))
        if not as_lemmas and any(materials.lemmatizers):
            evidence.append(aligned_words("forms", text, targets, progress))
    if materials.pivots:
        evidence.append(pivoted_words(materials.pivots, targets))
    return [*evidence, Spelling(targets)]
