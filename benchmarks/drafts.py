"""Measure a draft's headwords, parts of speech and translations, and print entries to be read.

Usage: python benchmarks/drafts.py DRAFT --forms FILE [--gold PAIRS]... [--show 100]
                                   [--baselines SEEDS SOURCE_VECTORS TARGET_VECTORS]

`--forms` is a treebank, or a table of form, lemma, part of speech and count, that was no input of
the draft. The new entries that the first `--gold` has are judged by all of them together.
A baseline translates the same words, and its answer counts if it or its lemma is right.
"""

import argparse
import random
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from crossgloss import Draft, Entry, Mapping, read_pairs
from crossgloss.dictionary.formats.base import DOUBTFUL
from crossgloss.dictionary.formats.glosses import part_of_speech
from crossgloss.dictionary.mapping.retrieval import Retriever, measure_hubness, penalties
from crossgloss.dictionary.morphology.annotations import read_annotations
from crossgloss.dictionary.morphology.lemmatizer import Lemmatizer
from crossgloss.files.opening import read_lines
from crossgloss.models.encoder import Encoder
from crossgloss.review.options import DEFAULT_ENCODER, ExportOptions
from crossgloss.review.selection import Selection
from crossgloss.text.words import fold

LEMMAS, WORDS = 3000, 50_000
CONTENT = ("noun", "verb", "adjective", "adverb")


def report(name: str, hits: Iterable[bool]) -> None:
    hits = list(hits)
    print(f"{name}: {sum(hits) / max(len(hits), 1):.1%} of {len(hits):,}")


def annotated(path: Path, language: str) -> Counter:
    """Count each form with its lemma and its part of speech."""
    if ".conllu" in path.name:
        sentences = read_annotations([path], None, language, None).sentences
        return Counter((fold(w.form), fold(w.lemma), w.pos) for words in sentences for w in words)
    counts = Counter()
    for form, lemma, tag, *_, count in (line.rstrip("\n").split("\t") for line in read_lines(path)):
        if count.isdigit():
            counts[fold(form), fold(lemma), part_of_speech(tag)] += int(count)
    return counts


def headwords(entries: list[Entry], counts: Counter) -> None:
    """Of the commonest content lemmas, count those whose entries have half their uses or more."""
    content, lemmas_of, classes = Counter(), defaultdict(set), defaultdict(Counter)
    for (form, lemma, pos), count in counts.items():
        lemmas_of[form].add(lemma)
        classes[lemma][pos] += count
        content[lemma] += count * (pos in CONTENT)
    spelt = defaultdict(list)
    for entry in entries:
        spelt[fold(entry.source)].append(entry)
    commonest = dict(content.most_common(LEMMAS))
    sound = (2 * sum(e.frequency or 0 for e in spelt[w]) >= n for w, n in commonest.items())
    report("sound headwords", sound)

    def is_mixed(word: str) -> bool:
        forms = {fold(form) for entry in spelt[word] for form in entry.forms}
        return any(word not in lemmas_of[form] for form in forms & lemmas_of.keys())

    def has_class(word: str) -> bool:
        first = min(spelt[word], key=lambda entry: entry.homograph or 0)
        return first.pos == (classes[word].most_common(1)[0][0],)

    present = [word for word in commonest if spelt[word]]
    report("mixed entries, of those lemmas", map(is_mixed, present))
    report("right part of speech, of those lemmas", map(has_class, present))
    present = [word for word in classes if spelt[word]]
    report("mixed entries, of all that are annotated", map(is_mixed, present))
    report("right part of speech, of all that are annotated", map(has_class, present))


def doubtful_headwords(entries: list[Entry], counts: Counter) -> None:
    """Call a headword wrong if most uses of its forms have another lemma.

    The sign was chosen on the half of the words that is left out here.
    """
    lemmas_of = defaultdict(Counter)
    for (form, lemma, _), count in counts.items():
        lemmas_of[form][lemma] += count
    judged = []
    for entry in entries:
        word, uses = fold(entry.source), sum((lemmas_of[fold(f)] for f in entry.forms), Counter())
        if uses and " " not in word and zlib.crc32(word.encode()) % 2:
            judged.append((entry.doubtful, 2 * uses[word] < uses.total()))
    report("wrong headwords", (is_wrong for _, is_wrong in judged))
    report("wrong, of the doubtful", (is_wrong for doubtful, is_wrong in judged if doubtful))
    report("doubtful, of the wrong", (doubtful for doubtful, is_wrong in judged if is_wrong))


