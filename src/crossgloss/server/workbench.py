"""All that the routes of one server share."""

from collections.abc import Hashable, Iterable
from pathlib import Path
from typing import Annotated, NamedTuple

from fastapi import Depends, Request

from crossgloss.checking.verdicts import CheckedText
from crossgloss.core.errors import InputError
from crossgloss.files.opening import FilePath
from crossgloss.readers.documents.document import Document
from crossgloss.review.draft import Draft
from crossgloss.server.batching import WorkQueue
from crossgloss.server.models import Models
from crossgloss.server.options import AppOptions
from crossgloss.server.recent import RecentItems
from crossgloss.server.uploads import Uploads

_KEPT_CHARACTERS = 100_000_000
_KEPT_DOCUMENTS = 500
_KEPT_CHECKS = 32
_WAITING_FILES = 8


class KeptCheck(NamedTuple):
    """A check with its `evidence`, and all the other `settings` that it depends on."""

    checked: CheckedText
    evidence: tuple[Document, ...]
    settings: Hashable


class Workbench:
    """The drafts and models that were named at the start, the queues, and recent uploads."""

    def __init__(self, drafts: Iterable[Draft | FilePath], options: AppOptions) -> None:
        self.drafts = _by_name(drafts)
        self.is_shared = options.token_file is not None
        self.models = Models(options)
        self.model_queue = WorkQueue(options.max_waiting)
        self.file_queue = WorkQueue(_WAITING_FILES)
        self.uploads = Uploads()
        self.documents: RecentItems[Document] = RecentItems(_KEPT_DOCUMENTS, _KEPT_CHARACTERS)
        self.checks: RecentItems[KeptCheck] = RecentItems(_KEPT_CHECKS, _KEPT_CHARACTERS)

    def close(self) -> None:
        """Let the queues' threads end."""
        self.model_queue.close()
        self.file_queue.close()
        self.uploads.close()


async def _of_request(request: Request) -> Workbench:
    workbench: Workbench = request.app.state.workbench
    return workbench


Bench = Annotated[Workbench, Depends(_of_request)]


def _by_name(drafts: Iterable[Draft | FilePath]) -> dict[str, Draft]:
    named: dict[str, Draft] = {}
    for draft in (each if isinstance(each, Draft) else Draft(each) for each in drafts):
        if (name := Path(draft.path).stem) in named:
            raise InputError(f"another draft is also called {name!r}; rename one.", draft.path)
        named[name] = draft
    return named
