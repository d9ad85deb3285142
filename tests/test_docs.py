"""The docs' commands and snippets are real."""

import re
import shlex
import tomllib

import pytest
import typer

from butfor.cli import app
from butfor_shared.settings import Settings
from tests.support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language, pages=PAGES):
    fence = re.compile(rf"```{language}\n(.*?)```", re.S)
    return [
        block.replace("\\\n", "") for page in pages for block in fence.findall(page.read_text())
    ]


def commands(pages=PAGES):
    lines = (line for block in blocks("sh", pages) for line in block.splitlines())
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("butfor ")]


@pytest.mark.parametrize("arguments", commands(), ids=" ".join)
def test_every_command_parses(arguments):
    command = typer.main.get_command(app)
    while arguments and arguments[0] in getattr(command, "commands", ()):
        command, arguments = command.commands[arguments[0]], arguments[1:]
    assert not hasattr(command, "commands")
    assert command.make_context("butfor", list(arguments)).params


@pytest.mark.xdist_group("hf")
@pytest.mark.parametrize("page", ["identify", "audit", "illusion"])
def test_each_guides_first_command_runs(page, data, monkeypatch, tmp_path):
    monkeypatch.setenv("BUTFOR_DATA", str(data))
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    assert not app(commands([ROOT / f"docs/{page}.md"])[0], standalone_mode=False)
    assert len(list(tmp_path.glob("runs/*/report.html"))) == 1


@pytest.mark.xdist_group("hf")
def test_the_python_snippet_runs(capsys):
    (snippet,) = blocks("python", [ROOT / "docs/identify.md"])
    exec(snippet, {})
    assert "rotation" in capsys.readouterr().out


@pytest.mark.parametrize("block", blocks("toml"))
def test_settings_are_valid(block):
    assert Settings(**tomllib.loads(block)).model_fields_set


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
