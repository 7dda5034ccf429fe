"""Describe the candidates of known words in one language pair, for `fit_ranker.py` to learn from.

Usage: python benchmarks/ranker_examples.py DATA english.bin PAIR OUTPUT

PAIR is one of hu-en, sl-en, lt-en, hu-lt and hu-sl. The words are described with all the evidence,
and again with parts of it left out, since users seldom have it all. No test file is read but to
keep its words out.
"""

import argparse
import random
from dataclasses import replace
from pathlib import Path

import numpy as np

from crossgloss import Vectors
from crossgloss.core.progress import no_progress
from crossgloss.dictionary.candidates.base import Resources
from crossgloss.dictionary.candidates.mapped import MappedVectors
from crossgloss.dictionary.candidates.parts import WordParts
from crossgloss.dictionary.candidates.pivots import pivoted_words
from crossgloss.dictionary.candidates.shortlist import SHORTLIST, CandidatePool
from crossgloss.dictionary.entry import by_source
from crossgloss.dictionary.formats.pairs import as_pairs
from crossgloss.dictionary.gathering import gather_resources, map_vectors, pool_generators
from crossgloss.dictionary.inputs import Inputs, Material, open_bilingual, read_inputs
from crossgloss.dictionary.mapping.options import MappingOptions
from crossgloss.dictionary.mapping.vocabulary import select_vocabulary
from crossgloss.dictionary.morphology.annotations import read_annotations
from crossgloss.dictionary.options import EvidenceOptions
from crossgloss.dictionary.seed_lemmas import lemmatised_seeds
from crossgloss.review.options import DEFAULT_ENCODER

SEED_WORDS, WORDS, WORDS_WITH_LESS = 5000, 4000, 700
# Lexicographers' lists, by which the words that are no seeds are judged.
JUDGES = {
    "hu-en": ["eurovoc-hu-en.tsv", "muse-hu-en.txt"],
    "sl-en": ["wiktionary-sl-en.tsv", "wiktionary-senses-sl-en.tsv", "freedict-sl-en.tsv"],
    "lt-en": ["wiktionary-lt-en.tsv", "wiktionary-senses-lt-en.tsv", "freedict-lt-en.tsv"],
    "hu-lt": ["eurovoc-hu-lt.tsv"],
    "hu-sl": ["eurovoc-hu-sl.tsv"],
}
PARALLEL = {"parallel", "forms", "phrases"}
LEFT_OUT = [
    {"encoder"},
    {"vectors"},
    PARALLEL,
    {"encoder", "vectors"},
    {"encoder", *PARALLEL},
    {"vectors", *PARALLEL},
]


def read(data: Path, english: Vectors, pair: str) -> Inputs:
    """Read a pair's texts as a draft does. Only hu-en has the Hungarian novels, to save time."""
    languages, lists = pair.split("-"), data / "dictionaries"
    materials = []
    for code in languages:
        corpora = sorted(data.glob(f"corpora/{code}-*")) if code != "en" else []
        if pair in ("hu-lt", "hu-sl"):
            corpora = [path for path in corpora if "hu-novels" not in path.name]
        annotations = read_annotations(data.glob(f"treebanks/{code}_*-ud.*"), None, code, None)
        materials.append(Material(corpora, annotations, english if code == "en" else None))
    if languages[0] == "hu":
        seeds = as_pairs(lists / f"{pair}.seeds.tsv", languages)
    else:
        seeds = as_pairs(lists / f"muse-{pair}.txt", languages)
        commonest = set(list(by_source(p for p in seeds if p[0] != p[1]))[:SEED_WORDS])
        seeds = {p: None for p in seeds if p[0] in commonest and p[0] != p[1]}
    parallel = [*data.glob(f"parallel/*-{pair}.*"), *data.glob("parallel/*-en-hu-sl-lt.*")]
    options = EvidenceOptions(
        languages=languages, parallel=sorted(parallel), encoder=DEFAULT_ENCODER
    )
    return read_inputs(
        open_bilingual(options, None), seeds, None, no_progress, draft=tuple(materials)
    )


