"""The bodies and queries of requests to review a draft."""

from typing import Annotated, Literal

from crossgloss.core.options import OneOf, about
from crossgloss.dictionary.formats.registry import EXPORT_FORMATS
from crossgloss.review.options import (
    AddOptions,
    EditOptions,
    ExampleOptions,
    ExportOptions,
    LabelOptions,
    ListOptions,
    SensesOptions,
    SplitOptions,
    TargetsOptions,
)
from crossgloss.server.example_draft import LINE
from crossgloss.server.requests import Request, example


class ReviewerRequest(Request):
    """Who acts."""

    model_config = example()

    reviewer: Annotated[str | None, about("Who does it; by default, the server's user.")] = None


class _EntryRequest(ReviewerRequest):
    source: Annotated[str | int, about("The headword, or the entry's `id`.")]
    revision: Annotated[
        int | None,
        about("The revision that was seen. If the entry has changed, the answer is 409."),
    ] = None


class DecisionRequest(_EntryRequest):
    """A decision on a candidate."""

    model_config = example(source="ház", target="house", decision="accepted")

    target: Annotated[str, about("One of the entry's candidates.")]
    decision: Annotated[
        Literal["accepted", "rejected", "undecided"], about("`undecided` withdraws a decision.")
    ]


class EditRequest(EditOptions, _EntryRequest):
    """Changes to an entry."""

    model_config = example(source="ház", add="home")


class AddRequest(AddOptions, ReviewerRequest):
    """An entry to add."""

    model_config = example(headword="ló", targets=["horse"], pos=["noun"])


class MergeRequest(_EntryRequest):
    """An entry, and the one that takes it in."""

    model_config = example(source="házak", into="ház")

    into: Annotated[str | int, about("The headword or the `id` of the entry that stays.")]


class SplitRequest(SplitOptions, _EntryRequest):
    """What leaves an entry."""

    model_config = example(
        source="vár", headword="vár", pos=["noun"], forms=["várban"], targets=["castle"]
    )


class MoveRequest(_EntryRequest):
    """A form, and the entry that it belongs to."""

    model_config = example(source="házak", form="házakat", to="ház")

    form: Annotated[str, about("One of the entry's forms.")]
    to: Annotated[str | int, about("The headword or the `id` of the entry that gets it.")]


class TargetsRequest(TargetsOptions, _EntryRequest):
    """Some translations of an entry."""

    model_config = example(source="ház", targets=["building"])


class SensesRequest(SensesOptions, _EntryRequest):
    """Some senses of an entry."""

    model_config = example(source="vár", senses=[1, 2])


class LabelRequest(LabelOptions, _EntryRequest):
    """Usage labels."""

    model_config = example(source="ház", target="building", usage=["rare"])


class ExampleRequest(ExampleOptions, _EntryRequest):
    """A line of an entry's concordance."""

    model_config = example(source=LINE.form, text=LINE.text)


class BulkRequest(ReviewerRequest):
    """The confidence from which to accept."""

    model_config = example(confidence=0.95, dry_run=True)

    confidence: Annotated[float, about("Accept the candidates that reach this.", 0, 1)]
    dry_run: Annotated[bool, about("Only count the entries.")] = False


class ListRequest(ListOptions, Request):
    """Which entries to list."""


class IdsRequest(ListRequest):
    """Which entries to list by their `id` alone, which allows a far longer list."""

    limit: Annotated[int, about("How many entries to give.", 0, 10**7)] = 50


class ExportRequest(ExportOptions, Request):
    """What to export, and in which format."""

    format: Annotated[str, about("A suffix, such as tei or xlsx."), OneOf(EXPORT_FORMATS)] = "tsv"
