"""Check a text against its sources."""

import logging
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from os import PathLike
from typing import Any

from crossgloss.batch.rows import paths_among
from crossgloss.checking.calibration import Calibration, read_calibration
from crossgloss.checking.citing import SourceNames
from crossgloss.checking.claims import PassedOver, Statement, find_statements
from crossgloss.checking.context import Query, decontextualise
from crossgloss.checking.documents import (
    Evidence,
    Text,
    as_document,
    collect_documents,
    independent_of,
    refuse_path_as_text,
)
from crossgloss.checking.gate import Gate
from crossgloss.checking.judging import Judge
from crossgloss.checking.options import (
    CheckerOptions,
    GateOptions,
    SecondOpinionOptions,
    TextOptions,
)
from crossgloss.checking.passages import PassageIndex, TokenBudget
from crossgloss.checking.routing import Router
from crossgloss.checking.second_opinion import with_second_opinions
from crossgloss.checking.terms import Terms
from crossgloss.checking.verdicts import CheckedText, Claim
from crossgloss.core.errors import InputError, require_range
from crossgloss.core.options import takes
from crossgloss.core.progress import Progress, Step, no_progress
from crossgloss.explainers.explainer import Explainer
from crossgloss.explainers.options import Perturbation, SelectionName
from crossgloss.files.cache import tidy_cache
from crossgloss.files.opening import FilePath
from crossgloss.models.encoder import EncoderSource
from crossgloss.models.llm import Llm
from crossgloss.nli.classifier import Classifier
from crossgloss.nli.loading import Model
from crossgloss.readers.documents.document import Document
from crossgloss.text.language_id import Identification
from crossgloss.text.languages import primary_language
from crossgloss.vectors.vectors import VectorSource

logger = logging.getLogger(__name__)

_LANGUAGE_CODE = re.compile("[a-z]{2,3}")


