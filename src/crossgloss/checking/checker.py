"""Check a text against its sources."""

import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from os import PathLike
from typing import Any

from crossgloss.checking.claims import PassedOver, Statement, find_statements
from crossgloss.checking.documents import (
    Evidence,
    Text,
    as_document,
    collect_documents,
    independent_of,
    refuse_path_as_text,
)
from crossgloss.checking.judging import Judge
from crossgloss.checking.options import CHECKING_MODEL, CheckerOptions, GateOptions, TextOptions
from crossgloss.checking.passages import PassageIndex, TokenBudget
from crossgloss.checking.retrieval import retrieve
from crossgloss.checking.scorer import Calibration, read_calibration, scorer_for
from crossgloss.checking.terms import Terms
from crossgloss.checking.verdicts import CheckedText, Claim
from crossgloss.core.errors import InputError, require_range
from crossgloss.core.options import takes
from crossgloss.core.progress import Progress, Step, no_progress
from crossgloss.explainers.explainer import Explainer
from crossgloss.explainers.options import ExplainerOptions, Perturbation, SelectionName
from crossgloss.files.cache import tidy_cache
from crossgloss.files.opening import FilePath
from crossgloss.models.encoder import Encoder, EncoderSource
from crossgloss.nli.classifier import Classifier
from crossgloss.nli.labels import CONTRADICTION, ENTAILMENT
from crossgloss.nli.loading import Model
from crossgloss.readers.documents.document import Document
from crossgloss.vectors.vectors import VectorSource

logger = logging.getLogger(__name__)

_ENGLISH_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
_MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# The threshold that suits a caption would select half the words of a passage.
_PASSAGE_THRESHOLD = 0.45


@takes(CheckerOptions)
class Checker:
    """A loaded model that judges claims, for checking many texts.

    Args:
        model: A name on the hub, a folder, or a function from premises and hypotheses to
            probabilities.

    Example:
        ```python
        checker = crossgloss.Checker()
        index = checker.index(Path("sources"))
        [checker.check(answer, index).support for answer in answers]
        ```
    """

    def __init__(
        self,
        model: Model = CHECKING_MODEL,
        *,
        language: str = "en",
        threshold: float | None = None,
        calibration: Calibration | FilePath | None = None,
        encoder: EncoderSource | None = None,
        labels: Sequence[str] | None = None,
        vectors: VectorSource | None = None,
        method: str | None = None,
        perturbation: Perturbation | None = None,
        max_calls: int | None = None,
        seed: int = 0,
        selection: SelectionName = "tuned",
        edit: bool = False,
        device: str = "cpu",
    ) -> None:
        self.options = options = CheckerOptions.among(locals())
        self._terms = Terms(language)
        tidy_cache()
        is_file = isinstance(calibration, str | PathLike)
        fitted = read_calibration(options.calibration) if is_file else options.calibration
        self.calibration: Calibration = fitted or Calibration()
        self.threshold = self.calibration.threshold if threshold is None else float(threshold)
        self.explainer = Explainer(**ExplainerOptions.keywords(options.given()))
        if self.explainer.selection.scale == "relative":
            self.explainer.selection = replace(self.explainer.selection, premise=_PASSAGE_THRESHOLD)
        self.classifier = classifier = self.explainer.classifier
        _require_usable(classifier, self.calibration)
        self._encoder = _encoder(options, self._terms.language, is_costly=classifier.traits.costly)
        self._budget = TokenBudget.of(classifier)

    @property
    def signature(self) -> dict[str, Any]:
        """All that a result depends on besides its text and evidence, as JSON values."""
        return self.explainer.signature | {
            "language": self._terms.language,
            "threshold": self.threshold,
            "calibration": [self.calibration.slope, self.calibration.intercept],
            "encoder": self._encoder and self._encoder.name,
            "explains": self.options.method is not None,
        }

    def check(
        self,
        text: Text,
        evidence: Evidence | PassageIndex,
        *,
        question: str | None = None,
        encoding: str | None = None,
        progress: Progress = no_progress,
    ) -> CheckedText:
        """Check one text, as `crossgloss.check` does. The evidence may also be an `index`."""
        return self.check_documents(*_read(text, evidence, encoding), progress, question=question)

    def check_documents(
        self,
        text: str | Document,
        documents: Sequence[Document] | PassageIndex,
        progress: Progress = no_progress,
        *,
        question: str | None = None,
        threshold: float | None = None,
        earlier: CheckedText | None = None,
        on_claim: Callable[[Claim], None] = lambda claim: None,
    ) -> CheckedText:
        """Check a text against documents that have been read, or against their index.

        `earlier` is as for `claims`, and `on_claim` is called with each claim once it is judged.
        """
        document, claims = as_document(text, "text"), []
        statements, passed_over = self._split(document)
        cut = self._threshold(threshold)
        for claim in self._judge(document, statements, documents, progress, question, cut, earlier):
            claims.append(claim)
            on_claim(claim)
        model = self.classifier.traits.name
        sources = documents.documents if isinstance(documents, PassageIndex) else documents
        unread = tuple(part for source in (document, *sources) for part in source.unread)
        return CheckedText(
            document.text, tuple(claims), model, tuple(passed_over), cut, unread=unread
        )

    def claims(
        self,
        text: str | Document,
        documents: Sequence[Document] | PassageIndex,
        progress: Progress = no_progress,
        *,
        question: str | None = None,
        threshold: float | None = None,
        earlier: CheckedText | None = None,
    ) -> Iterator[Claim]:
        """Yield each claim as soon as it is judged.

        After an edit, give the `earlier` result for the same documents, question and threshold. The
        model then reads only the claims whose words, context or evidence have changed.
        """
        document, cut = as_document(text, "text"), self._threshold(threshold)
        statements, _ = self._split(document)
        return self._judge(document, statements, documents, progress, question, cut, earlier)

    def index(
        self, documents: Evidence, progress: Progress = no_progress, *, cache: bool = True
    ) -> PassageIndex:
        """Read and index evidence once, for checking any number of texts against it.

        Without `cache`, no vectors of its sentences are kept on disk.
        """
        read = independent_of(None, collect_documents(documents))
        return PassageIndex(read, self._terms, self._budget, progress, self._encoder, cache=cache)

    def _threshold(self, given: float | None) -> float:
        require_range("threshold", cut := self.threshold if given is None else given, 0, 1)
        return cut

    def _split(self, document: Document) -> tuple[list[Statement], list[PassedOver]]:
        statements, passed_over = find_statements(document, self._terms.language)
        if not statements and not passed_over:
            raise InputError("the text holds no sentences; give some text to check.")
        for statement in statements:
            if (length := self._budget.count(statement.normalised)) > self._budget.claim:
                raise InputError(
                    f"the sentence at line {statement.line} of the text is {length:,} tokens long, "
                    f"and this model takes {self._budget.claim:,} beside a passage; split it."
                )
        return statements, passed_over

    def _judge(
        self,
        document: Document,
        statements: Sequence[Statement],
        evidence: Sequence[Document] | PassageIndex,
        progress: Progress,
        question: str | None,
        threshold: float,
        earlier: CheckedText | None,
    ) -> Iterator[Claim]:
        index = evidence if isinstance(evidence, PassageIndex) else self.index(evidence, progress)
        scorer = scorer_for(self.classifier.traits.fingerprint)
        explain = self.explainer.explain if self.options.method else None
        judge = Judge(self.classifier, scorer, self.calibration, threshold, index, explain)
        judged = {}
        if earlier:
            before = retrieve(
                index, self._split(Document("", earlier.text))[0], earlier.text, question
            )
            for claim, (query, found) in zip(earlier.claims, before, strict=False):
                if claim.text == query.statement.text:
                    judged[claim.text, query.hypothesis, found] = claim
        for done, (query, found) in enumerate(retrieve(index, statements, document.text, question)):
            progress(Step("Checking", done, len(statements), "claims"))
            known = judged.get((query.statement.text, query.hypothesis, found))
            yield known.moved_to(query.statement.start) if known else judge(query, found)


