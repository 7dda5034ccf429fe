"""Score a draft against a test dictionary."""

import logging
from functools import partial

from crossgloss.core.errors import InputError
from crossgloss.dictionary.cutoffs import cutoff_for_precision
from crossgloss.dictionary.evaluation import Tester, gold_of
from crossgloss.dictionary.formats.pairs import Pairs, as_pairs
from crossgloss.dictionary.scores import DictionaryEvaluation
from crossgloss.files.opening import FilePath
from crossgloss.review.draft import Draft
from crossgloss.review.options import ExportOptions
from crossgloss.review.selection import Selection, unreviewed_confidences
from crossgloss.text.words import fold

logger = logging.getLogger(__name__)


def evaluate_draft(
    draft: Draft | FilePath, test: Pairs, *, min_precision: float | None = None
) -> DictionaryEvaluation:
    """Score the entries of a draft as an export has them, after its review so far.

    Args:
        draft: A draft, or its file.
        test: Pairs to score on. Their words that were among the draft's seeds are left out.
        min_precision: A further promise of `export_dictionary` to test.

    Returns:
        The precision at ranks 1, 5 and 10. A test word counts as covered if it is a headword.

    Example:
        ```python
        crossgloss.evaluate_draft("hu-en.draft", "test.tsv").score.precision_of_all[1]
        ```
    """
    promised = ExportOptions(min_precision=min_precision).min_precision
    draft = draft if isinstance(draft, Draft) else Draft(draft)
    gold = gold_of(as_pairs(test, draft.languages))
    seeded = {fold(e.source) for e in draft.articles() if any(c.known for c in e.candidates)}
    if overlap := len(seeded & gold.keys()):
        logger.warning("%d test words are among the seeds; they are not scored.", overlap)
    gold = {word: translations for word, translations in gold.items() if word not in seeded}
    entries = list(Selection(draft, ExportOptions()))
    # Of homographs, the commonest answers.
    ordered = sorted(entries, key=lambda entry: -(entry.homograph or 0))
    answers = {word: entry for entry in ordered if (word := fold(entry.source)) in gold}
    if not answers:
        problem = "no test word is a headword of this draft, but for its seeds"
        raise InputError(f"{problem}; give other pairs as `test`.", draft.path)
    cutoff_for = partial(cutoff_for_precision, [*unreviewed_confidences(entries)])
    evidence = tuple(draft.about.get("evidence", ()))
    return Tester(gold, answers, entries, cutoff_for).evaluation(
        None, (), promised, overlap, evidence
    )
