"""Vectors and their scores in the terminal."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from crossgloss.report.tables import Table
from crossgloss.report.terminal import percent

if TYPE_CHECKING:
    from crossgloss.vectors.questions.files import QuestionSet
    from crossgloss.vectors.scoring.analogies import AnalogyScores, SectionScore
    from crossgloss.vectors.vectors import Neighbour


def summary_lines(summary: Mapping[str, Any]) -> list[str]:
    """Describe `Vectors.summary`, leaving out what the format did not keep."""
    lines = [f"{summary['words']:,} words of {summary['dim']} dimensions"]
    if summary["tokens"] is not None:
        lines.append(f"{summary['tokens']:,} occurrences of them in the corpus")
    if subwords := summary["subwords"]:
        lengths = f"{subwords['shortest']} to {subwords['longest']} characters"
        lines.append(f"{subwords['ngrams']:,} subwords of {lengths}")
    if splitting := summary["splitting"]:
        split = "pretokenized text" if splitting["pretokenized"] else "text split into words"
        lines.append(f"{split}, {'case kept' if splitting['keep_case'] else 'in lower case'}")
    return [*lines, f"first words: {' '.join(summary['first_words'])}"]


def neighbour_table(word: str, neighbours: Sequence["Neighbour"]) -> Table:
    """List the words nearest to `word`."""
    return Table([word, "cosine"], [[each.word, f"{each.cosine:.3f}"] for each in neighbours])


def analogy_table(names: Sequence[str], results: Sequence["AnalogyScores"]) -> Table:
    """Set models side by side. They have answered the same questions."""

    def row(label: str, scores: Sequence["SectionScore"]) -> list[str]:
        cells = [f"{percent(score.accuracy)} ({score.correct:,})" for score in scores]
        counts = [f"{scores[0].questions:,}", f"{scores[0].answerable:,}"]
        return [label, *counts, *(cells if scores[0].answerable else ["-"] * len(scores))]

    sections = [
        row(name, [each.sections[name] for each in results]) for name in results[0].sections
    ]
    totals = [
        row(kind, [getattr(each, kind) for each in results])
        for kind in ("morphological", "semantic", "total")
    ]
    candidates = ["candidate words", "", "", *(f"{each.words:,}" for each in results)]
    headings = ["section", "questions", "answerable", *(names if names[1:] else ["right"])]
    return Table(headings, [*sections, *totals, candidates], totals=len(totals) + 1)


def mistake_table(name: str, result: "AnalogyScores") -> Table:
    """List each wrong answer beside the right one."""
    rows = (
        [each.section, " ".join(each.question[:3]), each.question[3], each.answer or "-"]
        for each in result.mistakes
    )
    return Table(["section", "question", "expected", name], list(rows), text_columns=4)


def question_table(built: "QuestionSet") -> Table:
    """Show the size of each section, with its first pairs for a reader to judge."""
    sections = built.sections
    rows = (
        [name, ", ".join(map(" ".join, pairs[:2])), f"{len(pairs):,}", f"{len(sections[name]):,}"]
        for name, pairs in built.pairs.items()
    )
    return Table(["section", "first pairs", "pairs", "questions"], list(rows), text_columns=2)
