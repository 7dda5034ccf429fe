"""Steps that train NLI models and score their explainers."""

from pathlib import Path

from crossgloss.errors import InputError
from crossgloss.explainers.evaluation import evaluate_classifier, require_limit
from crossgloss.explainers.explainer import require_options
from crossgloss.explainers.scores import HighlightScores, MethodScores
from crossgloss.nli.loading import require_model_name
from crossgloss.nli.networks.mil import mil_weights
from crossgloss.nli.training.options import RANGES, require_kind, require_numbers
from crossgloss.nli.training.train import train_classifier
from crossgloss.study.kinds import Inputs, Kind, Options, Outcome, Row, options_of


def _prepare_training(options: Options, inputs: set[str]) -> Options:
    model, given = options.get("model"), options.get
    if model is not None:
        require_model_name(str(model))
    elif "vectors" not in inputs:
        raise InputError("this needs a vectors table, or a model to fit a tagger on.")
    shaped = bool(mil_weights(given("mil")) or given("hidden"))
    tagger = given("tagger", False)
    require_kind(model is None, given("architecture"), model, given("labels"), tagger, shaped)
    require_numbers(**{option: given(option) for option in RANGES})
    return options


def _train(options: Options, inputs: Inputs, output: Path) -> Outcome:
    vectors = None if "model" in options else inputs["vectors"]
    report = train_classifier(output=output, vectors=vectors, **options)
    return Outcome({"epoch kept": report.best.number})


def _methods(options: Options) -> list[str]:
    return [] if options["method"] == "none" else [options["method"]]


def _prepare_evaluation(options: Options, inputs: set[str]) -> Options:
    if "model" in options and "classifier" in inputs:
        raise InputError("give a model or a classifier table, not both.")
    if "model" in options:
        require_model_name(str(options["model"]))
    given = options.get
    require_options(_methods(options), given("perturbation"), given("max_calls"), given("seed", 0))
    require_limit(given("limit"))
    return options


def _evaluate(options: Options, inputs: Inputs, output: Path) -> Outcome:
    methods, options = _methods(options), dict(options)
    del options["method"]
    if "classifier" in inputs:
        options["model"] = inputs["classifier"]
    result = evaluate_classifier(methods=methods, **options)
    scores = {"pairs": result.pairs, "accuracy": result.accuracy}
    if not methods:
        return Outcome(scores | {"accuracy interval": result.accuracy_interval})
    measured = result.methods[methods[0]]
    details = {
        "baselines": [_margins(measured, *baseline) for baseline in result.baselines.items()],
        "viterbi": [_agreement(measured.viterbi)] if measured.viterbi else [],
    }
    return Outcome(scores | _agreement(measured.highlights) | _cost_and_fall(measured), details)


def _agreement(scores: HighlightScores | None) -> Row:
    if scores is None:
        return {}
    return {
        f"{side} {measure}": value
        for side, found in (("premise", scores.premise), ("hypothesis", scores.hypothesis))
        for measure, value in (("P", found.precision), ("R", found.recall), ("F1", found.f1))
    } | {
        "common words": scores.common_words["selected"],
        "common in gold": scores.common_words["gold"],
    }


def _cost_and_fall(measured: MethodScores) -> Row:
    removed = measured.faithfulness.comprehensiveness
    return {
        "fall": removed.selected,
        "fall at random": removed.random,
        "fall difference interval": removed.interval,
        "seconds a pair": measured.seconds_per_pair,
    }


def _margins(measured: MethodScores, name: str, baseline: HighlightScores) -> Row:
    """Set a method beside a baseline, which clears neutral premises only if the method does."""
    assert measured.highlights is not None
    clears = measured.selection.clears_neutral
    premise = baseline.premise_cleared if clears else baseline.premise_uncleared
    return {
        "baseline": name,
        "premise F1": premise.f1,
        "hypothesis F1": baseline.hypothesis.f1,
        "premise margin": measured.highlights.premise.f1 - premise.f1,
        "hypothesis margin": measured.highlights.hypothesis.f1 - baseline.hypothesis.f1,
    }


# A model is a hub name, unless the data folder has a folder of that name.
_MODEL = {"model": str | Path}

CLASSIFIER = Kind(
    name="classifier",
    options={"data": list[Path], "dev": Path, **options_of(train_classifier, "vectors"), **_MODEL},
    required=("data", "dev"),
    needs=(),
    uses=("vectors",),
    prepare=_prepare_training,
    run=_train,
)
EXPLAINER = Kind(
    name="explainer",
    options={
        "test": Path,
        "method": str,
        **options_of(evaluate_classifier, "methods"),
        "dev": Path,
        "vectors": Path,
        **_MODEL,
    },
    required=("test", "method"),
    needs=(),
    uses=("classifier",),
    prepare=_prepare_evaluation,
    run=_evaluate,
)
