"""How much of a training run no further core can take over.

Usage: serial_share.py DATA [--release SRC]

The command runs on two threads, on 20 million words of Hungarian. What its main thread does is
serial, and all the rest is not.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from measuring import ONE_BLAS_THREAD, compile_kernels, of_release, print_header, print_row

from crossgloss.files.opening import read_blocks

MODELS = {
    "Skip-gram": "",
    "CBOW": "--architecture cbow",
    "Subwords, 5 epochs": "--subwords --epochs 5",
}
TIMED = """
import atexit, runpy, time
atexit.register(lambda: print(time.thread_time(), time.process_time()))
runpy.run_module("crossgloss", run_name="__main__")
"""


def main(data: Path, release: Path | None) -> None:
    print_header("Model", "Serial CPU s", "All CPU s", "Serial share")
    with tempfile.TemporaryDirectory() as name:
        folder, corpus = Path(name), Path(name, "corpus.txt")
        with corpus.open("w", encoding="utf-8") as file:
            for path in sorted(data.glob("corpora/hu-novels-*")):
                file.writelines(read_blocks(path))
        for model, flags in MODELS.items():
            times = []
            for source in dict.fromkeys([None, release]):
                compile_kernels(folder, flags.split(), source)
                command = [*of_release(source), sys.executable, "-c", TIMED, "vectors", "train"]
                command += [corpus, "-o", folder / "vectors", "--threads=2", "--subsample=1e-4"]
                run = subprocess.run(
                    [*command, *flags.split()], env=ONE_BLAS_THREAD, capture_output=True, check=True
                )
                times.append([*map(float, run.stdout.split())])
            cells = ((f"{own:.1f}", f"{whole:.1f}", f"{own / whole:.1%}") for own, whole in times)
            print_row(model, *map(" / ".join, zip(*cells, strict=True)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--release", type=Path)
    main(**vars(parser.parse_args()))
