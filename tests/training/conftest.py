import numpy as np
import pytest

from crossgloss.progress import no_progress
from crossgloss.text.splitting import Splitting
from crossgloss.training.corpus import Sources, encode_corpus


@pytest.fixture
def encode(tmp_path_factory):
    def encode_text(text, min_count=1, **splitting):
        return encode_corpus(
            Sources.of(text),
            tmp_path_factory.mktemp("corpus"),
            splitting=Splitting(**splitting),
            min_count=min_count,
            encoding=None,
            progress=no_progress,
        )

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
