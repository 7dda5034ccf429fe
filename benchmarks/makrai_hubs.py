"""Find out why CBOW translates next to nothing by Makrai's mapping, with gensim as the control.

Usage: python benchmarks/makrai_hubs.py DATA ENGLISH_VECTORS
"""

import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
from gensim.models import Word2Vec

import crossgloss
from crossgloss.files.opening import read_lines
from crossgloss.text.words import fold, split_words

CORPORA = ("hu-nerkor", "hu-parliament", "hu-novels-1")
SHARED = {"window": 10, "negative": 15, "epochs": 3}
METHODS = (("least-squares", "cosine"), ("least-squares", "csls"), ("ridge", "csls"))
WORDS = 20_000


def trained(data: Path, text: Path) -> dict[str, crossgloss.Vectors]:
    lines = (line for name in CORPORA for line in read_lines(data / f"corpora/{name}.txt.xz"))
    with text.open("w", encoding="utf-8") as file:
        file.writelines(" ".join(split_words(fold(line))) + "\n" for line in lines)
    ours = {"architecture": "cbow", "dim": 300, "subsample": 1e-3, "rate": 0.05, "threads": 1}
    theirs = {"vector_size": 300, "sample": 1e-3, "alpha": 0.05, "workers": 1}
    rival = Word2Vec(corpus_file=str(text), **theirs, **SHARED).wv
    return {
        "crossgloss": crossgloss.train_vectors(text, **ours, **SHARED),
        "gensim": crossgloss.Vectors.from_gensim(rival),
    }


def main(data: Path, english: Path) -> None:
    seeds, gold = crossgloss.read_pairs(data / "dictionaries/hu-en.seeds.tsv"), defaultdict(set)
    for source, target in crossgloss.read_pairs(data / "dictionaries/hu-en.test.tsv"):
        gold[source].add(target)
    with tempfile.TemporaryDirectory() as folder:
        sources = trained(data, Path(folder, "text.txt"))
    target = crossgloss.Vectors.load(english, max_words=WORDS)
    centred = crossgloss.Vectors(target.words, target.unit - target.unit.mean(axis=0))
    runs = [("as given", target, *each) for each in METHODS] + [("centred", centred, *METHODS[0])]
    print("Vectors | English | Method | Words | P@1 | Distinct answers | The commonest")
    for name, source in sources.items():
        words = [word for word in gold if word in source.head(WORDS)]
        for kind, vectors, mapping, retrieval in runs:
            options = {"mapping": mapping, "retrieval": retrieval, "max_words": WORDS}
            entries = crossgloss.Mapping.fit(source, vectors, seeds, **options).translate(words)
            right = np.mean([each.candidates[0].target in gold[each.source] for each in entries])
            answers = Counter(each.candidates[0].target for each in entries)
            figures = len(words), f"{100 * right:.1f}", len(answers), answers.most_common(3)
            print(name, kind, f"{mapping}, {retrieval}", *figures, sep=" | ", flush=True)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
