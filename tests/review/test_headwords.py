"""Headwords, parts of speech, homographs, phrases, senses and examples, from small texts."""

import random

import numpy as np
import pytest

import crossgloss
from crossgloss import Draft, InputError


@pytest.fixture
def draft(write, tmp_path):
    def run(languages, sentences, **options):
        parallel = write("".join(f"{a}\t{b}\n" for a, b in sentences), "sentences.tsv")
        options = {"encoder": "none", "parallel": [parallel], **options}
        crossgloss.draft_dictionary(tmp_path / "d", languages=languages, **options)
        articles = Draft(tmp_path / "d").articles()
        return {f"{each.source}{each.homograph or ''}": each for each in articles}

    return run


def conllu(*sentences):
    """Write sentences of `form/lemma/UPOS`, which may go on with `/head/relation`."""
    lines = []
    for sentence in sentences:
        for at, word in enumerate(sentence.split(), 1):
            form, lemma, pos, head, relation = [*word.split("/"), "0", "dep"][:5]
            lines.append("\t".join([str(at), form, lemma, pos, "_", "_", head, relation, "_", "_"]))
        lines.append("")
    return "\n".join(lines) + "\n"


def first(entry):
    return entry.candidates[0].target


@pytest.mark.hunspell
def test_a_possessive_form_is_no_headword_even_with_no_seeds(draft):
    pairs = [
        ("A madarak a vizet isszák.", "The birds drink the water."),
        ("A madarak látják a lovat.", "The birds see the horse."),
        ("A lovak a vizet isszák.", "The horses drink the water."),
    ]
    assert {"madár", "víz", "ló"} <= draft(("hu", "en"), pairs).keys()


def test_a_folder_of_parallel_text_gives_its_files(tmp_path):
    (folder := tmp_path / "texts").mkdir()
    (folder / "a.tsv").write_text("kutya\tdog\n")
    (folder / "b.csv").write_text("macska,cat\n")
    options = {"languages": ("hu", "en"), "encoder": "none", "parallel": [folder]}
    crossgloss.draft_dictionary(tmp_path / "d", **options)
    found = {entry.source: first(entry) for entry in Draft(tmp_path / "d").articles()}
    assert found == {"kutya": "dog", "macska": "cat"}


HUNGARIAN = [
    ("Az élet szép.", "Life is beautiful."),
    ("Az életem nehéz.", "My life is hard."),
    ("Szeretem az életet.", "I love life."),
    ("Az élete rövid volt.", "His life was short."),
    ("A férje orvos.", "Her husband is a doctor."),
    ("A férjem alszik.", "My husband is sleeping."),
    ("Jó férj leszel.", "You will be a good husband."),
    ("Az alma piros.", "The apple is red."),
    ("Kérek egy almát.", "I want an apple."),
    ("Az almák édesek.", "Apples are sweet."),
    ("Ez a szám nagy.", "This number is big."),
    ("A számok kicsik.", "The numbers are small."),
    ("Meddig tart a film?", "How long does the film last?"),
    ("Két óráig tartanak.", "They last two hours."),
]


@pytest.mark.hunspell
def test_a_hungarian_word_stands_under_its_own_lemma_and_so_does_a_seed(draft):
    entries = draft(("hu", "en"), HUNGARIAN, seeds=[("lát", "sees"), ("almát", "apples")])
    assert [first(entries[word]) for word in ("élet", "férj", "alma", "szám", "lát")] == [
        *("life", "husband", "apple", "number", "see")
    ]
    assert set(entries["élet"].forms) == {"élet", "életem", "életet", "élete"}
    assert entries["tart"].frequency == 2
    assert not {"éle", "él", "fér", "alom", "száj", "tar", "almát"} & entries.keys()


