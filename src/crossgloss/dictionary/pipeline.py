"""The one way from inputs to entries: lexicons, candidates, a ranker, and its ranking."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from crossgloss.core.arrays import Floats
from crossgloss.core.options import takes
from crossgloss.core.progress import Progress, no_progress
from crossgloss.dictionary.candidates.base import Resources
from crossgloss.dictionary.candidates.mapped import MappedVectors
from crossgloss.dictionary.candidates.shortlist import SHORTLIST, CandidatePool
from crossgloss.dictionary.entry import (
    Candidate,
    Decisions,
    Entry,
    Pair,
    by_source,
    unrejected,
)
from crossgloss.dictionary.formats.decisions import as_decisions
from crossgloss.dictionary.formats.pairs import Pairs, as_pairs
from crossgloss.dictionary.gathering import gather_resources, map_vectors, pool_generators
from crossgloss.dictionary.inputs import open_bilingual, read_inputs
from crossgloss.dictionary.lexicon import NONE
from crossgloss.dictionary.mapping.mapping import Mapping
from crossgloss.dictionary.mapping.options import MappingOptions, Retrieval, TopOptions
from crossgloss.dictionary.mapping.vocabulary import (
    Vocabulary,
    select_vocabularies,
)
from crossgloss.dictionary.options import EvidenceOptions
from crossgloss.dictionary.ranker import Ranker, refit_ranker
from crossgloss.files.opening import FilePath
from crossgloss.models.encoder import EncoderSource
from crossgloss.text.words import fold
from crossgloss.vectors.vectors import VectorSource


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
        bilingual = open_bilingual(evidence, encoding)
        inputs = read_inputs(bilingual, loaded.known if loaded else pairs, encoding, progress)
        if loaded:
            sides = loaded.source, loaded.target
        else:
            sides = select_vocabularies(source, target, fitting, progress)
        resources = gather_resources(inputs, sides, max_words, progress)
        return learn_translator(resources, sides, fitting, decisions=review, stored=loaded)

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
    resources: Resources,
    vectors: Sequence[Vocabulary | None],
    options: MappingOptions,
    *,
    decisions: Decisions | None = None,
    examined: Decisions | None = None,
    stored: Mapping | None = None,
    is_unseen: Callable[[str], bool] = lambda word: False,
    seed: int = 0,
) -> Translator:
    """Run the pipeline from the lexicons to the ranker, for `build`, `draft` and `evaluate` alike.

    Args:
        resources: What `gather_resources` gives.
        vectors: Of each language. Those that are missing are trained, if there is text enough.
        options: How the vectors are mapped.
        decisions: A review, which changes the seeds.
        examined: The part of it from which the ranker learns; by default, all.
        stored: A mapping to use, with its ranker, in place of fitting one.
        is_unseen: Tells a test word, which never becomes a seed.
        seed: Of the training of vectors.
    """
    decisions, progress = decisions or {}, resources.progress
    known = unrejected(resources.inputs.seeds, decisions)
    pool = pool_generators(resources)
    mapping = stored or map_vectors(resources, pool, vectors, options, decisions, is_unseen, seed)
    if mapping:
        mapped = MappedVectors(mapping, pool.target, progress)
        pool = replace(pool, generators=[mapped, *pool.generators])
    ranker = Ranker.parse(stored.ranker) if stored and stored.ranker else None
    if ranker is None:
        ranker = refit_ranker(pool, known, decisions if examined is None else examined, progress)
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
    # A draft offers only the likelier of `try` and `trying`.
    kinds = pool.target.lemmas if pool.target.tagger else pool.target.words
    shortlists = pool.held_out if held_out else pool.shortlists
    for shortlist in shortlists(words, max(top, SHORTLIST), progress):
        confidences, evidence = translator.ranker(shortlist), pool.evidence(shortlist)
        orders = np.argsort(-confidences, axis=1, kind="stable").tolist()
        indices, cosines = shortlist.candidates.tolist(), shortlist["vectors.cosine"].tolist()
        for at, word in enumerate(shortlist.words):
            best: dict[str, int] = {}
            for k in (k for k in orders[at] if indices[at][k] != NONE):
                best.setdefault(kinds[indices[at][k]], k)
            targets = {k: pool.target.words[indices[at][k]] for k in [*best.values()][:top]}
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
