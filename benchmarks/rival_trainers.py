"""Train with a rival, from split text to a word2vec binary file. `training.py` runs this.

Usage: rival_trainers.py word2vec|fasttext|glove CORPUS OUTPUT OPTIONS_AS_JSON
"""

import json
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any


def train_gensim(model: str, corpus: str, output: str, options: dict[str, Any]) -> None:
    from gensim.models import FastText, Word2Vec

    trained = (FastText if model == "fasttext" else Word2Vec)(corpus_file=corpus, **options)
    trained.wv.save_word2vec_format(output, binary=True)


def train_glove(corpus: str, output: str, options: dict[str, Any]) -> None:
    from glove import Corpus, Glove

    def sentences() -> Iterator[list[str]]:
        with Path(corpus).open(encoding="utf-8") as file:
            yield from map(str.split, file)

    counts = Counter(word for sentence in sentences() for word in sentence)
    words = [word for word, count in counts.most_common() if count >= options["min_count"]]
    counted = Corpus({word: row for row, word in enumerate(words)})
    counted.fit(sentences(), window=options["window"], ignore_missing=True)
    model = Glove(options["dim"], options["rate"], max_count=options["x_max"], random_state=0)
    model.fit(counted.matrix, epochs=options["epochs"], no_threads=options["workers"])
    with Path(output).open("wb") as file:
        file.write(f"{len(words)} {options['dim']}\n".encode())
        for word, vector in zip(words, model.word_vectors.astype("<f4"), strict=True):
            file.write(word.encode() + b" " + vector.tobytes() + b"\n")


if __name__ == "__main__":
    name, corpus, output, options = sys.argv[1:]
    if name == "glove":
        train_glove(corpus, output, json.loads(options))
    else:
        train_gensim(name, corpus, output, json.loads(options))
