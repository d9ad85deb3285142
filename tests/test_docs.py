"""The docs' commands and snippets are real."""

import io
import re
import shlex
import shutil
import tomllib

import pytest
import typer

from butfor.cli import GATE_TRIPPED
from butfor.cli.app import app
from butfor_shared.settings import Settings
from tests.support import ROOT, labelled, write_lines

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
KEYLESS = {"check", "claims", "encoder", "identify", "results"}
"""The pages whose first output is held to what their commands print."""


def blocks(language, pages=PAGES):
    fence = re.compile(rf"```{language}\n(.*?)```", re.S)
    return [
        block.replace("\\\n", "") for page in pages for block in fence.findall(page.read_text())
    ]


def commands(pages=PAGES):
    lines = (line for block in blocks("sh", pages) for line in block.splitlines())
    found = (re.search(r"(?:^|\| )butfor (.*)", line) for line in lines)
    return [shlex.split(command[1], comments=True) for command in found if command]


def without_figures(text):
    """Those may differ a little from one CPU to another."""
    return re.sub(r"\d\.\d+", "#", text).splitlines()


@pytest.mark.parametrize("arguments", commands(), ids=" ".join)
def test_every_command_parses(arguments):
    command = typer.main.get_command(app)
    while arguments and arguments[0] in getattr(command, "commands", ()):
        command, arguments = command.commands[arguments[0]], arguments[1:]
    assert not hasattr(command, "commands")
    assert command.make_context("butfor", list(arguments)).params


@pytest.mark.xdist_group("hf")
@pytest.mark.parametrize("page", ["identify", "illusion"])
def test_each_guides_first_command_runs(page, data, monkeypatch, tmp_path):
    monkeypatch.setenv("BUTFOR_DATA", str(data))
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    assert not app(commands([ROOT / f"docs/{page}.md"])[0], standalone_mode=False)
    assert len(list(tmp_path.glob("runs/*/report.html"))) == 1


@pytest.mark.xdist_group("hf")
@pytest.mark.parametrize("page", [p for p in PAGES if commands([p])], ids=lambda page: page.name)
def test_a_pages_commands_run_in_order(page, data, provider, monkeypatch, tmp_path, capsys):
    """The fake provider stands in for every LLM, and this process for Kafka."""
    provider.respond = lambda seen: "Yes" if "yes or no" in seen.question else "50"
    monkeypatch.setenv("BUTFOR_DATA", str(data))
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    (tmp_path / "reports").mkdir()
    for copy in ("outage.md", "reports/outage.md"):
        shutil.copy(ROOT / "examples/reports/outage.md", copy)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper((tmp_path / "outage.md").open("rb")))
    write_lines("labelled.jsonl", [labelled(f"d{n}", n % 2 == 0) for n in range(40)])
    for command in commands([page]):
        arguments = [re.sub(r"^hf/|^\$MODEL", "openai/m", word) for word in command]
        if "--kafka" in arguments:
            at = arguments.index("--kafka")
            del arguments[at : at + 2]
        if arguments[0] != "serve":
            few = ["--limit", "12"] if arguments[0] == "audit" else []
            status = app([*arguments, *few], standalone_mode=False) or 0
            assert status in ({0, GATE_TRIPPED} if "--fail-if" in arguments else {0})
    makes_a_run = any(command[0] in {"identify", "audit"} for command in commands([page]))
    assert list(tmp_path.glob("runs/*/report.html")) or not makes_a_run
    if page.stem in KEYLESS:
        printed = without_figures("\n".join(capsys.readouterr()))
        shown = without_figures(blocks("text", [page])[0])
        assert [line for line in shown if line not in {*printed, "..."}] == []


@pytest.mark.xdist_group("hf")
@pytest.mark.parametrize(
    ("page", "holds"),
    [
        ("identify", "'rotation' in graph.labels[graph.root_causes[0]]"),
        ("ask", "answer.would_have_happened is False"),
        ("results", "len(result.graphs) == 3"),
        ("models", "result.verdicts[0].causal"),
        ("check", "checked.faulty[0].status == 'overstated'"),
        ("audit", "result.assessments[0].result == 'fail'"),
        ("claims", "classify('Coffee may cut risk of stroke') == 'conditional'"),
    ],
)
def test_the_python_snippets_run(page, holds, tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    (snippet,) = blocks("python", [ROOT / f"docs/{page}.md"])
    exec(snippet, names := {})
    assert eval(holds, names)


@pytest.mark.parametrize("block", blocks("toml"))
def test_settings_are_valid(block):
    assert Settings(**tomllib.loads(block)).model_fields_set


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings], path
