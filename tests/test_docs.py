"""Run the manual's examples on toy files that have the names used there."""

import csv
import json
import lzma
import random
import re
import shlex
import shutil
from pathlib import Path

import pytest

import crossgloss

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLE = re.compile(r"^```(sh|python|toml)\n(.*?)^```", re.MULTILINE | re.DOTALL)
# That guide has a test of its own, which also checks the verdict.
WITH_EXAMPLES = [
    page
    for page in PAGES
    if EXAMPLE.search(page.read_text("utf-8")) and page.stem != "across-languages"
]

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


@pytest.fixture(scope="module")
def toy_files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("manual")
    write_text_files(folder)
    write_nli_files(folder)
    for corpus, name in (
        ("corpus.hu", "hu"),
        ("corpus.en", "en.bin"),
        ("corpus.en", "english.bin"),
    ):
        crossgloss.train_vectors(
            folder / corpus, output=folder / name, dim=8, subsample=0, threads=1
        )
    shutil.copytree(ROOT / "examples", folder / "examples")
    return folder


@pytest.mark.hub
@pytest.mark.hunspell
@pytest.mark.parametrize("document", WITH_EXAMPLES, ids=lambda page: page.stem)
def test_examples_run(document, toy_files, tmp_path, monkeypatch, cli):
    folder = shutil.copytree(toy_files, tmp_path / "work")
    names = {}
    for language, code in EXAMPLE.findall(document.read_text("utf-8")):
        monkeypatch.chdir(folder)
        if language == "python":
            exec(code, names)
        elif language == "toml":
            Path("study.toml").write_text(code, "utf-8")
        for line in code.replace("\\\n", " ").splitlines() if language == "sh" else ():
            program, *arguments = shlex.split(line, comments=True) or [""]
            if program == "cd":
                monkeypatch.chdir(arguments[0])
            # Commands on the full data sets take minutes; they give the figures in the manual.
            elif program == "crossgloss" and not re.search(r"\bdata\b", line):
                outcome = cli(*arguments)
                assert outcome.status == 0, f"{line}\n{outcome.stderr}"


@pytest.mark.parametrize("document", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(document):
    for target, anchor in re.findall(
        r"\]\((?!http)([^)#]*)#?([^)]*)\)", document.read_text("utf-8")
    ):
        path = document.parent / target if target else document
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
