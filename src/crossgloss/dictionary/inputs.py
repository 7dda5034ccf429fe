"""The pipeline's first stage: read, tokenise and lemmatise what the user has, each of it once."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from os import PathLike

from crossgloss.core.errors import InputError
from crossgloss.core.progress import Progress
from crossgloss.dictionary.entry import Pair
from crossgloss.dictionary.formats.pairs import TaggedPairs, as_pairs
from crossgloss.dictionary.lemma_text import LemmaText
from crossgloss.dictionary.options import EvidenceOptions
from crossgloss.dictionary.sentence_pairs import ParallelFile, split_pairs
from crossgloss.dictionary.texts import Quotable, TextCollector, collect_parallel, paths_of
from crossgloss.files.opening import FilePath, require_file
from crossgloss.models.encoder import Encoder
from crossgloss.readers.corpora.parallel import read_parallel
from crossgloss.text.lemmas import Lemmatizer


@dataclass(frozen=True, eq=False)
class Inputs:
    """All that a dictionary is made from, but for the word vectors.

    Attributes:
        texts: The source and the target language's text. The parallel text is a part of both.
        quotable: The source sentences that may serve as examples.
        seeds: The known translations.
        words: The headwords that were asked for.
        pivots: Dictionaries from the source, and from the target, into the same third language.
        encoder: A multilingual encoder.
        is_draft: Headwords and translations are to be real lemmas and phrases, and not any forms.
    """

    texts: tuple[LemmaText, LemmaText]
    quotable: Sequence[Quotable]
    seeds: Collection[Pair]
    words: Sequence[str]
    pivots: Sequence[tuple[TaggedPairs, TaggedPairs]]
    encoder: Encoder | None
    is_draft: bool

    @property
    def has_parallel(self) -> bool:
        """Whether there are translated sentences."""
        return bool(self.texts[0].parallel.words)


def read_inputs(
    options: EvidenceOptions,
    seeds: Collection[Pair],
    encoding: str | None,
    progress: Progress,
    *,
    corpora: Sequence[Sequence[FilePath]] = ((), ()),
    words: Sequence[str] = (),
    is_draft: bool = False,
) -> Inputs:
    """Check every file and fetch the encoder, and only then read the texts."""
    for path in paths_of(options.parallel):
        require_file(path)
    if any(isinstance(two, str | PathLike) or len(two) != 2 for two in options.pivots):
        raise InputError("each of `pivots` is two dictionaries: source-pivot, target-pivot.")
    source, target = languages = options.languages or (None, None)
    pivots = [
        (as_pairs(left, (source, None), encoding), as_pairs(right, (target, None), encoding))
        for left, right in options.pivots
    ]
    files = [_opened(path, options.languages, encoding) for path in paths_of(options.parallel)]
    encoder = None
    if options.has_encoder:
        encoder = Encoder(options.encoder, options.device, options.cluster)
        encoder.fetch()

    collectors = TextCollector(keeps_sentences=is_draft), TextCollector(keeps_sentences=False)
    collect_parallel(split_pairs(files, progress), *collectors)
    translated = len(collectors[0].ids)

    def analysed(side: int, listed: Sequence[str], *, finds_phrases: bool) -> LemmaText:
        collectors[side].read(corpora[side], encoding, progress)
        typed, lemmatize = collectors[side].ids.finish(), Lemmatizer(languages[side])
        return LemmaText.of(
            typed, lemmatize, listed, translated=translated, finds_phrases=finds_phrases
        )

    texts = (
        analysed(0, [*(word for word, _ in seeds), *words], finds_phrases=is_draft),
        analysed(1, [word for _, word in seeds], finds_phrases=True),
    )
    return Inputs(texts, collectors[0].quotable, seeds, words, pivots, encoder, is_draft)


def _opened(path: FilePath, languages: Sequence[str] | None, encoding: str | None) -> ParallelFile:
    """Read the first pair now, since a reader tests the file's languages before it gives that."""
    pairs = iter(read_parallel(path, languages=languages, encoding=encoding))
    return path, chain(list(islice(pairs, 1)), pairs)