def full_pool(inputs: Inputs, english: Vectors, pair: str) -> tuple[Resources, CandidatePool]:
    given = select_vocabulary(english, None, "target", no_progress) if "en" in pair else None
    resources = gather_resources(inputs, [None, given], 20_000, no_progress)
    pool, options = pool_generators(resources), MappingOptions(max_words=50_000)
    mapping = map_vectors(resources, pool, [None, given], options, {}, lambda word: False, 0)
    mapped = MappedVectors(mapping, pool.target, no_progress)
    return resources, replace(pool, generators=[mapped, *pool.generators])


def judged_words(data: Path, inputs: Inputs, pair: str) -> dict[str, dict[str, set[str]]]:
    """Give the translations of the seed words, and those of the judges' words that are no seeds."""
    lists, pairs = data / "dictionaries", {}
    for name in JUDGES[pair]:
        pairs |= as_pairs(lists / name, pair.split("-"))
    pairs = {p: tag for p, tag in pairs.items() if p[0] != p[1] or tag}
    tested = set()
    for path in lists.glob(f"{pair}.test.tsv"):
        words = [*by_source(as_pairs(path, pair.split("-")))]
        tested = {*words, *inputs.texts[0].lemmatize(words)}
    seeds, judged = by_source(inputs.seeds), by_source(lemmatised_seeds(inputs.classes, pairs))
    return {
        "seeds": {word: set(found) for word, found in seeds.items()},
        "judged": {w: set(judged[w]) for w in judged if w not in seeds and w not in tested},
    }


def describe(data: Path, inputs: Inputs, english: Vectors, pair: str, output: Path) -> None:
    resources, pool = full_pool(inputs, english, pair)
    groups, chance = judged_words(data, inputs, pair), random.Random(0)
    everything = {each.name: each for each in pool.generators}
    unaligned = WordParts(replace(resources, inputs=replace(inputs, links={})))
    kinds = {"all": everything}
    for left_out in LEFT_OUT:
        kept = {name: each for name, each in everything.items() if name not in left_out}
        kept |= {"parts": unaligned} if "parallel" in left_out else {}
        kinds["no-" + "-".join(sorted(left_out - {"forms", "phrases"}))] = kept
    if "en" not in pair:
        sides = [
            as_pairs(data / "dictionaries" / f"muse-{c}-en.txt", (c, "en")) for c in pair.split("-")
        ]
        pivot = pivoted_words(replace(resources, inputs=replace(inputs, pivots=[tuple(sides)])))
        kinds |= {f"{name}+pivot": kept | {"pivot": pivot} for name, kept in kinds.items()}
        kinds["pivot"] = {"pivot": pivot, "parts": unaligned, "spelling": everything["spelling"]}
    output.mkdir(parents=True, exist_ok=True)
    for kind, generators in kinds.items():
        part = replace(pool, generators=[*generators.values()])
        vars(part)["_targets"] = pool._targets
        for group, gold in groups.items():
            words = [word for word in pool.source.words if word in gold]
            words = chance.sample(
                words, min(len(words), WORDS if kind == "all" else WORDS_WITH_LESS)
            )
            shortlists = part.held_out if group == "seeds" else part.shortlists
            blocks = list(shortlists(words, SHORTLIST, no_progress))
            words = [word for block in blocks for word in block.words]
            candidates = np.vstack([block.candidates for block in blocks])
            wanted = (pool.target.indices(gold[word]) for word in words)
            np.savez(
                output / f"{pair} {group} {kind}.npz",
                words=words,
                targets=np.array([*pool.target.words, ""], object)[candidates].astype(str),
                right=np.array(list(map(np.isin, candidates, wanted))) & (candidates >= 0),
                names=blocks[0].names,
                values=np.vstack([block.values for block in blocks]),
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("english", type=Path)
    parser.add_argument("pair", choices=JUDGES)
    parser.add_argument("output", type=Path)
    given = parser.parse_args()
    vectors = Vectors.load(given.english, max_words=80_000)
    describe(given.data, read(given.data, vectors, given.pair), vectors, given.pair, given.output)
