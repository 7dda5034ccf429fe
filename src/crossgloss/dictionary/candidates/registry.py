"""The sources of candidates. A new one is a module with one function, and a line here."""

from collections.abc import Callable

from crossgloss.core.registry import Registry
from crossgloss.dictionary.candidates.base import CandidateGenerator, Resources

GENERATORS: Registry[Callable[[Resources], CandidateGenerator | None]] = Registry(
    "crossgloss.candidate_generators",
    {
        "encoder": "crossgloss.dictionary.candidates.encoder:encoded_words",
        "parallel": "crossgloss.dictionary.candidates.parallel:aligned_lemmas",
        "forms": "crossgloss.dictionary.candidates.parallel:aligned_forms",
        "phrases": "crossgloss.dictionary.candidates.parallel:aligned_phrases",
        "parts": "crossgloss.dictionary.candidates.parts:WordParts",
        "pivot": "crossgloss.dictionary.candidates.pivots:pivoted_words",
        "spelling": "crossgloss.dictionary.candidates.spelling:Spelling",
    },
)
"""Each gives None if it has nothing to go on. Mapped vectors come later, as these may seed them."""
