"""All the evidence at once, in a made-up pair of languages where `s7` means `t7`."""

import random

import numpy as np
import pytest

import crossgloss
from crossgloss import InputError, Mapping, MappingMethod, Translator, Vectors
from crossgloss.dictionary.mapping.registry import MAPPINGS

SIZE = 500
PAIRS = [(f"s{n}", f"t{n * 7 % SIZE}x") for n in range(SIZE)]
SEEDS, TESTS = PAIRS[::2], PAIRS[1::2]
MEANING = {word: n for n, pair in enumerate(PAIRS) for word in pair}


@pytest.fixture(scope="module")
def sides():
    generator = np.random.default_rng(0)
    meanings = generator.standard_normal((SIZE, 12))
    noisy = (meanings + 0.55 * generator.standard_normal((SIZE, 12)) for _ in range(2))
    return [Vectors([pair[side] for pair in PAIRS], each) for side, each in enumerate(noisy)]


def encoder(texts):
    def vector(text):
        own = np.random.default_rng(list(text.encode())).standard_normal(12)
        return np.random.default_rng(MEANING.get(text, 1)).standard_normal(12) + 0.55 * own

    return list(map(vector, texts))


@pytest.fixture
def parallel(write):
    chance = random.Random(0)
    known = [*PAIRS[:100], ("novector", "unseen")]
    lines = (zip(*chance.sample(known, 4), strict=True) for _ in range(400))
    return write("".join("\t".join(map(" ".join, line)) + "\n" for line in lines), "text.tsv")


def precision(fitted, pairs=TESTS):
    entries = fitted.translate([source for source, _ in pairs], top=1)
    return np.mean([e.candidates[0].target == p[1] for e, p in zip(entries, pairs, strict=True)])


def test_an_encoder_that_is_sure_and_wrong_does_not_bury_the_parallel_text(sides, parallel):
    def misled(texts):
        return encoder([{"s1": "s3"}.get(text, text) for text in texts])

    fitted = Translator.fit(*sides, SEEDS[:9], encoder=misled, parallel=[parallel])
    assert fitted.translate(["s1"])[0].candidates[0].target == "t7x"


def test_two_weak_kinds_of_evidence_beat_each_and_the_confidence_holds(sides):
    both = Translator.fit(*sides, SEEDS, encoder=encoder)
    assert precision(both) > precision(Mapping.fit(*sides, SEEDS)) + 0.2
    entries = both.translate([source for source, _ in TESTS])
    assert np.mean([e.candidates[0].confidence for e in entries]) == pytest.approx(
        precision(both), abs=0.08
    )
    for entry in entries:
        confidences = [candidate.confidence for candidate in entry.candidates]
        assert confidences == sorted(confidences, reverse=True)


def test_parallel_text_translates_a_word_that_has_no_vector(sides, parallel):
    fitted = Translator.fit(*sides, SEEDS, parallel=[parallel])
    best = fitted.translate("novector")[0].candidates[0]
    assert (best.target, best.cosine, best.evidence) == ("unseen", None, ("parallel",))
    assert precision(fitted, TESTS[:50]) > 0.95


def test_without_seeds_some_are_found_and_the_confidence_is_an_estimate(sides, parallel, caplog):
    fitted = Translator.fit(*sides, parallel=[parallel])
    assert "only an estimate" in caplog.text
    # Beyond the parallel text, it does as well as a mapping that was given that text's true pairs.
    told = precision(Mapping.fit(*sides, PAIRS[:100]), PAIRS[100:])
    assert precision(fitted, PAIRS[100:]) > told - 0.05 > 0.4


@pytest.mark.parametrize("evidence", [[], ["--pivot", "a.tsv", "b.tsv"]])
def test_every_seed_pair_is_first_whatever_the_cut_off(
    cli, sides, write, tmp_path, monkeypatch, evidence
):
    monkeypatch.chdir(tmp_path)
    odd = [("s0", "t350x"), ("s0", "no vector"), ("=missing", "t0x")]
    for name, pairs in {
        "1.tsv": SEEDS,
        "2.tsv": odd,
        "a.tsv": [("s1", "one")],
        "b.tsv": [("a phrase", "one")],
    }.items():
        write("".join(f"{source}\t{target}\n" for source, target in pairs), name)
    for name, vectors in zip("st", sides, strict=True):
        vectors.save(name)
    line = ["dictionary", "build", "s", "t", "--seeds", "1.tsv", "--seeds", "2.tsv", *evidence]
    outcome = cli(*line, "--min-cosine", 1, "--top", 1, "-o", "d.tsv", "--save-mapping", "m")
    assert outcome.status == 0, outcome.stderr
    assert set(crossgloss.read_pairs("d.tsv")) == {*SEEDS, *odd}
    stored = ["dictionary", "build", "s", "t", "--load-mapping", "m", *evidence, "--top", 16]
    assert cli(*stored, "-o", "again.jsonl").status == 0
    text = (tmp_path / "again.jsonl").read_text()
    assert ("no vector" in text, "a phrase" in text) == (True, bool(evidence))


def test_a_pivot_that_runs_the_other_way_is_refused(sides):
    with pytest.raises(InputError, match="third language in their second column"):
        Translator.fit(*sides, SEEDS, pivots=[([("s1", "one")], [("one", "t7x")])])


def test_test_words_never_become_seeds(sides):
    found = crossgloss.evaluate_dictionary(*sides, test=TESTS, encoder=encoder)
    fitted = {found.mapping.source.words[place] for place in found.mapping.seeds.words}
    assert fitted
    assert not fitted & {source for source, _ in TESTS}
    assert found.score.tested == len(TESTS)


def test_poor_precision_gets_a_warning_with_a_remedy(sides, caplog):
    shuffled = [(source, target) for (source, _), (_, target) in zip(SEEDS, TESTS, strict=True)]
    crossgloss.build_dictionary(Mapping.fit(*sides, shuffled))
    assert "probably because 250 seed words are too few; add `encoder" in caplog.text


def test_a_mapping_of_ones_own_takes_one_line(sides, monkeypatch):
    monkeypatch.setattr(MAPPINGS, "_entries", dict(MAPPINGS._entries))
    crossgloss.register_mapping("unchanged", MappingMethod(lambda problem: (None, None)))
    assert precision(Mapping.fit(*sides, SEEDS, mapping="unchanged")) > 0.3


def test_a_review_alone_teaches_the_ranker(sides):
    unaided = Translator.fit(*sides, encoder=encoder)
    guesses = unaided.translate([source for source, _ in SEEDS], top=3)
    review = {
        (e.source, c.target): (e.source, c.target) in SEEDS for e in guesses for c in e.candidates
    }
    taught = Translator.fit(*sides, encoder=encoder, decisions=review)
    assert precision(taught) > precision(unaided)
    assert (unaided.ranker.is_measured, taught.ranker.is_measured) == (False, True)
    confidences = [e.candidates[0].confidence for e in taught.translate(dict(TESTS), top=1)]
    assert np.mean(confidences) == pytest.approx(precision(taught), abs=0.1)
