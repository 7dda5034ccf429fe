"""Word vectors from an encoder on the hub."""

from collections.abc import Iterable
from os import PathLike

from crossgloss.core.errors import InputError
from crossgloss.core.options import takes
from crossgloss.core.progress import Progress, no_progress
from crossgloss.models.encoder import Encoder, EncoderSource
from crossgloss.vectors.options import EmbeddingOptions
from crossgloss.vectors.vectors import Vectors


@takes(EmbeddingOptions)
def embed_words(
    words: Iterable[str],
    *,
    model: EncoderSource,
    device: str = "cpu",
    cluster: str | None = None,
    progress: Progress = no_progress,
) -> Vectors:
    """Give words and phrases the vectors of an encoder. They are cached, so a stopped run goes on.

    Args:
        words: The most frequent first, if the vectors are for a dictionary.

    Returns:
        Ordinary vectors, of length 1.

    Example:
        ```python
        vectors = crossgloss.embed_words(["dog", "ice cream"], model="sentence-transformers/LaBSE")
        ```
    """
    EmbeddingOptions.among(locals())
    if isinstance(words, str | PathLike) or not (distinct := list(dict.fromkeys(words))):
        raise InputError("give a list of one or more words.")
    return Vectors(distinct, Encoder(model, device, cluster)(distinct, progress))
