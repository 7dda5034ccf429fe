"""Two invented languages whose right translations are known: `s7` means `t7`."""

from dataclasses import dataclass

import numpy as np
import pytest

from crossgloss.vectors.vectors import Vectors


@dataclass
class Languages:
    source: Vectors
    target: Vectors

    @staticmethod
    def pairs(start, stop):
        return [(f"s{number}", f"t{number}") for number in range(start, stop)]

    def save(self, folder, seeds):
        """Write both languages and the first `seeds` pairs, and give them as arguments."""
        self.source.save(folder / "source")
        self.target.save(folder / "target.bin")
        (folder / "seeds.tsv").write_text("".join(f"{s}\t{t}\n" for s, t in self.pairs(0, seeds)))
        return [folder / "source", folder / "target.bin", "--seeds", folder / "seeds.tsv"]


def invent(words=600, dims=(30, 20), noise=0.05, seed=0):
    """Turn one set of meanings two ways. `noise` is one number, or one for each word."""
    random = np.random.default_rng(seed)
    meanings = random.standard_normal((words, min(dims)))
    sides = []
    for letter, dim in zip("st", dims, strict=True):
        turn = np.linalg.qr(random.standard_normal((dim, dim)))[0][: min(dims)]
        blur = np.reshape(noise, (-1, 1)) * random.standard_normal((words, dim))
        names = [f"{letter}{number}" for number in range(words)]
        sides.append(Vectors(names, meanings @ turn + blur, counts=np.arange(words, 0, -1) * 10))
    return Languages(*sides)


@pytest.fixture(scope="session")
def languages():
    return invent


@pytest.fixture(scope="session")
def clean():
    return invent()


@pytest.fixture
def files(clean, tmp_path):
    return clean.save(tmp_path, 300)
