"""The pipeline's first stage: read, tokenise, lemmatise and align what the user has, once."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from os import PathLike

import numpy as np

from crossgloss.core.arrays import Longs
from crossgloss.core.errors import InputError
from crossgloss.core.progress import Progress
from crossgloss.dictionary.entry import Pair, PartOfSpeech
from crossgloss.dictionary.formats.pairs import TaggedPairs, as_pairs
from crossgloss.dictionary.morphology.annotations import Annotations
from crossgloss.dictionary.morphology.lemma_text import LemmaText, truecased
from crossgloss.dictionary.morphology.lemmatizer import Lemmatizer
from crossgloss.dictionary.morphology.lexemes import find_lexemes, first_classes, listed_classes
from crossgloss.dictionary.morphology.phrases import PhraseFinder, find_collocations
from crossgloss.dictionary.morphology.tagger import Tagger
from crossgloss.dictionary.options import EvidenceOptions
from crossgloss.dictionary.seed_lemmas import lemmatised_seeds
from crossgloss.dictionary.sentence_pairs import ParallelFile, split_pairs
from crossgloss.dictionary.sentence_store import SentenceStore, SentenceWriter
from crossgloss.dictionary.spans import usual_phrases
from crossgloss.dictionary.texts import TextCollector, collect_parallel, paths_of
from crossgloss.dictionary.token_file import Tier
from crossgloss.dictionary.word_alignment import Links, align_words
from crossgloss.dictionary.word_classes import WordClasses
from crossgloss.files.opening import FilePath, source_name
from crossgloss.models.encoder import Encoder
from crossgloss.readers.corpora.corpus import corpus_files
from crossgloss.readers.corpora.parallel import read_parallel
from crossgloss.text.words import fold
from crossgloss.vectors.vectors import Vectors

_CASED_FORMS = 200_000


@dataclass(frozen=True)
class Material:
    """What a draft has of one language alone, and the `words` that are asked for in it."""

    corpora: Sequence[FilePath] = ()
    annotations: Annotations = field(default_factory=Annotations)
    vectors: Vectors | None = None
    words: Sequence[str] = ()


@dataclass(frozen=True, eq=False)
class Inputs:
    """All that a dictionary is made from, but for the word vectors.

    Attributes:
        texts: The source and the target language's text. The parallel text is a part of both.
        links: The alignment of its `lemmas`, and that of its `forms`, if there is any.
        sentences: In a draft, the source's sentences as they were written.
        quotable: The numbers of those that may serve as examples.
        seeds: The known translations. In a draft they are lemmas.
        words: The headwords that were asked for.
        pivots: Dictionaries from the source, and from the target, into the same third language.
        encoder: A multilingual encoder.
        classes: The parts of speech in a draft, whose words are lexemes and not any forms.
    """

    texts: tuple[LemmaText, LemmaText]
    links: Mapping[str, Links]
    sentences: SentenceStore
    quotable: Longs
    seeds: TaggedPairs
    words: Sequence[str]
    pivots: Sequence[tuple[TaggedPairs, TaggedPairs]]
    encoder: Encoder | None
    classes: WordClasses | None


@dataclass(frozen=True)
class Bilingual:
    """All that joins the two languages, besides seeds. Its parallel `files` are still unread."""

    languages: Sequence[str | None]
    files: Sequence[ParallelFile]
    pivots: Sequence[tuple[TaggedPairs, TaggedPairs]]
    encoder: Encoder | None


def parallel_files(given: FilePath | Sequence[FilePath]) -> list[FilePath]:
    """List the files of parallel text, with those of any folder."""
    return [source_name(file) for path in paths_of(given) for file in corpus_files(path)]


def open_bilingual(options: EvidenceOptions, encoding: str | None) -> Bilingual:
    """Check every file and fetch the encoder, before any long work."""
    paths = parallel_files(options.parallel)
    if any(isinstance(two, str | PathLike) or len(two) != 2 for two in options.pivots):
        raise InputError("each of `pivots` is two dictionaries: source-pivot, target-pivot.")
    languages = options.languages or (None, None)
    pivots = [
        (as_pairs(a, (languages[0], None), encoding), as_pairs(b, (languages[1], None), encoding))
        for a, b in options.pivots
    ]
    files = [_opened(path, options.languages, encoding) for path in paths]
    encoder = None
    if options.has_encoder:
        encoder = Encoder(options.encoder, options.device, options.cluster)
        encoder.fetch()
    return Bilingual(languages, files, pivots, encoder)


def read_inputs(
    bilingual: Bilingual,
    seeds: Collection[Pair],
    encoding: str | None,
    progress: Progress,
    *,
    draft: tuple[Material, Material] | None = None,
    pretokenized: bool = False,
) -> Inputs:
    """Read and analyse the texts."""
    languages, files, pivots = bilingual.languages, bilingual.files, bilingual.pivots
    sentences = SentenceWriter()
    collectors = [TextCollector(kept, pretokenized) for kept in (draft and sentences, None)]
    collect_parallel(split_pairs(files, progress, pretokenized=pretokenized), *collectors)
    translated, materials = len(collectors[0]), draft or (Material(), Material())
    tagged = seeds if isinstance(seeds, dict) else dict.fromkeys(seeds)

    def listed(side: int) -> Iterator[tuple[str, PartOfSpeech | None]]:
        yield from ((pair[side], pos) for pair, pos in tagged.items())
        yield from ((pair[0], pos) for pivot in pivots for pair, pos in pivot[side].items())

    def lemmatised(side: int) -> tuple[LemmaText, set[str]]:
        collector, material = collectors[side], materials[side]
        collector.read(material.corpora, encoding, progress)
        typed, words = truecased(collector.finish(translated)), [word for word, _ in listed(side)]
        lemmatize = Lemmatizer(languages[side], material.annotations, words, _commonest(typed))
        text = LemmaText.of(typed, lemmatize, [*collector.files.values()], translated, progress)
        asked = [*(pair[side] for pair in seeds), *material.words]
        return text, {fold(word) for word in asked if " " in word}

    (source, source_phrases), (target, target_phrases) = lemmatised(0), lemmatised(1)
    target = PhraseFinder(target).joined({*target_phrases, *find_collocations(target)})
    classes = tagger = None
    if draft:
        told = listed_classes(source, listed(0))
        source, tagger = find_lexemes(source, told, source_phrases, target, draft[0].vectors)
    else:
        source = PhraseFinder(source).joined(source_phrases)
    target, links = _aligned(source, target, progress)
    if tagger:
        told = listed_classes(target, listed(1))
        other = Tagger(target, first_classes(told), materials[1].vectors)
        classes = WordClasses.learn(tagger, other, seeds, links)
        tagged = lemmatised_seeds(classes, tagged)
    quotable, words = np.array(collectors[0].quotable, np.int64), materials[0].words
    return Inputs(
        (source, target),
        links,
        sentences.finish(),
        quotable,
        tagged,
        words,
        pivots,
        bilingual.encoder,
        classes,
    )


def _opened(path: FilePath, languages: Sequence[str] | None, encoding: str | None) -> ParallelFile:
    """Read the first pair now, since a reader tests the file's languages before it gives that."""
    pairs = iter(read_parallel(path, languages=languages, encoding=encoding))
    return path, chain(list(islice(pairs, 1)), pairs)


def _commonest(text: Tier) -> list[str]:
    return [
        text.words[at] for at in np.argsort(-text.counts, kind="stable")[:_CASED_FORMS].tolist()
    ]


def _aligned(
    source: LemmaText, target: LemmaText, progress: Progress
) -> tuple[LemmaText, dict[str, Links]]:
    """Align lemmas and forms, once each phrase that is a word's usual translation is one token."""
    if not (count := source.translated):
        return target, {}

    def align(left: Tier, right: Tier) -> Links:
        return align_words(left.head(count), right.head(count), progress, agreeing=True)

    target = PhraseFinder(target).joined(usual_phrases(align(source.lemmas, target.lemmas), target))
    lemmas, forms = align(source.lemmas, target.lemmas), align(source.forms, target.forms)
    return target, {"lemmas": lemmas, "forms": forms}
