"""Steps that train and score word vectors."""

from collections.abc import Iterable
from itertools import chain
from pathlib import Path

from crossgloss.core.errors import InputError, require_range
from crossgloss.files.opening import require_encoding
from crossgloss.readers.corpora.corpus import read_corpus
from crossgloss.study.steps.kinds import Inputs, Kind, Outcome, StepTable, keys_of
from crossgloss.vectors.options import AnalogyOptions, SimilarityOptions
from crossgloss.vectors.scoring.analogies import score_analogies
from crossgloss.vectors.scoring.shares import share_interval
from crossgloss.vectors.scoring.similarity import score_similarity
from crossgloss.vectors.training.options import TrainingOptions
from crossgloss.vectors.training.train import train_vectors

_READING = ("encoding", "lemmas", "language", "field", "corpus_format")


def _prepare_training(options: StepTable, inputs: set[str]) -> StepTable:
    require_range("words", options.get("words", 1), 1, 10**15)
    require_encoding(options.get("encoding"))
    # With all defaults filled in, spelling one out makes no new step.
    return {"threads": 1, **options, **TrainingOptions.among(options).deciding()}


def _train(options: StepTable, inputs: Inputs, output: Path) -> Outcome:
    options = dict(options)
    corpus, words = options.pop("corpus"), options.pop("words", None)
    sample = output.with_name("sample.txt")
    if words:
        reading = {name: options.pop(name) for name in _READING if name in options}
        lines = chain.from_iterable(read_corpus(path, **reading) for path in corpus)
        _write_first_words(lines, words, sample)
    vectors = train_vectors(sample if words else corpus, output=output, **options)
    sample.unlink(missing_ok=True)
    return Outcome({"vocabulary": len(vectors)})


def _write_first_words(lines: Iterable[str], words: int, to: Path) -> None:
    left = words
    with to.open("w", encoding="utf-8") as file:
        for line in lines:
            taken = line.split()[:left]
            file.write(" ".join(taken) + "\n")
            left -= len(taken)
            if not left:
                return
    raise InputError(f"the corpus has {words - left:,} words, not {words:,}; lower `words`.")


def _answer(options: StepTable, inputs: Inputs, output: Path) -> Outcome:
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


def _correlate(options: StepTable, inputs: Inputs, output: Path) -> Outcome:
    score = score_similarity(inputs["vectors"], **options)
    return Outcome({"rho": score.spearman, "pairs covered": score.covered})


VECTORS = Kind(
    name="vectors",
    options={
        "corpus": list[Path],
        "words": int,
        **keys_of(TrainingOptions, "output_format"),
        "from_vectors": Path,
    },
    required=("corpus",),
    prepare=_prepare_training,
    run=_train,
)
ANALOGIES = Kind(
    name="analogies",
    options={"questions": Path, **keys_of(AnalogyOptions)},
    required=("questions",),
    needs=("vectors",),
    prepare=lambda options, inputs: {**options, **AnalogyOptions.among(options).given()},
    run=_answer,
)
SIMILARITY = Kind(
    name="similarity",
    options={"pairs": Path, **keys_of(SimilarityOptions)},
    required=("pairs",),
    needs=("vectors",),
    prepare=lambda options, inputs: {**options, **SimilarityOptions.among(options).given()},
    run=_correlate,
)
