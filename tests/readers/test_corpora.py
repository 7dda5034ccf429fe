"""Each format of corpus gives its words, and nothing of its markup."""

import bz2
import io
import json
import lzma
import zipfile
from collections import Counter

import pytest

from crossgloss import InputError
from crossgloss.readers.corpora import wikitext
from crossgloss.readers.corpora.corpus import read_corpus
from crossgloss.readers.corpora.parallel import read_parallel
from crossgloss.text.words import fold, split_words

DUMP = """<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/">
<siteinfo><namespaces><namespace key="14">Kategória</namespace></namespaces></siteinfo>
<page><title>Kutya</title><ns>0</ns><revision><text>{{Infobox|a={{b}}|c=[[d]]}}
A '''kutya''' [[Ugatás|ugat]]&lt;ref name="a"&gt;Forrás&lt;/ref&gt;&lt;ref name="a"/&gt;.
[[Fájl:Eb.jpg|thumb|Egy [[eb]]]]&lt;!-- rejtett --&gt;
{| class="wikitable"
cella
|}
== A [[ház]]ak állnak ==
[[Kategória:Állatok]] [[en:Dog]]</text></revision></page>
<page><title>Eb</title><ns>0</ns><redirect/><revision><text>#REDIRECT</text></revision></page>
<page><title>Vita:Eb</title><ns>1</ns><revision><text>vita</text></revision></page>
</mediawiki>"""
CONLLU = """# text = A kutya ugat
1\tA\ta\tDET\t_\t_\t2\tdet\t_\t_
2\tkutya\t_\tNOUN\t_\t_\t3\tnsubj\t_\t_
3\tugat\tugat\tVERB\t_\t_\t0\troot\t_\t_
3.1\türes\türes\tVERB\t_\t_\t_\t_\t_\t_

1\tA\ta\tDET\t_\t_\t2\tdet\t_\t_
2-3\tházak\t_\t_\t_\t_\t_\t_\t_\t_
2\tház\tház\tNOUN\t_\t_\t4\tnsubj\t_\t_
3\tak\t.\tX\t_\t_\t4\tdep\t_\t_
4\tállnak\táll\tVERB\t_\t_\t0\troot\t_\t_
"""
VERTICAL = """<doc id="1">\n<s>
A\tT\ta-x\nkutya\tN\tkutya-n\nugat\tV\tugat-v\n<g/>\n&quot;\tP\t&quot;-x
</s>\n<s>\nA\tT\ta-x\nházak\tN\tház-n\nállnak\tV\táll-v\n</s>\n</doc>\n"""
TEI = """<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><title>Cím</title></teiHeader><text><body>
<p>A <hi>ku</hi>-
<lb break="no"/>tya <choice><sic>ugta</sic><corr>ugat</corr></choice></p>
<s><w lemma="a">A</w><w lemma="ház">házak</w><w lemma="áll">állnak</w></s></body></text></TEI>"""
TMX = """<?xml version="1.0"?>
<!DOCTYPE tmx SYSTEM "tmx14.dtd">
<tmx><header srclang="EN-GB"/><body>
<tu><tuv xml:lang="HU"><seg>A <bpt>&lt;b&gt;</bpt>kutya<ept>&lt;/b&gt;</ept> ugat</seg></tuv>
<tuv xml:lang="EN-GB"><seg>The dog <hi>barks</hi></seg></tuv></tu>
<tu><tuv xml:lang="EN-GB"><seg>The houses stand</seg></tuv>
<tuv xml:lang="HU"><seg>A há&amp;zak állnak</seg></tuv></tu></body></tmx>"""
CATALOGUE = """# A comment
msgid ""
msgstr "Language: hu\\nContent-Type: text/plain; charset=UTF-8\\n"

msgid "The dog %s barks"
msgstr "A kutya %s ugat"

#, fuzzy
msgid "Unsure"
msgstr "Kétes"

msgid "The _houses stand"
msgid_plural "Plural"
msgstr[0] "A _házak állnak"
"""
LINES = ["A kutya ugat", "A házak állnak"]
ENGLISH = ["The dog barks", "The houses stand"]
TEXTS = {
    "dump.xml": DUMP,
    "wiki_00": '<doc id="1" url="u" title="T">\nA kutya ugat\n\nA házak &lt;br&gt;állnak\n</doc>\n',
    "a.jsonl": "# exported\n"
    + "".join(json.dumps({"id": "x1", "text": line}) + "\n" for line in LINES),
    "a.json": json.dumps([{"url": "u", "content": "\n".join(LINES)}], indent=1),
    "a.conllu": CONLLU,
    "plus.conllup": "# global.columns = FORM NE\n"
    "A\tO\nkutya\tB\nugat\tO\n\nA\tO\nházak\tO\nállnak\tO",
    "a.vert": VERTICAL,
    "tei.xml": TEI,
    "a.tmx": TMX,
    "a.po": CATALOGUE,
    "a.csv": 'My notes\nid,text\nx1,"A kutya, ugat"\nx2,A házak állnak\n',
    "leipzig.txt": "1\tA kutya ugat\n2\tA házak állnak\n",
    "a.html": "<html><body><p>A <b>kutya</b> ugat</p><p>A házak állnak</p><script>x()</script>",
    "a.txt": "A kutya ugat\n\nA házak állnak",
}


