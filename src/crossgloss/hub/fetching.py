"""Find a model in a folder, in the cache or on the hub, and say what to do when that fails."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from huggingface_hub import HfApi, snapshot_download, try_to_load_from_cache
from huggingface_hub.errors import GatedRepoError, HFValidationError, RepositoryNotFoundError
from huggingface_hub.utils import validate_repo_id  # type: ignore[attr-defined]

from crossgloss.errors import InputError

logger = logging.getLogger(__name__)

Loaded = TypeVar("Loaded")

NO_SAFETENSORS = "it has no safetensors weights, and pickled ones are never opened; convert them."

_NEEDED = (".json", ".safetensors", ".txt", ".model")
_OTHER_RUNTIMES = ("onnx/", "openvino/", "coreml/")
_CONNECT_SECONDS = 15


class UnreachableError(InputError):
    """A model that is not cached could not be fetched."""


def require_model_name(name: str) -> None:
    """Refuse what is neither a folder nor a possible name on the hub."""
    if Path(name).is_file():
        raise InputError("this is a file; give the model's folder, or its name on the hub.", name)
    try:
        if not Path(name).is_dir():
            validate_repo_id(name)
    except HFValidationError as error:
        raise InputError("no such folder, and no hub model has such a name.", name) from error


def cached_folder(name: str, revision: str | None = None) -> Path | None:
    """Find a model's weights on this machine, without asking the network."""
    if Path(name).is_dir():
        return Path(name)
    config = try_to_load_from_cache(name, "config.json", revision=revision)
    folder = Path(config).parent if isinstance(config, str) else None
    return folder if folder and any(folder.glob("*.safetensors")) else None


def load_model(name: str, load: Callable[[Path], Loaded], revision: str | None = None) -> Loaded:
    """Call `load` on the model's folder, which is downloaded if it is missing or incomplete."""
    require_model_name(name)
    if Path(name).is_dir():
        return load(Path(name))
    if folder := cached_folder(name, revision):
        with suppress(OSError):
            return load(folder)
    return load(_download(name, revision))


def _download(name: str, revision: str | None) -> Path:
    try:
        about = HfApi().model_info(
            name, revision=revision, files_metadata=True, timeout=_CONNECT_SECONDS
        )
        sizes = {
            file.rfilename: file.size or 0
            for file in about.siblings or ()
            if file.rfilename.endswith(_NEEDED) and not file.rfilename.startswith(_OTHER_RUNTIMES)
        }
        if not any(file.endswith(".safetensors") for file in sizes):
            raise InputError(NO_SAFETENSORS, name)
        # A mirror may list no sizes.
        size = f": {sum(sizes.values()) / 1e6:,.0f} MB" if any(sizes.values()) else ""
        logger.info("Downloading %s, once%s.", name, size)
        return Path(snapshot_download(name, revision=revision, allow_patterns=list(sizes)))
    except GatedRepoError as error:
        advice = "accept its terms on its hub page, and log in with `hf auth login`."
        raise InputError(f"this model is gated; {advice}", name) from error
    except RepositoryNotFoundError as error:
        problem = "no such folder, and no such public model on the hub; check the name."
        raise InputError(problem, name) from error
    except InputError:
        raise
    # The hub's client raises its HTTP library's errors as they are.
    except Exception as error:
        raise UnreachableError(
            "this model is not cached, and it could not be fetched from the hub. Check the name, "
            "the network and the disk, or download it elsewhere (hf download NAME --local-dir DIR) "
            "and give that folder.",
            name,
        ) from error


@contextmanager
def silence() -> Iterator[None]:
    """Hide transformers' load reports and bars; the hub's download bars stay."""
    import transformers

    reports: Any = transformers.utils.logging
    verbosity = reports.get_verbosity()
    reports.set_verbosity_error()
    hook = reports.set_tqdm_hook(
        lambda bar, args, options: bar(*args, **options | {"disable": True})
    )
    try:
        yield
    finally:
        reports.set_tqdm_hook(hook)
        reports.set_verbosity(verbosity)
