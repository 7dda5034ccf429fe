"""Find a model's files in a folder, in the cache or on the hub.

The hub's client fetches them one by one, by name. Listing a repository, as `from_pretrained` and
`snapshot_download` do, has no time-out, and some mirrors do not offer it.
"""

import hashlib
import json
import logging
import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from http import HTTPStatus
from pathlib import Path
from typing import Any, TypeVar

from huggingface_hub import (
    constants,
    errors,
    get_cached_repo_tree,
    get_hf_file_metadata,
    get_session,
    hf_hub_download,
    hf_hub_url,
    try_to_load_from_cache,
)
from huggingface_hub.utils import build_hf_headers, validate_repo_id  # type: ignore[attr-defined]

from crossgloss.core.errors import InputError

logger = logging.getLogger(__name__)

Parsed = TypeVar("Parsed")

_SECONDS_TO_ANSWER = 10
_WEIGHTS, _SHARD_INDEX = "model.safetensors", "model.safetensors.index.json"
_VOCABULARIES = (
    *("tokenizer.json", "vocab.txt", "vocab.json"),
    *("spm.model", "spiece.model", "sentencepiece.bpe.model", "tokenizer.model"),
)
_CONVERTER = "SFconvertbot"
_ANNOUNCED_BYTES = 20_000_000
_NO_SUCH_MODEL = "no such folder, and no such public model on the hub; check the name."


def require_model_name(name: str) -> None:
    """Refuse what is neither a folder nor a possible name on the hub."""
    if Path(name).is_file():
        raise InputError("this is a file; give the model's folder, or its name on the hub.", name)
    try:
        if not Path(name).is_dir():
            validate_repo_id(name)
    except errors.HFValidationError as error:
        raise InputError("no such folder, and no hub model has such a name.", name) from error


def model_folder(name: str, revision: str | None = None, *, is_encoder: bool = False) -> Path:
    """Return a folder that has all of a model, after fetching what the cache lacks.

    A whole cached copy is used without asking the network.
    """
    require_model_name(name)
    files = _ModelFiles(name, Path(name)) if Path(name).is_dir() else _on_the_hub(name, revision)
    files.require("config.json")
    _gather_tokenizer(files)
    if is_encoder:
        _gather_modules(files)
    _gather_weights(files)
    files.note_what_it_lacks()
    return files.folder