@takes(CheckerOptions, TextOptions, GateOptions)
def check(
    text: Text,
    evidence: Evidence,
    *,
    question: str | None = None,
    encoding: str | None = None,
    fail_on: Sequence[str] | None = None,
    progress: Progress = no_progress,
    model: Model = CHECKING_MODEL,
    language: str = "en",
    threshold: float | None = None,
    calibration: Calibration | FilePath | None = None,
    encoder: EncoderSource | None = None,
    labels: Sequence[str] | None = None,
    vectors: VectorSource | None = None,
    method: str | None = None,
    perturbation: Perturbation | None = None,
    max_calls: int | None = None,
    seed: int = 0,
    selection: SelectionName = "tuned",
    edit: bool = False,
    device: str = "cpu",
) -> CheckedText:
    """Say of each sentence of a text how far its sources support it, and which words they do not.

    Args:
        text: A string is the text itself, and a `Path` is a file.
        evidence: The same, or a folder, a list of those, or a mapping of names to texts.

    Returns:
        The claims, each supported, contradicted or not_found, with its passages.

    Example:
        ```python
        checked = crossgloss.check("The dam opened in 1931.", Path("report.pdf"))
        checked.support, checked.claims[0].unsupported
        ```
    """
    gate = GateOptions(fail_on=fail_on)
    read = _read(text, evidence, encoding)  # A wrong path is named before a model is loaded.
    checker = Checker(**CheckerOptions.keywords(locals()))
    gate.require_possible(checker.classifier.labels, checker.threshold)
    checked = checker.check_documents(*read, progress, question=question)
    return replace(checked, fails_gate=gate.fails(checked.counts))


def _read(
    text: Text, evidence: Evidence | PassageIndex, encoding: str | None
) -> tuple[Document, list[Document] | PassageIndex]:
    for given in [text, *(evidence if isinstance(evidence, list | tuple) else [evidence])]:
        if isinstance(given, str):
            refuse_path_as_text(given)
    document = as_document(text, "text", encoding)
    is_file = isinstance(text, PathLike)
    if isinstance(evidence, PassageIndex):
        kept = independent_of(document, evidence.documents, is_file=is_file)
        return document, evidence if len(kept) == len(evidence.documents) else kept
    read = collect_documents(evidence, encoding=encoding)
    return document, independent_of(document, read, is_file=is_file)


def _require_usable(classifier: Classifier, calibration: Calibration) -> None:
    labels, traits = classifier.labels, classifier.traits
    if ENTAILMENT not in labels:
        problem = f"the model's labels are {', '.join(labels)}"
        raise InputError(f"{problem}; checking needs entailment. Name it with `labels`.")
    if CONTRADICTION not in labels:
        logger.warning("This model has no contradiction label; false claims will be not_found.")
    if calibration.rows and calibration.weights != traits.fingerprint:
        problem = f"this `calibration` was fitted for {calibration.model}"
        raise InputError(f"{problem}; give that `model`, or calibrate again.")


def _encoder(options: CheckerOptions, language: str, *, is_costly: bool) -> Encoder | None:
    """Load the encoder. A model that needs no download gets none, unless one is asked for."""
    default = _ENGLISH_ENCODER if language == "en" else _MULTILINGUAL_ENCODER
    name = options.encoder or (default if is_costly else "none")
    if name == "none":
        return None
    encoder = Encoder(name, options.device)
    encoder.load()
    return encoder
