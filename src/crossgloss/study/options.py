"""The options of `run_study`."""

from pathlib import Path
from typing import Annotated, Any

from crossgloss.core.options import Cluster, Flag, Options, about


class StudyOptions(Options):
    """Where a study finds its data, and where its steps run."""

    data: Annotated[
        Any,
        about("Data folders in place of the file's own. The first that has a path serves."),
        Flag(kind=list[Path]),
    ] = ()
    jobs: Annotated[int, about("Steps to run at once on this machine.", 1, 1024)] = 1
    cluster: Cluster = None
