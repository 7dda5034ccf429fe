"""Keep a draft's analysed texts, alignments and lexicons, so that a rerun reads no text."""

import hashlib
import logging
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.metadata import version
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from crossgloss.core.errors import InputError
from crossgloss.core.logs import noted_warnings
from crossgloss.core.progress import Progress
from crossgloss.dictionary.candidates.base import Resources
from crossgloss.dictionary.formats.pairs import TaggedPairs
from crossgloss.dictionary.gathering import gather_resources
from crossgloss.dictionary.inputs import Bilingual, Inputs, Material, read_inputs
from crossgloss.dictionary.lexicon import Lexicon
from crossgloss.dictionary.mapping.vocabulary import Vocabulary
from crossgloss.dictionary.morphology.lemma_text import LemmaText, bare
from crossgloss.dictionary.morphology.lemmatizer import Learnt, Lemmatizer
from crossgloss.dictionary.morphology.tagger import Tagger
from crossgloss.dictionary.sentence_store import SentenceStore
from crossgloss.dictionary.token_file import Tier, TokenFile
from crossgloss.dictionary.word_alignment import Links
from crossgloss.dictionary.word_classes import WordClasses
from crossgloss.files.cache import ANALYSES, cache_key
from crossgloss.files.manifest import write_manifest
from crossgloss.files.mapped_arrays import read_tree, write_tree
from crossgloss.files.output import replacing_folder
from crossgloss.readers.corpora.corpus import corpus_files
from crossgloss.text.hunspell import installed_speller
from crossgloss.text.token_ids import TokenIds
from crossgloss.text.words import fold

logger = logging.getLogger(__name__)

_KIND = "analysis"
_WORTH_KEEPING = 100_000


@dataclass(frozen=True)
class DraftSources:
    """All that a draft's analysis follows from. A review is no part of it."""

    bilingual: Bilingual
    seeds: TaggedPairs
    materials: tuple[Material, Material]
    vectors: Sequence[Vocabulary | None]
    headwords: int
    encoding: str | None
    pretokenized: bool

    @cached_property
    def key(self) -> str | None:
        """Hash it all. There is no key if a text is a pipe, which can be read only once."""
        texts = [[path for path, _ in self.bilingual.files], *(m.corpora for m in self.materials)]
        if not all(Path(path).is_file() or Path(path).is_dir() for path in chain(*texts)):
            return None
        contents = [[(str(p), *map(_hashed, corpus_files(p))) for p in each] for each in texts]
        spellers = [installed_speller(code or "") for code in self.bilingual.languages]
        return cache_key(
            *(_code(), contents, [each and each.key for each in spellers], self.seeds),
            *(self.bilingual.languages, self.bilingual.pivots, bool(self.bilingual.encoder)),
            *(self.headwords, self.encoding, self.pretokenized),
            *((each.annotations, each.words) for each in self.materials),
            *(side and cache_key(side.words, side.vectors.matrix) for side in self.vectors),
        )


def analyse(sources: DraftSources, progress: Progress) -> Resources:
    """Take the analysis from the cache, or else make it and put it there."""
    key = sources.key
    # A cache that is absent, damaged or full costs time, and never the run.
    with suppress(EOFError, OSError, ValueError):
        if key:
            kept = read_tree(ANALYSES.use(key))
            logger.info("These texts were analysed by an earlier run.")
            for warning in kept["warnings"]:
                logger.warning("%s", warning)
            return _resources(kept, sources, progress)
    if encoder := sources.bilingual.encoder:
        # A model's first loading takes gigabytes, which are free while no text is in memory.
        encoder.prepare()
    with noted_warnings() as warnings:
        inputs = read_inputs(
            *(sources.bilingual, sources.seeds, sources.encoding, progress),
            draft=sources.materials,
            pretokenized=sources.pretokenized,
        )
        resources = gather_resources(inputs, sources.vectors, sources.headwords, progress)
    _ask_ahead(resources.source, [*resources.source.words, *(word for word, _ in inputs.seeds)])
    _ask_ahead(resources.target, [*resources.target.words, *(word for _, word in inputs.seeds)])
    if key and sum(len(text.tokens) for text in inputs.texts) >= _WORTH_KEEPING:
        with suppress(InputError, OSError), replacing_folder(ANALYSES.use(key), _KIND) as folder:
            write_tree(folder, _tree(resources) | {"warnings": warnings})
            write_manifest(folder, _KIND, ANALYSES.format, {})
    return resources


