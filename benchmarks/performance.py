"""Print the manual's figures of speed and memory, under the name of this CPU.

Usage: performance.py DATA --english VECTORS [--release SRC] [SECTION...]

`--release` is the `src` folder of an earlier release, to be timed beside this one. Each section is
a script of its own, which says what it needs. All of them take about three hours.
"""

import argparse
import platform
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

import crossgloss

_LSTM = (
    "-m crossgloss nli train {data}/nli/snli-train-part.jsonl.gz --architecture lstm"
    " --dev {data}/nli/esnli-dev-3annotators.jsonl.gz --vectors {english} -o {scratch}/lstm"
)
SECTIONS = {
    "training": ["training.py {data} {release}"],
    "training-300": ["training.py {data} {release} --dim 300 --words 2000000"],
    "limits": ["kernel_limits.py {data}"],
    "race": ["race.py {data} {english}"],
    "threads": ["threads.py {data} --repeats 3"],
    "serial": ["serial_share.py {data} {release}"],
    "large-corpora": ["scaling.py {data}"],
    "vector-files": ["vector_files.py {data}", "reading_and_queries.py"],
    "drafting": ["drafting_speed.py {data} {english} {release}"],
    "tenfold": ["tenfold.py {data}"],
    "building": ["retrieval.py --memory 50000 50000", "retrieval.py --memory 200000 200000"],
    "reviewing": ["serving.py review"],
    "checking": ["checking_speed.py {data}", "rerun.py {data} {scratch}/rerun"],
    "pdf": ["pdf_speed.py {data}/documents/federal-register-2020-17221.pdf"],
    "serving": [
        "serving.py checks cross-encoder/nli-MiniLM2-L6-H768 {data}/claims/dev.jsonl.gz --rows 40"
    ],
    "black-box": [
        _LSTM,
        "nli_black_box.py {data} {scratch}/lstm lime",
        "nli_black_box.py {data} {scratch}/lstm lime --pairs 12 --words 12 16",
        "nli_black_box.py {data} {scratch}/lstm anchors",
        "nli_black_box.py {data} {scratch}/lstm anchors --pairs 6 --words 14 16",
        "shapley_values.py {data} {scratch}/lstm",
    ],
    "gradients": ["integrated_gradients.py {data}"],
    "snli": ["nli_full_size.py {data} {english}"],
}


def cpu_name() -> str:
    from llvmlite import binding

    listing = Path("/proc/cpuinfo")
    named = listing.exists() and re.search(r"model name\s*: (.+)", listing.read_text())
    features = binding.get_host_cpu_features()
    sets = [name for name in ("avx2", "avx512f", "avx512vnni", "neon") if features.get(name)]
    name = named[1] if named else platform.processor()
    return f"{name} ({', '.join([binding.get_host_cpu_name(), *sets])})"


def main(given: argparse.Namespace) -> None:
    paths = {name: getattr(given, name) for name in ("data", "english", "release")}
    values = {name: shlex.quote(str(path.resolve())) for name, path in paths.items() if path}
    values["release"] = f"--release {values['release']}" if given.release else ""
    print(f"crossgloss {crossgloss.__version__} on {cpu_name()}")
    with tempfile.TemporaryDirectory() as scratch:
        for section in given.sections or SECTIONS:
            print(f"\n## {section}", flush=True)
            for command in SECTIONS[section]:
                arguments = shlex.split(command.format(**values, scratch=shlex.quote(scratch)))
                subprocess.run([sys.executable, *arguments], cwd=Path(__file__).parent, check=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("sections", nargs="*", help=", ".join(SECTIONS))
    parser.add_argument("--english", type=Path, required=True)
    parser.add_argument("--release", type=Path)
    arguments = parser.parse_intermixed_args()
    if unknown := set(arguments.sections) - SECTIONS.keys():
        parser.error(f"there is no section {min(unknown)}; choose among {', '.join(SECTIONS)}.")
    main(arguments)
