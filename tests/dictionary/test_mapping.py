from pathlib import Path

import numpy as np
import pytest
from scipy.linalg import orthogonal_procrustes
from scipy.spatial.distance import cdist

from crossgloss.core.errors import InputError
from crossgloss.core.progress import no_progress
from crossgloss.dictionary.mapping.closed_forms import orthogonal_map
from crossgloss.dictionary.mapping.learning import MAPPINGS
from crossgloss.dictionary.mapping.mapping import Mapping
from crossgloss.dictionary.mapping.rcsls import csls_slope, rcsls
from crossgloss.vectors.subwords import Subwords
from crossgloss.vectors.vectors import Vectors

RELEASED = Path(__file__).parents[1] / "released" / "mapping-1"


def precision(mapping, start=300, stop=600):
    entries = mapping.translate(f"s{number}" for number in range(start, stop))
    return np.mean([entry.candidates[0].target[1:] == entry.source[1:] for entry in entries])


@pytest.mark.parametrize("method", MAPPINGS)
@pytest.mark.parametrize("dims", [(30, 20), (20, 30)])
def test_every_mapping_recovers_a_rotation_between_unequal_dimensions(languages, method, dims):
    pair = languages(dims=dims)
    mapping = Mapping.fit(pair.source, pair.target, pair.pairs(0, 300), mapping=method, rounds=3)
    assert precision(mapping) > 0.98


@pytest.mark.parametrize("retrieval", ["cosine", "euclidean", "csls"])
def test_the_papers_method_equals_its_formulas(languages, retrieval):
    pair = languages(noise=0.8)
    # Only the first translation of the most frequent words counts, whatever the file's order.
    seeds = [*pair.pairs(0, 300)[::-1], ("s0", "t9")]
    options = {"mapping": "least-squares", "retrieval": retrieval, "max_seeds": 200}
    mapping = Mapping.fit(pair.source, pair.target, seeds, **options)

    x, y = pair.source.matrix.astype(float), pair.target.matrix.astype(float)
    images = x @ np.linalg.inv(x[:200].T @ x[:200]) @ x[:200].T @ y[:200]
    cosines = 1 - cdist(images, y, "cosine")
    r_source = np.sort(cosines, axis=1)[:, -10:].mean(axis=1, keepdims=True)
    r_target = np.sort(cosines, axis=0)[-10:].mean(axis=0)
    csls = 2 * cosines - r_source - r_target
    scores = {"cosine": cosines, "euclidean": -cdist(images, y), "csls": csls}[retrieval]
    for row, entry in enumerate(mapping.translate(pair.source.words[:50], top=3)):
        best = np.argsort(-scores[row])[:3]
        assert [c.target for c in entry.candidates] == [f"t{column}" for column in best]
        assert [c.cosine for c in entry.candidates] == pytest.approx(cosines[row, best], abs=1e-4)


def test_the_rotation_equals_scipys(languages):
    pair = languages(dims=(20, 20), noise=0.5)
    expected, _ = orthogonal_procrustes(pair.source.matrix, pair.target.matrix)
    assert orthogonal_map(pair.source.matrix, pair.target.matrix) == pytest.approx(
        expected, abs=1e-4
    )


def test_rcsls_raises_the_criterion_that_it_states(languages):
    pair = languages(noise=0.6)
    negatives = pair.source.unit, pair.target.unit
    seeds = negatives[0][:200], negatives[1][:200]

    def criterion(matrix):
        products = negatives[0] @ matrix @ negatives[1].T
        crowding = (
            np.sort(products[:200])[:, -10:].mean() + np.sort(products.T[:200])[:, -10:].mean()
        )
        return 2 * products.diagonal()[:200].mean() - crowding

    start = orthogonal_map(*seeds)
    assert np.vdot(start, csls_slope(start, seeds, negatives)) == pytest.approx(
        criterion(start), 1e-3
    )
    assert criterion(rcsls(seeds, negatives, 3, no_progress)[0]) > criterion(start) + 0.05


def test_self_learning_makes_up_for_few_seeds(languages):
    pair = languages(dims=(20, 20), noise=0.15)
    arguments = pair.source, pair.target, pair.pairs(0, 14)
    assert precision(Mapping.fit(*arguments, mapping="procrustes")) < 0.8
    assert precision(Mapping.fit(*arguments, mapping="procrustes", self_learning=True)) > 0.98


def test_identically_spelt_words_can_be_the_only_seeds(clean, caplog):
    target = Vectors([*clean.source.words[:60], *clean.target.words[60:]], clean.target.matrix)
    assert precision(Mapping.fit(clean.source, target, identical=True)) > 0.98
    assert "rough guide" in caplog.text