def weights_key(name: str, folder: Path) -> str:
    """Name a model's files: by their commit on the hub, or by their sizes and dates."""
    folder = folder.resolve()
    files = sorted(folder.rglob("*.*")) if Path(name).is_dir() else []
    state = [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    return hashlib.sha256(repr((folder.name, state)).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class _ModelFiles:
    """A user's folder, or the cache's folder for one `commit` of a hub model."""

    name: str
    folder: Path
    commit: str | None = None
    lacking: list[str] = field(default_factory=list)

    def holds(self, file: str) -> bool:
        return (self.folder / file).is_file()

    def fetch(self, file: str) -> bool:
        """Download a file unless it is here, and say whether the model has it."""
        is_wanted = self.commit and not self.holds(file) and not self._is_known_to_lack(file)
        if is_wanted and not _download(self.name, file, self.commit):
            self.lacking.append(file)
        return self.holds(file)

    def first_of(self, files: Sequence[str]) -> str | None:
        """Find one of several files that do the same job, preferring one that is here."""
        return next(filter(self.holds, files), None) or next(filter(self.fetch, files), None)

    def require(self, file: str) -> None:
        if not self.fetch(file):
            raise self.incomplete(file)

    def incomplete(self, part: str) -> InputError:
        return InputError(f"it has no {part}; give a complete copy of the model.", self.name)

    def read(self, file: str, parse: Callable[[Any], Parsed]) -> Parsed:
        """Read a JSON file that names further files."""
        try:
            return parse(json.loads((self.folder / file).read_bytes()))
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            problem = "this file is damaged; restore it, or delete it from the cache."
            raise InputError(problem, self.folder / file) from error

    def note_what_it_lacks(self) -> None:
        """Mark the absent files as the hub's cache does, so that the model loads offline."""
        for file in (file for file in self.lacking if not self.holds(file)):
            mark = self.folder.parents[1] / ".no_exist" / self.folder.name / file
            with suppress(OSError):
                mark.parent.mkdir(parents=True, exist_ok=True)
                mark.touch()

    def _is_known_to_lack(self, file: str) -> bool:
        with suppress(errors.CachedRepoTreeNotFoundError):
            listing = get_cached_repo_tree(self.name, revision=self.commit)
            return all(each.path != file for each in listing)
        return try_to_load_from_cache(self.name, file, revision=self.commit) is not None


def _on_the_hub(name: str, revision: str | None) -> _ModelFiles:
    cached = try_to_load_from_cache(name, "config.json", revision=revision)
    config = cached if isinstance(cached, str) else _download(name, "config.json", revision)
    if config is None:
        raise InputError(_NO_SUCH_MODEL, name)
    return _ModelFiles(name, Path(config).parent, Path(config).parent.name)


def _gather_tokenizer(files: _ModelFiles) -> None:
    if not (files.holds("tokenizer_config.json") and any(map(files.holds, _VOCABULARIES))):
        for file in ("special_tokens_map.json", "added_tokens.json", "tokenizer_config.json"):
            files.fetch(file)
    vocabulary = files.first_of(_VOCABULARIES)
    # Without one, transformers makes a tokenizer that knows no word, and does not complain.
    if vocabulary is None:
        raise files.incomplete("tokenizer")
    if vocabulary == "vocab.json":
        files.require("merges.txt")


def _gather_modules(files: _ModelFiles) -> None:
    """Find the pooling and dense layers of a model in the layout of sentence-transformers."""
    is_new = not files.holds("modules.json")
    if not files.fetch("modules.json"):
        if any(files.folder.glob("[0-9]_*/config.json")):
            raise files.incomplete("modules.json")
        return
    for settings in ("sentence_bert_config.json", "config_sentence_transformers.json") * is_new:
        # Some mirrors refuse, where the hub would say that a model has no such file.
        with suppress(InputError):
            files.fetch(settings)
    kinds = files.read("modules.json", lambda listed: {m["path"]: m["type"] for m in listed})
    for path, kind in kinds.items():
        if kind.endswith(("Pooling", "Dense")):
            files.require(f"{path}/config.json")
        if kind.endswith("Dense"):
            files.require(f"{path}/{_WEIGHTS}")


def _gather_weights(files: _ModelFiles) -> None:
    weights = files.first_of([_WEIGHTS, _SHARD_INDEX])
    if weights is None and not (files.commit and _fetch_conversion(files)):
        problem = "it has no safetensors weights, and pickled ones are never opened"
        raise InputError(f"{problem}; give a complete copy, or convert them.", files.name)
    if weights == _SHARD_INDEX:
        for shard in files.read(weights, lambda index: sorted(set(index["weight_map"].values()))):
            files.require(shard)


def _fetch_conversion(files: _ModelFiles) -> bool:
    """Take the safetensors that the hub's own bot has offered for pickled weights, if it has.

    Only a pull request on top of the very commit counts, and of that only the one file.
    """

    def listed(path: str) -> Any:
        address = f"{constants.ENDPOINT}/api/models/{files.name}/{path}"
        reply = get_session().get(address, headers=build_hf_headers(), timeout=_SECONDS_TO_ANSWER)
        return reply.raise_for_status().json()

    try:
        offers = listed(f"discussions?type=pull_request&author={_CONVERTER}")["discussions"]
        numbers = (o["num"] for o in offers if o.get("author", {}).get("name") == _CONVERTER)
        histories = ([c["id"] for c in listed(f"commits/refs%2Fpr%2F{n}")] for n in numbers)
        commit = next((each[0] for each in histories if each[1:2] == [files.commit]), None)
    except Exception as error:
        # Mirrors list no pull requests.
        if _status(error) in (HTTPStatus.FORBIDDEN, HTTPStatus.NOT_FOUND):
            return False
        raise InputError(_cause(error, _WEIGHTS), files.name) from error
    if found := commit and _download(files.name, _WEIGHTS, commit):
        (files.folder / _WEIGHTS).unlink(missing_ok=True)
        os.link(Path(found).resolve(), files.folder / _WEIGHTS)
    return bool(found)


def _download(name: str, file: str, revision: str | None) -> str | None:
    """Fetch one file into the hub's cache. None if the model has no such file."""
    try:
        address = hf_hub_url(name, file, revision=revision)
        size = get_hf_file_metadata(address, timeout=_SECONDS_TO_ANSWER, retry_on_errors=True).size
        if size and size >= _ANNOUNCED_BYTES:
            logger.info("Downloading %s of %s, once: %s MB.", file, name, f"{size / 1e6:,.0f}")
        return str(hf_hub_download(name, file, revision=revision))
    # The hub's client raises its HTTP library's errors as they are.
    except Exception as error:
        if _status(error) == HTTPStatus.NOT_FOUND:
            return None
        raise InputError(_cause(error, file), name) from error


def _status(error: BaseException) -> int | None:
    return getattr(getattr(error, "response", None), "status_code", None)


def _cause(error: BaseException, file: str) -> str:
    """Say why a download failed, and what to do about it."""
    if isinstance(error, errors.LocalEntryNotFoundError) and error.__cause__:
        error = error.__cause__
    status = _status(error)
    advice = "download it elsewhere (hf download NAME --local-dir DIR) and give that folder"
    if isinstance(error, errors.GatedRepoError):
        return "this model is gated; accept its terms on its page, and log in with `hf auth login`."
    if isinstance(error, errors.RepositoryNotFoundError):
        return _NO_SUCH_MODEL
    if isinstance(error, errors.OfflineModeIsEnabled):
        cause, advice = "HF_HUB_OFFLINE is set", f"unset that, or {advice}"
    elif status == HTTPStatus.TOO_MANY_REQUESTS:
        cause, advice = "the hub takes no more requests (429)", "wait, or run `hf auth login`"
    elif status:
        cause, advice = f"the hub answered {status}", f"try again later, or {advice}"
    elif isinstance(error, OSError) and error.errno:
        cause, advice = f"it cannot be stored ({error})", "make room, or set HF_HOME elsewhere"
    else:
        cause = f"the hub did not deliver it ({type(error).__name__}: {error})"
        advice = f"check the network and HF_ENDPOINT, or {advice}"
    return f"its {file} is not cached, and {cause}; {advice}."
