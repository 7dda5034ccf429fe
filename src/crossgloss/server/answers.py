"""How the server answers: results as the commands print them, and each fault with its status."""

import logging
from collections.abc import Mapping
from concurrent.futures import BrokenExecutor
from typing import Any

from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response

from crossgloss.core.errors import InputError, ModelUnavailableError
from crossgloss.files.json_lines import json_line
from crossgloss.review.database import DraftUnavailableError
from crossgloss.review.lookup import ConflictError, NotInDraftError
from crossgloss.server.batching import QueueFullError

logger = logging.getLogger(__name__)


EXPECTED_FAULTS = (
    BrokenExecutor,
    ClientDisconnect,
    HTTPException,
    InputError,
    QueueFullError,
    RequestValidationError,
)
_STATUSES = {
    NotInDraftError: 404,
    ConflictError: 409,
    DraftUnavailableError: 503,
    ModelUnavailableError: 503,
}
_CLIENT_LEFT = 499


class Json(JSONResponse):
    """The bytes that `--json` prints."""

    def render(self, content: Any) -> bytes:
        """Encode JSON values."""
        return json_line(content)


def refusal(
    status: int, message: str, *, headers: Mapping[str, str] | None = None, **details: Any
) -> Response:
    """Answer with a message under the key `error`."""
    return Json({"error": message, **details}, status, headers)


def with_warnings(fields: dict[str, Any], warnings: list[str]) -> dict[str, Any]:
    """Add what the command would have printed on stderr, if there is any."""
    return fields | {"warnings": list(dict.fromkeys(warnings))} if warnings else fields


def file_body(example: str) -> dict[str, Any]:
    """Describe in OpenAPI a body that is a file, with an example that is text."""
    text = {"schema": {"type": "string"}, "example": example}
    file = {"schema": {"type": "string", "contentMediaType": "application/octet-stream"}}
    content = {"text/plain": text, "application/octet-stream": file}
    return {"requestBody": {"required": True, "content": content}}


def describe(error: Exception) -> tuple[int, str]:
    """Return a fault's status and message. An unexpected one is logged, and not shown."""
    match error:
        case InputError():
            return _STATUSES.get(type(error), 400), str(error)
        case HTTPException():
            return error.status_code, error.detail
        case RequestValidationError():
            return 400, _invalid(error.errors()[0])
        case QueueFullError():
            return 429, "too many requests are waiting; try again in a moment."
        case BrokenExecutor():
            return 400, "the file could not be read, perhaps for want of memory; split it."
        case ClientDisconnect():
            return _CLIENT_LEFT, "the client has left."
    logger.error("A request failed: %r", error)
    return 500, "the server failed; its terminal says why."


async def answer_fault(request: Request, error: Exception) -> Response:
    """Turn any exception into a refusal."""
    status, message = describe(error)
    headers = {"Retry-After": "1"} if status == 429 else getattr(error, "headers", None)
    details = {"entry": error.entry.to_dict()} if isinstance(error, ConflictError) else {}
    return refusal(status, message, headers=headers, **details)


def _invalid(fault: Mapping[str, Any]) -> str:
    if isinstance(cause := fault.get("ctx", {}).get("error"), InputError):
        return str(cause)
    if fault["type"] == "json_invalid":
        return f"the body is not valid JSON ({cause}, at character {fault['loc'][-1]})."
    if len(fault["loc"]) == 1:
        return "send a JSON object, with the header Content-Type: application/json."
    return f"`{fault['loc'][1]}`: {fault['msg'].replace('Input should be', 'give')}."
