"""Every spelling of a language gives the same lemmas, terms and tags."""

import pytest
from lxml import etree

import crossgloss
from crossgloss.checking.terms import Terms
from crossgloss.dictionary.morphology.lemmatizer import Lemmatizer
from crossgloss.text.hunspell import Speller


@pytest.mark.parametrize(
    ("name", "form", "lemma"),
    [
        ("hr", "kućama", "kuća"),
        ("no", "hundene", "hund"),
        ("pt_BR", "livros", "livro"),
        *((name, "dogs", "dog") for name in ("eng", "en-GB", "EN", "English")),
    ],
)
def test_lemmas_are_found(name, form, lemma):
    assert Lemmatizer(name)([form]) == [lemma]


@pytest.mark.parametrize(
    ("name", "text", "terms"),
    [
        ("nb", "og hundene", ["hund"]),
        ("no", "og hundene", ["hund"]),
        ("pt_BR", "as casas", ["cas"]),
        *((name, "the dogs", ["dog"]) for name in ("eng", "en-GB", "EN")),
    ],
)
def test_stop_words_and_stems_are_found(name, text, terms):
    assert Terms(name)(text) == terms


@pytest.mark.hunspell
@pytest.mark.parametrize("name", ["hun", "hu-HU", "HU", "hu_hu"])
def test_hunspell_is_found(name):
    assert Speller(name).stems(["kutyák"]) == {"kutyák": ["kutya"]}


@pytest.mark.hunspell
def test_the_stems_of_compounds_are_words():
    stems = Speller("hu").stems(["kiesőzónában", "adófajták", "adatbázisfájlok"])
    assert stems.pop("adatbázisfájlok") == ["adatbázisfájl"]
    assert {stem for found in stems.values() for stem in found} <= {"kiesőzóna", "adófajta"}


def test_an_export_has_well_formed_tags(write, tmp_path):
    sentences = write("The dog sleeps.\tO cão dorme.\nThe dog eats.\tO cão come.\n", "a.tsv")
    draft, tei = tmp_path / "x.draft", tmp_path / "x.tei"
    crossgloss.draft_dictionary(
        draft, languages=("ENG", "pt_br"), parallel=[sentences], encoder="none"
    )
    crossgloss.export_dictionary(draft, tei)
    assert set(etree.parse(tei).xpath("//@xml:lang")) == {"en", "pt-BR"}
