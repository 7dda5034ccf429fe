"""Files that are well formed, and yet odd inside, end in no traceback and take no long time.

Damage to the bytes of a zip or a PDF seldom gets past its library, and so to our own parsers.
"""

import io
import json
import os
import random
import zipfile
from contextlib import suppress
from copy import deepcopy

import pytest
from lxml import etree
from reportlab.pdfgen.canvas import Canvas

import crossgloss
from crossgloss import InputError, read_document
from crossgloss.report.comparison import write_comparison

ROUNDS = int(os.environ.get("CROSSGLOSS_FUZZ_EXAMPLES", "25"))
VALUES = ["", "-1", "0", "1.5", "99999999", "nan", "x", "F0FF", "A0", "ZZZ9999999", "%9", "../x"]
ODD_JSON = [None, True, -1, 0.5, "", "x", [], [None], {}, {"x": 1}]
WORDS = ["Fee", "12.5", "of the", "-", "1", "*", "Total:", "(a)", "•", "end.", " ", "¨"]
LARGEST_PART = 60_000


def require_sound_or_refused(path):
    with suppress(InputError):
        document = read_document(path)
        assert all(0 <= s.start <= s.end <= len(document.text) for s in document.sentences())


def disturb(root, draw):
    # By tag first, so that a rare kind of element is met as often as a common one.
    elements = list(root.iter(etree.Element))
    tag = draw.choice(sorted({each.tag for each in elements}))
    element = draw.choice([each for each in elements if each.tag == tag])
    parent, names, change = element.getparent(), list(element.attrib), draw.randrange(6)
    if change < 2 and names:
        element.set(draw.choice(names), draw.choice(VALUES))
    elif change == 2 and names:
        del element.attrib[draw.choice(names)]
    elif change == 3 and parent is not None:
        parent.remove(element)
    elif change == 4:
        draw.choice(elements).append(deepcopy(element))
    else:
        element.text = draw.choice(VALUES)


@pytest.mark.shared
@pytest.mark.parametrize(
    ("suffix", "rounds"),
    [(s, ROUNDS) for s in ("docx", "xlsx", "pptx", "od?")] + [("epub", ROUNDS // 8)],
)
def test_an_office_file_with_odd_markup(shared_data, tmp_path, suffix, rounds):
    samples = sorted((shared_data / "documents").rglob(f"*.{suffix}"))
    for seed in range(rounds):
        draw = random.Random(seed)
        with zipfile.ZipFile(sample := draw.choice(samples)) as source:
            parts = {name: source.read(name) for name in source.namelist()}
        names = [
            name
            for name, data in parts.items()
            if name.endswith((".xml", ".rels", ".opf", "html")) and 0 < len(data) < LARGEST_PART
            if not any(mark in name for mark in ("theme", "docProps", "Layout", "Master"))
        ]
        for name in draw.choices(names, [len(parts[name]) for name in names], k=2):
            root = etree.fromstring(parts[name], etree.XMLParser(collect_ids=False, recover=True))
            for _ in range(draw.randint(1, 6)):
                disturb(root, draw)
            parts[name] = etree.tostring(root)
        with zipfile.ZipFile(path := tmp_path / f"{seed}{sample.suffix}", "w") as target:
            for name, data in parts.items():
                target.writestr(name, data)
        require_sound_or_refused(path)
        path.unlink()


def test_a_pdf_with_words_and_rules_anywhere(write):
    for seed in range(ROUNDS):
        draw, canvas = random.Random(seed), Canvas(file := io.BytesIO())
        step = draw.choice([1, 12, 60])
        for _ in range(draw.randint(1, 120)):
            x, y = (step * draw.randint(-1, 500 // step) for _ in "xy")
            if draw.random() < 0.2:
                canvas.line(x, y, *draw.choice([(x, y + 120), (x + 240, y), (x, y)]))
            elif draw.random() < 0.03:
                canvas.showPage()
            else:
                canvas.saveState()
                canvas.setFont("Helvetica", draw.choice([10] * 8 + [0, 0.1, 6, 30, -10, 900]))
                canvas.translate(x, y)
                canvas.rotate(draw.choice([0] * 12 + [90, 180, 45]))
                canvas.drawString(0, 0, " ".join(draw.choices(WORDS, k=draw.randint(1, 6))))
                canvas.restoreState()
        canvas.save()
        require_sound_or_refused(write(file.getvalue(), f"{seed}.pdf"))


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


def test_a_stored_check_with_any_value_changed(write, tmp_path):
    def model(premises, hypotheses):
        return [[0.9, 0.1] if "red" in claim else [0.1, 0.9] for claim in hypotheses]

    text, labels = "Thanks! It is red [2]. It is blue.", ["entailment", "contradiction"]
    line = crossgloss.check(text, ["It is red."], model=model, labels=labels).to_dict()
    line |= {"id": "1", "question": "What?", "unread": [{"source": "a", "reason": "b"}]}
    sound, draw = write(json.dumps(line), "sound.jsonl"), random.Random(0)
    for _ in range(4 * ROUNDS):
        odd = json.loads(json.dumps(line))
        holder, key = draw.choice([p for p in places(odd) if "score" not in p[0]])
        holder[key] = draw.choice(ODD_JSON)
        with suppress(InputError):
            compared = crossgloss.compare_claims(sound, write(json.dumps(odd), "odd.jsonl"))
            write_comparison(tmp_path / "page.html", compared)
            json.dumps(compared.to_dict())
