"""Label the offensive words of an article, and withhold them until a reviewer accepts them."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from crossgloss.dictionary.entry import Candidate, Entry
from crossgloss.dictionary.offensive.words import OffensiveWords, offensive_words, shipped_list

logger = logging.getLogger(__name__)

AnyEntry = TypeVar("AnyEntry", bound=Entry)


@dataclass(frozen=True)
class Labeller:
    """The offensive words of a dictionary's two languages."""

    source: OffensiveWords
    target: OffensiveWords

    @classmethod
    def of(cls, languages: Sequence[str | None], own: Iterable[str] = ()) -> "Labeller":
        """Load the lists. The user's `own` words count in both languages."""
        words = tuple(own)
        return cls(offensive_words(languages[0], words), offensive_words(languages[1], words))

    def __call__(self, article: AnyEntry) -> AnyEntry:
        """Set `offensive` on the headword and on each translation."""
        marks = [each.target in self.target for each in article.candidates]
        is_offensive = article.source in self.source
        if (is_offensive, marks) == (article.offensive, [c.offensive for c in article.candidates]):
            return article
        candidates = (
            replace(c, offensive=m) for c, m in zip(article.candidates, marks, strict=True)
        )
        return replace(article, offensive=is_offensive, candidates=tuple(candidates))

    def printable(self, article: AnyEntry) -> AnyEntry:
        """Label an article, and take out what is withheld, and offensive examples and forms."""
        article = self(article)
        kept = tuple(
            self._with_clean_forms(c) for c in article.candidates if not is_withheld(article, c)
        )
        if article.offensive:
            return replace(article, candidates=kept)
        examples = tuple(
            each
            for each in article.examples
            if each.text not in self.source and (each.translation or "") not in self.target
        )
        forms = _clean(article.forms, self.source)
        return replace(article, candidates=kept, examples=examples, forms=forms)

    def _with_clean_forms(self, candidate: Candidate) -> Candidate:
        forms = _clean(candidate.forms, self.target)
        is_kept = candidate.offensive or forms == candidate.forms
        return candidate if is_kept else replace(candidate, forms=forms)


def is_withheld(article: Entry, candidate: Candidate) -> bool:
    """Tell a pair of a labelled article that waits for a reviewer. A seed is not enough."""
    return (article.offensive or candidate.offensive) and candidate.decision is None


def tell_of_missing_lists(languages: Iterable[str]) -> None:
    """Say for which languages no word will be withheld."""
    for language in (each for each in languages if not shipped_list(each)):
        logger.warning(
            "No list of offensive words is shipped for %s; `offensive` adds one.", language
        )


def _clean(forms: Sequence[str], offensive: OffensiveWords) -> tuple[str, ...]:
    return tuple(form for form in forms if form not in offensive)
