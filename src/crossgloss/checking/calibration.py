"""Adjust the support to a team's own labels, and store that adjustment."""

import json
import logging
from dataclasses import asdict, dataclass

from scipy.special import expit

from crossgloss.core.errors import InputError
from crossgloss.core.results import Result, adapter
from crossgloss.files.manifest import require_version
from crossgloss.files.opening import FilePath, read_text
from crossgloss.files.output import replacing_file

logger = logging.getLogger(__name__)

SCORER = 2
"""Counts up whenever the shipped scorers give another support."""

_KIND, _FORMAT = "calibration", 1


@dataclass(frozen=True)
class Calibration(Result):
    """Platt's scaling of the support's log-odds.

    Attributes:
        slope: What the log-odds are multiplied by.
        intercept: What is then added.
        threshold: The cut at which both kinds of error count alike.
        model: The model that it was fitted for.
        weights: That model's fingerprint, if it has one.
        rows: How many labelled rows it rests on.
        scorer: The version of the support that it was fitted on.
    """

    slope: float = 1.0
    intercept: float = 0.0
    threshold: float = 0.5
    model: str = ""
    weights: str = ""
    rows: int = 0
    scorer: int = SCORER

    def __call__(self, log_odds: float) -> float:
        """Turn log-odds into a probability."""
        return float(expit(self.slope * log_odds + self.intercept))

    def save(self, path: FilePath) -> None:
        """Write the file that `calibration=` takes."""
        fields = {"kind": _KIND, "format": _FORMAT, **asdict(self)}
        with replacing_file(path) as temporary:
            temporary.write_text(json.dumps(fields, indent=2) + "\n", "utf-8")


def read_calibration(path: FilePath) -> Calibration:
    """Read what `Calibration.save` wrote, and say if it is stale."""
    text = read_text(path)
    wrong = InputError("this is not a calibration; make one with `claims calibrate`.", path)
    try:
        fields = {"scorer": 1} | json.loads(text)
        kind, version = fields["kind"], fields["format"]
        found: Calibration = adapter(Calibration).validate_python(fields)
    except (KeyError, RecursionError, TypeError, ValueError) as error:
        raise wrong from error
    require_version(_KIND, version, _FORMAT, path)
    is_sane = 0 < found.slope < 1e3 and abs(found.intercept) < 1e3 and 0 <= found.threshold <= 1
    if kind != _KIND or not is_sane or not fields.keys() >= asdict(found).keys():
        raise wrong
    if found.scorer != SCORER:
        logger.warning(
            "%s is stale, since it was fitted on the support of another release. It is applied all "
            "the same. To refit it, run: crossgloss claims calibrate LABELLED_ROWS -o %s",
            path,
            path,
        )
    return found
