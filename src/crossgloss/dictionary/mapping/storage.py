"""A mapping on disk: one safetensors file, whose metadata holds a JSON description."""

import hashlib
import json
from dataclasses import asdict, dataclass
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from crossgloss.core.arrays import Floats
from crossgloss.core.errors import InputError
from crossgloss.dictionary.entry import Pair
from crossgloss.dictionary.mapping.confidence import FEATURES, ConfidenceModel
from crossgloss.dictionary.mapping.learning import Projections
from crossgloss.dictionary.mapping.options import Retrieval
from crossgloss.dictionary.mapping.seeds import SeedReport, Seeds
from crossgloss.dictionary.mapping.vocabulary import Projection, Vocabulary
from crossgloss.files.manifest import require_version
from crossgloss.files.opening import FilePath, require_file
from crossgloss.files.output import replacing_file
from crossgloss.vectors.vectors import Vectors, VectorSource, as_vectors

FORMAT = 1

_KEY = "crossgloss.mapping"
_SIDES = ("source", "target")


@dataclass(frozen=True, eq=False, repr=False)
class Fitted:
    """What fitting a mapping learns, which is also what is stored. `Mapping` translates by it."""

    method: str
    retrieval: str
    frequency_prior: float
    seed_report: SeedReport
    source: Vocabulary
    target: Vocabulary
    seeds: Seeds
    projections: Projections
    penalties: Floats
    calibration: ConfidenceModel
    known: tuple[Pair, ...] = ()
    ranker: str | None = None


def write_mapping(mapping: Fitted, path: FilePath) -> None:
    """Store all that was learnt, and enough about the vectors to know them again."""
    arrays: dict[str, NDArray[Any] | None] = {
        "source.seeds": mapping.seeds.sources,
        "target.seeds": mapping.seeds.targets,
        "handicaps": mapping.penalties,
        "confidence": mapping.calibration.weights,
    }
    description = {
        "format": FORMAT,
        "method": mapping.method,
        "retrieval": mapping.retrieval,
        "frequency_prior": mapping.frequency_prior,
        "seeds": asdict(mapping.seed_report),
        "held_out": mapping.calibration.words,
        "known": mapping.known,
        "ranker": mapping.ranker,
    }
    vocabularies = mapping.source, mapping.target
    for side, vocabulary, projection in zip(_SIDES, vocabularies, mapping.projections, strict=True):
        description[side] = _identity(vocabulary.vectors, int(vocabulary.rows[-1]) + 1)
        arrays[f"{side}.rows"] = vocabulary.rows
        arrays[f"{side}.mean"], arrays[f"{side}.matrix"] = projection.mean, projection.matrix
    tensors = {name: np.ascontiguousarray(a) for name, a in arrays.items() if a is not None}
    with replacing_file(path) as temporary:
        temporary.write_bytes(save(tensors, {_KEY: json.dumps(description)}))


def read_mapping(path: FilePath, source: VectorSource, target: VectorSource) -> Fitted:
    """Read a mapping, refusing other vectors than those it was fitted to."""
    description, arrays = _read_file(path)
    vocabularies = []
    for side, given in zip(_SIDES, (source, target), strict=True):
        words = description[side]["words"]
        # Source words beyond the cap can still be looked up.
        vectors = as_vectors(given, max_words=words if side == "target" else None)
        if _identity(vectors, words) != description[side]:
            problem = f"this mapping was fitted to other {side} vectors"
            raise InputError(f"{problem}; give the same two in the same order, or refit.", path)
        vocabularies.append(Vocabulary(vectors, arrays[f"{side}.rows"]))
    source_side, target_side = (
        Projection(arrays.get(f"{side}.mean"), arrays.get(f"{side}.matrix")) for side in _SIDES
    )
    seeds = Seeds(arrays["source.seeds"], arrays["target.seeds"])
    # Release 0.2 stored only the pairs that had vectors.
    matched = ((vocabularies[0].words[s], vocabularies[1].words[t]) for s, t in seeds.pairs())
    return Fitted(
        known=tuple(map(tuple, description.get("known", matched))),
        ranker=description.get("ranker"),
        method=description["method"],
        retrieval=description["retrieval"],
        frequency_prior=description["frequency_prior"],
        seed_report=SeedReport(**description["seeds"]),
        source=vocabularies[0],
        target=vocabularies[1],
        seeds=seeds,
        projections=(source_side, target_side),
        penalties=arrays["handicaps"],
        calibration=ConfidenceModel(arrays["confidence"], description["held_out"]),
    )


def _identity(vectors: Vectors, words: int) -> dict[str, Any]:
    listed = "\n".join(vectors.words[:words]).encode("utf-8", "surrogatepass")
    digest = hashlib.sha256(listed).hexdigest()[:16]
    return {"words": words, "digest": digest, "dim": vectors.dim, "space": vectors.space}


def _read_file(path: FilePath) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
    require_file(path)
    try:
        with safe_open(str(path), "numpy") as file:
            description = json.loads((file.metadata() or {})[_KEY])
            arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        version = int(description["format"])
        intact = version > FORMAT or _is_intact(description, arrays)
    except (KeyError, IndexError, TypeError, ValueError, SafetensorError):
        intact = False
    if not intact:
        problem = "this is not a crossgloss mapping, or it is damaged"
        raise InputError(f"{problem}; write one with `dictionary build --save-mapping`.", path)
    require_version("mapping", version, FORMAT, path)
    return description, arrays


def _is_intact(description: dict[str, Any], arrays: dict[str, NDArray[Any]]) -> bool:
    SeedReport(**description["seeds"])
    return (
        {"method", "frequency_prior", "held_out"} <= description.keys()
        and description["retrieval"] in get_args(Retrieval)
        and arrays["confidence"].shape == (2, FEATURES)
        and arrays["handicaps"].shape == arrays["target.rows"].shape
        and all(np.isfinite(array).all() for array in arrays.values())
        and all(
            arrays[f"{side}.rows"].max() < description[side]["words"]
            and arrays[f"{side}.seeds"].max(initial=0) < len(arrays[f"{side}.rows"])
            for side in _SIDES
        )
    )
