"""Steps that train NLI models and score their explainers."""

from pathlib import Path

from crossgloss.errors import InputError, require_choice
from crossgloss.explainers.evaluation import evaluate_classifier
from crossgloss.explainers.explainer import METHODS
from crossgloss.explainers.scores import HighlightScores
from crossgloss.nli.folders import ARCHITECTURES
from crossgloss.nli.loading import require_model_name
from crossgloss.nli.networks.mil import mil_weights
from crossgloss.nli.training.train import train_classifier
from crossgloss.study.kinds import Inputs, Kind, Options, Outcome, Row, options_of


def _prepare_training(options: Options, inputs: set[str]) -> Options:
    if "model" in options:
        require_model_name(str(options["model"]))
    elif "vectors" not in inputs:
        raise InputError("this needs a vectors table, or a model to fit a tagger on.")
    if "architecture" in options:
        require_choice("architecture", options["architecture"], ARCHITECTURES)
    mil_weights(options.get("mil"))
    return options


def _train(options: Options, inputs: Inputs, output: Path) -> Outcome:
    vectors = None if "model" in options else inputs["vectors"]
    report = train_classifier(output=output, vectors=vectors, **options)
    return Outcome({"epoch kept": report.best.number})


def _prepare_evaluation(options: Options, inputs: set[str]) -> Options:
    if "model" in options and "classifier" in inputs:
        raise InputError("give a model or a classifier table, not both.")
    if "model" in options:
        require_model_name(str(options["model"]))
    require_choice("method", options["method"], METHODS)
    return options


def _evaluate(options: Options, inputs: Inputs, output: Path) -> Outcome:
    options = dict(options)
    method = options.pop("method")
    if "classifier" in inputs:
        options["model"] = inputs["classifier"]
    result = evaluate_classifier(methods=[method], **options)
    measured = result.methods[method]
    scores = {
        "accuracy": result.accuracy,
        **_agreement(measured.highlights),
        "seconds a pair": measured.seconds_per_pair,
        "pairs": result.pairs,
    }
    baselines = [{"baseline": name, **_agreement(each)} for name, each in result.baselines.items()]
    return Outcome(scores, {"baselines": baselines})


def _agreement(scores: HighlightScores | None) -> Row:
    sides = {"premise": scores.premise, "hypothesis": scores.hypothesis} if scores else {}
    return {
        f"{side} {measure}": value
        for side, found in sides.items()
        for measure, value in (("P", found.precision), ("R", found.recall), ("F1", found.f1))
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
