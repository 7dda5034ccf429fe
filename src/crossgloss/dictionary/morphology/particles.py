"""Join verbs with their separable prefixes: Hungarian `ment el`, and German `fängt … an`."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from crossgloss.core.arrays import Longs
from crossgloss.dictionary.morphology.annotations import Word
from crossgloss.dictionary.morphology.lemma_text import LemmaText, bare
from crossgloss.dictionary.morphology.revision import joined
from crossgloss.dictionary.morphology.tagger import Labels
from crossgloss.dictionary.morphology.translated_text import TranslatedText
from crossgloss.text.words import fold

Use = tuple[str, bool]
"""A word, and whether it ends the sentence. Otherwise it directly follows the verb."""

_RELATIONS = ("compound:prt", "compound:preverb")
_FEWEST_VERBS = 10
_FARTHEST = 10


def join_particles(text: LemmaText, classes: Labels, translated: TranslatedText) -> LemmaText:
    """Join a particle where the treebank and the translations mostly show that it is one.

    A preposition is often a prefix too, as Slovene `na` is, and must stay apart.
    """
    verbs = {bare(key): key for key, pos in classes.items() if pos == "verb"}
    votes = Counter[Use]()
    for words in text.lemmatize.annotations.sentences:
        for use, is_particle in _annotated_uses(words):
            votes[use] += 1 if is_particle else -1
    prefixes = Counter(v[:cut] for v in verbs for cut in range(2, len(v) - 1) if v[cut:] in verbs)
    particles = {prefix for prefix, count in prefixes.items() if count >= _FEWEST_VERBS}
    sites = _sites(text, verbs, particles | {word for word, _ in +votes})
    for (use, plain, whole), pairs in sites.items():
        if len(sentences := translated.sentences_at(pairs[:, 0])):
            meanings = [
                translated.dice(np.setdiff1d(translated.sentences_with(lemma), sentences))
                for lemma in (text.lemmas.ids[plain], text.lemmas.ids[whole])
            ]
            if all(map(np.any, meanings)):
                old, new = (translated.meetings(sentences, int(each.argmax())) for each in meanings)
                votes[use] += int(np.sign(new - old))
    accepted = +votes
    return joined(text, ((key[2], pairs) for key, pairs in sites.items() if key[0] in accepted))


def _annotated_uses(sentence: Sequence[Word]) -> Iterator[tuple[Use, bool]]:
    words = [word for word in sentence if word.form[0].isalnum()]
    for at, word in enumerate(words[1:], 1):
        is_last = at == len(words) - 1
        if is_last or words[at - 1].pos == "verb":
            yield (fold(word.form), is_last), word.relation in _RELATIONS


def _sites(
    text: LemmaText, verbs: dict[str, str], particles: set[str]
) -> dict[tuple[Use, str, str], Longs]:
    """Find, by the use, the verb and the verb with the prefix, where verb and particle stand."""
    forms, lemmas = text.forms, text.lemmas
    is_verb = np.isin(lemmas.of, [lemmas.ids.get(key, -1) for key in verbs.values()])
    is_particle = np.isin(forms.of, [forms.ids.get(word, -1) for word in particles])
    sites = defaultdict[tuple[Use, str, str], "array[int]"](lambda: array("q"))
    for start, ids, ends in text.tokens.blocks():
        positions = np.flatnonzero(is_particle[ids])
        sentences = ends.searchsorted(positions, "right") - 1
        are_last = positions == ends[sentences + 1] - 1
        earliest = np.maximum(ends[sentences], positions - np.where(are_last, _FARTHEST, 1))
        may_be = are_last | is_verb[ids[positions - 1]]
        columns = (each[may_be].tolist() for each in (positions, earliest, are_last))
        is_verb_at = is_verb[ids].tobytes()
        for at, first, is_last in zip(*columns, strict=True):
            for verb in filter(is_verb_at.__getitem__, range(at - 1, first - 1, -1)):
                particle, plain = forms.word_at(start + at), lemmas.word_at(start + verb)
                if (whole := verbs.get(particle + bare(plain))) in lemmas.ids:
                    sites[(particle, is_last), plain, whole].extend((start + verb, start + at))
                    break
    return {key: np.reshape(pairs, (-1, 2)) for key, pairs in sites.items()}
