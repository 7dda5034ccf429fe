"""Find a table's columns, by its upright rules where it has them and else by its gaps."""

from bisect import bisect
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from crossgloss.readers.documents.pdf.geometry import Box, around, middle, shared_width
from crossgloss.readers.documents.pdf.lines import Line, Span
from crossgloss.readers.documents.pdf.table_finding import has_figures, is_quantity


@dataclass(eq=False)
class Slot:
    """A span, and the columns that it stands in."""

    span: Span
    columns: range


class Columns:
    """The `boxes` of a table's columns, with its `lines` and the rules among them."""

    def __init__(self, lines: Sequence[Line], across: Sequence[Box], down: Sequence[Box]) -> None:
        self.box = box = around(line.box for line in lines)
        inside = (rule for rule in across if box.top < rule.top < box.bottom)
        self.across = [rule for rule in inside if shared_width(rule, box) > 0]
        inside = (rule for rule in down if box.left < rule.left < box.right)
        self.down = [rule for rule in inside if rule.top < box.bottom and box.top < rule.bottom]
        self.lines = self._with_cells_joined(lines)
        self.boxes = self._without_strays(*self._gather())
        # Where upright rules part all the columns, a rule that is missing merges two cells.
        self.is_lattice = all(self._is_walled(*pair) for pair in pairwise(self.boxes))

    def met(self, box: Box) -> range:
        """Number the columns that a box stands over, or else the nearest one."""
        shared = [shared_width(column, box) for column in self.boxes]
        met = [at for at, width in enumerate(shared) if width > 0] or [shared.index(max(shared))]
        return range(met[0], met[-1] + 1)

    def within(self, box: Box) -> range:
        """Number the columns whose middles a box stands over."""
        inside = [
            at for at, column in enumerate(self.boxes) if box.left < middle(column) < box.right
        ]
        return range(inside[0], inside[-1] + 1) if inside else self.met(box)

    def room(self, span: Span, line: Line) -> Box | None:
        """Find the upright rules around a span, if it is alone between them."""
        room = self._between_walls(span)
        is_alone = sum(room.left < middle(each.box) < room.right for each in line.spans) == 1
        return room if is_alone and self.down else None

    def slots(self, line: Line) -> Iterator[Slot]:
        """Put the spans of a line into the columns."""
        for span in line.spans:
            room = self.room(span, line) if self.is_lattice else None
            parts = [span] if room else self._parted(span)
            yield from (
                Slot(part, self.within(room) if room else self.met(part.box)) for part in parts
            )

    def rules_between(self, above: Line, below: Line) -> list[Box]:
        """List the rules that run across between two lines."""
        return [rule for rule in self.across if above.box.bottom < rule.top < below.box.bottom - 2]

    def ruled(self, above: Line, below: Line) -> list[bool]:
        """Say of each column whether a rule parts two lines in it."""
        rules = self.rules_between(above, below)
        return [any(r.left < middle(column) < r.right for r in rules) for column in self.boxes]

    def _between_walls(self, span: Span) -> Box:
        height = (span.box.top + span.box.bottom) / 2
        walls = sorted(rule.left for rule in self.down if rule.top < height < rule.bottom)
        at = bisect(walls, middle(span.box))
        edges = [self.box.left - 1, *walls, self.box.right + 1]
        return Box(edges[at], edges[at + 1], 0, 0)

    def _is_walled(self, left: Box, right: Box) -> bool:
        return any(middle(left) < rule.left < middle(right) for rule in self.down)

    def _with_cells_joined(self, lines: Sequence[Line]) -> Sequence[Line]:
        """Join the words of justified cells, unless most lines between those rules have a gap."""
        if not self.down:
            return lines
        cells = [
            [(r, list(g)) for r, g in groupby(each.spans, self._between_walls)] for each in lines
        ]
        votes: Counter[Box] = Counter()
        for room, spans in (cell for row in cells for cell in row):
            is_divided = any(room.left < rule.left < room.right for rule in self.down)
            has_values = len(spans) > 1 and is_quantity(spans[-1].text)
            votes[room] += len(lines) if is_divided else 2 if has_values else -(len(spans) == 1)
        return [
            Line(
                [
                    s
                    for room, spans in row
                    for s in (spans if votes[room] >= 0 else [Span.of(spans)])
                ],
                line.page,
            )
            for line, row in zip(lines, cells, strict=True)
        ]

    def _gather(self) -> tuple[list[Box], list[set[Line]]]:
        """Let the fullest lines set the columns, and the others widen them or fill the gaps."""
        boxes: list[Box] = []
        tenants: list[set[Line]] = []
        for line in sorted(self.lines, key=lambda each: (-len(each.spans), -each.box.top)):
            for span in line.spans:
                met = [at for at, box in enumerate(boxes) if shared_width(box, span.box) > 0]
                if not met:
                    boxes.insert(at := bisect(boxes, span.box), span.box)
                    tenants.insert(at, {line})
                elif len(met) == 1:
                    may_span = len(line.spans) < len(boxes) and not has_figures(line)
                    if not may_span or not (met[0] or self.down):
                        boxes[met[0]] = around([boxes[met[0]], span.box])
                    tenants[met[0]].add(line)
        return boxes, tenants

    def _without_strays(self, boxes: list[Box], tenants: list[set[Line]]) -> list[Box]:
        """Drop a header between two columns, and join a name to the values beside it."""
        fullest = max(self.lines, key=lambda line: len(line.spans))
        kept: list[tuple[Box, set[Line]]] = []
        for at, (box, lines) in enumerate(zip(boxes, tenants, strict=True)):
            is_above = all(line.box.top < fullest.box.top for line in lines)
            is_data = any(has_figures(line) and line.box.left < boxes[0].right for line in lines)
            if 0 < at < len(boxes) - 1 and is_above and not is_data:
                continue
            if kept and not lines & kept[-1][1] and not self._is_walled(kept[-1][0], box):
                last, its_lines = kept.pop()
                box, lines = around([last, box]), lines | its_lines
            kept.append((box, lines))
        return [box for box, _ in kept]

    def _parted(self, span: Span) -> list[Span]:
        """Cut a span of a crowded line at the spaces that lie in a gutter."""
        if len(self.met(span.box)) < 2:
            return [span]
        words = sorted(span.words, key=lambda word: word.left)
        # Words that end flush with a column are set to the right, and may begin well before it.
        reach = 0.2 * span.size
        ends = [
            at
            for at, word in enumerate(words, 1)
            if any(abs(b.right - word.right) < reach for b in self.boxes)
        ]
        gaps = [word.left - last.right for last, word in pairwise(words)]
        if (
            ends[1:]
            and ends[-1] == len(words)
            and all(gaps[at - 1] > 0.3 * span.size for at in ends[:-1])
        ):
            return [Span(words[start:end]) for start, end in pairwise([0, *ends])]
        parts = [Span(list(run)) for _, run in groupby(words, lambda word: self.met(word.box)[-1])]
        # In typewriter's type a plain space is as wide as a letter.
        letter = sum(word.right - word.left for word in words) / sum(len(w.text) for w in words)
        are_apart = all(b.box.left - a.box.right > 1.05 * letter for a, b in pairwise(parts))
        return parts if are_apart or all(is_quantity(part.text) for part in parts[1:]) else [span]
