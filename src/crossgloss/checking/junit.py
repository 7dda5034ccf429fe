"""Write a gate's outcome as JUnit XML, which CI services show as a test for each text."""

import re
from collections.abc import Iterable

from lxml import etree

from crossgloss.checking.findings import Finding
from crossgloss.checking.gate_outcome import GatedText, GateOutcome
from crossgloss.checking.options import SUPPORTED, UNJUDGED
from crossgloss.files.opening import FilePath
from crossgloss.files.output import replacing_file

_SUITE = "crossgloss"
# What XML cannot hold or a log would obey, and the mark by which Jenkins and GitLab attach a file.
_UNSAFE = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202d\u202e\ud800-\udfff\ufffe\uffff]|(?<=\[\[ATTACHMENT)\|"
)
_COUNTED = {"failures": "failure", "errors": "error", "skipped": "skipped"}


def write_junit(path: FilePath, outcome: GateOutcome) -> None:
    """Write a test case for each text. It fails only if the text counts against the gate."""
    root = etree.Element("testsuites", name=_SUITE)
    suite = etree.SubElement(root, "testsuite", name=_SUITE)
    names: set[str] = set()
    for number, text in enumerate(outcome.texts, 1):
        # CI services show only one of two cases that have the same name.
        name = text.text.title + f" ({number})" * (text.text.title in names)
        names.add(name)
        _describe(_add(suite, "testcase", classname=f"{_SUITE}.check", name=name), text)
    if outcome.min_supported is not None:
        case = _add(suite, "testcase", classname=f"{_SUITE}.gate", name="supported share")
        if outcome.shortfall:
            _add(case, "failure", outcome.summary, message=outcome.shortfall, type="min_supported")
    for element in (root, suite):
        element.set("tests", str(len(suite)))
        for attribute, tag in _COUNTED.items():
            element.set(attribute, str(len(suite.findall(f"testcase/{tag}"))))
    with replacing_file(path) as temporary:
        temporary.write_bytes(
            etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)
        )


def _describe(case: etree._Element, text: GatedText) -> None:
    if text.failures:
        first, is_error = text.failures[0], {each.kind for each in text.failures} <= {*UNJUDGED}
        message = ": ".join(first.labelled()[0])
        tag = "error" if is_error else "failure"
        _add(case, tag, _worded(text.failures), message=message, type=first.kind)
    elif not text.text.claims:
        _add(case, "skipped", message="No claim was checked.")
    others = [
        each for each in text.text.findings if each.kind != SUPPORTED and each not in text.failures
    ]
    if others:
        _add(case, "system-out", f"These do not count against the gate.\n\n{_worded(others)}")


def _worded(findings: Iterable[Finding]) -> str:
    return "\n\n".join(map(str, findings))


def _add(
    parent: etree._Element, tag: str, text: str | None = None, **attributes: str
) -> etree._Element:
    element = etree.SubElement(parent, tag, {key: _safe(v) for key, v in attributes.items()})
    element.text = text and _safe(text)
    return element


def _safe(text: str) -> str:
    return _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
