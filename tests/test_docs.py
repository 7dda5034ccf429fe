"""Run the manual's examples on toy files, and follow its links. See docs/development.md."""

import re
import runpy
import shlex
import shutil
from pathlib import Path

import pytest

import crossgloss
from crossgloss.checking.options import CHECKING_MODEL
from crossgloss.explainers.registry import METHODS
from crossgloss.nli.loading import load_for_reading
from crossgloss.nli.options import DEFAULT_MODEL

ROOT = Path(__file__).parents[1]
TOY_FILES = ROOT / "tests" / "manual"
PAGES = {"README": ROOT / "README.md"} | {
    page.relative_to(ROOT / "docs").with_suffix("").as_posix(): page
    for page in sorted((ROOT / "docs").rglob("*.md"))
}
BLOCK = re.compile(r'^```(\w*)(?: title="(.*?)")?\n(.*?)^```', re.MULTILINE | re.DOTALL)
# These have tests of their own, which also check the verdicts, and `.ci/check-recipes`.
TESTED_ELSEWHERE = {"README", "explaining/across-languages", "checking/gate", "checking/frameworks"}


def blocks(name):
    return BLOCK.findall(PAGES[name].read_text("utf-8"))


WITH_EXAMPLES = [
    name
    for name in PAGES
    if name not in TESTED_ELSEWHERE and any(block[0] in ("sh", "python") for block in blocks(name))
]


def prepare(name, folder):
    script = TOY_FILES / f"{name}.py"
    if script.exists():
        runpy.run_path(script)["prepare"](folder)


@pytest.fixture(scope="module")
def common_files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("manual")
    shutil.copytree(ROOT / "examples", folder / "examples")
    prepare("common", folder)
    return folder


def run_shell(code, cli, monkeypatch):
    """Run the commands, and yield what each prints."""
    for line in code.replace("\\\n", " ").splitlines():
        program, *arguments = shlex.split(line, comments=True) or [""]
        if program == "cd":
            monkeypatch.chdir(arguments[0])
        # Commands on the full data sets take minutes; they give the figures in the manual.
        elif program == "crossgloss" and not re.search(r"\bdata\b", line):
            outcome = cli(*arguments)
            assert outcome.status == line.endswith("# exit status 1"), f"{line}\n{outcome.stderr}"
            yield outcome.stdout


@pytest.fixture
def _small_model(monkeypatch):
    """Check with the model of `explain`, and forget the methods that a page registers."""
    monkeypatch.setattr(METHODS, "_entries", dict(METHODS._entries))
    monkeypatch.setattr(
        "crossgloss.checking.routing.load_for_reading",
        lambda model, *rest: load_for_reading(
            DEFAULT_MODEL if model == CHECKING_MODEL else model, *rest
        ),
    )


@pytest.mark.usefixtures("_small_model")
@pytest.mark.hub
@pytest.mark.hunspell
@pytest.mark.parametrize("name", WITH_EXAMPLES)
def test_examples_run(name, common_files, tmp_path, monkeypatch, cli):
    folder = shutil.copytree(common_files, tmp_path / "work")
    prepare(name, folder)
    run_page(name, folder, cli, monkeypatch)


@pytest.mark.defaults
@pytest.mark.hunspell
def test_the_readme_shows_what_its_commands_give(tmp_path, monkeypatch, cli):
    def words(text):
        """The support may differ by a point on another CPU."""
        return " ".join(re.sub(r"\d+%|<.*?>|[*>]", "", text).split())

    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    checked, *_ = run_page("README", tmp_path, cli, monkeypatch)
    (shown,) = (code for language, _, code in blocks("README") if language == "text")
    assert words(shown) in words(checked)
    (entry,) = re.findall("(?m)^> .*", PAGES["README"].read_text("utf-8"))
    assert words(entry) in words(Path("hu-en.html").read_text("utf-8"))


@pytest.mark.defaults
def test_the_gate_of_the_tutorial_fails_on_just_what_version_two_broke(tmp_path, monkeypatch, cli):
    _, gated, compared = run_page("checking/gate", tmp_path, cli, monkeypatch)
    shown = [code for language, _, code in blocks("checking/gate") if language == "text"]
    assert gated.split() == shown[0].split()
    assert compared.split()[-len(shown[1].split()) :] == shown[1].split()
    worse = crossgloss.compare_claims("baseline.jsonl", "checked.jsonl").worse
    assert [(text.id, each.kind, each.sentence) for text in worse for each in text.new] == [
        ("leave", "not_found", "Unused days are paid out in cash."),
        ("travel", "miscited", "Travel expenses are repaid within 30 days [1]."),
    ]


@pytest.mark.defaults
def test_the_assertion_fails_as_the_manual_shows():
    (_, _, code), (_, _, shown) = [
        b for b in blocks("checking/frameworks") if b[0] in ("python", "text")
    ][:2]
    exec(code, variables := {})
    with pytest.raises(AssertionError) as failure:
        variables["test_the_answer_keeps_to_its_sources"]()
    assert f"AssertionError: {failure.value}".split() == re.sub("(?m)^E", "", shown).split()


def run_page(name, folder, cli, monkeypatch):
    variables, printed = {}, []
    for language, title, code in blocks(name):
        monkeypatch.chdir(folder)
        if title or language == "toml":
            path = Path(title or "study.toml")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(code, "utf-8")
        elif language == "python":
            exec(code, variables)
        elif language == "sh":
            printed += run_shell(code, cli, monkeypatch)
    return printed


def anchors(page):
    prose = BLOCK.sub("", page.read_text("utf-8"))
    headings = re.findall(r"^#+ (.*)", prose, re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("name", PAGES)
def test_links_lead_somewhere(name):
    page = PAGES[name]
    prose = BLOCK.sub("", page.read_text("utf-8"))
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        path = page.parent / target if target else page
        assert path.exists(), target
        # The references get their headings when the site is built, which checks these anchors.
        if anchor and path.parent.name != "reference":
            assert anchor in anchors(path)


@pytest.mark.parametrize("name", [name for name in PAGES if name != "README"])
def test_a_page_is_in_the_sites_navigation(name):
    assert f": {name}.md\n" in (ROOT / "mkdocs.yml").read_text("utf-8")


def test_toy_files_belong_to_a_page():
    scripts = TOY_FILES.rglob("*.py")
    names = {script.relative_to(TOY_FILES).with_suffix("").as_posix() for script in scripts}
    assert names <= {"common", *WITH_EXAMPLES}
