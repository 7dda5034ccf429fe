"""Join verbs with their separable prefixes: Hungarian `ment el`, and German `fängt … an`."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from crossgloss.dictionary.morphology.annotations import Word
from crossgloss.dictionary.morphology.lemma_text import LemmaText, bare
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
    for (use, plain, joined), pairs in sites.items():
        if len(sentences := translated.sentences_at(np.array(pairs)[:, 0])):
            meanings = [
                translated.dice(np.setdiff1d(translated.sentences_with(lemma), sentences))
                for lemma in (text.lemmas.ids[plain], text.lemmas.ids[joined])
            ]
            if all(map(np.any, meanings)):
                old, new = (translated.meetings(sentences, int(each.argmax())) for each in meanings)
                votes[use] += int(np.sign(new - old))
    accepted = +votes
    return text.joined((key[2], pair) for key in sites if key[0] in accepted for pair in sites[key])


def _annotated_uses(sentence: Sequence[Word]) -> Iterator[tuple[Use, bool]]:
    words = [word for word in sentence if word.form[0].isalnum()]
    for at, word in enumerate(words[1:], 1):
        is_last = at == len(words) - 1
        if is_last or words[at - 1].pos == "verb":
            yield (fold(word.form), is_last), word.relation in _RELATIONS


def _sites(
    text: LemmaText, verbs: dict[str, str], particles: set[str]
) -> dict[tuple[Use, str, str], list[tuple[int, int]]]:
    """Find, by the use, the verb and the verb with the prefix, where verb and particle stand."""
    ends, lemmas, keys = text.forms.ends, text.lemmas.words, set(verbs.values())
    is_verb = np.array([lemma in keys for lemma in lemmas], bool)[text.lemmas.tokens]
    is_particle = np.array([form in particles for form in text.forms.words], bool)
    positions = np.flatnonzero(is_particle[text.forms.tokens])
    sentences = ends.searchsorted(positions, "right") - 1
    are_last = positions == ends[sentences + 1] - 1
    earliest = np.maximum(ends[sentences], positions - np.where(are_last, _FARTHEST, 1))
    sites = defaultdict(list)
    for at, first, is_last in zip(
        *map(np.ndarray.tolist, (positions, earliest, are_last)), strict=True
    ):
        for verb in filter(is_verb.__getitem__, range(at - 1, first - 1, -1)):
            particle, plain = text.form_at(at), lemmas[text.lemmas.tokens[verb]]
            if (joined := verbs.get(particle + bare(plain))) in text.lemmas.ids:
                sites[(particle, is_last), plain, joined].append((verb, at))
                break
    return sites