def _hashed(path: Any) -> tuple[str, str]:
    with Path(path).open("rb") as file:
        return Path(path).name, hashlib.file_digest(file, "sha256").hexdigest()


@cache
def _code() -> str:
    """Name the code and the word lists, since another version would analyse otherwise."""
    files = sorted(Path(__file__).parents[1].rglob("*.py"))
    return cache_key([*map(_hashed, files)], version("simplemma"))


def _ask_ahead(lexicon: Lexicon, spelt: Iterable[str]) -> None:
    """Have the lemmatiser and the tagger answer what ranking will ask, so that it is kept too."""
    words = list(map(fold, spelt))
    lexicon.lemmatize([*words, *map(bare, words)])
    if lexicon.tagger:
        lexicon.tagger(words)


def _tree(resources: Resources) -> dict[str, Any]:
    inputs = resources.inputs
    sides = zip(inputs.texts, (resources.source, resources.target), strict=True)
    return {
        "sides": [_side_tree(*side) for side in sides],
        "links": {name: _links_tree(links) for name, links in inputs.links.items()},
        "sentences": vars(inputs.sentences),
        "quotable": inputs.quotable,
        "seeds": [(*pair, tag) for pair, tag in inputs.seeds.items()],
        "spans": [(*pair, count) for pair, count in resources.spans.items()],
    }


def _resources(tree: dict[str, Any], sources: DraftSources, progress: Progress) -> Resources:
    sides = zip(tree["sides"], sources.bilingual.languages, sources.materials, strict=True)
    (source, left), (target, right) = (_side(*each) for each in sides)
    inputs = Inputs(
        texts=(source.text, target.text),
        links={name: _links(links) for name, links in tree["links"].items()},
        sentences=SentenceStore(**tree["sentences"]),
        quotable=tree["quotable"],
        seeds={(word, translation): tag for word, translation, tag in tree["seeds"]},
        words=sources.materials[0].words,
        pivots=sources.bilingual.pivots,
        encoder=sources.bilingual.encoder,
        classes=WordClasses(source, target),
    )
    spans = {(word, phrase): count for word, phrase, count in tree["spans"]}
    return Resources(inputs, left, right, spans, progress)


def _side_tree(text: LemmaText, lexicon: Lexicon) -> dict[str, Any]:
    tagger = lexicon.tagger
    assert tagger is not None
    return {
        "learnt": text.lemmatize.learnt(),
        "tokens": vars(text.tokens),
        "tiers": [(tier.words, tier.of) for tier in (text.forms, text.lemmas)],
        "text": (text.is_sure, text.has_capital, text.capitals, text.files, text.translated),
        "tagger": (
            tagger.told,
            tagger.weights,
            [*tagger.tagged],
            np.array([*tagger.tagged.values()]),
        ),
        "spellings": lexicon.spellings,
    }


def _side(tree: dict[str, Any], language: str | None, own: Material) -> tuple[Tagger, Lexicon]:
    lemmatize = Lemmatizer(language, own.annotations, learnt=Learnt(*tree["learnt"]))
    tokens = TokenFile(**tree["tokens"])
    forms, lemmas = (Tier(tokens, *tier) for tier in tree["tiers"])
    text = LemmaText(lemmatize, forms, lemmas, *tree["text"])
    told, weights, words, rows = tree["tagger"]
    tagger = Tagger(text, told, own.vectors, weights, dict(zip(words, rows, strict=True)))
    return tagger, Lexicon([*tree["spellings"]], tree["spellings"], lemmatize, True, tagger)


def _links_tree(links: Links) -> dict[str, Any]:
    texts = {"source": links.source, "target": links.target}
    return vars(links) | {side: (t.words, t.tokens, t.ends) for side, t in texts.items()}


def _links(tree: dict[str, Any]) -> Links:
    texts: dict[str, Any] = {side: TokenIds(*tree[side]) for side in ("source", "target")}
    return Links(**tree | texts)
