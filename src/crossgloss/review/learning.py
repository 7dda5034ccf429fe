"""Read the texts, train what is missing, and weigh the evidence for a draft."""

import logging
from collections.abc import Iterator, Sequence

from crossgloss.core.errors import InputError
from crossgloss.core.progress import Progress
from crossgloss.dictionary.articles import PartOfSpeech
from crossgloss.dictionary.candidates.base import Inventory
from crossgloss.dictionary.examples import ExampleFinder
from crossgloss.dictionary.formats.pairs import (
    Pair,
)
from crossgloss.dictionary.lemma_vectors import FEWEST_TOKENS, lemma_vectors
from crossgloss.dictionary.lexicon import LemmaText
from crossgloss.dictionary.mapping.vocabulary import Vocabulary, select_vocabularies
from crossgloss.dictionary.materials import Materials, Tap
from crossgloss.dictionary.options import MappingOptions
from crossgloss.dictionary.texts import TextCollector, paths_of, source_name
from crossgloss.dictionary.translator import learn_translator
from crossgloss.dictionary.word_alignment import SentencePairs
from crossgloss.files.opening import FilePath
from crossgloss.models.encoder import unload
from crossgloss.review.draft_options import DraftOptions
from crossgloss.review.writing import ArticleWriter
from crossgloss.text.language_id import STREAM_SAMPLE, Identification
from crossgloss.text.words import fold
from crossgloss.vectors.vectors import Vectors, as_vectors

logger = logging.getLogger(__name__)

FEWEST_TARGETS = 30_000

_VECTORS_USED, _VECTORS_MAPPED = 80_000, 50_000


def learn(
    options: DraftOptions,
    pairs: Sequence[Pair],
    tagged: dict[Pair, PartOfSpeech],
    wanted: Sequence[str] | None,
    progress: Progress,
) -> tuple[ArticleWriter, list[str]]:
    """Make all that writes the articles, and list the headwords."""
    languages = list(options.languages or ())
    collectors = [TextCollector(keeps_sentences=True), TextCollector(keeps_sentences=False)]
    materials = Materials.read(options, progress, options.encoding, _tap(collectors))
    listed = [[pair[side] for pair in pairs] for side in (0, 1)]
    listed[0] += wanted or ()
    limits = options.max_words, max(FEWEST_TARGETS, options.max_words * 3 // 2)
    lexicons, vectors, inventories = [], [], []
    for side, (texts, given) in enumerate(
        [(options.source, options.source_vectors), (options.target, options.target_vectors)]
    ):
        collectors[side].read(paths_of(texts), options.encoding, progress)
        lemmatize = materials.lemmatizers[side]
        lexicon = LemmaText.of(languages[side], lemmatize, collectors[side].finish(), listed[side])
        loaded = None if given is None else as_vectors(given, max_words=_VECTORS_USED)
        if loaded:
            Identification(loaded.words[:STREAM_SAMPLE]).require(
                languages[side], "the vectors' vocabulary", None
            )
        lemmas = lexicon.usable(loaded.words if loaded else (), limits[side], progress)
        from_pivots = [word for pivot in materials.pivots for word, _ in pivot[side]]
        reserve = lemmatize.reserve(lemmas) if side and materials.encoder else ()
        # With no text of the source language, the words that are asked for stand for it.
        words = [*lemmas, *from_pivots, *reserve] or ([] if side else listed[0])
        inventories.append(Inventory.of(words if side else words[: limits[side]], lemmatize))
        lexicons.append(lexicon)
        vectors.append(loaded)
    if not inventories[1].words or not (inventories[0].words or wanted):
        raise InputError("found no words of one language; check `languages` and their order.")
    if materials.encoder:
        # All at once, so that the model and the vectors are never in memory together.
        seeds = [*map(fold, listed[0]), *lexicons[0].lemmatize(map(fold, listed[0]))]
        for batch in filter(None, (inventories[0].words, inventories[1].words, seeds)):
            materials.encoder(batch, progress)
        unload()
    sides = _vocabularies(lexicons, vectors, materials, options.seed, progress)
    by_lemma = (
        lexicon.lemmatize(fold(p[side]) for p in pairs) for side, lexicon in enumerate(lexicons)
    )
    translator = learn_translator(
        sides,
        list(dict.fromkeys(zip(*by_lemma, strict=True))),
        materials.with_phrases((lexicons[0].phrases, lexicons[1].phrases)),
        MappingOptions(),
        progress,
        inventories=(inventories[0], inventories[1]),
    )
    asked = inventories[0].spellings.values() if wanted is None else wanted
    headwords = Inventory.of(
        [*(listed[0] if wanted is None else ()), *asked], lexicons[0].lemmatize
    )
    examples = ExampleFinder(lexicons[0], collectors[0].quotable, lexicons[1].lemmatize)
    writer = ArticleWriter(lexicons[0], lexicons[1], translator, examples, pairs, tagged)
    return writer, list(headwords.spellings.values())


def _tap(collectors: Sequence[TextCollector]) -> Tap:
    """Parallel text is text of both languages too, and the best source of examples."""
    seen: set[int] = set()

    def tapped(path: FilePath, pairs: SentencePairs) -> Iterator[tuple[int, str, str]]:
        name = source_name(path)
        for line, left, right in pairs:
            if hash(left) not in seen:
                seen.add(hash(left))
                collectors[0].add(left, name, right.strip() or None)
                collectors[1].add(right, name)
            yield line, left, right

    return tapped


def _vocabularies(
    lexicons: Sequence[LemmaText],
    given: Sequence[Vectors | None],
    materials: Materials,
    seed: int,
    progress: Progress,
) -> tuple[Vocabulary, Vocabulary] | None:
    """Train the vectors that are missing, if both languages can have some."""
    sizes = [len(lexicon.lemmas.tokens) for lexicon in lexicons]
    if all(vectors or size >= FEWEST_TOKENS for vectors, size in zip(given, sizes, strict=True)):
        source, target = (
            vectors or lemma_vectors(lexicon, seed, progress)
            for vectors, lexicon in zip(given, lexicons, strict=True)
        )
        return select_vocabularies(
            source, target, MappingOptions(max_words=_VECTORS_MAPPED), progress
        )
    problem = f"vectors need {FEWEST_TOKENS:,} words a language, not {min(sizes):,}"
    if not (materials.encoder or materials.parallel or materials.pivots):
        raise InputError(f"{problem}; give more text, `parallel` text or an `encoder`.")
    logger.info("The other evidence decides: %s.", problem)
    return None
