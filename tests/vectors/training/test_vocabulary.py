"""What a run may be given, and the options that decide its words."""

import io

import numpy as np
import pytest
from gensim.models.phrases import Phrases

from crossgloss import InputError, Vectors, train_vectors
from crossgloss.vectors.training.corpus import encoded

QUICK = {"dim": np.int64(8), "threads": 1, "min_count": 1, "epochs": 1}
SENTENCES = ["İyi iyi, dogs bark.", "Dogs sleep"]


def test_sentences_files_and_folders_give_the_same_vectors(write, tmp_path):
    text = "\n".join(SENTENCES)
    expected = train_vectors(write(text), **QUICK)
    assert list(expected) == ["iyi", "dogs", "bark", "sleep"]
    for corpus in (
        SENTENCES,
        iter(SENTENCES),
        io.StringIO(text),
        [io.BytesIO(text.encode())],
        tmp_path,
    ):
        assert np.array_equal(train_vectors(corpus, **QUICK).matrix, expected.matrix)
    with pytest.raises(InputError, match="no such file"):
        train_vectors(["my corpus.txt", "other"])


def test_the_vocabulary_is_capped(tmp_path):
    train_vectors(SENTENCES, max_words=np.int64(3), output=tmp_path / "v", **QUICK | {"epochs": 2})
    assert list(Vectors.load(tmp_path / "v")) == ["iyi", "dogs", "bark"]


def test_phrases_are_gensims(encode, zipf_sentences, monkeypatch):
    monkeypatch.setattr(encoded, "_TOKENS_A_BLOCK", 37)
    chain = ["new", "york", "city", "hall"]
    sentences = [[*words, *chain[at % 3 :]] for at, words in enumerate(zipf_sentences(300, 50))]
    theirs = Phrases(sentences, min_count=1, threshold=0.5, scoring="npmi")
    corpus = encode(sentences, phrases=True)
    ours = [corpus.words[token] for token in corpus.tokens.read(0, 10**6) if token >= 0]
    assert ours == [word for sentence in sentences for word in theirs[sentence]]
    assert {"new_york", "york_city", "city_hall"} <= set(ours)


def topical(topics, lines=2000):
    generator = np.random.default_rng(0)
    every = np.concatenate(topics)
    draws = ([*generator.choice(topic, 7), generator.choice(every)] for topic in topics * lines)
    return list(draws)


@pytest.mark.parametrize("options", [{}, {"subwords": True}, {"architecture": "glove"}], ids=str)
def test_training_goes_on_with_new_words(tmp_path, options):
    sun, ice, oak = ([f"{stem}{end}" for end in "abcdef"] for stem in ("sun", "ice", "oak"))
    common = {"threads": 1, "epochs": 40 if "architecture" in options else 3}
    earlier = train_vectors(topical([sun, ice, oak], 700), dim=12, **common, **options)
    earlier.save(tmp_path / "v")
    text = topical([[*sun[:4], "ray"], [*ice[:4], "frost"]], 300)
    options = {"architecture": options.get("architecture")}
    later = train_vectors(text, from_vectors=tmp_path / "v", **common, **options)
    assert set(later) == {*earlier, "ray", "frost"}
    assert later.counts.sum() == earlier.counts.sum() + 600 * 8
    assert np.array_equal(later["oaka"], earlier["oaka"])
    assert not np.array_equal(later["suna"], earlier["suna"])
    # The new words never met sunf or icef, so they are near only if the space has stayed put.
    assert later.similarity("ray", "sunf") > later.similarity("ray", "icef") + 0.2
    assert later.similarity("frost", "icef") > later.similarity("frost", "sunf") + 0.2
    assert (later.vector("oaks") is None) == (earlier.subwords is None)
    with pytest.raises(InputError, match="the earlier vectors have `dim=12`"):
        train_vectors(text, from_vectors=earlier, dim=5, **options)
