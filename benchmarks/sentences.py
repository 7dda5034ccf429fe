"""Score the sentence splitter on treebanks, beside sentencex alone.

    python benchmarks/sentences.py hu=hu_szeged-ud.conllu sl=sl_ssj-ud.conllu

The sentences that end in a full stop, question mark or exclamation mark are joined into paragraphs
of five. The rules were written on the first half of each treebank, and the second half is scored.
"""

import argparse
import re
from collections.abc import Callable, Sequence
from itertools import accumulate

from sentencex import get_sentence_boundaries

from crossgloss.files.opening import read_lines
from crossgloss.text.sentences import split_paragraph

PARAGRAPH = 5


def ours(text: str, language: str) -> list[int]:
    return [end for _, end in split_paragraph(text, language)]


def sentencex_alone(text: str, language: str) -> list[int]:
    found = get_sentence_boundaries(language, text)
    return [len(text[: sentence["end_index"]].rstrip()) for sentence in found]


def errors(
    sentences: Sequence[str], language: str, split: Callable[[str, str], list[int]]
) -> tuple[list[str], list[str]]:
    """List the sentences that are cut, and those that are joined to the next."""
    cut, joined = [], []
    for first in range(0, len(sentences), PARAGRAPH):
        group = sentences[first : first + PARAGRAPH]
        text = " ".join(group)
        ends = split(text, language)
        for sentence, after in zip(group, accumulate(len(s) + 1 for s in group), strict=True):
            start, end = after - len(sentence) - 1, after - 1
            cut += [f"{text[start:at]}|{text[at:end]}" for at in ends if start < at < end - 2][:1]
            if not any(abs(at - end) <= 2 for at in ends):
                joined.append(f"{sentence}|{text[end : end + 30]}")
    return cut, joined


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("treebanks", nargs="+", metavar="LANGUAGE=FILE")
    parser.add_argument("--first-half", action="store_true", help="score it, and show the errors")
    arguments = parser.parse_args()
    for language, path in (treebank.split("=", 1) for treebank in arguments.treebanks):
        texts = (line[9:].strip() for line in read_lines(path) if line.startswith("# text = "))
        sentences = [text for text in texts if re.search(r"[.!?][\"”“«»)]?$", text)]
        middle = len(sentences) // 2
        sentences = sentences[:middle] if arguments.first_half else sentences[middle:]
        for split in (sentencex_alone, ours):
            cut, joined = errors(sentences, language, split)
            rates = [1000 * len(found) / len(sentences) for found in (cut, joined)]
            print(
                f"{language} {split.__name__}: of 1,000, {rates[0]:.1f} cut and "
                f"{rates[1]:.1f} joined ({len(sentences):,} sentences)"
            )
        if arguments.first_half:
            print(*(f"  cut: {text}" for text in cut), sep="\n")
            print(*(f"  joined: {text}" for text in joined), sep="\n")


if __name__ == "__main__":
    main()
