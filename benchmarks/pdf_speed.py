"""Time the reading of a PDF, whose pages are repeated to make up 100 and then 1,000.

Usage: pdf_speed.py FILE

Each length is read by a new process, whose imports are timed too.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pypdfium2
from measuring import measure, print_header, print_row

READ = "import sys, crossgloss; crossgloss.read_document(sys.argv[1])"


def main(path: str) -> None:
    source = pypdfium2.PdfDocument(path)
    print_header("Pages", "CPU s", "Peak MB")
    with TemporaryDirectory() as folder:
        for count in (100, 1000):
            long = pypdfium2.PdfDocument.new()
            long.import_pages(source, [at % len(source) for at in range(count)])
            long.save(copy := Path(folder, "long.pdf"))
            cost = measure([sys.executable, "-c", READ, copy])
            print_row(f"{count:,}", f"{cost.cpu_seconds:.1f}", f"{cost.peak_megabytes:.0f}")


if __name__ == "__main__":
    main(sys.argv[1])
