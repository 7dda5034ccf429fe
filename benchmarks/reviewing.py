"""Play a reviewer who knows a dictionary, so that what a rerun learns from a review can be scored.

Usage: python benchmarks/reviewing.py DRAFT KNOWN TEST [--entries 1000]

Of the commonest new entries that KNOWN lists and TEST does not, every candidate is accepted or
rejected. Score the draft with `dictionary evaluate --draft` before this, and after a rerun.
"""

import argparse
from itertools import islice

from crossgloss import Draft, read_pairs
from crossgloss.dictionary.entry import by_source
from crossgloss.text.words import fold

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("draft", "known", "test"):
        parser.add_argument(name)
    parser.add_argument("--entries", type=int, default=1000)
    options = parser.parse_args()
    draft, known = Draft(options.draft), by_source(read_pairs(options.known))
    allowed = known.keys() - by_source(read_pairs(options.test)).keys()
    entries = sorted(draft.articles(), key=lambda entry: -(entry.frequency or 0))
    chosen = (entry for entry in entries if entry.is_new and fold(entry.source) in allowed)
    for entry in islice(chosen, options.entries):
        for each in entry.candidates:
            is_right = fold(each.target) in known[fold(entry.source)]
            draft.decide(entry.source, each.target, "accepted" if is_right else "rejected")
    print(draft.counts())
