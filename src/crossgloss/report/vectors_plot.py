"""`plot_vectors`: a map of chosen words and their neighbours."""

import logging
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from typing import TYPE_CHECKING, Any

import numpy as np

from crossgloss.core.arrays import Floats
from crossgloss.core.errors import InputError
from crossgloss.core.options import takes
from crossgloss.files.opening import FilePath
from crossgloss.files.output import replacing_file, require_plot_output
from crossgloss.vectors.options import PlotOptions
from crossgloss.vectors.vectors import Vectors, VectorSource, as_vectors, unit_length

if TYPE_CHECKING:
    from matplotlib.figure import Figure

logger = logging.getLogger(__name__)

MAX_POINTS = 500
_STYLE: dict[Any, object] = {
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "crossgloss",
}
_LANGUAGE_STYLES = (("#0072b2", "o"), ("#b34700", "s"))
_LABEL_PLACES = [(x, y) for y in (0, 8, -8, 17, -17, 26, -26, 35, -35, 44, -44) for x in (6, -6)]


@dataclass(frozen=True)
class _Point:
    word: str
    language: int
    vector: Floats
    anchor: int | None
    """The place of the chosen word whose neighbour this is."""


@takes(PlotOptions)
def plot_vectors(
    vectors: VectorSource,
    words: Sequence[str],
    output: FilePath | None = None,
    *,
    aligned: VectorSource | None = None,
    top: int = 5,
    max_words: int | None = None,
    encoding: str | None = None,
) -> "Figure":
    """Draw words and their neighbours on the first two principal components of those points.

    Args:
        vectors: Loaded vectors, or their path.
        words: The words to draw, of either language.
        output: A file that ends in `.png`, `.svg` or `.pdf`.

    Returns:
        The Matplotlib figure.

    Example:
        ```python
        crossgloss.plot_vectors("hu-in-en", ["kutya", "ház"], "map.svg", aligned="english.bin")
        ```
    """
    top = PlotOptions.among(locals()).top
    sources = [vectors] if aligned is None else [vectors, aligned]
    names = [str(each) if isinstance(each, str | PathLike) else "" for each in sources]
    if output is not None:
        require_plot_output(output, filter(None, names))
    languages = [as_vectors(each, max_words=max_words, encoding=encoding) for each in sources]
    _check_alignment(languages[0], languages[-1])
    points = _choose(languages, [words] if isinstance(words, str) else words, top)

    import matplotlib as mpl

    with mpl.rc_context(_STYLE), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        figure = _draw(points, names)
        if output is not None:
            with replacing_file(output) as temporary:
                figure.savefig(temporary, dpi=150, bbox_inches="tight")
    if any("Glyph" in str(each.message) for each in caught) and not str(output).endswith(".svg"):
        logger.warning("the font lacks some of these letters; an .svg file shows them all.")
    return figure


def _check_alignment(first: Vectors, second: Vectors) -> None:
    remedy = "make one from the other with `crossgloss dictionary align`"
    if first.dim != second.dim:
        raise InputError(f"the vectors have {first.dim} and {second.dim} dimensions; {remedy}.")
    if first.space != second.space:
        logger.warning("these vectors are not known to share a space; if they do not, %s.", remedy)


def _choose(languages: Sequence[Vectors], words: Sequence[str], top: int) -> list[_Point]:
    if not 0 < len(words) * (1 + top * len(languages)) <= MAX_POINTS:
        raise InputError(f"a plot holds 1 to {MAX_POINTS} words; give fewer, or lower `top`.")
    points: dict[tuple[int, str], _Point] = {}
    for word in words:
        own = next((at for at, each in enumerate(languages) if word in each), 0)
        row = languages[own].row(word)
        spelt = word if row is None else languages[own].words[row]
        points[own, spelt] = _Point(spelt, own, languages[own][word], None)
    for place, chosen in enumerate(list(points.values())):
        for at, language in enumerate(languages if top else ()):
            query = chosen.word if at == chosen.language else chosen.vector
            for word, _ in language.nearest(query, top=top):
                points.setdefault((at, word), _Point(word, at, language[word], place))
    return list(points.values())


def _draw(points: Sequence[_Point], names: Sequence[str]) -> "Figure":
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure

    rows = unit_length(np.array([point.vector for point in points]))
    left, strengths, _ = np.linalg.svd(rows - rows.mean(axis=0), full_matrices=False)
    places = np.pad(left * strengths, ((0, 0), (0, 1)))[:, :2]
    share = (strengths[:2] ** 2).sum() / max((strengths**2).sum(), 1e-30)

    scale = max(1, (len(points) / 50) ** 0.5)
    figure = Figure(figsize=(9 * scale, 6.5 * scale))
    FigureCanvasAgg(figure)
    axes = figure.subplots()
    axes.set(xticks=[], yticks=[], xmargin=0.15, ymargin=0.1)
    axes.set_xlabel(f"Two principal components, with {share:.0%} of these words' variance")
    for point, place in zip(points, places, strict=True):
        if point.anchor is not None:
            axes.plot(*zip(places[point.anchor], place, strict=True), color="0.88", zorder=0)
    for language, name in enumerate(names):
        colour, marker = _LANGUAGE_STYLES[language]
        own = places[[point.language == language for point in points]]
        axes.scatter(
            own[:, 0], own[:, 1], s=16, color=colour, marker=marker, label=name or language + 1
        )
    if names[1:]:
        axes.legend(frameon=False, loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)
    axes.autoscale_view()
    _label(axes, points, places)
    return figure


def _label(axes: Any, points: Sequence[_Point], places: Floats) -> None:
    """Put each word in the first place near its point where it covers no other."""
    taken: list[Any] = []
    for point, place in zip(points, places, strict=True):
        word = "".join(letter if letter.isprintable() else "\ufffd" for letter in point.word[:40])
        label = axes.annotate(word, place, (0, 0), textcoords="offset points", va="center")
        label.set(color=_LANGUAGE_STYLES[point.language][0])
        label.set(weight="bold" if point.anchor is None else "normal")
        for x, y in _LABEL_PLACES:
            label.set(position=(x, y), ha="left" if x > 0 else "right")
            if not (box := label.get_window_extent()).count_overlaps(taken):
                break
        taken.append(box)
