"""Files that other programs write, and what goes wrong around them."""

import io
import json
import shutil
import tarfile
from pathlib import Path

import numpy as np
import pytest
from xopen import xopen

import crossgloss
from crossgloss import InputError
from crossgloss.files.json_lines import json_line
from crossgloss.files.opening import read_text
from crossgloss.nli.data.labelled import LabelledReader
from crossgloss.text.hunspell import Speller
from crossgloss.vectors.scoring.similarity import read_ratings

RELEASED = Path(__file__).with_name("released")


@pytest.mark.parametrize(
    "text",
    [
        "word1,word2,1,2,3,mean\ntiger,cat,9,7,8,8.0\n",
        ",word1,word2,mean\n0,tiger,cat,8.0\n",
        '"word1" "word2" "mean"\n"1" "tiger" "cat" 8\n',
    ],
)
def test_ratings_are_the_mean_and_row_numbers_are_no_words(write, text):
    assert read_ratings(write(text), None, None) == [("tiger", "cat", 8.0)]


def test_pairs_as_r_writes_them(write):
    assert crossgloss.read_pairs(write('"source","target"\n"1","ház","house"\n')) == [
        ("ház", "house")
    ]


def test_labels_that_pandas_made_floats_get_their_names(write):
    reader = LabelledReader(gold_labels=["entailment", "neutral"])
    assert reader.read(write("premise,hypothesis,label\na,b,1.0\n"))[0][0].label == "neutral"


def test_segmented_text_and_entities_of_moses(write):
    lines = [
        "小狗 跑步\t&quot; dog runs &quot;",
        "小狗 睡觉\tdog sleeps",
        "小猫 跑步\tcat runs",
    ] * 3
    found = crossgloss.extract_pairs(
        [write("\n".join(lines))], pretokenized=True, min_probability=0.6
    )
    assert ("小狗", "dog") in {(pair.source, pair.target) for pair in found}
    assert "quot" not in {pair.target for pair in found}


def test_zstd_is_read_and_other_wrappings_are_named(write, tmp_path):
    with xopen(tmp_path / "a.zst", "w") as file:
        file.write("words")
    assert read_text(tmp_path / "a.zst") == "words"
    with tarfile.open(tmp_path / "a.tar.gz", "w:gz") as archive:
        archive.addfile(tarfile.TarInfo("a.txt"), io.BytesIO())
    with pytest.raises(InputError, match="a tar archive"):
        read_text(tmp_path / "a.tar.gz")
    with pytest.raises(InputError, match=r"save it as .*\.xlsx"):
        read_text(write(b"\xd0\xcf\x11\xe0\0\0", "a.xls"))


def test_json_holds_no_bare_control_character():
    fields = {"text": "\x1b\x9b\u202eá"}
    assert json.loads(json_line(fields)) == fields
    assert json_line(fields).decode().rstrip("\n").isprintable()


def test_a_manifest_nested_without_end_gets_a_message(write, tmp_path):
    write("[" * 200_000, "crossgloss.json")
    with pytest.raises(InputError, match="damaged"):
        crossgloss.Vectors.load(tmp_path)


def test_rows_of_a_model_that_was_trained_again_are_not_resumed(tmp_path):
    def stop(step):
        if step.done:
            raise KeyboardInterrupt

    model = shutil.copytree(RELEASED / "model-lstm-2", tmp_path / "model")
    job = [("a b", "c"), ("d", "e")], tmp_path / "out.jsonl"
    with pytest.raises(KeyboardInterrupt):
        crossgloss.explain_file(*job, model=model, method="occlusion", progress=stop)
    weights = bytearray((model / "weights.safetensors").read_bytes())
    weights[-4] ^= 1
    (model / "weights.safetensors").write_bytes(weights)
    with pytest.raises(InputError, match="`weights`"):
        crossgloss.explain_file(*job, model=model, method="occlusion", resume=True)


@pytest.mark.parametrize("options", [{"method": "lime", "max_calls": 50}, {"method": "occlusion"}])
def test_a_long_premise_takes_few_calls(options):
    def even(premises, hypotheses):
        return np.full((len(premises), 2), 0.5)

    found = crossgloss.explain(
        "word " * 20_000, "word", model=even, labels=["yes", "no"], **options
    )
    assert found.model_calls <= 100


@pytest.mark.hunspell
def test_hunspell_judges_any_script_from_any_folder(tmp_path):
    folder = tmp_path / "a,b"
    folder.mkdir()
    words = ["col·legi", "ภาษา", "İstanbul"]
    (folder / "x.aff").write_text("SET UTF-8\nWORDCHARS ·\n", "utf-8")
    (folder / "x.dic").write_text("\n".join(["3", *words]), "utf-8")
    asked = ["col·legi", "ภาษา", "istanbul", "legi", "ษาภา"]
    assert sorted(Speller(str(folder / "x")).accepted(asked).values()) == sorted(words)
    stems = Speller("hu").stems(["1848-ban", "nagy-britanniában"])
    assert stems["1848-ban"] == ["1848"]
    assert "Nagy-Britannia" in stems["nagy-britanniában"]


@pytest.mark.hunspell
@pytest.mark.parametrize("declared", ["", "WORDCHARS -\n"])
def test_hunspell_does_not_cut_a_word_at_its_vowel_signs(write, declared):
    write(f"SET UTF-8\n{declared}SFX A Y 1\nSFX A 0 ों .\n", "hi.aff")
    speller = Speller(str(write("2\nअंक/A\nअंगूठा\n", "hi.dic")))
    stems = speller.stems(["अंकों", "अंगूठा", "अंका"])
    assert stems == {"अंकों": ["अंक"], "अंगूठा": ["अंगूठा"], "अंका": []}