def read_gold(lists: list[Path]) -> dict[str, set[str]]:
    gold = defaultdict(set)
    for path in lists:
        for source, target in read_pairs(path):
            if path == lists[0] or fold(source) in gold:
                gold[fold(source)].add(fold(target))
    return gold


def translations(entries: list[Entry], gold: dict[str, set[str]]) -> None:
    print(
        f"words of the gold with an entry: {len(gold.keys() & {fold(e.source) for e in entries}):,}"
    )
    new = [entry for entry in entries if entry.is_new and fold(entry.source) in gold]
    hits = [[fold(c.target) in gold[fold(e.source)] for c in e.candidates] for e in new]
    report("first translation right", (each[0] for each in hits))
    report("one of five right", (any(each[:5]) for each in hits))
    for least in (DOUBTFUL, 0.8):
        pairs = zip(new, hits, strict=True)
        sure = (each[0] for entry, each in pairs if entry.candidates[0].confidence >= least)
        report(f"first right, with a confidence of {least} or more", sure)


def baselines(draft: Draft, gold: dict, seeds: Path, source: Path, target: Path) -> None:
    headwords = [fold(e.source) for e in draft.articles() if e.is_new]
    words = [word for word in dict.fromkeys(headwords) if word in gold]
    lemmatize = Lemmatizer(draft.languages[1])

    def score(name: str, answers: list[str]) -> None:
        both = zip(words, map(fold, answers), lemmatize(map(fold, answers)), strict=True)
        report(name, [bool(gold[word] & {form, lemma}) for word, form, lemma in both])

    paper = {"mapping": "least-squares", "retrieval": "cosine"}
    for name, options in {"Makrai's method": paper, "vectors alone": {}}.items():
        mapping = Mapping.fit(source, target, seeds, max_words=WORDS, **options)
        entries = mapping.translate(words, top=1)
        score(name, [e.candidates[0].target if e.candidates else "" for e in entries])
    encode = Encoder(DEFAULT_ENCODER)
    targets = list(dict.fromkeys(lemmatize(map(fold, mapping.target.words))))
    encoded = encode(targets)
    hubness = measure_hubness(encoded, encode(headwords))
    for prior in (0, 0.01, 0.02, 0.03, 0.05):
        retriever = Retriever(encoded, "csls", penalties(np.arange(len(targets)), hubness, prior))
        found = retriever.search(encode(words), 1).indices[:, 0]
        score(f"the encoder alone, by CSLS with a prior of {prior}", [targets[at] for at in found])


def show(entry: Entry) -> str:
    senses = "; ".join(", ".join(each.target for each in sense) for sense in entry.senses)
    examples = (f"{e.text[: e.start]}*{e.text[e.start :]}" for e in entry.examples)
    return f"{entry.source} ({', '.join(entry.pos)}) {senses} | {' '.join(examples)}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("draft", type=Draft)
    parser.add_argument("--forms", type=Path)
    parser.add_argument("--gold", type=Path, action="append")
    parser.add_argument("--baselines", type=Path, nargs=3)
    parser.add_argument("--show", type=int, default=0)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    articles = list(given.draft.articles())
    for_readers = Selection(given.draft, ExportOptions(), DOUBTFUL)
    for_readers = [entry for entry in for_readers if entry.is_new]
    print(f"{len(articles):,} entries; readers get {len(for_readers):,} new ones.")
    if given.forms:
        headwords(articles, counts := annotated(given.forms, given.draft.languages[0]))
        doubtful_headwords(articles, counts)
    if given.gold:
        translations(articles, gold := read_gold(given.gold))
        if given.baselines:
            baselines(given.draft, gold, *given.baselines)
    print(*map(show, random.Random(given.seed).sample(for_readers, given.show)), sep="\n")
