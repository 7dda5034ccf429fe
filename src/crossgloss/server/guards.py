"""Who may ask, and how much: the checks that every request passes before any route sees it."""

import secrets
import socket
from collections.abc import Collection
from dataclasses import dataclass
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from crossgloss.server.answers import refusal

_SAFETY_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}
_MEGABYTE = 1_000_000


def is_loopback(host: str) -> bool:
    """Tell whether a name or an address can be reached from this machine alone."""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


@dataclass(frozen=True)
class Guard:
    """ASGI middleware that refuses other sites' pages, a missing token and an oversized body.

    With a `token`, the server may be reached by any address, by the machine's name and by the
    `names` given; without one, by loopback alone. A PUT carries a file, and has a larger limit.
    Only `pages` and the files of `folders`, which hold no data, are open to all.
    """

    app: ASGIApp
    token: str | None
    names: Collection[str]
    max_request_mb: float
    max_upload_mb: float
    pages: Collection[str]
    folders: tuple[str, ...]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Pass a request on, or answer it with the reason why not."""
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        headers = Headers(scope=scope)
        limit = self.max_upload_mb if scope["method"] == "PUT" else self.max_request_mb
        received = 0

        async def receive_within_limit() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            _require_size(received, limit)
            return message

        async def send_safely(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_SAFETY_HEADERS)
            await send(message)

        try:
            self._require_own_host(headers.get("host", ""))
            # Under a prefix, the routes see only what follows it.
            path = scope["path"].removeprefix(scope.get("root_path", ""))
            if not (path in self.pages or path.startswith(self.folders)):
                _require_own_origin(headers)
                if path != "/api/health":
                    self._require_token(headers.get("authorization", ""))
            _require_size(int(headers.get("content-length", 0)), limit)
        except HTTPException as error:
            answer = refusal(error.status_code, error.detail, headers=error.headers)
            return await answer(scope, receive, send_safely)
        return await self.app(scope, receive_within_limit, send_safely)

    def _require_own_host(self, header: str) -> None:
        """Refuse other host names, by which a site could pass its pages off as ours."""
        host = _host_name(header)
        known = {socket.gethostname().lower(), *map(str.lower, self.names)}
        if not (is_loopback(host) or (self.token and (host in known or _is_address(host)))):
            problem = f"this server does not answer to the name {header!r:.80}"
            raise HTTPException(403, f"{problem}; start it with --allow-host and --token-file.")

    def _require_token(self, header: str) -> None:
        scheme, _, given = header.partition(" ")
        if self.token and not (
            scheme.lower() == "bearer"
            and secrets.compare_digest(given.strip().encode(), self.token.encode())
        ):
            problem = "this server needs its token; send the header Authorization: Bearer TOKEN."
            raise HTTPException(401, problem, {"WWW-Authenticate": "Bearer"})


def _require_own_origin(headers: Headers) -> None:
    own = [f"{scheme}://{headers['host']}".lower() for scheme in ("http", "https")]
    origin, site = headers.get("origin", own[0]), headers.get("sec-fetch-site", "none")
    if origin.lower() not in own or site not in ("same-origin", "none"):
        raise HTTPException(403, "pages of other sites may not use this server.")


def _require_size(size: int, limit: float) -> None:
    if size > limit * _MEGABYTE:
        raise HTTPException(413, f"the request is larger than {limit:g} MB; send less at once.")


def _host_name(header: str) -> str:
    try:
        return urlsplit(f"//{header}").hostname or ""
    except ValueError:
        return ""


def _is_address(host: str) -> bool:
    try:
        ip_address(host)
    except ValueError:
        return False
    return True
