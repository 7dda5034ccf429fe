"""Toy files that every page's examples find, under the names that the manual uses."""

import csv
import json
import lzma
import random

from crossgloss import train_vectors

WORDS = {
    "kutya": "dog",
    "kutyák": "dogs",
    "kert": "garden",
    "kertek": "gardens",
    "kertész": "gardener",
    "ház": "house",
    "állat": "animal",
    "fut": "runs",
    "alszik": "asleep",
    "part": "beach",
    "víz": "water",
    "fa": "tree",
    "ég": "sky",
    "nap": "sun",
    "hold": "moon",
    "kő": "stone",
    "hal": "fish",
    "madár": "bird",
    **{word: word for word in ("film", "sport", "park")},
}


def write_text_files(folder):
    chance = random.Random(0)
    sentences = [chance.sample(list(WORDS), 4) for _ in range(3000)]
    hungarian = "\n".join(map(" ".join, sentences))
    pairs = "".join(f"{source}\t{target}\n" for source, target in WORDS.items())
    nouns = [("kutya", "kutya", "Sing"), ("kutyák", "kutya", "Plur")]
    nouns += [("kert", "kert", "Sing"), ("kertek", "kert", "Plur")]
    files = {
        "hungarian.txt": hungarian,
        "corpus.hu": hungarian,
        "corpus.en": "\n".join(" ".join(map(WORDS.get, words)) for words in sentences),
        "seeds.tsv": pairs,
        "hu-en.tsv": pairs,
        "sl-en.tsv": "pes\tdog\nvrt\tgarden\n",
        "capitals.tsv": "nap\thold\nhal\tmadár\n",
        "questions.txt": ": gram\nkutyák kutya kertek kert\n",
        "treebank.conllu": "".join(
            f"1\t{form}\t{lemma}\tNOUN\t_\tCase=Nom|Number={number}\t0\troot\t_\t_\n"
            for form, lemma, number in nouns
        ),
    }
    for name, text in files.items():
        (folder / name).write_text(text, "utf-8")
    (folder / "corpus.txt.xz").write_bytes(lzma.compress(hungarian.encode()))


def write_nli_files(folder):
    labels = {"entailment": "runs", "neutral": "fish", "contradiction": "asleep"}
    rows = [
        {
            "gold_label": label,
            "Sentence1": f"{animal} runs",
            "Sentence2": f"animal {word}",
            "Sentence1_marked_1": f"{animal} *runs*",
            "Sentence2_marked_1": f"animal *{word}*",
        }
        for animal in ("dog", "bird")
        for label, word in labels.items()
    ]
    (folder / "snli_1.0_train.jsonl").write_text("\n".join(map(json.dumps, rows)))
    for name in ("esnli_dev.csv", "esnli_test.csv", "pairs.csv"):
        with (folder / name).open("w", newline="") as file:
            csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])


def prepare(folder):
    write_text_files(folder)
    write_nli_files(folder)
    options = {"dim": 8, "subsample": 0, "threads": 1}
    train_vectors(folder / "corpus.hu", output=folder / "hu", **options)
    english = train_vectors(folder / "corpus.en", output=folder / "en.bin", **options)
    english.save(folder / "english.bin")
