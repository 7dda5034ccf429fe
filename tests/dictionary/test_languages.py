"""Each side of seeds and parallel text is in the language that was asked for."""

from pathlib import Path

import pytest

import crossgloss
from crossgloss import InputError, read_pairs, read_parallel

SAMPLE = Path(__file__).parents[2] / "examples" / "dictionary"
HU_EN = ("hu", "en")
SEEDS = read_pairs(SAMPLE / "seeds.tsv")
SENTENCES = [(left, right) for _, left, right in read_parallel(SAMPLE / "sentences.tsv")]


def table(rows, header=(), separator="\t"):
    return "".join(separator.join(row) + "\n" for row in [*filter(None, [header]), *rows])


def turned(pairs):
    return [(right, left) for left, right in pairs]


def sentences(path, languages):
    return [(left, right) for _, left, right in read_parallel(path, languages=languages)]


def seeds(path, languages):
    return read_pairs(path, languages=languages)


@pytest.mark.parametrize("read", [seeds, sentences])
@pytest.mark.parametrize(
    ("header", "languages", "wanted"),
    [
        ("English,Hungarian,German", HU_EN, ("kutya", "dog")),
        ("English,German,French", ("en", "fr"), ("dog", "Hund")),
        ("eng,hun,deu", HU_EN, ("kutya", "dog")),
        ("EN-GB,hu_HU,notes", HU_EN, ("kutya", "dog")),
        ("angol,magyar,német", ("de", "hu"), ("Hund", "kutya")),
        ("Italian,Hungarian,id", ("hu", "it"), ("kutya", "dog")),
        ("English,Sena,Portuguese", ("seh", "pt"), ("kutya", "Hund")),
    ],
)
def test_a_header_of_languages_chooses_the_columns(write, read, header, languages, wanted):
    assert read(write(f"My words\n\n{header}\ndog,kutya,Hund\n", "a.csv"), languages) == [wanted]


@pytest.mark.parametrize("read", [seeds, sentences])
def test_a_files_name_chooses_them_too_and_other_languages_are_refused(write, read):
    assert read(write("dog\tkutya\n", "pets-en-hu.tsv"), HU_EN) == [("kutya", "dog")]
    with pytest.raises(
        InputError, match="line 1: this holds Italian, Hungarian, and not hu and en"
    ):
        read(write("Italian,Hungarian\ncane,kutya\n"), HU_EN)


def test_a_first_pair_that_looks_like_two_codes_is_a_pair(write):
    assert seeds(write(table([("ne", "no"), *SENTENCES])), HU_EN)[0] == ("ne", "no")


@pytest.mark.parametrize(("read", "pairs"), [(seeds, SEEDS), (sentences, SENTENCES)])
def test_the_text_itself_settles_the_direction_and_refuses_other_languages(write, read, pairs):
    for rows in (pairs, turned(pairs)):
        assert read(write(table(rows)), HU_EN) == pairs
        with_ids = [(f"s{number}", *row) for number, row in enumerate(rows)]
        assert read(write(table(with_ids)), HU_EN) == pairs
    assert read(write(table(turned(pairs), header=HU_EN)), HU_EN) == pairs
    with pytest.raises(InputError, match="reads as Hungarian, and not as Lithuanian"):
        read(write(table(pairs)), ("lt", "en"))


@pytest.mark.parametrize("language", ["seh", "hu-x-old", "ru-Latn"])
def test_a_language_that_cannot_be_tested_goes_by_the_other_side(write, language):
    assert sentences(write(table(turned(SENTENCES))), (language, "en")) == SENTENCES


@pytest.mark.shared
@pytest.mark.parametrize(
    ("name", "languages"),
    [("muse-sl-en.txt", ("sl", "en")), ("wordnet-hu-lt.tsv", ("hu", "lt"))],
)
def test_real_dictionaries_under_another_name(shared_data, write, name, languages):
    path = write((shared_data / "dictionaries" / name).read_bytes())
    assert seeds(path, languages) == read_pairs(path) == turned(seeds(path, languages[::-1]))
    with pytest.raises(InputError, match="and not as Finnish"):
        seeds(path, (languages[0], "fi"))


def test_a_draft_is_the_same_from_inputs_the_wrong_way_round(write, tmp_path):
    def drafted(name, parallel, pairs):
        options = {"languages": HU_EN, "encoder": "none", "seeds": pairs}
        crossgloss.draft_dictionary(tmp_path / name, parallel=[write(table(parallel))], **options)
        return list(crossgloss.Draft(tmp_path / name).articles())

    assert drafted("a", turned(SENTENCES), turned(SEEDS)) == drafted("b", SENTENCES, SEEDS)


@pytest.mark.parametrize("wrong", ["source", "parallel"])
def test_a_wrong_language_is_refused_before_a_model_is_fetched(write, tmp_path, wrong):
    english = write("\n".join(right for _, right in SENTENCES), "text.txt")
    inputs = {"source": english} if wrong == "source" else {}
    with pytest.raises(InputError, match="and not as Slovenian; check `languages`"):
        crossgloss.draft_dictionary(
            tmp_path / "d",
            languages=("sl", "en"),
            parallel=[write(table(SENTENCES))],
            encoder=tmp_path,
            **inputs,
        )


def test_a_list_of_headwords_is_read_in_the_source_language(write, tmp_path):
    options = {"languages": HU_EN, "encoder": "none", "parallel": [SAMPLE / "sentences.tsv"]}
    words = write("English,Hungarian\ndog,kutya\n")
    crossgloss.draft_dictionary(tmp_path / "d", words=words, **options)
    assert [entry.source for entry in crossgloss.Draft(tmp_path / "d").articles()] == ["kutya"]
