"""The formats of vectors. A new one is a module with a `FORMAT`, and a line here."""

from typing import TYPE_CHECKING

from crossgloss.core.registry import Registry

if TYPE_CHECKING:
    from crossgloss.vectors.formats.base import VectorFormat

VECTOR_FORMATS: "Registry[VectorFormat]" = Registry(
    "crossgloss.vector_formats",
    {
        "folder": "crossgloss.vectors.formats.folder:FORMAT",
        "text": "crossgloss.vectors.formats.word2vec_text:FORMAT",
        "fasttext": "crossgloss.vectors.formats.fasttext:FORMAT",
        "projector": "crossgloss.vectors.formats.projector:FORMAT",
        "binary": "crossgloss.vectors.formats.word2vec_binary:FORMAT",
    },
)
