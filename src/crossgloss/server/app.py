"""Put the server together, and run it."""

import socket
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from contextlib import asynccontextmanager
from os import PathLike
from pathlib import Path

import uvicorn
from fastapi import FastAPI

from crossgloss import __version__
from crossgloss.checking.calibration import Calibration
from crossgloss.core.errors import InputError
from crossgloss.core.options import takes
from crossgloss.files.opening import FilePath, read_text
from crossgloss.models.encoder import EncoderSource
from crossgloss.nli.loading import Model
from crossgloss.review.draft import Draft
from crossgloss.server.answers import EXPECTED_FAULTS, Json, answer_fault
from crossgloss.server.guards import Guard, is_loopback
from crossgloss.server.options import AppOptions, ServeOptions
from crossgloss.server.routes import checking, explaining, pages, reviewing
from crossgloss.server.workbench import Workbench
from crossgloss.vectors.vectors import VectorSource

Drafts = Draft | FilePath | Iterable[Draft | FilePath]

_DESCRIPTION = (
    "Bodies and answers are JSON. A refusal has its message under `error`. If the server has a "
    "token, send the header `Authorization: Bearer TOKEN`."
)
_SECONDS_TO_FINISH = 3


@takes(AppOptions)
def create_app(
    drafts: Drafts = (),
    *,
    model: Model | None = None,
    labels: Sequence[str] | None = None,
    vectors: VectorSource | None = None,
    calibration: Calibration | FilePath | None = None,
    encoder: EncoderSource | None = None,
    device: str = "cpu",
    token_file: FilePath | None = None,
    allow_host: Sequence[str] = (),
    max_waiting: int = 64,
    max_request_mb: float = 4.0,
    max_upload_mb: float = 50.0,
) -> FastAPI:
    """Build the workbench and its API as an ASGI application, for a server of your own.

    Args:
        drafts: The drafts to review.
        model: For both checking and explaining: a name on the hub, a folder or a function.

    Returns:
        The application. Run it in one process, since that holds the models and the uploads.

    Example:
        ```python
        uvicorn.run(crossgloss.create_app("hu-en.draft"))
        ```
    """
    options = AppOptions.among(locals())
    token = _read_token(options.token_file) if options.token_file else None
    if options.allow_host and not token:
        raise InputError("`allow_host` opens the server to others; give `token_file` too.")
    workbench = Workbench(
        [drafts] if isinstance(drafts, Draft | str | PathLike) else drafts, options
    )

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        yield
        workbench.close()

    # FastAPI's own pages of documentation fetch their scripts from another site.
    app = FastAPI(
        title="crossgloss",
        version=__version__,
        description=_DESCRIPTION,
        docs_url=None,
        redoc_url=None,
        lifespan=lifespan,
        default_response_class=Json,
        exception_handlers=dict.fromkeys([*EXPECTED_FAULTS, Exception], answer_fault),
        responses={"4XX": {"description": "Refused, with the reason under `error`."}},
    )
    app.state.workbench = workbench
    for router in (checking.router, explaining.router, reviewing.router, pages.router):
        app.include_router(router)
    app.mount("/static", pages.OwnFiles(directory=pages.STATIC))
    app.mount("/report", pages.OwnFiles(packages=[("crossgloss.report", "templates")]))
    app.mount("/viewer", pages.OwnFiles(packages=[("fastapi_swagger", "resources")]))
    limits = options.max_request_mb, options.max_upload_mb
    public = {*pages.ADDRESSES, "/openapi.json"}, ("/static/", "/report/", "/viewer/")
    app.add_middleware(Guard, token, options.allow_host, *limits, *public)
    return app


@takes(ServeOptions)
def serve(
    drafts: Drafts = (),
    *,
    ready: Callable[[str], None] | None = None,
    host: str = "127.0.0.1",
    port: int = 8420,
    model: Model | None = None,
    labels: Sequence[str] | None = None,
    vectors: VectorSource | None = None,
    calibration: Calibration | FilePath | None = None,
    encoder: EncoderSource | None = None,
    device: str = "cpu",
    token_file: FilePath | None = None,
    allow_host: Sequence[str] = (),
    max_waiting: int = 64,
    max_request_mb: float = 4.0,
    max_upload_mb: float = 50.0,
) -> None:
    """Run the workbench and its HTTP API until the process is interrupted.

    Args:
        drafts: The drafts to review.
        ready: Called with the server's address once it takes connections.
        model: For both checking and explaining: a name on the hub, a folder or a function.

    Returns:
        Nothing, when the server has stopped.

    Example:
        ```python
        crossgloss.serve("hu-en.draft", port=8000, ready=print)
        ```
    """
    options = ServeOptions.among(locals())
    given = AppOptions.among(options.given()).given()
    if not is_loopback(options.host):
        if options.token_file is None:
            problem = f"`host` is {options.host!r}, which other machines can reach"
            raise InputError(f"{problem}; give `token_file`, a file with a long secret.")
        given["allow_host"] = [*options.allow_host, options.host]
    with _bound_socket(options.host, options.port) as listener:
        config = uvicorn.Config(
            create_app(drafts, **given),
            log_config=None,
            access_log=False,
            proxy_headers=False,
            server_header=False,
            ws="none",
            timeout_graceful_shutdown=_SECONDS_TO_FINISH,
        )
        if ready:
            ready(_address(*listener.getsockname()[:2]))
        uvicorn.Server(config).run([listener])


def _read_token(path: Path) -> str:
    token = read_text(path).strip()
    if not token or not all("!" <= character <= "~" for character in token):
        problem = "a token is one word of ASCII letters, digits and signs"
        raise InputError(f"{problem}; `openssl rand -hex 24` makes one.", path)
    return token


def _bound_socket(host: str, port: int) -> socket.socket:
    """Take the port before a model is loaded, so that a taken one is named at once."""
    listener = None
    try:
        family, kind, protocol, _, place = socket.getaddrinfo(host, port, 0, socket.SOCK_STREAM)[0]
        listener = socket.socket(family, kind, protocol)
        # On Windows, SO_REUSEADDR would let a second server share the port.
        sharing = getattr(socket, "SO_EXCLUSIVEADDRUSE", socket.SO_REUSEADDR)
        listener.setsockopt(socket.SOL_SOCKET, sharing, 1)
        listener.bind(place)
        # Until it listens, Linux would let another server bind the port too.
        listener.listen()
    except (OSError, UnicodeError) as error:
        if listener:
            listener.close()
        problem = f"cannot listen on {host} at port {port} ({getattr(error, 'strerror', error)})"
        raise InputError(f"{problem}; choose another `port` or `host`.") from error
    return listener


def _address(host: str, port: int) -> str:
    shown = socket.gethostname() if host in ("0.0.0.0", "::") else host
    return f"http://[{shown}]:{port}/" if ":" in shown else f"http://{shown}:{port}/"