@pytest.mark.hunspell
def test_seeds_in_lower_case_get_the_capitals_that_they_need(draft):
    seeds = [("június", "june"), ("pulyka", "turkey"), ("Törökország", "turkey")]
    entries = draft(("hu", "en"), [*HUNGARIAN, ("Ez Törökország.", "This is Turkey.")], seeds=seeds)
    assert [first(entries[word]) for word, _ in seeds] == ["June", "turkey", "Turkey"]


@pytest.mark.shared
@pytest.mark.parametrize("size", [30, 600])
def test_a_lexicographers_seeds_stay_as_they_are(draft, shared_data, size):
    pairs = crossgloss.read_pairs(shared_data / "dictionaries" / "freedict-sl-en.tsv")
    seeds = [*random.Random(0).sample(pairs, size), ("kanclerka", "chancellor")]
    entries = draft(("sl", "en"), [pair[::-1] for pair in ENGLISH], seeds=seeds).values()
    known = {(e.source.lower(), c.target.lower()) for e in entries for c in e.candidates if c.known}
    lost = {(source.lower(), target.lower()) for source, target in seeds} - known
    assert ("kanclerka", "chancellor") in known
    assert len(lost) <= (size < 100)


def test_german_nouns_are_lemmatised_with_their_capitals(draft):
    nouns = {"Schule": "die", "Haus": "das", "Garten": "den"}
    english = dict(zip(nouns, ("school", "house", "garden"), strict=True))
    verbs = {"sehen": "see", "suchen": "seek", "lieben": "love"}
    sentences = [
        (f"Wir {verb} {article} {noun}.", f"We {verbs[verb]} the {english[noun]}.")
        for noun, article in nouns.items()
        for verb in verbs
    ]
    entries = draft(("de", "en"), sentences)
    assert {word: first(entries[word]) for word in nouns} == english
    assert not any(entries[word].name for word in nouns)
    assert not {"Schulen", "Hausen", "Garen"} & {word.title() for word in entries}


def test_a_german_noun_is_not_the_verb_that_is_spelt_like_it(draft):
    sentences = [
        *(
            (f"Das Leben ist {de}.", f"Life is {en}.")
            for de, en in [("gut", "good"), ("kurz", "short")]
        ),
        *((f"Wir leben {de}.", f"We live {en}.") for de, en in [("hier", "here"), ("gut", "well")]),
        ("Er lebt allein.", "He lives alone."),
    ]
    entries = draft(("de", "en"), sentences, seeds=[("Leben", "life"), ("leben", "live")])
    noun, verb = entries["Leben2"], entries["leben1"]
    assert (first(noun), noun.forms, noun.pos) == ("life", ("Leben",), ("noun",))
    assert (first(verb), verb.forms) == ("live", ("leben", "lebt"))


def test_chinese_that_is_segmented_keeps_its_words(draft):
    people, acts = {"学生": "student", "老师": "teacher"}, {"喜欢": "likes", "需要": "needs"}
    things = {"音乐": "music", "咖啡": "coffee", "电脑": "computer"}
    sentences = [
        (f"这个 {a} {b} {c} 。", f"This {people[a]} {acts[b]} {things[c]} .")
        for a in people
        for b in acts
        for c in things
    ]
    entries = draft(("zh", "en"), sentences, pretokenized=True)
    assert entries.keys() == {"这个", *people, *acts, *things}
    assert {word: first(entries[word]) for word in things} == things
    assert {e.text[e.start : e.end] for e in entries["音乐"].examples} == {"音乐"}


ENGLISH = [
    ("The dogs are sleeping here.", "Psi spijo tukaj."),
    ("We saw a dog in London.", "Videli smo psa v Londonu."),
    ("The people live in London.", "Ljudje živijo v Londonu."),
    ("Some people like the dog.", "Nekateri ljudje marajo psa."),
]


@pytest.mark.parametrize(
    "table",
    [
        "people\tperson\tnoun\nperson\tperson\tnoun\n",
        "My own lemmas\n\nLemma;Form;POS\nperson;People;NOUN\n",
    ],
)
def test_a_lemma_table_overrules_the_analysers(draft, write, table):
    entries = draft(("en", "sl"), ENGLISH, lemma_table=write(table, "lemmas.csv"))
    assert (entries["person"].forms, entries["person"].pos) == (("people",), ("noun",))
    assert "people" not in entries


