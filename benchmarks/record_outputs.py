"""Store what the default model makes of a few claims, so that the tests can run its scorer.

Usage: python benchmarks/record_outputs.py tests/checking/recorded/default_model.npz

Run it again when the default model, or the premises that it is given, are changed on purpose.
"""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path
from unittest.mock import patch

import numpy as np

from crossgloss import Checker
from crossgloss.nli.classifier import ModelOutput
from crossgloss.nli.pairs import Pair

SAMPLE = Path(__file__).parents[1] / "examples" / "checking"

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    checker = Checker(encoder="none")
    model, pairs, arrays = checker.explainer.classifier, [], {}
    inspect = model.inspect

    def recording(asked: Sequence[Pair]) -> list[ModelOutput]:
        outputs = inspect(asked)
        for pair, output in zip(asked, outputs, strict=True):
            for name, values in vars(output).items():
                arrays[f"{len(pairs)}.{name}"] = values.astype(np.float16)
            pairs.append(pair.texts)
        return outputs

    with patch.object(model, "inspect", recording):
        checked = checker.check(SAMPLE / "summary.txt", SAMPLE / "notice.md")
    about = {"labels": model.labels, "fingerprint": model.traits.fingerprint, "pairs": pairs}
    np.savez_compressed(parser.parse_args().output, about=json.dumps(about), **arrays)
    for claim in checked.claims:
        marked = [checked.text[span.start : span.end] for span in claim.unsupported]
        print(claim.verdict, f"{claim.support:.3f}", marked)