def test_the_default_chooses_on_held_out_seeds_and_says_so(clean, caplog):
    # No rotation undoes a stretch, so Procrustes must lose.
    target = Vectors(clean.target.words, clean.target.matrix * np.geomspace(1, 1000, 20))
    with caplog.at_level("INFO", "crossgloss"):
        mapping = Mapping.fit(clean.source, target, clean.pairs(0, 300))
    assert mapping.method != "procrustes"
    assert f"Chose the {mapping.method} mapping" in caplog.text


def test_the_default_favours_frequent_targets_only_where_that_helps(languages):
    pair = languages(words=6000, noise=0.6)
    common = pair.source, pair.target, pair.pairs(0, 1000)
    assert Mapping.fit(*common).frequency_prior > 0
    assert Mapping.fit(*common, mapping="ridge").frequency_prior == 0
    assert Mapping.fit(pair.source, pair.target, pair.pairs(5000, 6000)).frequency_prior == 0


@pytest.mark.parametrize("method", MAPPINGS)
def test_too_few_seeds_get_a_warning_with_both_numbers(languages, caplog, method):
    pair = languages(words=40, dims=(50, 50))
    mapping = Mapping.fit(pair.source, pair.target, pair.pairs(0, 5), mapping=method)
    assert "5 usable seed pairs for 50 dimensions" in caplog.text
    assert all(0 < c.confidence < 1 for c in mapping.translate("s30")[0].candidates)


def test_seeds_that_run_the_wrong_way_are_refused(clean):
    with pytest.raises(InputError, match=r"0 of 9 seed pairs.*`reverse`"):
        Mapping.fit(clean.target, clean.source, clean.pairs(0, 9))


def test_zero_vectors_are_neither_translated_nor_offered(clean):
    source = Vectors(
        ["nothing", *clean.source.words], np.pad(clean.source.matrix, ((1, 0), (0, 0)))
    )
    mapping = Mapping.fit(source, clean.target, clean.pairs(0, 300))
    assert mapping.translate("nothing")[0].candidates == ()
    assert precision(mapping) > 0.98


@pytest.fixture(scope="module")
def with_subwords(clean):
    """The n-gram `qq` carries the meaning of word 400."""
    subwords = Subwords(["qq"], clean.source.matrix[400:401], 2, 2)
    source = Vectors(clean.source.words, clean.source.matrix, subwords=subwords)
    return Mapping.fit(source, clean.target, clean.pairs(0, 300), max_words=500)


def test_a_stored_mapping_gives_the_same_entries_for_unseen_words_too(with_subwords, tmp_path):
    source, target = with_subwords.source.vectors, with_subwords.target.vectors
    with_subwords.save(tmp_path / "mapping")
    words = ["s1", "S350", "aqqa", "zzz"]
    entries = Mapping.load(tmp_path / "mapping", source, target).translate(words)
    assert entries == with_subwords.translate(words)
    assert [[c.target for c in e.candidates[:1]] for e in entries] == [
        ["t1"],
        ["t350"],
        ["t400"],
        [],
    ]
    with pytest.raises(InputError, match="fitted to other source vectors"):
        Mapping.load(tmp_path / "mapping", target, source)


@pytest.mark.parametrize("keep", [0, 5, 300, -1])
def test_a_damaged_mapping_is_named(write, keep):
    damaged = write((RELEASED / "mapping").read_bytes()[:keep])
    with pytest.raises(InputError, match="not a crossgloss mapping, or it is damaged"):
        Mapping.load(damaged, RELEASED / "source.txt", RELEASED / "target.txt")


def test_the_released_format_still_opens_and_a_newer_one_is_refused(write):
    vectors = RELEASED / "source.txt", RELEASED / "target.txt"
    assert precision(Mapping.load(RELEASED / "mapping", *vectors), 20, 30) == 1
    newer = (RELEASED / "mapping").read_bytes().replace(b'format\\": 1', b'format\\": 9')
    with pytest.raises(InputError, match="format 9"):
        Mapping.load(write(newer), *vectors)


def test_aligned_vectors_lie_at_their_translations(with_subwords, clean):
    aligned = with_subwords.align()
    assert (aligned.space, aligned.dim) == (clean.target.space, clean.target.dim)
    assert aligned.words == clean.source.words[:500]
    assert aligned.matrix == pytest.approx(clean.target.matrix[:500], abs=0.1)
    assert aligned.vector("aqqa") == pytest.approx(clean.target["t400"], abs=0.3)
