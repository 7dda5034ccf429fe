"""Time the reading of a PDF, whose pages are repeated to make up 100 and then 1,000.

    python benchmarks/pdf_speed.py FILE.pdf

Each length is read by a new process, whose imports are timed too. To time another release beside
this one, run the script with that release first on PYTHONPATH.
"""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pypdfium2

READ = """
import resource, sys, crossgloss
crossgloss.read_document(sys.argv[1])
used = resource.getrusage(resource.RUSAGE_SELF)
print(f"{used.ru_utime + used.ru_stime:.1f} CPU s, {used.ru_maxrss >> 10} MB")
"""


def main(path: str) -> None:
    source = pypdfium2.PdfDocument(path)
    with TemporaryDirectory() as folder:
        for count in (100, 1000):
            long = pypdfium2.PdfDocument.new()
            long.import_pages(source, [at % len(source) for at in range(count)])
            long.save(copy := Path(folder, "long.pdf"))
            print(f"{count:5,} pages:", end=" ", flush=True)
            subprocess.run([sys.executable, "-c", READ, copy], check=True)


if __name__ == "__main__":
    main(sys.argv[1])
