"""Write the shipped lists of offensive words from the two published collections.

Usage: npm install naughty-words@1.2.0 cuss@2.2.0
       python benchmarks/offensive_lists.py node_modules
"""

import argparse
import json
import re
from pathlib import Path

from crossgloss.dictionary.offensive.labels import LISTS
from crossgloss.text.words import fold

# The rating of a word that is likely a profanity, and unlikely in clean text.
SUREST_OF_CUSS = re.compile(r"^  ['\"]?(.+?)['\"]?: 2,?$", re.MULTILINE)

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("packages", type=Path)
    packages = parser.parse_args().packages
    for path in (packages / "naughty-words").glob("*.json"):
        if re.fullmatch("[a-z]{2,3}", path.stem):
            words = json.loads(path.read_bytes())
            if path.stem == "en":
                words += SUREST_OF_CUSS.findall((packages / "cuss/index.js").read_text("utf-8"))
            lines = sorted({fold(word.strip()) + "\n" for word in words})
            (LISTS / f"{path.stem}.txt").write_text("".join(lines), "utf-8")