def words(paragraphs):
    return [" ".join(split_words(paragraph)) for paragraph in paragraphs]


@pytest.mark.parametrize("name", TEXTS)
@pytest.mark.parametrize(
    "saved",
    [str.encode, lambda text: bz2.compress(text.replace("\n", "\r\n").encode("utf-16"))],
    ids=["clean", "windows"],
)
def test_a_corpus_gives_its_words_alone(write, name, saved):
    assert words(read_corpus(write(saved(TEXTS[name]), name), language="hu")) == LINES


@pytest.mark.parametrize("name", ["a.conllu", "a.vert", "tei.xml"])
def test_lemmas_replace_forms(write, name):
    lemmas = words(read_corpus(write(TEXTS[name], name), lemmas=True))
    assert list(map(fold, lemmas)) == ["a kutya ugat", "a ház áll"]


def test_open_files_are_read_and_left_open():
    for file in (io.StringIO(CONLLU), io.BytesIO(CONLLU.encode())):
        assert (list(read_corpus(file)), file.closed) == (LINES, False)


def test_a_folder_is_read_in_order_whatever_its_formats(write, tmp_path):
    import pyarrow.parquet

    (tmp_path / "b").mkdir()
    table = pyarrow.table({"id": [1, 2, 3], "szöveg": ["két", None, "három"]})
    pyarrow.parquet.write_table(table, tmp_path / "b" / "rows.parquet")
    for name, text in {"a.txt": "egy", "c.vert": VERTICAL, ".hidden": "x", "README": "x"}.items():
        write(text, name)
    assert words(read_corpus(tmp_path, field="szöveg")) == ["egy", "két", "három", *LINES]


def test_xml_may_declare_its_encoding(write):
    path = write(TEI.replace("UTF-8", "ISO-8859-2").encode("iso8859_2"))
    assert words(read_corpus(path)) == LINES


def test_entities_are_neither_fetched_nor_dropped(write):
    other = write("titok", "other.txt")
    entity = f'<!DOCTYPE tmx [<!ENTITY e SYSTEM "{other.as_uri()}">]>'
    text = TMX.replace('<!DOCTYPE tmx SYSTEM "tmx14.dtd">', entity).replace("ugat", "ugat&e;")
    with pytest.raises(InputError, match="declares or uses entities"):
        words(read_corpus(write(text), language="hu"))


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ('<?xml version="1.0"?>\n<feed><x>a b</x></feed>', {}, "XML of an unknown kind, <feed>"),
        ("1\n00:00:01,000 --> 00:00:02,000\nHello\n", {}, "subtitles"),
        ("ház\tházak\tN;NOM;PL\n", {}, "UniMorph"),
        ('{"word": "a", "pos": "n"}\n', {}, "no field 'text', only word, pos"),
        ('{"text": "a"}\n{"text": \n', {}, "line 2: this is not JSON"),
        (DUMP[:-30], {}, "broken or cut short"),
        (CONLLU + "5 torn\n", {}, "line 12: expected a token's columns"),
        ("a b", {"lemmas": True}, "plain text, which has no lemmas"),
        (TMX, {"language": "de"}, "holds en-gb, hu, and not de"),
    ],
)
def test_what_cannot_be_read_is_named(write, text, options, message):
    with pytest.raises(InputError, match=message):
        list(read_corpus(write(text), **options))


