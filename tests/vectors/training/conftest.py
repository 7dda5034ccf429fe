import numpy as np
import pytest

from crossgloss.core.progress import no_progress
from crossgloss.vectors.training.corpus.encoded import encode_corpus
from crossgloss.vectors.training.corpus.sources import Sources
from crossgloss.vectors.training.options import TrainingOptions


@pytest.fixture
def encode(tmp_path_factory):
    def encode_text(text, min_count=1, **options):
        options = TrainingOptions(min_count=min_count, **options)
        folder = tmp_path_factory.mktemp("corpus")
        return encode_corpus(Sources.of(text), folder, options, no_progress)

    return encode_text


@pytest.fixture(scope="session")
def zipf_sentences():
    """Make sentences of uneven length from words of uneven frequency that share n-grams."""

    def make(sentences, vocabulary):
        generator = np.random.default_rng(0)
        weights = 1 / np.arange(1, vocabulary + 1)
        draws = (
            generator.choice(vocabulary, generator.integers(1, 25), p=weights / weights.sum())
            for _ in range(sentences)
        )
        return [[f"stem{word % 7}end{word}" for word in draw] for draw in draws]

    return make
