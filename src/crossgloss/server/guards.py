"""Who may ask, and how much: the checks that every request passes before any route sees it."""

import asyncio
import secrets
import socket
import time
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from crossgloss.server.answers import refusal

_SAFETY_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none';"
        " frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}
_MEGABYTE = 1_000_000

UPLOADS_AT_ONCE = 8
_OTHER_BODIES_AT_ONCE = 128
_SECONDS_OF_SILENCE = 20
_LEAST_BYTES_A_SECOND = 10_000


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
    Bodies are counted before any of them is read, and one that stalls is dropped.
    Only `pages` and the files of `folders`, which hold no data, are open to all.
    """

    app: ASGIApp
    token: str | None
    names: Collection[str]
    max_request_mb: float
    max_upload_mb: float
    pages: Collection[str]
    folders: tuple[str, ...]
    _bodies: Counter[str] = field(default_factory=Counter)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Pass a request on, or answer it with the reason why not."""
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        headers, is_upload = Headers(scope=scope), scope["method"] == "PUT"
        body = _Body(receive, self.max_upload_mb if is_upload else self.max_request_mb)

        async def receive_counted() -> Message:
            if is_upload or body.is_whole:
                return await body.receive()
            with self._counted("requests", _OTHER_BODIES_AT_ONCE):
                return await body.receive()

        async def send_safely(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_SAFETY_HEADERS)
            await send(message)

        with ExitStack() as stack:
            try:
                self._require_own_host(headers.get("host", ""))
                # Under a prefix, the routes see only what follows it.
                path = scope["path"].removeprefix(scope.get("root_path", ""))
                if not (path in self.pages or path.startswith(self.folders)):
                    _require_own_origin(headers)
                    if path != "/api/health":
                        self._require_token(headers.get("authorization", ""))
                _require_size(int(headers.get("content-length", 0)), body.limit)
                if is_upload:
                    stack.enter_context(self._counted("uploads", UPLOADS_AT_ONCE))
            except HTTPException as error:
                answer = refusal(error.status_code, error.detail, headers=error.headers)
                return await answer(scope, receive, send_safely)
            return await self.app(scope, receive_counted, send_safely)

    @contextmanager
    def _counted(self, kind: str, most: int) -> Iterator[None]:
        if self._bodies[kind] >= most:
            problem = f"{most} {kind} are under way; try again in a moment."
            raise HTTPException(429, problem, {"Retry-After": "1"})
        self._bodies[kind] += 1
        try:
            yield
        finally:
            self._bodies[kind] -= 1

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


class _Body:
    """Receives a body of at most `limit` megabytes, which must keep coming."""

    def __init__(self, receive: Receive, limit: float) -> None:
        self.limit, self.is_whole = limit, False
        self._receive, self._size, self._began = receive, 0, time.monotonic()

    async def receive(self) -> Message:
        """Wait for the next part. After the last, wait as long as the client stays."""
        lead = self._size / _LEAST_BYTES_A_SECOND - (time.monotonic() - self._began)
        try:
            async with asyncio.timeout(
                None if self.is_whole else _SECONDS_OF_SILENCE + min(lead, 0)
            ):
                message = await self._receive()
        except TimeoutError:
            problem = "the request stopped coming; send it again."
            raise HTTPException(408, problem, {"Connection": "close"}) from None
        self._size += len(message.get("body", b""))
        self.is_whole = not message.get("more_body")
        _require_size(self._size, self.limit)
        return message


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
