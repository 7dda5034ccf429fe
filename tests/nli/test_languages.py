import json
import random
import re
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest

from crossgloss import InputError, Vectors, explain, load_classifier
from crossgloss.nli.word_models.lexicon import UNKNOWN_WORD, Lexicon, require_same_space

GUIDE = Path(__file__).parents[2] / "docs" / "explaining" / "across-languages.md"
HUNGARIAN = {
    "dog": "kutya",
    "cat": "macska",
    "horse": "ló",
    "bird": "madár",
    "zebra": "zebra",
    "happy": "boldog",
    "sad": "szomorú",
    "big": "nagy",
    "small": "kicsi",
    "wet": "vizes",
    "dry": "száraz",
    "hungry": "éhes",
    "lost": "elveszett",
    "the": "a",
    "today": "ma",
    "is": "van",
}


def translated(text):
    return re.sub(r"\w+", lambda word: HUNGARIAN[word[0].lower()], text)


@pytest.fixture
def english(toy):
    return Vectors.load(toy / "vectors.txt")


def test_perfectly_aligned_vectors_give_the_english_result(word_model, english):
    matrix = [english[word] for word in HUNGARIAN]
    aligned = Vectors(list(HUNGARIAN.values()), matrix, space=english.space)
    pair = "The dog is happy.", "The dog is sad."
    found = explain(*map(translated, pair), model=word_model, vectors=aligned)
    assert found.probabilities == pytest.approx(explain(*pair, model=word_model).probabilities)


def test_vectors_from_another_space_are_refused_where_that_can_be_told(models, caplog):
    matrix = np.random.default_rng(1).normal(size=(2, 16))
    with pytest.raises(InputError, match="3 dimensions, and the model's have 16"):
        load_classifier(models["lstm"], vectors=Vectors(["a", "b"], matrix[:, :3]))
    with pytest.raises(InputError, match="another space"):
        load_classifier(models["lstm"], vectors=Vectors(["a", "b"], matrix, counts=[2, 1]))
    load_classifier(models["lstm"], vectors=Vectors(["a", "b"], matrix))
    assert "Nothing shows" in caplog.text


def test_words_spelt_alike_can_vouch_for_a_space(caplog):
    generator, words = np.random.default_rng(0), [f"w{number}" for number in range(40)]
    own, noise = generator.normal(size=(2, 40, 100))
    require_same_space(Vectors(words, own), Vectors(words, own + noise, counts=[1] * 40))
    assert not caplog.text
    with pytest.raises(InputError, match="another space"):
        require_same_space(Vectors(words, own), Vectors(words, noise, counts=[1] * 40))


def test_an_unknown_token_is_the_sum_of_its_parts_or_zero():
    lexicon = Lexicon(
        Vectors(["t", "shirt", "'s", UNKNOWN_WORD], [[3, 0], [0, 4], [-3, 0], [1, 1]])
    )
    found = lexicon.vectors(["T-shirt", "shirt’s", "sock", UNKNOWN_WORD])
    np.testing.assert_allclose(found, [[0.6, 0.8], [-0.6, 0.8], [0, 0], [0, 0]], atol=1e-6)


def test_the_guides_commands_lead_to_a_hungarian_verdict(cli, toy, english, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    english.save("english.bin")
    for name in ("train.jsonl", "dev.jsonl"):
        shutil.copy(toy / name, name)
    rows = [json.loads(line) for line in Path("dev.jsonl").read_text().splitlines()]
    rows = [
        row | {side: translated(row[side]) for side in ("premise", "hypothesis")} for row in rows
    ]
    Path("hu-test.jsonl").write_text("\n".join(map(json.dumps, rows)))
    Path("hu-en.tsv").write_text("".join(f"{hu}\t{en}\n" for en, hu in HUNGARIAN.items()), "utf-8")
    chance = random.Random(0)
    lines = [" ".join(chance.choices(list(HUNGARIAN.values()), k=10)) for _ in range(100)]
    Path("hungarian.txt").write_text("\n".join(lines), "utf-8")

    commands = re.findall(r"^crossgloss (.*)", GUIDE.read_text("utf-8"), re.MULTILINE)
    *_, explained, scored = outcomes = [cli(*shlex.split(command)) for command in commands]
    assert [outcome.status for outcome in outcomes] == [0] * 5, outcomes
    assert explained.stdout.startswith("contradiction")
    assert "szomorú" in explained.stdout
    assert float(re.match(r"Accuracy ([\d.]+)%", scored.stdout)[1]) > 70


def test_text_that_the_model_cannot_read_is_said_to_be_so(cli, models, write):
    def notes(*pair):
        return explain(*pair, model=models["aligned"]).notes

    assert notes("The dog is wet.", "The dog is dry.") == ()
    assert notes("The dog is wet.", "The eb is dry.") == ("The model has no vector for eb.",)
    assert "its aligned vectors" in notes("A kutya boldog.", "The dog")[0]
    pairs = write("premise,hypothesis,label\nA kutya boldog.,dog,neutral\n")
    outcome = cli("nli", "evaluate", pairs, "--model", models["aligned"])
    assert "25.0% of the test words have a vector. For another language" in outcome.stderr
