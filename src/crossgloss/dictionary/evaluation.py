"""Score translations against a test dictionary."""

import logging
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from crossgloss.core.errors import InputError
from crossgloss.core.options import takes
from crossgloss.core.progress import Progress, no_progress
from crossgloss.dictionary.cutoffs import entry_cutoff, passes
from crossgloss.dictionary.entry import Entry, Pair, by_source
from crossgloss.dictionary.formats.pairs import Pairs, as_pairs
from crossgloss.dictionary.gathering import gather_resources
from crossgloss.dictionary.inputs import open_bilingual, read_inputs
from crossgloss.dictionary.lexicon import first_spellings
from crossgloss.dictionary.mapping.learning import PAPER_SEEDS
from crossgloss.dictionary.mapping.mapping import Mapping, learn_mapping
from crossgloss.dictionary.mapping.options import MappingOptions, Retrieval
from crossgloss.dictionary.mapping.seeds import match_seeds
from crossgloss.dictionary.mapping.vocabulary import Vocabulary, select_vocabularies
from crossgloss.dictionary.options import CutoffOptions, EvidenceOptions
from crossgloss.dictionary.pipeline import Translator, learn_translator
from crossgloss.dictionary.scores import RANKS, Cutoff, DictionaryEvaluation, Score
from crossgloss.files.opening import FilePath
from crossgloss.models.encoder import EncoderSource
from crossgloss.text.words import fold
from crossgloss.vectors.scoring.shares import share
from crossgloss.vectors.vectors import VectorSource

logger = logging.getLogger(__name__)

_PAPER_TEST_WORDS = 1000
_COSINES = (0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2)
_PRECISIONS = (0.9, 0.8, 0.7, 0.6, 0.5)

Gold = dict[str, list[str]]


@takes(CutoffOptions, MappingOptions, EvidenceOptions)
def evaluate_dictionary(
    source: VectorSource,
    target: VectorSource,
    seeds: Pairs = (),
    *,
    test: Pairs | None = None,
    min_cosine: float | None = None,
    min_precision: float | None = None,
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
    encoding: str | None = None,
    progress: Progress = no_progress,
) -> DictionaryEvaluation:
    """Learn from seed pairs, and score the translations of other words.

    Args:
        source: The vectors of the language to translate from.
        target: Those of the other.
        seeds: Known translations: a file, or pairs of a source and a target word.
        test: Pairs to score on. Without them the seeds are split as in the paper: the 5,000 most
            frequent source words and then the next 1,000, or five to one if there are fewer.
        encoding: Of parallel text that is not UTF-8.

    Returns:
        The precision at ranks 1, 5 and 10, and under each cut-off.

    Example:
        ```python
        crossgloss.evaluate_dictionary("hu", "en.bin", "seeds.tsv", test="test.tsv").score.precision
        ```
    """
    options, evidence = MappingOptions.among(given := locals()), EvidenceOptions.among(given)
    CutoffOptions.among(given)
    pairs = list(as_pairs(seeds, languages))
    test_pairs = None if test is None else list(as_pairs(test, languages))
    sides = select_vocabularies(source, target, options, progress)
    if test_pairs is None:
        test_pairs, size = _paper_split(pairs, *sides, options.max_seeds or PAPER_SEEDS)
        options = options.model_copy(update={"max_seeds": size})
    gold = gold_of(test_pairs)
    overlap = 0 if test is None else len(by_source(pairs).keys() & gold.keys())
    if overlap:
        logger.warning("%d test words are among the seeds; they are left out of the fit.", overlap)
    training = [pair for pair in pairs if fold(pair[0]) not in gold]
    asked = list(first_spellings(word for word, _ in test_pairs).values())
    fitted: Mapping | Translator
    if evidence.is_wanted:
        inputs = read_inputs(open_bilingual(evidence, encoding), training, encoding, progress)
        resources = gather_resources(inputs, sides, max_words, progress)
        fitted = learn_translator(resources, sides, options, is_unseen=gold.__contains__)
        learnt, kinds, offered = fitted.mapping, fitted.evidence, None
    else:
        unseen = {word: at for word in asked if (at := sides[0].index(word)) is not None}
        if not any(sides[1].index(t) is not None for word in unseen for t in gold[fold(word)]):
            problem = (
                f"none of the {len(gold):,} test words has a vector and a translation with one"
            )
            raise InputError(
                f"{problem}; check the direction (`reverse` swaps it) and `max_words`."
            )
        indices = np.array(list(unseen.values()), np.int64)
        fitted = learnt = learn_mapping(
            *sides, training, options, unseen=indices, progress=progress
        )
        kinds, offered, asked = ("vectors",), sides[1], list(unseen)

    everything = fitted.translate(fitted.headwords, top=1, progress=progress)
    everything = [entry for entry in everything if entry.candidates]
    answers = {fold(entry.source): entry for entry in fitted.translate(asked, top=max(RANKS))}
    tester = Tester(gold, answers, everything, partial(entry_cutoff, everything), offered)
    cosines = sorted({*_COSINES, *([] if min_cosine is None else [min_cosine])}, reverse=True)
    return tester.evaluation(learnt, cosines, min_precision, overlap, kinds)


