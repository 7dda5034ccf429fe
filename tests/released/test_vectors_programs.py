"""Programs and commands that train, query and score vectors, as written for 0.2.0."""

import random
from pathlib import Path

import numpy as np
import pytest

import crossgloss
from crossgloss import InputError, Vectors

TOPICS = [[f"{topic}{letter}" for letter in "abcdef"] for topic in ("sun", "ice", "oak", "fog")]
VECTORS = """8 4
man 1 0 0.1 0
woman 1 1 0 0.1
king 0.9 0.1 1 0
queen 1 1.1 1 0.2
dog 0 0.2 0.1 1
dogs -0.5 0.1 0 1
cat 0.1 -0.3 0.2 1
cats -0.4 -0.3 0.1 0.9
"""
QUESTIONS = """: family
man woman king queen
man king dog cats
man woman uncle aunt
: gram-plural
dog dogs cat cats
"""
STUDY = """title = "Two windows"

[[experiment]]
title = "Windows"
vectors = { corpus = "corpus.txt", dim = 8, epochs = 1, subsample = 0, threads = 1 }
analogies.questions = "topics.txt"
grid.vectors.window = [2, 3]

[[experiment]]
title = "Finished vectors"
vectors.path = "v.txt"
analogies.questions = "questions.txt"
similarity.pairs = "ratings.tsv"
"""


@pytest.fixture(autouse=True)
def _files(_work_in_an_empty_folder):
    chance = random.Random(0)
    sentences = (chance.choices(topic, k=8) for topic in TOPICS * 300)
    # One word of each sentence is from any topic, so that every two words meet.
    mixed = ([*words, chance.choice(chance.choice(TOPICS))] for words in sentences)
    lines = (" ".join(words).capitalize() + "." for words in mixed)
    treebank = [("dog", "dog", "Sing"), ("dogs", "dog", "Plur")]
    treebank += [("cat", "cat", "Sing"), ("cats", "cat", "Plur")]
    files = {
        "corpus.txt": "\n".join(lines),
        "v.txt": VECTORS,
        "questions.txt": QUESTIONS,
        "topics.txt": ": topics\nsuna sunb icea iceb\n",
        "ratings.tsv": "man\twoman\t8\nking\tdog\t2\ncat\tcats\t9\ndog\tcat\t7\nman\tmoon\t1\n",
        "study.toml": STUDY,
        "nouns.conllu": "".join(
            f"1\t{form}\t{lemma}\tNOUN\t_\tCase=Nom|Number={number}\t0\troot\t_\t_\n\n"
            for form, lemma, number in treebank
        ),
    }
    for name, text in files.items():
        Path(name).write_text(text, "utf-8")


@pytest.mark.parametrize(
    "model",
    [
        {"subsample": 0},
        {"subsample": 0, "architecture": "cbow", "hs": True, "negative": 0},
        {"subsample": 0, "subwords": True, "min_ngram": 3, "max_ngram": 4},
        {"subsample": 0, "architecture": "lbl-skipgram"},
        {"subsample": 0, "architecture": "lbl-cbow"},
        {"architecture": "glove", "x_max": 100, "alpha": 0.75, "glove_vectors": "mean"},
    ],
    ids=["skipgram", "cbow", "subwords", "lbl-skipgram", "lbl-cbow", "glove"],
)
def test_training_finds_the_topics(model, released):
    steps = []
    options = dict(dim=12, threads=1, progress=steps.append, **model)
    vectors = crossgloss.train_vectors("corpus.txt", **options)
    released.values("counts", {"words": list(vectors.words), "counts": vectors.counts.tolist()})
    assert (vectors.matrix.shape, vectors.matrix.dtype) == ((24, 12), np.float32)
    for topic in TOPICS:
        assert {near.word for near in vectors.nearest(topic[0], top=5)} == set(topic[1:])
    assert (vectors.vector("sunny") is not None) == ("subwords" in model)
    assert steps
    assert all(isinstance(step, crossgloss.Step) for step in steps)


def test_one_thread_gives_the_same_bytes_at_the_shell_and_in_python(cli, released):
    flags = ["--dim", 12, "--threads", 1, "--seed", 3, "--subsample", 0.01, "--subwords"]
    assert cli("vectors", "train", "corpus.txt", "-o", "v", *flags).status == 0
    options = {"dim": 12, "threads": 1, "seed": 3, "subsample": 0.01, "subwords": True}
    trained = crossgloss.train_vectors([Path("corpus.txt")], **options)
    assert Vectors.load("v").matrix.tobytes() == trained.matrix.tobytes()
    assert trained.subwords.shortest == 3
    released.keys("trained info", cli("vectors", "info", "v", "--json").json)


