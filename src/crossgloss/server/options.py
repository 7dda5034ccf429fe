"""The options of `serve`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from crossgloss.checking.options import CheckerOptions
from crossgloss.core.options import Device, Flag, Options, about
from crossgloss.nli.options import Labels, ModelName

_CHECKER = CheckerOptions.model_fields


class ServedModelOptions(Options):
    """What only whoever starts a server may choose, since it names a file or a model."""

    model: Annotated[ModelName, Flag(kind=str, shown_default="each job's own, loaded on use")] = (
        None
    )
    labels: Labels = None
    vectors: Annotated[Any, _CHECKER["vectors"]] = None
    calibration: Annotated[Any, _CHECKER["calibration"]] = None
    encoder: Annotated[Any, _CHECKER["encoder"]] = None
    device: Device = "cpu"


class AppOptions(ServedModelOptions):
    """The options of `create_app`."""

    token_file: Annotated[
        Path | None,
        about("A file with a secret that every request must carry."),
        Flag(metavar="FILE"),
    ] = None
    allow_host: Annotated[
        Sequence[str],
        about("Another name under which the server is reached, as through a proxy."),
        Flag(metavar="NAME"),
    ] = ()
    max_waiting: Annotated[
        int, about("How many requests may wait for the model; more get 429.", 1, 10_000)
    ] = 64
    max_request_mb: Annotated[float, about("A larger request gets 413.", 0.001, 1000)] = 4.0
    max_upload_mb: Annotated[float, about("The same for an uploaded file.", 0.001, 256)] = 50.0


class ServeOptions(AppOptions):
    """The options of `serve`."""

    host: Annotated[str, about("The address to listen on. Any but loopback needs a token.")] = (
        "127.0.0.1"
    )
    port: Annotated[int, about("The port; 0 for any that is free.", 0, 65535)] = 8420
