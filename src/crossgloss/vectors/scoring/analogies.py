"""Score vectors on analogy questions."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from crossgloss.core.arrays import Ints
from crossgloss.core.options import takes
from crossgloss.core.progress import Progress, Step, no_progress
from crossgloss.kernels.analogies import GROUP, improve_answers
from crossgloss.vectors.options import AnalogyMethod, AnalogyOptions
from crossgloss.vectors.questions.files import (
    Question,
    QuestionSource,
    Sections,
    is_morphological,
    read_questions,
)
from crossgloss.vectors.scoring.shares import share
from crossgloss.vectors.vectors import Vectors, VectorSource, as_vectors, unit_length

_CANDIDATES_A_BLOCK = 8 * GROUP


@dataclass(frozen=True)
class SectionScore:
    """The counts of some questions. One is answerable if all four of its words have vectors."""

    correct: int
    answerable: int
    questions: int

    @property
    def accuracy(self) -> float | None:
        """The share of answerable questions that were answered right, or None if there is none."""
        return share(self.correct, self.answerable)

    def to_dict(self) -> dict[str, Any]:
        """Convert the counts and the accuracy to plain values."""
        return asdict(self) | {"accuracy": self.accuracy}


@dataclass(frozen=True)
class Mistake:
    """A question and the wrong answer given to it, which is None if no word could be given."""

    section: str
    question: Question
    answer: str | None


@dataclass(frozen=True)
class AnalogyScores:
    """One model's scores on analogy questions.

    Attributes:
        sections: The score of each section.
        mistakes: The answerable questions that were answered wrong.
        words: How many words were candidates.
        method: How the candidates were ranked.
    """

    sections: Mapping[str, SectionScore]
    mistakes: Sequence[Mistake]
    words: int
    method: str

    @property
    def total(self) -> SectionScore:
        """All sections together."""
        return self._pool(self.sections)

    @property
    def morphological(self) -> SectionScore:
        """The sections whose names begin with `gram`."""
        return self._pool(filter(is_morphological, self.sections))

    @property
    def semantic(self) -> SectionScore:
        """The other sections."""
        return self._pool(name for name in self.sections if not is_morphological(name))

    def _pool(self, names: Iterable[str]) -> SectionScore:
        scores = [self.sections[name] for name in names]
        return SectionScore(
            sum(score.correct for score in scores),
            sum(score.answerable for score in scores),
            sum(score.questions for score in scores),
        )

    def to_dict(self, *, mistakes: bool = False) -> dict[str, Any]:
        """Convert to what `--json` prints."""
        return {
            "total": self.total.to_dict(),
            "morphological": self.morphological.to_dict(),
            "semantic": self.semantic.to_dict(),
            "sections": {name: score.to_dict() for name, score in self.sections.items()},
            "words": self.words,
            "method": self.method,
        } | ({"mistakes": [asdict(mistake) for mistake in self.mistakes]} if mistakes else {})


@takes(AnalogyOptions)
def score_analogies(
    vectors: VectorSource,
    questions: QuestionSource,
    *,
    method: AnalogyMethod = "3cosadd",
    max_words: int | None = None,
    encoding: str | None = None,
    progress: Progress = no_progress,
) -> AnalogyScores:
    """Answer `a b c ?` with the best word other than a, b and c, without regard to case.

    With cosines to a candidate, `3cosadd` ranks by b - a + c, and `3cosmul` (Levy and Goldberg
    2014) by b * c / a after moving each to 0..1. `max_words` caps questions and candidates alike.

    Args:
        vectors: The vectors, or their path.
        questions: A file, a `QuestionSet`, or questions of four words, perhaps listed by section.

    Returns:
        The scores of each section, their totals, and the mistakes.

    Example:
        ```python
        crossgloss.score_analogies("hu", "questions.txt").total.accuracy
        ```
    """
    options = AnalogyOptions.among(locals())
    return compare_analogies([vectors], questions, progress=progress, **options.given())[0]


@takes(AnalogyOptions)
def compare_analogies(
    models: Sequence[VectorSource],
    questions: QuestionSource,
    *,
    method: AnalogyMethod = "3cosadd",
    max_words: int | None = None,
    encoding: str | None = None,
    progress: Progress = no_progress,
) -> list[AnalogyScores]:
    """Score several models as `score_analogies` does, on the questions that all can answer.

    Args:
        models: The vectors of each, or their paths.
        questions: As for `score_analogies`.

    Returns:
        The scores of each model, in order.

    Example:
        ```python
        first, second = crossgloss.compare_analogies(["hu", "hu.vec"], "questions.txt")
        ```
    """
    method = AnalogyOptions.among(locals()).method
    sections = read_questions(questions, encoding)
    loaded = [as_vectors(model, max_words=max_words, encoding=encoding) for model in models]
    words = {word for section in sections.values() for question in section for word in question}
    known = {word for word in words if all(word in vectors for vectors in loaded)}
    asked = [
        (name, question)
        for name, section in sections.items()
        for question in section
        if known.issuperset(question)
    ]
    return [_score(vectors, sections, asked, method, progress) for vectors in loaded]


def _score(
    vectors: Vectors,
    sections: Sections,
    asked: Sequence[tuple[str, Question]],
    method: str,
    progress: Progress,
) -> AnalogyScores:
    words = [word for _, question in asked for word in question]
    row_of = {word: vectors.folded_row(word) for word in set(words)}
    rows = np.array([row_of[word] for word in words], np.int32).reshape(-1, 4)
    answers = _answer(vectors, rows[:, :3], method == "3cosmul", progress)
    correct, answerable = dict.fromkeys(sections, 0), dict.fromkeys(sections, 0)
    mistakes = []
    for (name, question), answer in zip(asked, answers.tolist(), strict=True):
        answerable[name] += 1
        if answer == row_of[question[3]]:
            correct[name] += 1
        else:
            mistakes.append(Mistake(name, question, vectors.words[answer] if answer >= 0 else None))
    scores = {
        name: SectionScore(correct[name], answerable[name], len(sections[name]))
        for name in sections
    }
    return AnalogyScores(scores, mistakes, len(vectors), method)


def _answer(vectors: Vectors, rows: Ints, multiply: bool, progress: Progress) -> Ints:
    """Answer questions, multiplying only the few words that they share with the vocabulary."""
    asked, indices = np.unique(rows, return_inverse=True)
    questions = indices.reshape(-1, 3).astype(np.int32)
    asked_vectors = unit_length(vectors.matrix[asked])
    best = np.full(len(rows), -np.inf, np.float32)
    answers = np.full(len(rows), -1, np.int32)
    for start in range(0, len(vectors), _CANDIDATES_A_BLOCK):
        stop = min(start + _CANDIDATES_A_BLOCK, len(vectors))
        # Words that differ only in case answer as the first of them.
        names = [vectors.folded_row(word) for word in vectors.words[start:stop]]
        padding = (0, -len(names) % GROUP)
        block = np.pad(unit_length(vectors.matrix[start:stop]), (padding, (0, 0)))
        candidates = np.pad(np.array(names, np.int32), padding)
        candidates[~block.any(axis=1)] = -1
        cosines = asked_vectors @ block.T
        improve_answers(cosines, candidates, questions, asked, multiply, best, answers)
        progress(Step("Answering", stop, len(vectors), "candidates"))
    return answers
