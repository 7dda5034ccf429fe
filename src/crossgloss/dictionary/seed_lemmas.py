"""Put the seeds and the decisions of a draft under the lemmas and homographs that they mean."""

from collections.abc import Sequence

import numpy as np

from crossgloss.dictionary.entry import Decisions, Pair, PartOfSpeech
from crossgloss.dictionary.formats.pairs import TaggedPairs
from crossgloss.dictionary.morphology.lemma_text import SURE, bare
from crossgloss.dictionary.morphology.lemmatizer import Analysis
from crossgloss.dictionary.morphology.tagger import CLASSES, Tagger
from crossgloss.dictionary.word_classes import WordClasses, agreement
from crossgloss.text.words import fold

# A side of the seeds with this share of lemmas was made by a lexicographer.
_LEMMA_SHARE, _FEWEST_IN_A_DICTIONARY = 0.8, 100
# The likelier reading of a translation gives way only to one whose class fits this much better.
_LEAD = 0.5
# Under these, a lemma is too unsure to replace a word, and two classes are at odds.
_LIKELY = 0.7
_LEAST_AGREEMENT = 0.05


def lemmatised_seeds(classes: WordClasses, seeds: TaggedPairs) -> TaggedPairs:
    """Turn a list of forms into one of lemmas: `lát sees` into `see`, but `fáradt tired` not.

    A source word becomes the name of its homograph. A pair whose lemmas differ in class, as in
    `során during`, stays as it is, and what stays keeps its spelling.
    """
    typed = [pair[0] for pair in seeds]
    analyses, is_trusted = _analysed(typed, classes.source)
    sources = [
        word if _is_own(word, each) or (is_trusted and each.may_be_lemma) else each.lemma
        for word, each in zip(typed, analyses, strict=True)
    ]
    are_forms = list(map(str.__ne__, typed, sources))
    targets = _readings(classes, [pair[1] for pair in seeds], are_forms)
    chosen = _choose(classes, [*zip(sources, targets, strict=True)], [*seeds.values()])
    found: TaggedPairs = {}
    for at, ((pair, tag), (lemmas, fit)) in enumerate(zip(seeds.items(), chosen, strict=True)):
        is_misread = are_forms[at] and analyses[at].may_be_lemma and fit < _LEAST_AGREEMENT
        kept = pair if is_misread else lemmas
        found[kept] = found.get(kept) or tag
    return found


def by_homograph(classes: WordClasses, decisions: Decisions) -> Decisions:
    """Give each decision to its homograph: the one that it names, or that has its class."""
    options = [(bare(source), {target: 0.0}) for source, target in decisions]
    chosen, found = _choose(classes, options, [None] * len(options)), {}
    for (source, target), ((by_class, _), _) in zip(decisions, chosen, strict=True):
        named = source if fold(source) in classes.source.told else bare(source)
        found[by_class if source == bare(source) else named, target] = decisions[source, target]
    return found


def _readings(
    classes: WordClasses, words: Sequence[str], of_forms: Sequence[bool]
) -> list[dict[str, float]]:
    """Offer each translation as its lemma, and as it is if it may be meant so, with leads."""
    analyses, is_trusted = _analysed(words, classes.target)
    simplemma, found = classes.target.text.lemmatize.simplemma, list[dict[str, float]]()
    for word, each, of_form in zip(words, analyses, of_forms, strict=True):
        if _is_own(word, each):
            # Beside `látta`, `saw` is a form of `see`.
            other = simplemma.listing.get(word, word) if of_form and simplemma else word
            found.append({other: 0.0, word: _LEAD})
        elif each.may_be_lemma and each.probability < _LIKELY:
            found.append({word: 0.0})
        elif of_form:
            found.append({each.lemma: 0.0})
        elif is_trusted and (classes.target.is_trained or each.may_be_lemma):
            found.append({each.lemma: 0.0, word: _LEAD})
        else:
            found.append({each.lemma: _LEAD, word: 0.0})
    return found


def _choose(
    classes: WordClasses,
    options: Sequence[tuple[str, dict[str, float]]],
    tags: Sequence[PartOfSpeech | None],
) -> list[tuple[Pair, float]]:
    """Choose a homograph and a reading of its translation, and say how their classes agree."""
    offered = [
        (row, key, target, lead)
        for row, (source, targets) in enumerate(options)
        for key in classes.homographs.get(fold(source), [source])
        for target, lead in targets.items()
    ]
    left = classes.source([fold(source) for _, source, _, _ in offered])
    right = classes.target([fold(target) for _, _, target, _ in offered])
    for at, (row, *_) in enumerate(offered):
        if tag := tags[row]:
            right[at] = np.eye(len(CLASSES))[CLASSES.index(tag)]
    fits = agreement(left, right)
    # No verb is cited in another form than its lemma, which is the first reading.
    is_form = [target != next(iter(options[row][1])) for row, _, target, _ in offered]
    scores = np.nan_to_num(fits) + [lead for *_, lead in offered]
    scores -= 2 * left[:, CLASSES.index("verb")] * is_form
    spelt = classes.source.text.spelt
    scores += [_LEAD * (spelt(key) == options[row][0]) for row, key, _, _ in offered]
    order = np.argsort(-scores, kind="stable")[::-1].tolist()
    best = {offered[at][0]: (offered[at][1:3], float(fits[at])) for at in order}
    return [best[row] for row in range(len(options))]


def _analysed(words: Sequence[str], tagger: Tagger) -> tuple[list[Analysis], bool]:
    """Analyse one side of the seeds, and say whether to believe that a doubtful word is a lemma.

    In a lexicographer's list, what looks like a form is mostly a word that the analysers misread.
    """
    lemmatize = tagger.text.lemmatize
    analyses = lemmatize.of_folded(map(fold, words))
    is_careful = sum(map(_is_own, words, analyses)) >= _LEMMA_SHARE * len(words)
    if is_careful:
        may_change = len(words) < _FEWEST_IN_A_DICTIONARY
        analyses = [
            each
            if may_change and (lemmatize.knows(word) or each.probability >= SURE)
            else Analysis(word)
            for word, each in zip(words, analyses, strict=True)
        ]
    return analyses, is_careful or not tagger.is_trained


def _is_own(word: str, analysis: Analysis) -> bool:
    return " " in word or fold(word) == fold(analysis.lemma)