def test_a_lemma_table_holds_for_a_form_that_a_long_text_has_once(draft, write):
    text = write("The dog sleeps here.\n" * 15_000 + "Two kine and a cow and a cow.\n", "long.txt")
    table = write("kine\tcow\n", "lemmas.tsv")
    entries = draft(("en", "sl"), ENGLISH, source=text, lemma_table=table, seeds=[("cow", "krava")])
    assert entries["cow"].forms == ("cow", "kine")
    with pytest.raises(InputError, match="line 1: the header lacks"):
        draft(("en", "sl"), ENGLISH, lemma_table=write("lemma,pos\ncow,noun\n", "half.csv"))


def test_names_can_be_left_out(draft):
    assert draft(("en", "sl"), ENGLISH)["London"].pos == ("proper noun",)
    assert "London" not in draft(("en", "sl"), ENGLISH, no_names=True)


def test_examples_come_from_the_preferred_text_and_show_this_very_word(draft, write):
    tales = write("An old dog lay there.\nThey called him Dog all day.\n", "tales.txt")
    usual = draft(("en", "sl"), ENGLISH, source=tales)["dog"].examples
    assert [bool(each.translation) for each in usual] == [True] * 3
    preferred = draft(("en", "sl"), ENGLISH, source=tales, examples_from=tales)["dog"].examples
    assert [each.source for each in preferred] == ["tales", "sentences", "sentences"]
    with pytest.raises(InputError, match="give this file as `source`"):
        draft(("en", "sl"), ENGLISH, examples_from=tales)


@pytest.mark.parametrize(
    ("text", "message"),
    [("Just some words.\n", "this is no treebank"), (conllu("dogs/_/NOUN"), "has no lemmas")],
)
def test_a_file_that_teaches_no_lemmas_is_refused(draft, write, text, message):
    with pytest.raises(InputError, match=message):
        draft(("en", "sl"), ENGLISH, source_treebank=write(text, "bank.conllu"))


STEMS = [a + b + c for a in "bdgkmp" for b in "aeiou" for c in "flnrstv"]
NOUNS, VERBS = STEMS[::2], STEMS[1::2]
ENDINGS = {"NOUN": ("", "ak", "ban", "hoz", "nak"), "VERB": ("", "tam", "unk", "ni", "ja")}
HOMOGRAPH, LIGHT = "nyul", ("reszt", VERBS[0])


@pytest.fixture(scope="module")
def invented():
    """Make sentences of a noun and a verb, as tagged words and with their translations.

    One lemma is both, `el` is a prefix that may follow its verb, and one pair is a phrase.
    """
    chance, sentences = random.Random(0), []
    for _ in range(4000):
        noun, verb = (chance.choice([*words, HOMOGRAPH, HOMOGRAPH]) for words in (NOUNS, VERBS))
        noun_ending, ending = (chance.choice(each) for each in ENDINGS.values())
        words = ["az/az/DET", f"{noun}{noun_ending}/{noun}/NOUN", "nem/nem/PART"]
        meaning = f"the {noun}ness not "
        if verb in VERBS[1:15] and chance.random() < 0.5:
            apart = [f"{verb}{ending}/{verb}/VERB", "el/el/ADV/4/compound:preverb"]
            words += chance.choice([apart, [f"el{verb}{ending}/el{verb}/VERB"]])
            meaning += f"{verb}away"
        elif verb == LIGHT[1] and chance.random() < 0.5:
            words += ["reszt/reszt/NOUN/5/obj:lvc", f"{verb}{ending}/{verb}/VERB"]
            meaning += "participate"
        else:
            words, meaning = [*words, f"{verb}{ending}/{verb}/VERB"], f"{meaning}{verb}ize"
        sentences.append((" ".join(words), meaning))
    return sentences


