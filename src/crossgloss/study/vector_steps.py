"""Steps that train and score word vectors."""

from collections.abc import Sequence
from dataclasses import asdict
from itertools import chain
from pathlib import Path

from crossgloss.errors import InputError, require_choice, require_range
from crossgloss.study.kinds import Inputs, Kind, Options, Outcome, options_of
from crossgloss.text.files import read_lines, require_encoding
from crossgloss.training.settings import Settings, choose_settings
from crossgloss.training.train import train_vectors
from crossgloss.vectors.analogies import METHODS, score_analogies
from crossgloss.vectors.shares import share_interval
from crossgloss.vectors.similarity import score_similarity

_SETTINGS = asdict(Settings())


def _prepare_training(options: Options, inputs: set[str]) -> Options:
    require_range("words", options.get("words", 1), 1, 10**15)
    require_encoding(options.get("encoding"))
    given = {key: value for key, value in options.items() if key in _SETTINGS}
    settings = choose_settings(given.pop("architecture", Settings.architecture), given)
    # With all defaults filled in, spelling one out makes no new step.
    return {"threads": 1, **options, **settings.as_options()}


def _train(options: Options, inputs: Inputs, output: Path) -> Outcome:
    options = dict(options)
    corpus, words = options.pop("corpus"), options.pop("words", None)
    sample = output.with_name("sample.txt")
    if words:
        _write_first_words(corpus, words, options.pop("encoding", None), sample)
    vectors = train_vectors(sample if words else corpus, output=output, **options)
    sample.unlink(missing_ok=True)
    return Outcome({"vocabulary": len(vectors)})


def _write_first_words(paths: Sequence[Path], words: int, encoding: str | None, to: Path) -> None:
    left = words
    with to.open("w", encoding="utf-8") as file:
        for line in chain.from_iterable(read_lines(path, encoding) for path in paths):
            taken = line.split()[:left]
            file.write(" ".join(taken) + "\n")
            left -= len(taken)
            if not left:
                return
    raise InputError(f"the corpus has {words - left:,} words, not {words:,}; lower `words`.")


def _prepare_scoring(options: Options, inputs: set[str]) -> Options:
    require_choice("method", options.get("method", METHODS[0]), METHODS)
    require_range("max_words", options.get("max_words", 1), 1, 10**12)
    return options


def _answer(options: Options, inputs: Inputs, output: Path) -> Outcome:
    scores = score_analogies(inputs["vectors"], **options)
    total = scores.total
    interval = share_interval(total.correct, total.answerable)
    return Outcome(
        {
            "morphological": scores.morphological.accuracy,
            "semantic": scores.semantic.accuracy,
            "total": total.accuracy,
            "total interval": interval,
            "answerable morphological": scores.morphological.answerable,
            "answerable semantic": scores.semantic.answerable,
        }
    )


def _correlate(options: Options, inputs: Inputs, output: Path) -> Outcome:
    score = score_similarity(inputs["vectors"], **options)
    return Outcome({"rho": score.spearman, "pairs covered": score.covered})


VECTORS = Kind(
    name="vectors",
    options={"corpus": list[Path], "words": int, **options_of(train_vectors)},
    required=("corpus",),
    needs=(),
    uses=(),
    prepare=_prepare_training,
    run=_train,
)
ANALOGIES = Kind(
    name="analogies",
    options={"questions": Path, **options_of(score_analogies)},
    required=("questions",),
    needs=("vectors",),
    uses=(),
    prepare=_prepare_scoring,
    run=_answer,
)
SIMILARITY = Kind(
    name="similarity",
    options={"pairs": Path, **options_of(score_similarity)},
    required=("pairs",),
    needs=("vectors",),
    uses=(),
    prepare=_prepare_scoring,
    run=_correlate,
)
