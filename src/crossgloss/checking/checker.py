"""Check a text against its sources."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from os import PathLike
from typing import Any

from crossgloss.checking.claims import NOT_FOUND, CheckedText, Claim, Dispute, Quote
from crossgloss.checking.documents import (
    Document,
    Evidence,
    as_text,
    gather_documents,
    refuse_path_as_text,
)
from crossgloss.checking.passages import PassageIndex
from crossgloss.checking.rule import decide
from crossgloss.checking.terms import Terms
from crossgloss.errors import InputError
from crossgloss.explainers.explainer import Explainer
from crossgloss.highlights.explanation import Explanation
from crossgloss.nli.classifier import HasLimit
from crossgloss.nli.labels import CONTRADICTION, ENTAILMENT
from crossgloss.nli.loading import Model
from crossgloss.progress import Progress, Step, no_progress
from crossgloss.text.sentences import SentenceSpan, split_sentences
from crossgloss.text.words import tokenize

logger = logging.getLogger(__name__)

CHECKING_MODEL = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"

# The window, in words, of a model that states no limit.
_WINDOW_WORDS = 200
# The threshold that suits a caption would select half the words of a passage.
_PASSAGE_THRESHOLD = 0.45


class Checker:
    """A model that judges claims. `language` is a code; the other options are `Explainer`'s."""

    def __init__(
        self, model: Model = CHECKING_MODEL, *, language: str = "en", **options: Any
    ) -> None:
        self._terms = Terms(language)
        self.explainer = Explainer(model, **options)
        if self.explainer.selection.scale == "relative":
            self.explainer.selection = replace(self.explainer.selection, premise=_PASSAGE_THRESHOLD)
        classifier = self.explainer.classifier
        if ENTAILMENT not in classifier.labels:
            problem = f"the model's labels are {', '.join(classifier.labels)}"
            raise InputError(f"{problem}; checking needs entailment. Name it with --labels.")
        if CONTRADICTION not in classifier.labels:
            logger.warning("This model has no contradiction label; false claims will be not_found.")
        self._count_pieces: Callable[[str], int] = lambda text: len(tokenize(text))
        self._window, self._longest_claim = _WINDOW_WORDS, None
        if isinstance(classifier, HasLimit):
            self._count_pieces = classifier.count_pieces
            self._window = min(classifier.good_premise_pieces, classifier.max_pieces // 2)
            self._longest_claim = classifier.max_pieces - self._window

    @property
    def signature(self) -> dict[str, Any]:
        """All that a result depends on besides its text and evidence, as JSON values."""
        return self.explainer.signature | {"language": self._terms.language}

    def check(
        self,
        text: str | PathLike[str],
        evidence: Evidence,
        *,
        encoding: str | None = None,
        progress: Progress = no_progress,
    ) -> CheckedText:
        """Check one text, as `crossgloss.check` does, with the model already loaded."""
        return self.check_documents(*_read(text, evidence, encoding), progress)

    def check_documents(
        self, text: str, documents: Sequence[Document], progress: Progress = no_progress
    ) -> CheckedText:
        """Check a text against documents that have been read."""
        spans = self._claims(as_text(text))
        index = self.index(documents, progress)
        claims = []
        for done, span in enumerate(spans):
            progress(Step("Checking", done, len(spans), "claims"))
            claims.append(self._check_claim(text, span, index))
        return CheckedText(text, tuple(claims), self.explainer.classifier.traits.name)

    def index(
        self, documents: Sequence[Document], progress: Progress = no_progress
    ) -> PassageIndex:
        """Index documents, for windows of the length that this model reads well."""
        return PassageIndex(documents, self._terms, self._count_pieces, self._window, progress)

    def _claims(self, text: str) -> list[SentenceSpan]:
        spans = split_sentences(text, self._terms.language)
        claims = [span for span in spans if span.kind in ("prose", "row")]
        if not claims:
            raise InputError(
                "the text holds no sentences to check; headings and code are not claims."
            )
        if len(claims) < len(spans):
            logger.info(
                "Passed over headings, code blocks and comments: %d.", len(spans) - len(claims)
            )
        for span in claims:
            length = self._count_pieces(text[span.start : span.end])
            if self._longest_claim and length > self._longest_claim:
                line = text.count("\n", 0, span.start) + 1
                raise InputError(
                    f"the sentence at line {line} of the text is {length:,} tokens long, and this "
                    f"model takes {self._longest_claim:,} beside a passage; split it."
                )
        return claims

    def _check_claim(self, text: str, span: SentenceSpan, index: PassageIndex) -> Claim:
        claim = text[span.start : span.end]
        leads = index.leads(claim)
        ruling = decide(self.explainer.classifier, claim, leads)
        if ruling.passage is None:
            closest = next((lead.sentence for lead in leads if lead.sentence_share), None)
            return Claim(claim, span.start, span.end, NOT_FOUND, closest=closest)

        def explain(passage: Quote) -> Explanation:
            return self.explainer.explain(passage.text, claim)

        dispute = Dispute(ruling.dispute, explain(ruling.dispute)) if ruling.dispute else None
        decided = ruling.verdict, ruling.passage, explain(ruling.passage)
        return Claim(claim, span.start, span.end, *decided, dispute)


def check(
    text: str | PathLike[str],
    evidence: Evidence,
    *,
    encoding: str | None = None,
    progress: Progress = no_progress,
    **options: Any,
) -> CheckedText:
    """Call each sentence of `text` supported, contradicted or not_found, and cite the passage.

    A string is a text and a `Path` is a file, or for evidence also a folder. `evidence` may be a
    list of either, or a mapping of names to texts. `options` are those of `Checker`.
    """
    read = _read(text, evidence, encoding)  # A wrong path is named before a model is loaded.
    return Checker(**options).check_documents(*read, progress)


def _read(
    text: str | PathLike[str], evidence: Evidence, encoding: str | None
) -> tuple[str, list[Document]]:
    for given in [text, *(evidence if isinstance(evidence, list | tuple) else [evidence])]:
        if isinstance(given, str):
            refuse_path_as_text(given)
    own_file = text if isinstance(text, PathLike) else None
    return as_text(text, encoding), gather_documents(evidence, encoding=encoding, skip=own_file)