def test_token_lists_are_a_corpus():
    sentences = [["Token", "lists"], ["work", "too"]] * 50
    vectors = crossgloss.train_vectors(sentences, dim=12, subsample=0, threads=1)
    assert sorted(word.lower() for word in vectors) == ["lists", "token", "too", "work"]


def test_queries(released):
    vectors = Vectors.load("v.txt", max_words=7)
    found = {
        "sizes": [len(vectors), vectors.dim, len(vectors.head(3))],
        "king": vectors["king"].tolist(),
        "unit": vectors.unit[1].tolist(),
        "rows": [vectors.row("dog"), vectors.row("DOG"), vectors.folded_row("DOG")],
        "known": ["cat" in vectors, "cats" in vectors, vectors.vector("cats")],
        "nearest": [[near.word, near.cosine] for near in vectors.nearest("King", top=3)],
        "summary": vectors.summary(),
    }
    released.values("queries", found)
    with pytest.raises(InputError):
        vectors.nearest("moon")


def test_bad_input_names_its_place():
    Path("bad.txt").write_text("2 2\na 1 2\nb 1 x\n")
    with pytest.raises(InputError) as caught:
        Vectors.load("bad.txt")
    assert isinstance(caught.value, ValueError)
    assert (str(caught.value.path), caught.value.line) == ("bad.txt", 3)
    assert caught.value.problem in str(caught.value)
    with pytest.raises(InputError):
        crossgloss.train_vectors("corpus.txt", dim=0)


def test_scores_in_python(released):
    scores = crossgloss.score_analogies("v.txt", "questions.txt")
    both = crossgloss.compare_analogies(
        [Vectors.load("v.txt"), Vectors.load("v.txt").head(4)], "questions.txt", method="3cosmul"
    )
    rated = crossgloss.score_similarity("v.txt", "ratings.tsv")
    found = {
        "accuracy": [scores.total.accuracy, scores.semantic.correct, scores.morphological.correct],
        "mistakes": [[each.section, each.question, each.answer] for each in scores.mistakes],
        "both": [each.to_dict() for each in both],
        "similarity": [rated.spearman, rated.covered, rated.pairs, rated.coverage],
    }
    released.values("scores", found)


@pytest.mark.parametrize(
    "line",
    [
        "info v.txt",
        "nearest v.txt king cats --top 2",
        "analogies v.txt questions.txt --mistakes",
        "analogies v.txt ./v.txt questions.txt --method 3cosmul --max-words 6",
        "similarity v.txt ratings.tsv",
    ],
)
def test_commands_print_the_same_json(line, cli, released):
    released.values(line, cli("vectors", *line.split(), "--json").json)


def test_converting_writes_the_same_files(cli, released):
    for source, output in [("v.txt", "v.bin"), ("v.bin", "folder"), ("folder", "v.vec.gz")]:
        assert cli("vectors", "convert", source, output).status == 0
    Vectors.load("v.vec.gz").save("back.txt")
    released.values("converted", [Path("v.bin").read_bytes().hex(), Path("back.txt").read_text()])


def test_questions_are_built(cli, released):
    assert cli("vectors", "questions", "nouns.conllu", "-o", "built.txt", "--ordered").status == 0
    built = crossgloss.build_questions(["nouns.conllu"])
    built.save("once.txt")
    texts = [Path(name).read_text() for name in ("built.txt", "once.txt")]
    released.values("questions", [*texts, dict(built.pairs)])


def test_a_study_runs_once(cli, released):
    printed = cli("study", "run", "study.toml", "-o", "study", "--json").json
    released.keys("study", printed)
    again = crossgloss.run_study("study.toml", "study")
    assert (again.steps, again.ran, again.failed) == (printed["steps"], 0, 0)
    header = Path("study/results.csv").read_text("utf-8").splitlines()[0]
    released.keys("results.csv", dict.fromkeys(header.split(",")))
    assert "Two windows" in Path("study/results.md").read_text("utf-8")
    assert "Two windows" in Path("study/report.html").read_text("utf-8")
