"""The workbench's page, and what it and a supervisor need to know of the server."""

from pathlib import Path
from typing import Any, get_args

from fastapi import APIRouter, Response
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

from crossgloss import __version__
from crossgloss.dictionary.entry import USAGE_LABELS, PartOfSpeech
from crossgloss.dictionary.formats.registry import EXPORT_FORMATS
from crossgloss.review.draft import reviewer_name
from crossgloss.server.answers import Json
from crossgloss.server.workbench import Bench

STATIC = Path(__file__).parents[1] / "static"
ADDRESSES = ("/", "/check", "/explain", "/review", "/docs")

_MEDIA_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
}

router = APIRouter(tags=["Server"])


class OwnFiles(StaticFiles):
    """Names each file's type itself, since Windows may say that a script is plain text."""

    def file_response(self, full_path: Any, *rest: Any, **options: Any) -> Response:
        """Answer with a file."""
        response = super().file_response(full_path, *rest, **options)
        if media_type := _MEDIA_TYPES.get(Path(full_path).suffix):
            response.headers["Content-Type"] = media_type
        return response


@router.get("/api/health", summary="Say that requests are taken")
async def health() -> Response:
    """Needs no token."""
    return Json({"status": "ok", "version": __version__})


@router.get("/api/workbench", include_in_schema=False)
def workbench(bench: Bench) -> Response:
    """Return the choices that the page offers. Where many may come, it asks for a name."""
    suffixes = {EXPORT_FORMATS[suffix].name: suffix for suffix in reversed([*EXPORT_FORMATS])}
    return Json(
        {
            "drafts": list(bench.drafts),
            "reviewer": None if bench.is_shared else reviewer_name(None),
            "formats": list(suffixes.items())[::-1],
            "parts_of_speech": get_args(PartOfSpeech),
            "usage_labels": list(USAGE_LABELS),
        }
    )


async def page() -> Response:
    """Return the one page, whose script shows the screen that the address names."""
    return FileResponse(STATIC / "index.html", media_type="text/html")


for _address in ADDRESSES:
    router.add_api_route(_address, page, include_in_schema=False)
