"""Score the lemmatiser on the last fifth of each treebank, beside each analyser alone.

Usage: python benchmarks/lemmas.py DATA
"""

import sys
from collections import defaultdict
from pathlib import Path

import numpy as np

from crossgloss import read_pairs
from crossgloss.core.progress import no_progress
from crossgloss.dictionary.morphology.annotations import Annotations, read_annotations
from crossgloss.dictionary.morphology.lemmatizer import Lemmatizer
from crossgloss.text.words import fold

CONTENT = ("noun", "verb", "adjective", "adverb")
SEEDS = {"hu": ("hu-en", 0), "lt": ("hu-lt", 1), "sl": ("hu-sl", 1)}


def measure(data: Path, language: str) -> None:
    treebanks = (data / "treebanks").glob(f"{language}_*.conllu.xz")
    sentences = read_annotations(treebanks, None, language, None).sentences
    split, gold = len(sentences) * 4 // 5, defaultdict(set)
    for word in (word for words in sentences[split:] for word in words):
        if word.pos in CONTENT and word.form.isalpha():
            gold[fold(word.form)].add(fold(word.lemma))
    pair, side = SEEDS[language]
    listed = [each[side] for each in read_pairs(data / "dictionaries" / f"{pair}.seeds.tsv")]
    forms, plain = list(gold), Lemmatizer(language, listed=listed)
    stems = plain.speller.stems(forms)
    answers = {
        "simplemma": [
            max(votes, key=votes.get, default=form)
            for form, votes in zip(forms, plain.simplemma(forms, no_progress), strict=True)
        ],
        "Hunspell": [form if form in stems[form] else [*stems[form], form][0] for form in forms],
        "both": plain(forms),
        "with the treebank": Lemmatizer(language, Annotations(sentences[:split]), listed)(forms),
    }
    for name, lemmas in answers.items():
        right = [fold(lemma) in gold[form] for form, lemma in zip(forms, lemmas, strict=True)]
        print(f"{language}, {name}: {np.mean(right):.1%} of {len(right):,} forms")


if __name__ == "__main__":
    for language in SEEDS:
        measure(Path(sys.argv[1]), language)