def gold_of(pairs: Iterable[Pair]) -> Gold:
    """List the translations of each folded test word."""
    return {word: list(targets.values()) for word, targets in by_source(pairs).items()}


@dataclass(frozen=True)
class Tester:
    """Scores a dictionary on test words.

    Attributes:
        gold: The right translations.
        answers: The entry of each folded test word that has one.
        everything: All the entries, which a cut-off thins out.
        cutoff_for: Gives the confidence that a promised precision comes to.
        target: With vectors alone, the words to which a test word must translate to count.
    """

    gold: Gold
    answers: dict[str, Entry]
    everything: Sequence[Entry]
    cutoff_for: Callable[[float], float]
    target: Vocabulary | None = None

    def evaluation(
        self,
        mapping: Mapping | None,
        cosines: Iterable[float],
        min_precision: float | None,
        overlap: int,
        evidence: tuple[str, ...],
    ) -> DictionaryEvaluation:
        """Score all the test words, and those that each cosine and each promise keeps."""
        promised = sorted({*_PRECISIONS, *([min_precision] if min_precision else [])}, reverse=True)
        cuts = {precision: self.cutoff_for(precision) for precision in promised}
        return DictionaryEvaluation(
            mapping,
            self._score(self.gold),
            {name: self._score(variant) for name, variant in _variants(self.gold).items()},
            tuple(Cutoff(*self._kept(cosine, None), cosine=cosine) for cosine in cosines),
            tuple(Cutoff(*self._kept(None, c), promised=p, confidence=c) for p, c in cuts.items()),
            overlap,
            evidence,
        )

    def _score(self, gold: Gold) -> Score:
        ranks = []
        for word, translations in gold.items():
            if self._can_answer(word, translations):
                right = set(map(fold, translations))
                found = enumerate(self.answers[word].candidates, 1)
                ranks.append(next((k for k, c in found if fold(c.target) in right), math.inf))
        return Score(len(gold), len(ranks), {k: sum(rank <= k for rank in ranks) for k in RANKS})

    def _kept(self, *cutoff: float | None) -> tuple[int, Score, float | None]:
        kept = {
            word: entry
            for word, entry in self.answers.items()
            if entry.candidates and passes(entry, *cutoff)
        }
        gold = {word: self.gold[word] for word in kept}
        sure = [kept[w].candidates[0].confidence for w in kept if self._can_answer(w, gold[w])]
        vocabulary = sum(entry.seed or passes(entry, *cutoff) for entry in self.everything)
        return vocabulary, self._score(gold), share(sum(sure), len(sure))

    def _can_answer(self, word: str, translations: Sequence[str]) -> bool:
        target = self.target
        is_offered = target is None or any(target.index(t) is not None for t in translations)
        return word in self.answers and is_offered


def _variants(gold: Gold) -> dict[str, Gold]:
    differing = {
        word: others
        for word, translations in gold.items()
        if (others := [other for other in translations if fold(other) != fold(word)])
    }
    return {
        "first_only": {word: translations[:1] for word, translations in gold.items()},
        "without_identical": differing,
        "first_only_without_identical": {word: others[:1] for word, others in differing.items()},
    }


def _paper_split(
    pairs: Sequence[Pair], source: Vocabulary, target: Vocabulary, wanted: int
) -> tuple[list[Pair], int]:
    """Return the test pairs, and the number of seed words that come before them."""
    seeds, report = match_seeds(pairs, source, target)
    usable = seeds.words
    size = min(wanted, len(usable) - min(_PAPER_TEST_WORDS, math.ceil(len(usable) / 6)))
    if size < 2:
        advice = "Check their direction (`reverse` swaps it), give more `seeds`, or give `test`."
        raise InputError(f"{report}: too few to split. {advice}")
    indexed = [(index, pair) for pair in pairs if (index := source.index(pair[0])) is not None]
    later = sorted({index for index, _ in indexed if index > usable[size - 1]})[:_PAPER_TEST_WORDS]
    logger.info("Testing on the %d words after the %d most frequent seed words.", len(later), size)
    return [pair for index, pair in indexed if later[0] <= index <= later[-1]], size
