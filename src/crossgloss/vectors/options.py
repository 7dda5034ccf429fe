"""The options of the jobs that read, query and score vectors."""

from typing import Annotated, Any, Literal

from crossgloss.core.options import Cluster, Columns, Device, Encoding, Flag, OneOf, Options, about
from crossgloss.vectors.formats.registry import VECTOR_FORMATS

MAX_WORDS = 2**31 - 1
MAX_PAIRS = 2000

AnalogyMethod = Literal["3cosadd", "3cosmul"]
OutputFormat = Annotated[
    str | None,
    about("Write this format, whatever the name's suffix."),
    OneOf(VECTOR_FORMATS),
    Flag("--format"),
]
_WORDS = Flag(metavar="WORD", kind=list[str])


class LoadingOptions(Options):
    """The options of `Vectors.load`."""

    max_words: Annotated[int | None, about("Use only the first so many words.", 1, MAX_WORDS)] = (
        None
    )
    encoding: Encoding = None


class SavingOptions(Options):
    """The options of `Vectors.save`."""

    output_format: OutputFormat = None


class SearchOptions(Options):
    """The options of `Vectors.nearest_many`."""

    top: Annotated[int, about("How many neighbours to list.", 1, MAX_WORDS)] = 10


class NearestOptions(SearchOptions):
    """The options of `Vectors.nearest`."""

    positive: Annotated[Any, about("Words to add to the query."), _WORDS] = ()
    negative: Annotated[Any, about("Words to take away from it."), _WORDS] = ()


class PlotOptions(LoadingOptions):
    """The options of `plot_vectors`."""

    aligned: Annotated[
        Any, about("Another language's vectors, in the same space."), Flag(metavar="V", kind=str)
    ] = None
    top: Annotated[int, about("Neighbours of each word, in each language.", 0, 100)] = 5


class AnalogyOptions(LoadingOptions):
    """The options of `score_analogies` and `compare_analogies`."""

    method: Annotated[AnalogyMethod, about("How three cosines make a score.")] = "3cosadd"


class SimilarityOptions(LoadingOptions):
    """The options of `score_similarity`."""

    columns: Annotated[Columns, about("The heading of word1, word2 or rating.")] = None


class QuestionOptions(Options):
    """The options of `build_questions`."""

    relations: Annotated[
        Any, about("general, hu, lt, sl, or a TOML file of your own."), Flag(kind=str)
    ] = "general"
    vectors: Annotated[
        Any, about("Take frequencies from these vectors, and only their words."), Flag(kind=str)
    ] = None
    pairs: Annotated[int, about("Pairs in each morphological section.", 2, MAX_PAIRS)] = 40
    ordered: Annotated[bool, about("Ask each two pairs in both orders.")] = False
    exclude: Annotated[
        Any, about("Use no pair of these questions, to get a set to tune on."), Flag(kind=str)
    ] = None
    encoding: Encoding = None


class EmbeddingOptions(Options):
    """The options of `embed_words`."""

    model: Annotated[Any, about("An encoder's name on the hub, or its folder."), Flag(kind=str)]
    device: Device = "cpu"
    cluster: Cluster = None