def test_a_treebank_teaches_lemmas_classes_homographs_prefixes_and_phrases(draft, write, invented):
    unseen = {*NOUNS[-20:], *VERBS[-20:]}
    tagged = [words for words, _ in invented if not any(f"/{w}/" in words for w in unseen)]
    text = [(" ".join(w.split("/")[0] for w in s.split()) + ".", t) for s, t in invented]
    entries = draft(("xx", "yy"), text, source_treebank=write(conllu(*tagged[:1200]), "a.conllu"))
    for lemma in unseen:
        pos, meaning = ("NOUN", f"{lemma}ness") if lemma in NOUNS else ("VERB", f"{lemma}ize")
        assert set(entries[lemma].forms) <= {lemma + ending for ending in ENDINGS[pos]}
        assert (entries[lemma].pos, first(entries[lemma])) == ((pos.lower(),), meaning)
    assert not any(lemma + "ban" in entries for lemma in unseen)
    both = [entries[f"{HOMOGRAPH}{number}"] for number in (1, 2)]
    assert both[0].frequency >= both[1].frequency
    assert {(e.pos, first(e)) for e in both} == {(("noun",), "nyulness"), (("verb",), "nyulize")}
    for entry in both:
        assert all(first(entry) in example.translation for example in entry.examples)
    assert f"{VERBS[1]}tam el" in entries[f"el{VERBS[1]}"].forms
    assert first(entries[f"el{VERBS[1]}"]) == f"{VERBS[1]}away"
    assert (first(entries[" ".join(LIGHT)]), entries[" ".join(LIGHT)].pos) == (
        "participate",
        ("verb",),
    )


def filler(chance, count):
    words = chance.sample(STEMS[:60], count)
    return " ".join(words), " ".join(word + "x" for word in words)


def test_a_word_is_translated_by_the_phrase_that_it_is_aligned_with(draft):
    chance = random.Random(0)
    sentences = [filler(chance, 4) for _ in range(300)]
    sentences += [(f"{a} cimer", f"{b} coat of arms") for a, b in sentences[:12]]
    assert first(draft(("xx", "yy"), sentences)["cimer"]) == "coat of arms"


def test_senses_are_numbered_only_if_parallel_text_shows_them(draft):
    meanings = {"feather": 0, "plume": 0, "pen": 1, "biro": 1, "quick": 2, "fast": 2, "yard": 3}

    def encoder(texts):
        own = (np.random.default_rng(list(text.encode())).standard_normal(256) for text in texts)
        shared = (np.eye(256)[meanings[t]] if t in meanings else 0 for t in texts)
        return [noise + 30 * meaning for noise, meaning in zip(own, shared, strict=True)]

    chance = random.Random(0)
    seeds = [("toll", "feather"), ("toll", "pen"), ("toll", "plume"), ("toll", "biro")]
    seeds += [("gyors", "quick"), ("gyors", "fast"), ("kert", "garden"), ("kert", "yard")]
    sentences = [filler(chance, 4) for _ in range(300)]
    used = [pair for pair in seeds if pair[1] in ("feather", "pen", "quick", "fast", "garden")]
    sentences += [
        (f"{a.capitalize()} {word}.", f"{b} {translation}.")
        for word, translation in used
        for a, b in (filler(chance, 4) for _ in range(8))
    ]
    sentences.append(("baf baf baf", "plume biro yard"))
    entries = draft(("xx", "yy"), sentences, seeds=seeds, encoder=encoder)
    senses = [[each.target for each in sense if each.known] for sense in entries["toll"].senses]
    assert senses == [["feather", "plume"], ["pen", "biro"]]
    shown = {(e.sense, e.translation.split()[-1]) for e in entries["toll"].examples}
    assert shown == {(1, "feather."), (2, "pen.")}
    assert len(entries["gyors"].senses) == len(entries["kert"].senses) == 1
