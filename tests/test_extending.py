"""Install the examples of docs/extending.md as a package, and use them from the command."""

import re
import tomllib
from pathlib import Path

import pytest

import crossgloss
from crossgloss.dictionary.candidates.registry import GENERATORS
from crossgloss.dictionary.formats.registry import EXPORT_FORMATS
from crossgloss.readers.documents.reading import READERS

PAGE = Path(__file__).parents[1] / "docs" / "extending.md"


@pytest.fixture
def install(tmp_path, monkeypatch):
    def install_examples():
        files = dict(re.findall(r'(?s)```\w+ title="(.*?)"\n(.*?)```', PAGE.read_text("utf-8")))
        groups = tomllib.loads(files.pop("pyproject.toml"))["project"]["entry-points"]
        files["examples-1.dist-info/METADATA"] = "Name: examples\nVersion: 1\n"
        files["examples-1.dist-info/entry_points.txt"] = "".join(
            f"[{group}]\n{name} = {value}\n"
            for group, points in groups.items()
            for name, value in points.items()
        )
        for name, text in files.items():
            (tmp_path / "site" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "site" / name).write_text(text, "utf-8")
        monkeypatch.syspath_prepend(tmp_path / "site")

    for registry in (GENERATORS, EXPORT_FORMATS, READERS):
        monkeypatch.setattr(registry, "_entries", dict(registry._entries))
    return install_examples


def test_new_candidates_reach_a_draft_and_a_new_format_exports_it(install, write, cli, tmp_path):
    # The text alone cannot tell the two days apart, and by their order it crosses them.
    sentences = write("kedd vagy péntek\tFriday or Tuesday\n" * 3, "sentences.tsv")
    draft, cards = tmp_path / "x.draft", tmp_path / "x.cards"

    def drafted():
        flags = "--languages", "hu,en", "--encoder", "none", "--parallel", sentences
        assert cli("dictionary", "draft", *flags, "-o", draft).status == 0
        return crossgloss.Draft(draft).entry("kedd").candidates[0]

    assert drafted().target.lower() == "friday"
    assert cli("dictionary", "export", draft, "-o", cards).status == 2
    install()
    assert "weekdays" in drafted().evidence
    assert cli("dictionary", "export", draft, "-o", cards).status == 0
    assert {"kedd = tuesday", "péntek = friday"} <= {*cards.read_text("utf-8").lower().splitlines()}


def test_a_new_document_format_is_found_in_a_folder_of_evidence(install, tmp_path):
    (folder := tmp_path / "evidence").mkdir()
    (folder / "pump.log").write_text("09:00 The pump started.\n09:05 The valve broke.\n")
    install()
    checked = crossgloss.check(
        "The valve broke.",
        folder,
        model=lambda premises, _: [[0.98, 0.01, 0.01]] * len(premises),
        labels=["entailment", "neutral", "contradiction"],
        encoder="none",
    )
    assert [(claim.passage.text, claim.passage.line) for claim in checked.claims] == [
        ("The valve broke.", 2)
    ]
