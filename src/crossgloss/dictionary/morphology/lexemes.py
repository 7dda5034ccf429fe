"""Take a draft's source text from lemmas to lexemes: words with one part of speech, and phrases."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

import numpy as np

from crossgloss.dictionary.entry import PartOfSpeech
from crossgloss.dictionary.morphology.homographs import split_homographs, split_nouns
from crossgloss.dictionary.morphology.lemma_text import LemmaText, bare
from crossgloss.dictionary.morphology.particles import join_particles
from crossgloss.dictionary.morphology.phrases import (
    PhraseFinder,
    annotated_phrases,
    find_collocations,
)
from crossgloss.dictionary.morphology.tagger import Labels, Tagger, hunspells_classes
from crossgloss.dictionary.morphology.translated_text import TranslatedText
from crossgloss.text.words import fold
from crossgloss.vectors.vectors import Vectors

Listed = Mapping[str, Collection[PartOfSpeech]]
"""The parts of speech that the user's files give each folded lemma, the commonest first."""

_LEMMAS_TAGGED = 40_000
_LEAST_ANNOTATED_SHARE = 0.1
_CONTENT = ("noun", "verb", "adjective", "adverb")


def listed_classes(text: LemmaText, tagged: Iterable[tuple[str, PartOfSpeech | None]]) -> Listed:
    """Gather what the treebanks say, then the `tagged` words, and above all the lemma table."""
    annotations, listed = text.lemmatize.annotations, {}
    for lemma, counts in annotations.classes().items():
        # A common word is tagged as a name inside one, as in `Ministry of Defence`.
        found = [p for p, _ in counts.most_common() if p != "proper noun" or lemma in text.capitals]
        # Many a word is given a second class, but a verb's makes it another word.
        least = _LEAST_ANNOTATED_SHARE * counts.total()
        second = [pos for pos in found[1:] if "verb" in (found[0], pos) and counts[pos] >= least]
        if found:
            listed[lemma] = [found[0], *second[:1]]
    rows = ((row.lemma, row.pos) for rows in annotations.table.values() for row in rows)
    for source in (tagged, rows):
        given: dict[str, dict[PartOfSpeech, None]] = defaultdict(dict)
        for word, pos in source:
            if pos:
                given[fold(word)][pos] = None
        listed |= {word: list(classes) for word, classes in given.items()}
    return listed


def first_classes(listed: Listed) -> Labels:
    """Take each lemma's first part of speech."""
    return {lemma: next(iter(classes)) for lemma, classes in listed.items()}


def find_lexemes(
    text: LemmaText,
    listed: Listed,
    phrases: Collection[str],
    target: LemmaText,
    vectors: Vectors | None,
) -> tuple[LemmaText, Tagger]:
    """Split the homographs, and join the separable verbs, the given `phrases` and the real ones."""
    if text.capitalises_nouns:
        text, nouns = split_nouns(text)
        split = set(map(bare, nouns))
        others = {
            w: [p for p in each if p != "noun" or w not in split] for w, each in listed.items()
        }
        listed = {w: each for w, each in others.items() if each} | {
            w: [p] for w, p in nouns.items()
        }
    ranked = np.argsort(-text.shares(text.lemmas), kind="stable")[:_LEMMAS_TAGGED].tolist()
    lemmas = [word for at in ranked if (word := text.lemmas.words[at])[:1].isalpha()]
    tagger = Tagger(text, first_classes(listed), vectors)
    tagger.train({})
    if not tagger.is_trained:
        hunspells = hunspells_classes(text, lemmas)
        tagger.train({lemma: min(each) for lemma, each in hunspells.items() if len(each) == 1})
    classes = tagger.likeliest(lemmas)
    stems = hunspells_classes(text, lemmas, as_stems=True)
    several: dict[str, Collection[PartOfSpeech]] = {
        lemma: ("noun", "verb") for lemma, each in stems.items() if {"noun", "verb"} == each
    }
    several |= {lemma: each for lemma, each in listed.items() if len(each) > 1}
    text, homographs = split_homographs(text, classes, several)
    tagger.told = {**tagger.told, **homographs}
    text = join_particles(text, {**classes, **homographs}, TranslatedText(text, target))

    finder, found = PhraseFinder(text), _citable(find_collocations(text), text, classes)
    real = finder.translated_as_one(found, TranslatedText(text, target))
    text = finder.joined({*phrases, *annotated_phrases(text.lemmatize.annotations), *real})
    return text, tagger.reading(text)


def _citable(pairs: Sequence[str], text: LemmaText, classes: Labels) -> Iterator[str]:
    """Keep the pairs of content words that are no names, and are not cut out of a longer phrase."""
    firsts = [pair.partition(" ")[0] for pair in pairs]
    for pair, form, first in zip(pairs, firsts, text.lemmatize(firsts), strict=True):
        words = first, pair.partition(" ")[2]
        told = [classes.get(w, "proper noun" if w in text.capitals else "noun") for w in words]
        is_governed = form == first or told[0] == "adjective" or told == ["noun", "verb"]
        if is_governed and all(pos in _CONTENT for pos in told):
            yield pair