def test_text_with_the_marks_of_a_language_model_is_plain(write):
    lines = ["<s> <unk> b </s>", "<s> a </s>"]
    assert list(read_corpus(write("\n".join(lines)))) == lines
    assert list(read_corpus(write(TMX), corpus_format="text")) == TMX.splitlines()


@pytest.mark.parametrize("opening", ["{{", "[[", "<ref>", "<!--", "<ref ", "\n{|", "[[a|"])
def test_brackets_that_never_close_lose_no_text(opening):
    assert "end" in list(wikitext.paragraphs(opening * 20_000 + " end", ()))[-1]


def parallel_files(write, tmp_path):
    import polib

    with zipfile.ZipFile(tmp_path / "en-hu.txt.zip", "w") as archive:
        archive.writestr("README", "About")
        archive.writestr("Books.en-hu.hu", "\n".join(LINES))
        archive.writestr("Books.en-hu.en", "\n".join(ENGLISH))
    polib.pofile(CATALOGUE).save_as_mofile(str(tmp_path / "a.mo"))
    rows = "".join(f"{en}\tx y\t{hu}\n" for en, hu in zip(ENGLISH, LINES, strict=True))
    write(lzma.compress(rows.encode()), "news-en-sl-hu.tsv.xz")
    write("English\tsl\thu_HU\n" + rows, "header.tsv")
    write(TMX, "a.tmx")
    write(CATALOGUE, "a.po")
    return sorted(tmp_path.iterdir())


def test_parallel_text_is_read_by_its_languages(write, tmp_path):
    for path in parallel_files(write, tmp_path):
        pairs = [pair[1:] for pair in read_parallel(path, languages=("hu", "en"))]
        assert set(pairs) == set(zip(LINES, ENGLISH, strict=True)), path
        assert sorted(pair[1] for pair in read_parallel(path)) == ENGLISH, path
        with pytest.raises(InputError, match="and not hu and fi"):
            list(read_parallel(path, languages=("hu", "fi")))


def test_a_table_that_names_no_languages_has_the_source_first(write):
    path = write("A kutya ugat\tThe dog barks\n", "my-text.tsv")
    assert list(read_parallel(path, languages=("hu", "en"))) == [(1, LINES[0], ENGLISH[0])]


@pytest.mark.shared
def test_a_real_dump_gives_the_words_that_a_full_parser_finds(shared_data):
    import mwparserfromhell
    from lxml import etree

    path = next((shared_data / "formats" / "samples").glob("bgwiki*"))
    ours = Counter(split_words(" ".join(read_corpus(path))))
    with bz2.open(path) as file:
        pages = [
            page for page in etree.parse(file).iter("{*}page") if page.findtext("{*}ns") == "0"
        ]
    texts = (mwparserfromhell.parse(page.findtext(".//{*}text")).strip_code() for page in pages)
    theirs = Counter(split_words(" ".join(texts)))
    assert (ours & theirs).total() > 0.99 * ours.total()
    assert ours.total() > 0.75 * theirs.total()
    assert not {"ref", "thumb", "quot", "nbsp", "http", "px", "Категория"} & set(ours)


@pytest.mark.parametrize("end", ["", "\n"])
def test_joined_files_lose_each_byte_order_mark(tmp_path, end):
    path = tmp_path / "joined.txt"
    path.write_text(f"\ufeffEgy ház.\n\ufeffKét kutya.{end}", "utf-8")
    assert list(read_corpus(path)) == ["Egy ház.", "Két kutya."]


@pytest.mark.parametrize("encoding", ["ISO-8859-2", "windows-1250", "UTF-16"])
def test_xml_is_read_in_the_encoding_that_it_declares(write, encoding):
    path = write(TEI.replace("UTF-8", encoding).encode(encoding), "novel.xml")
    assert words(read_corpus(path)) == LINES
