"""The parts of speech of both languages, by which a translation keeps its word's class."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np

from crossgloss.core.arrays import Floats
from crossgloss.dictionary.entry import Decisions, Pair, PartOfSpeech, fold_pair
from crossgloss.dictionary.formats.pairs import TaggedPairs
from crossgloss.dictionary.morphology.analysers import ending
from crossgloss.dictionary.morphology.lemma_text import bare
from crossgloss.dictionary.morphology.lemmatizer import Analysis
from crossgloss.dictionary.morphology.tagger import CLASSES, Labels, Tagger
from crossgloss.dictionary.word_alignment import SURE_LINK, Links
from crossgloss.text.words import fold

# A side of the seeds with this share of lemmas was made by a lexicographer.
_LEMMA_SHARE = 0.9
# The likelier reading of a translation gives way only to one whose class fits this much better.
_LEAD = 0.5
_LIKELY = 0.7
_LEAST_AGREEMENT = 0.05
_CHANGING_SHARE = 2 / 3


@dataclass(frozen=True, eq=False)
class WordClasses:
    """A tagger for the `source` language and one for the `target`."""

    source: Tagger
    target: Tagger

    @classmethod
    def learn(
        cls, source: Tagger, target: Tagger, seeds: Iterable[Pair], links: Mapping[str, Links]
    ) -> "WordClasses":
        """Train the target's tagger, and a source's that had too few labels, by projection."""
        pairs = list(map(fold_pair, seeds))
        if links:
            pairs += ((word, best) for word, (best,) in links["forms"].best(1, SURE_LINK).items())
        # Which of a word's homographs is meant is what these classes are to tell.
        ambiguous = {bare(key) for key in source.told if key != bare(key)}
        lemmas = source.text.lemmatize(word for word, _ in pairs)
        pairs = [pair for pair, lemma in zip(pairs, lemmas, strict=True) if lemma not in ambiguous]
        target.train(_projected(source, target, pairs))
        if not source.is_trained:
            source.train(_projected(target, source, [pair[::-1] for pair in pairs]))
        return cls(source, target)

    @cached_property
    def homographs(self) -> dict[str, list[str]]:
        """The names of each source lemma's homographs, if it has several, the commonest first."""
        found: dict[str, list[str]] = {}
        for key in self.source.told:
            if key != bare(key):
                found.setdefault(bare(key), [bare(key)]).append(key)
        count = self.source.text.lemmas.count
        return {lemma: sorted(keys, key=lambda key: -count(key)) for lemma, keys in found.items()}

    def as_lemmas(self, seeds: TaggedPairs) -> TaggedPairs:
        """Turn a list of forms into one of lemmas: `lát sees` into `see`, but `fáradt tired` not.

        A source word becomes the name of its homograph. A pair whose lemmas differ in class, as in
        `során during`, stays as it is, and what stays keeps its spelling.
        """
        typed = [pair[0] for pair in seeds]
        analyses, is_trusted = _analysed(typed, self.source)
        sources = [
            word if _is_own(word, each) or (is_trusted and each.may_be_lemma) else each.lemma
            for word, each in zip(typed, analyses, strict=True)
        ]
        are_forms = list(map(str.__ne__, typed, sources))
        targets = self._readings([pair[1] for pair in seeds], are_forms)
        chosen = self._choose([*zip(sources, targets, strict=True)], [*seeds.values()])
        found: TaggedPairs = {}
        for at, ((pair, tag), (lemmas, fit)) in enumerate(zip(seeds.items(), chosen, strict=True)):
            is_misread = are_forms[at] and analyses[at].may_be_lemma and fit < _LEAST_AGREEMENT
            kept = pair if is_misread else lemmas
            found[kept] = found.get(kept) or tag
        return found

    def by_homograph(self, decisions: Decisions) -> Decisions:
        """Give each decision to its homograph: the one that it names, or that has its class."""
        options = [(bare(source), {target: 0.0}) for source, target in decisions]
        chosen, found = self._choose(options, [None] * len(options)), {}
        for (source, target), ((by_class, _), _) in zip(decisions, chosen, strict=True):
            named = source if fold(source) in self.source.told else bare(source)
            found[by_class if source == bare(source) else named, target] = decisions[source, target]
        return found

    def _readings(self, words: Sequence[str], of_forms: Sequence[bool]) -> list[dict[str, float]]:
        """Offer each translation as its lemma, and as it is if it may be meant so, with leads."""
        analyses, is_trusted = _analysed(words, self.target)
        simplemma, found = self.target.text.lemmatize.simplemma, list[dict[str, float]]()
        for word, each, of_form in zip(words, analyses, of_forms, strict=True):
            if _is_own(word, each):
                # Beside `látta`, `saw` is a form of `see`.
                other = simplemma.listing.get(word, word) if of_form and simplemma else word
                found.append({other: 0.0, word: _LEAD})
            elif each.may_be_lemma and each.probability < _LIKELY:
                found.append({word: 0.0})
            elif of_form:
                found.append({each.lemma: 0.0})
            elif is_trusted and (self.target.is_trained or each.may_be_lemma):
                found.append({each.lemma: 0.0, word: _LEAD})
            else:
                found.append({each.lemma: _LEAD, word: 0.0})
        return found

    def _choose(
        self, options: Sequence[tuple[str, dict[str, float]]], tags: Sequence[PartOfSpeech | None]
    ) -> list[tuple[Pair, float]]:
        """Choose a homograph and a reading of its translation, and say how their classes agree."""
        offered = [
            (row, key, target, lead)
            for row, (source, targets) in enumerate(options)
            for key in self.homographs.get(fold(source), [source])
            for target, lead in targets.items()
        ]
        left = self.source([fold(source) for _, source, _, _ in offered])
        right = self.target([fold(target) for _, _, target, _ in offered])
        for at, (row, *_) in enumerate(offered):
            if tag := tags[row]:
                right[at] = np.eye(len(CLASSES))[CLASSES.index(tag)]
        fits = agreement(left, right)
        # No verb is cited in another form than its lemma, which is the first reading.
        is_form = [target != next(iter(options[row][1])) for row, _, target, _ in offered]
        scores = np.nan_to_num(fits) + [lead for *_, lead in offered]
        scores -= 2 * left[:, CLASSES.index("verb")] * is_form
        spelt = self.source.text.spelt
        scores += [_LEAD * (spelt(key) == options[row][0]) for row, key, _, _ in offered]
        order = np.argsort(-scores, kind="stable")[::-1].tolist()
        best = {offered[at][0]: (offered[at][1:3], float(fits[at])) for at in order}
        return [best[row] for row in range(len(options))]


