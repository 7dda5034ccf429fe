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
        ("term_en,term_hu,note", HU_EN, ("kutya", "dog")),
        ("Source (en),Target (hu),note", HU_EN, ("kutya", "dog")),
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


@pytest.mark.parametrize("rest", [SEEDS[:2], SENTENCES])
@pytest.mark.parametrize("languages", [None, HU_EN])
def test_words_that_look_like_codes_name_no_language(write, rest, languages):
    pairs = [("ne", "no"), *rest]
    assert seeds(write(table(pairs), "hu-en-it.tsv"), languages) == pairs


@pytest.mark.parametrize("languages", [None, ("hu", None)])
@pytest.mark.parametrize("heading", ["No", "Nr", "id"])
def test_a_column_of_numbers_is_no_language(write, heading, languages):
    rows = [(str(number), *pair) for number, pair in enumerate(SEEDS)]
    assert seeds(write(table(rows, (heading, "Hungarian", "English"))), languages) == SEEDS


def test_a_side_of_ids_or_of_copies_is_refused(write):
    with pytest.raises(InputError, match="only ids or numbers"):
        sentences(write(table((f"s{n}", pair[0]) for n, pair in enumerate(SENTENCES))), HU_EN)
    with pytest.raises(InputError, match="target side reads as Hungarian"):
        sentences(write(table((left, left) for left, _ in SENTENCES)), HU_EN)


@pytest.mark.parametrize(("read", "pairs"), [(seeds, SEEDS), (sentences, SENTENCES)])
def test_the_text_itself_settles_the_direction_and_refuses_other_languages(write, read, pairs):
    for rows in (pairs, turned(pairs)):
        assert read(write(table(rows)), HU_EN) == pairs
        for label in ("s{}", "doc {}", "news"):
            labelled = [(label.format(number), *row) for number, row in enumerate(rows)]
            assert read(write(table(labelled)), HU_EN) == pairs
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
