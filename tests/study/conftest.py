import numpy as np
import pytest

from crossgloss import Vectors

TOPICS = [[f"{stem}{ending}" for ending in "abcdefghij"] for stem in ("river", "stone", "cloud")]

HEAD = """
title = "Toy <study>"
[defaults]
vectors = { corpus = "text-*.txt", dim = 6, epochs = 1, subsample = 0 }
analogies.questions = "questions.txt"
"""


@pytest.fixture
def study(write, tmp_path):
    """Write a study's experiments beside a toy corpus, its questions, and a second language."""
    generator = np.random.default_rng(0)
    for name in ("text-1.txt", "text-2.txt"):
        lines = (" ".join(generator.choice(TOPICS[line % 3], 8)) for line in range(300))
        write("\n".join(lines), name)
    questions = [f"rivera river{letter} stonea stone{letter}" for letter in "bcdefghij"]
    write("\n".join([": family", *questions[:5], ": gram", *questions[5:]]), "questions.txt")
    words = np.ravel(TOPICS).tolist()
    Vectors([f"x{word}" for word in words], generator.normal(size=(30, 4))).save(tmp_path / "x.bin")
    write("\n".join(f"{word}\tx{word}" for word in words), "seeds.tsv")
    return lambda experiments: write(HEAD + experiments, "study.toml")
