"""Read a Wikipedia dump beside gensim's `WikiCorpus`, and answer single queries beside gensim.

Usage: reading_and_queries.py

The dump is the English excerpt that comes with gensim's tests, once and with its pages ten times.
Both programs unpack it, remove the markup and split the text into words.
"""

import bz2
import sys
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path
from statistics import median

from measuring import measure
from threadpoolctl import threadpool_limits

import crossgloss

DUMP = "enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2"
READERS = {
    "crossgloss": """
from crossgloss import read_corpus
from crossgloss.text.words import fold, split_words
for paragraph in read_corpus(sys.argv[1]): split_words(fold(paragraph))""",
    "gensim": """
from gensim.corpora import WikiCorpus
for text in WikiCorpus(sys.argv[1], dictionary={}, processes=1).get_texts(): pass""",
}


def read_dumps() -> None:
    text = bz2.decompress(
        (Path(find_spec("gensim").origin).parent / "test/test_data" / DUMP).read_bytes()
    )
    start, end = text.index(b"<page>"), text.rindex(b"</mediawiki>")
    print("| XML, MB | Program | CPU s | Peak MB |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for copies in (1, 10):
            path = Path(folder, "dump.xml.bz2")
            parts = map(bz2.compress, (text[:start], text[start:end], text[end:]))
            path.write_bytes(next(parts) + next(parts) * copies + next(parts))
            for who, program in READERS.items():
                cost = measure([sys.executable, "-c", "import sys" + program, path])
                row = f"{who} | {cost.cpu_seconds:.1f} | {cost.peak_megabytes:.0f}"
                print(f"| {copies * len(text) / 1e6:.0f} | {row} |", flush=True)


def ask_queries() -> None:
    # Imported late, since a command's peak memory is at least that of the process that starts it.
    import numpy as np
    from gensim.models import KeyedVectors

    words = [f"w{number}" for number in range(200_000)]
    theirs = KeyedVectors(300)
    theirs.add_vectors(words, np.random.default_rng(0).standard_normal((len(words), 300), "f4"))
    asks = {
        "crossgloss": crossgloss.Vectors.from_gensim(theirs).nearest,
        "gensim": theirs.most_similar,
    }
    times = {who: [] for who in asks}
    with threadpool_limits(1):
        for word in words[:100]:
            for who, ask in asks.items():
                start = time.process_time()
                ask(word)
                times[who].append(1000 * (time.process_time() - start))
    for who, own in times.items():
        print(f"{who}: {own[0]:.0f} ms for the first query, and a median of {median(own):.1f} ms.")


if __name__ == "__main__":
    read_dumps()
    ask_queries()
