"""Choose the lines that show a headword in use, in each of its forms."""

from collections.abc import Iterator

import numpy as np

from crossgloss.core.arrays import Longs
from crossgloss.dictionary.entry import Line
from crossgloss.dictionary.inputs import Inputs
from crossgloss.dictionary.texts import source_name

_SAMPLE = 20
# A longer stretch is a table or a text without full stops, and no sentence.
_MOST_WORDS = 60


class Concordancer:
    """Gives an even sample of a lemma's uses, and one more for each form that the sample lacks.

    The sample is of translated sentences, as far as there are any.
    """

    def __init__(self, inputs: Inputs) -> None:
        self._text, self._sentences = inputs.texts[0], inputs.sentences

    def __call__(self, lemma: str) -> Iterator[Line]:
        """Yield a lemma's lines."""
        text = self._text
        if (number := text.lemmas.ids.get(lemma)) is None:
            return
        positions, ends = text.lemmas.positions(number), text.tokens.ends
        sentences = text.tokens.sentences_at(positions)
        is_kept = ends[sentences + 1] - ends[sentences] <= _MOST_WORDS
        sentences, forms = sentences[is_kept], text.forms.at(positions[is_kept])
        translated = int(sentences.searchsorted(text.translated))
        sample = _spread(0, translated, _SAMPLE)
        sample = np.append(sample, _spread(translated, len(sentences), _SAMPLE - len(sample)))
        distinct, firsts = np.unique(forms, return_index=True)
        is_shown = np.zeros(len(distinct), bool)
        is_shown[distinct.searchsorted(forms[sample])] = True
        uses = np.append(sample, firsts[~is_shown])
        for form, number in zip(forms[uses].tolist(), sentences[uses].tolist(), strict=True):
            sentence, translation, path = self._sentences[number]
            yield Line(text.forms.words[form], sentence, translation, source_name(path))


def _spread(start: int, end: int, most: int) -> Longs:
    count = min(most, end - start)
    return start + np.arange(count) * (end - start) // max(count, 1)