@takes(CheckerOptions)
class Checker:
    """Judges claims, and keeps its models loaded for checking many texts.

    Args:
        model: A name on the hub, a folder, or a function from premises and hypotheses to
            probabilities. Without one, each text gets the model for its languages.

    Example:
        ```python
        checker = crossgloss.Checker()
        index = checker.index(Path("sources"))
        [checker.check(answer, index).support for answer in answers]
        ```
    """

    def __init__(
        self,
        model: Model | None = None,
        *,
        language: str | None = None,
        threshold: float | None = None,
        calibration: Calibration | FilePath | None = None,
        encoder: EncoderSource | None = None,
        ignore: str | Sequence[str] = (),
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
        self._language = None if language is None else primary_language(language)
        if self._language is not None and not _LANGUAGE_CODE.fullmatch(self._language):
            raise InputError(f"`language` is {language!r}; give a code such as en or hu.")
        if self._language and not Terms(self._language).has_stemmer:
            logger.warning("No stemmer knows the language %r; whole words are matched.", language)
        self._ignored = list(map(re.compile, options.ignore))
        tidy_cache()
        is_file = isinstance(calibration, str | PathLike)
        fitted = read_calibration(options.calibration) if is_file else options.calibration
        self.calibration: Calibration = fitted or Calibration()
        self.threshold = self.calibration.threshold if threshold is None else float(threshold)
        self._router = Router(options, self.calibration)
        self.labels = self._router.labels

    @property
    def classifier(self) -> Classifier:
        """The model that was named, or else the one for English."""
        return self._router.model(["en"]).classifier

    @property
    def explainer(self) -> Explainer:
        """That model with its method."""
        return self._router.model(["en"]).explainer

    @property
    def signature(self) -> dict[str, Any]:
        """All that a result depends on besides its text and evidence, as JSON values."""
        return self._router.signature | {
            "language": self._language or "en",
            "detects": self._language is None,
            "threshold": self.threshold,
            "calibration": [self.calibration.slope, self.calibration.intercept],
            "ignore": [*self.options.ignore],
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
        unchecked, judged = self._start(text, documents, progress, question, threshold, earlier)
        claims = []
        for claim in judged:
            claims.append(claim)
            on_claim(claim)
        return replace(unchecked, claims=tuple(claims))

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
        model then reads only the claims whose words or context have changed.
        """
        return self._start(text, documents, progress, question, threshold, earlier)[1]

    def index(
        self, documents: Evidence, progress: Progress = no_progress, *, cache: bool = True
    ) -> PassageIndex:
        """Read and index evidence once, for checking any number of texts against it.

        Without `cache`, nothing that is computed from it is kept on disk.
        """
        index = self.open_index(documents, cache=cache)
        route = self._router.route(index.languages or [self._language or "en"])
        index.passages(route.model.budget, route.encoder, progress)
        return index

    def open_index(self, documents: Evidence, *, cache: bool = True) -> PassageIndex:
        """Read evidence, and leave its indexing to the first text, whose language may matter."""
        read = independent_of(None, collect_documents(documents))
        return PassageIndex(read, self._language or "en", cache=cache)

    def _start(
        self,
        text: str | Document,
        evidence: Sequence[Document] | PassageIndex,
        progress: Progress,
        question: str | None,
        threshold: float | None,
        earlier: CheckedText | None,
    ) -> tuple[CheckedText, Iterator[Claim]]:
        """Give the result without its claims, and the claims, which are judged on demand."""
        require_range("threshold", cut := self.threshold if threshold is None else threshold, 0, 1)
        document = as_document(text, "text")
        index = evidence if isinstance(evidence, PassageIndex) else self.open_index(evidence)
        lines, names = document.text.splitlines(), SourceNames(index.documents)
        language = self._language or Identification(lines).choose(index.terms.language)
        statements, passed_over = _split(document, language, names)
        route = self._router.route([language, *index.languages])
        budget, name = route.model.budget, route.model.classifier.traits.name
        queries, ignored = self._queries(statements, question, language, budget)
        passages = index.passages(budget, route.encoder, progress)
        judge = Judge(route.model, passages, self.calibration, cut)
        judged = {}
        if earlier and (earlier.model, earlier.language) == (name, language):
            said, _ = _split(Document("", earlier.text), language, names)
            asked, _ = self._queries(said, question, language, budget)
            for claim, query in zip(earlier.claims, asked, strict=False):
                if claim.text == query.statement.text:
                    judged[claim.text, query.hypothesis] = claim

        def claims() -> Iterator[Claim]:
            for done, query in enumerate(queries):
                progress(Step("Checking", done, len(queries), "claims"))
                if known := judged.get((query.statement.text, query.hypothesis)):
                    yield known.moved_to(query.statement.start)
                else:
                    yield judge(query, names.cited(query, document.text))

        unread = tuple(part for source in (document, *index.documents) for part in source.unread)
        unread += tuple(passages.unread)
        passed = sorted([*passed_over, *ignored], key=lambda span: span.start)
        about = document.text, (), name, tuple(passed), cut
        return CheckedText(*about, unread=unread, language=language, question=question), claims()

    def _queries(
        self,
        statements: Sequence[Statement],
        question: str | None,
        language: str,
        budget: TokenBudget,
    ) -> tuple[list[Query], list[PassedOver]]:
        """Set the ignored sentences aside, once each has lent its subject to the next."""
        queries, ignored = [], []
        for query in decontextualise(statements, question, language, budget.fits_claim):
            said = query.statement
            spellings = " ".join(said.text.split()), said.normalised
            if any(pattern.search(text) for pattern in self._ignored for text in spellings):
                ignored.append(PassedOver(said.start, said.end, "ignored"))
            elif (length := budget.count(said.normalised)) > budget.claim:
                raise InputError(
                    f"the sentence at line {said.line} of the text is {length:,} tokens long, "
                    f"and this model takes {budget.claim:,} beside a passage; split it."
                )
            else:
                queries.append(query)
        return queries, ignored


def _split(
    document: Document, language: str, names: SourceNames
) -> tuple[list[Statement], list[PassedOver]]:
    masked = replace(document, text=names.masked(document.text))
    statements, passed_over = find_statements(masked, language)
    if not statements and not passed_over:
        raise InputError("the text holds no sentences; give some text to check.")
    return [replace(s, text=document.text[s.start : s.end]) for s in statements], passed_over


@takes(CheckerOptions, TextOptions, GateOptions, SecondOpinionOptions)
def check(
    text: Text,
    evidence: Evidence,
    *,
    question: str | None = None,
    encoding: str | None = None,
    fail_on: Sequence[str] | None = None,
    min_supported: float | None = None,
    baseline: FilePath | None = None,
    junit: FilePath | None = None,
    llm: str | None = None,
    llm_url: str | None = None,
    progress: Progress = no_progress,
    model: Model | None = None,
    language: str | None = None,
    threshold: float | None = None,
    calibration: Calibration | FilePath | None = None,
    encoder: EncoderSource | None = None,
    ignore: str | Sequence[str] = (),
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
    gating = GateOptions.among(given := locals())
    judge = Llm.named(**dict(SecondOpinionOptions.among(given)))
    document, sources = _read(text, evidence, encoding)  # A wrong path is named before the rest.
    read = [document, *(sources.documents if isinstance(sources, PassageIndex) else sources)]
    files = [each.source for each in read if each.blocks is not None]
    gate = Gate(gating, [*files, *paths_among(model, calibration)])
    checker = Checker(**CheckerOptions.keywords(given))
    gating.require_possible(checker.labels, checker.threshold)
    checked = checker.check_documents(document, sources, progress, question=question)
    if judge:
        (checked,) = with_second_opinions([checked], judge, progress)
        judge.require_accepted()
    return replace(checked, gate=gate([checked.to_dict()]))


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
