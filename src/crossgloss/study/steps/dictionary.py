"""Steps that gather seed pairs and score dictionaries."""

import json
from pathlib import Path

from crossgloss.core.errors import InputError
from crossgloss.dictionary.entry import Pair
from crossgloss.dictionary.evaluation import evaluate_dictionary
from crossgloss.dictionary.extraction import extract_pairs
from crossgloss.dictionary.formats.pairs import read_pairs
from crossgloss.dictionary.mapping.options import MappingOptions
from crossgloss.dictionary.options import CutoffOptions, ExtractionOptions, TriangulationOptions
from crossgloss.dictionary.scores import DictionaryEvaluation
from crossgloss.dictionary.triangulation import triangulate_pairs
from crossgloss.study.steps.kinds import Inputs, Kind, Outcome, ScoreRow, StepTable, keys_of
from crossgloss.text.hunspell import Speller

_SOURCES = {
    "pairs": (),
    "triangulate": tuple(keys_of(TriangulationOptions)),
    "extract": tuple(keys_of(ExtractionOptions)),
}


def _prepare_pairs(options: StepTable, inputs: set[str]) -> StepTable:
    sources = [source for source in _SOURCES if source in options]
    if len(sources) != 1:
        raise InputError(f"give exactly one of {', '.join(_SOURCES)}.")
    if strays := set(options) - {sources[0], "reverse", "encoding", *_SOURCES[sources[0]]}:
        raise InputError(f"{', '.join(sorted(strays))} cannot go with {sources[0]}.")
    if len(options.get("triangulate", ())) % 2:
        raise InputError("triangulate takes two dictionaries for each pivot language: A-B, B-C.")
    return options


def _collect(options: StepTable, inputs: Inputs, output: Path) -> Outcome:
    options = dict(options)
    reverse, encoding = options.pop("reverse", False), options.pop("encoding", None)
    pairs: list[Pair]
    if "pairs" in options:
        pairs = [pair for path in options["pairs"] for pair in read_pairs(path, encoding=encoding)]
    elif "triangulate" in options:
        parts = [read_pairs(path, encoding=encoding) for path in options.pop("triangulate")]
        pairs = [(pair.source, pair.target) for pair in triangulate_pairs(parts, **options)]
    else:
        found = extract_pairs(options.pop("extract"), encoding=encoding, **options)
        pairs = [(pair.source, pair.target) for pair in found]
    output.write_text(json.dumps([pair[::-1] if reverse else pair for pair in pairs]), "utf-8")
    return Outcome()


def _stored_pairs(path: Path) -> list[Pair]:
    return [(source, target) for source, target in json.loads(path.read_text("utf-8"))]


def _prepare_dictionary(options: StepTable, inputs: set[str]) -> StepTable:
    fitting = MappingOptions.among(options)
    if "seeds" not in inputs and not fitting.identical:
        raise InputError("this needs a seeds table, or identical = true.")
    CutoffOptions.among(options)
    for language in filter(None, (options.get("spell_source"), options.get("spell_target"))):
        Speller(language)
    return options


def _evaluate(options: StepTable, inputs: Inputs, output: Path) -> Outcome:
    options = dict(options)
    examples = options.pop("examples", ())
    result = evaluate_dictionary(
        inputs["vectors"],
        inputs["target"],
        _stored_pairs(inputs["seeds"]) if "seeds" in inputs else (),
        test=_stored_pairs(inputs["test"]) if "test" in inputs else None,
        **options,
    )
    assert result.mapping is not None
    scores = {
        "P@1": result.score.precision[1],
        "P@1 interval": result.score.interval(1),
        "P@5": result.score.precision[5],
        "tested": result.score.tested,
        "seed words": result.mapping.seed_report.words,
    }
    translations = [
        {
            "word": entry.source,
            "translations": ", ".join(candidate.target for candidate in entry.candidates),
            "cosine": entry.candidates[0].cosine if entry.candidates else None,
        }
        for entry in (result.mapping.translate(examples, top=4) if examples else ())
    ]
    return Outcome(scores, {"cutoffs": _cutoffs(result), "examples": translations})


def _cutoffs(result: DictionaryEvaluation) -> list[ScoreRow]:
    return [
        {
            "cosine": cutoff.cosine,
            "vocabulary": cutoff.vocabulary,
            "tested": cutoff.score.tested,
            "P@1": cutoff.score.precision[1],
            "P@5": cutoff.score.precision[5],
        }
        for cutoff in result.cutoffs
        if cutoff.score.tested
    ]


PAIRS = Kind(
    name="pairs",
    options={
        **dict.fromkeys(_SOURCES, list[Path]),
        "reverse": bool,
        **keys_of(TriangulationOptions),
        **keys_of(ExtractionOptions),
        "columns": dict[str, str] | tuple[int, int],
    },
    prepare=_prepare_pairs,
    run=_collect,
)
DICTIONARY = Kind(
    name="dictionary",
    options={**keys_of(CutoffOptions), **keys_of(MappingOptions), "examples": list[str]},
    needs=("vectors", "target"),
    uses=("seeds", "test"),
    prepare=_prepare_dictionary,
    run=_evaluate,
)
