"""The options of a training run."""

import os
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import model_validator

from crossgloss.core.errors import InputError, require_range
from crossgloss.core.options import Encoding, Flag, Needs, OneOf, Options, Resume, Seed, about
from crossgloss.readers.corpora.registry import CORPUS_FORMATS
from crossgloss.vectors.options import MAX_WORDS, OutputFormat
from crossgloss.vectors.training.trainers import TRAINERS

Architecture = Literal["skipgram", "cbow", "glove", "lbl-skipgram", "lbl-cbow"]
GloveVectors = Literal["mean", "word"]


def _trait(trait: str) -> Needs:
    names = ", ".join(name for name, trainer in TRAINERS.items() if trait in trainer.traits)
    wording = "`architecture` " + " or ".join(names.rsplit(", ", 1))
    wording = wording if "," in names else f"`architecture={names!r}`"
    return Needs(wording, lambda run: trait in run.traits)


_T = TypeVar("_T")
_Word2Vec = Annotated[_T, Flag(panel="word2vec and LBL"), _trait("predicts")]
_Ngrams = Annotated[_Word2Vec[_T], Needs("`subwords=True`", lambda run: run.subwords)]
_Glove = Annotated[_T, Flag(panel="GloVe"), _trait("counts")]
_Text = Annotated[_T, Flag(panel="Text")]


class Hyperparameters(Options):
    """All that decides the vectors, given the split corpus. The defaults are skip-gram's."""

    architecture: Annotated[str, about("The model."), OneOf(TRAINERS)] = "skipgram"
    dim: Annotated[int, about("The length of a vector.", 1, 4096)] = 100
    window: Annotated[
        int, about("Context words on each side.", 1, 1000), Flag(shown_default="5; glove 15")
    ] = 5
    epochs: Annotated[
        int, about("Passes.", 1, 10_000), Flag(shown_default="5; glove 15; with subwords 10")
    ] = 5
    min_count: Annotated[int, about("Leave out rarer words.", 1, 10**12)] = 5
    max_words: Annotated[int | None, about("Keep only the commonest words.", 2, MAX_WORDS)] = None
    rate: Annotated[
        float,
        about("The learning rate at the start.", 1e-9, 1e6),
        Flag(shown_default="0.05; cbow 0.1; LBL 0.025"),
    ] = 0.05
    seed: Seed = 0
    negative: Annotated[_Word2Vec[int], about("Negative samples for each window.", 0, 1000)] = 5
    hs: Annotated[_Word2Vec[bool], about("Add hierarchical softmax.")] = False
    subsample: Annotated[
        _Word2Vec[float | None],
        about("Thin out words above this share.", 0, 1),
        Flag(panel="word2vec and LBL", shown_default="by the corpus"),
    ] = None
    subwords: Annotated[_Word2Vec[bool], about("Learn n-grams too."), _trait("subwords")] = False
    min_ngram: Annotated[_Ngrams[int], about("The shortest n-gram, in characters.", 2, 20)] = 3
    max_ngram: Annotated[_Ngrams[int], about("The longest n-gram.", 2, 20)] = 6
    x_max: Annotated[_Glove[float], about("The count of full weight.", 1e-3, 1e12)] = 10.0
    alpha: Annotated[_Glove[float], about("The weights' exponent.", 0, 10)] = 0.75
    glove_vectors: Annotated[_Glove[GloveVectors], about("mean adds the contexts.")] = "mean"

    @property
    def traits(self) -> set[str]:
        """The traits of the chosen trainer."""
        return set(TRAINERS[self.architecture].traits)

    def threshold(self, words: int) -> float:
        """Give `subsample`, or its default: only a large corpus has words to waste."""
        return max(1e-4, 1000 / words) if self.subsample is None else self.subsample

    def deciding(self) -> dict[str, Any]:
        """Return the hyperparameters that apply to this model, by which runs are told apart."""
        names = filter(self.applies, Hyperparameters.model_fields)
        return {name: getattr(self, name) for name in names if getattr(self, name) is not None}

    @model_validator(mode="after")
    def _complete(self) -> Self:
        vars(self).update(TRAINERS[self.architecture].defaults(self) | self.given())
        require_range("max_ngram", self.max_ngram, self.min_ngram, 20)
        if not self.negative and not self.hs:
            raise InputError("with `negative=0` there is nothing to learn from; add `hs=True`.")
        return self


class TrainingOptions(Hyperparameters):
    """The options of `train_vectors`."""

    memory: Annotated[
        float, about("GB for counts; more go to disk.", 1e-6, 1e6), Flag(panel="GloVe")
    ] = 4.0
    threads: Annotated[
        int | None, about("Only one repeats exactly.", 1, 1024), Flag(shown_default="all cores")
    ] = None
    pretokenized: Annotated[_Text[bool], about("Split at spaces only; keep punctuation.")] = False
    keep_case: Annotated[_Text[bool], about("Do not lower the case.")] = False
    phrases: Annotated[_Text[bool], about("Join collocations, as in new_york.")] = False
    lemmas: Annotated[_Text[bool], about("Take the lemmas of CoNLL-U, a vertical or TEI.")] = False
    language: Annotated[_Text[str | None], about("The side of parallel text to take.")] = None
    field: Annotated[_Text[str | None], about("The text's field in JSON or a table.")] = None
    corpus_format: Annotated[
        _Text[str | None],
        about("Read this format, whatever a file looks like."),
        OneOf(CORPUS_FORMATS),
    ] = None
    from_vectors: Annotated[
        Any, about("Go on training these vectors, and add new words."), Flag("--from", "V", str)
    ] = None
    output_format: OutputFormat = None
    encoding: Encoding = None
    resume: Resume = False

    @property
    def workers(self) -> int:
        """The `threads`, or else the number of cores that this process may run on."""
        if self.threads is None and hasattr(os, "sched_getaffinity"):
            return len(os.sched_getaffinity(0))
        return self.threads or os.cpu_count() or 1