def own_words(forms: Sequence[str], tagger: Tagger) -> set[str]:
    """Keep the folded forms that are words in their own right, as `tired` and `meeting` are.

    The tagger is often wrong about one form, so the form's ending must mostly change the class.
    """
    analyses = tagger.text.lemmatize.of_folded(forms)
    if not tagger.is_trained:
        return {form for form, each in zip(forms, analyses, strict=True) if each.may_be_lemma}
    lemmas = [fold(analysis.lemma) for analysis in analyses]
    differs = tagger(forms).argmax(axis=1) != tagger(lemmas).argmax(axis=1)
    endings = [ending(lemma, form)[1] for lemma, form in zip(lemmas, forms, strict=True)]
    changing, met = Counter(compress(endings, differs)), Counter(endings)
    changed = compress(zip(forms, endings, strict=True), differs)
    return {form for form, end in changed if changing[end] >= _CHANGING_SHARE * met[end]}


def agreement(source: Floats, target: Floats) -> Floats:
    """Give the probability that two words have one class, or NaN if either has none."""
    same = (source * target).sum(axis=-1)
    return np.where(source.any(axis=-1) & target.any(axis=-1), same, np.float32(np.nan))


def _projected(tagger: Tagger, other: Tagger, pairs: Sequence[Pair]) -> Labels:
    """Give translations the classes of their words. Only a verb's also passes to the lemma."""
    single = [pair for pair in pairs if " " not in "".join(pair)]
    words, translations = ([pair[side] for pair in single] for side in (0, 1))
    lemmas = tagger.text.lemmatize(words), other.text.lemmatize(translations)
    classes, votes = tagger.likeliest(lemmas[0]), defaultdict[str, Counter[PartOfSpeech]](Counter)
    for word, translation, lemma, its_lemma in zip(words, translations, *lemmas, strict=True):
        if (pos := classes.get(lemma)) == "verb":
            votes[its_lemma][pos] += 1
        elif pos and word == lemma:
            votes[translation][pos] += 1
    return {word: counts.most_common(1)[0][0] for word, counts in votes.items()}


def _analysed(words: Sequence[str], tagger: Tagger) -> tuple[list[Analysis], bool]:
    """Analyse one side of the seeds, and say whether to believe that a doubtful word is a lemma."""
    analyses = tagger.text.lemmatize.of_folded(map(fold, words))
    own = sum(map(_is_own, words, analyses))
    return analyses, own >= _LEMMA_SHARE * len(words) or not tagger.is_trained


def _is_own(word: str, analysis: Analysis) -> bool:
    return " " in word or fold(word) == fold(analysis.lemma)
