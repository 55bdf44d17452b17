"""Holds the README and the manual to the truth: runs their examples, and follows their links.

docs/development.md says how to write an example.
"""

import doctest
import os
import re
import shlex
import subprocess
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
FENCED = re.compile(r"^```(\S*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
# A command, with its here-document if it has one, and then its output.
COMMAND = re.compile(r"^\$ (.*<<'END'\n(?:.*\n)*?END|.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
# What a checkout holds, as against what a reader makes.
SOURCE_PATH = re.compile(
    r"(?<![\w/.-])(?:data|docs|examples|include|kernels|src|tests|tools)/[\w./-]*\w"
)
# tests/api/check_install.sh builds and runs the programs on the page about C.
LANGUAGES = {"console", "pycon", "mlir", "sh", "c", "c++", "text"}


@dataclass(frozen=True)
class Block:
    language: str
    text: str
    line: int


def blocks_of(page):
    text = page.read_text()
    return [
        Block(found[1], found[2], text.count("\n", 0, found.start(2)))
        for found in FENCED.finditer(text)
    ]


def pages_with(*languages):
    pages = [page for page in PAGES if any(b.language in languages for b in blocks_of(page))]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


def output_of(*words):
    return subprocess.run(words, capture_output=True, text=True, check=True).stdout


@pytest.fixture(scope="module")
def scripts(tmp_path_factory):
    """The commands that installing the package gives, and this Python."""
    folder = tmp_path_factory.mktemp("scripts")
    project = (ROOT / "pyproject.toml").read_text()
    entries = re.findall(r'^(hloref-\w+) = "([\w.]+):(\w+)"', project, re.MULTILINE)
    commands = {"python": ""} | {
        name: shlex.quote(f"-cimport sys, {module}; sys.exit({module}.{function}())")
        for name, module, function in entries
    }
    for name, arguments in commands.items():
        (folder / name).write_text(
            f'#!/bin/sh\nexec {shlex.quote(sys.executable)} {arguments} "$@"\n'
        )
        (folder / name).chmod(0o755)
    return folder


def check_commands(block):
    commands = COMMAND.findall(block.text)
    assert commands, f"line {block.line}: no command"
    for command, shown in commands:
        done = subprocess.run(
            ["bash", "-c", command],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )
        if not doctest.OutputChecker().check_output(shown, done.stdout, doctest.ELLIPSIS):
            assert done.stdout == shown, command


def check_python(block, page, names):
    test = doctest.DocTestParser().get_doctest(block.text, {}, page.name, str(page), block.line)
    test.globs = names
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(
        test, clear_globs=False
    )
    assert attempted and not failed, f"line {block.line}"


@pages_with("console", "pycon", "mlir")
def test_the_examples_are_true(page, scripts, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{scripts}{os.pathsep}{os.environ['PATH']}")
    names = {}
    for block in blocks_of(page):
        if block.language == "console":
            check_commands(block)
        elif block.language == "pycon":
            check_python(block, page, names)
        elif block.language == "mlir":
            subprocess.run(["hloref", "verify", "-"], input=block.text, text=True, check=True)


@cache
def help_of(*command):
    return output_of(*command, "--help")


@pages_with("sh")
def test_the_long_commands_exist(page):
    for block in blocks_of(page):
        if block.language != "sh":
            continue
        subprocess.run(["bash", "-n"], input=block.text, text=True, check=True)
        for name in re.findall(r"\./dev ([\w-]+)", block.text):
            assert re.search(rf"^  {name} ", help_of(ROOT / "dev"), re.MULTILINE), name
        for name, rest in re.findall(
            r"(?:^|&& )(?:build/)?hloref (\w+)(.*)", block.text, re.MULTILINE
        ):
            assert set(re.findall(r"--[\w-]+", rest)) <= set(
                re.findall(r"--[\w-]+", help_of("hloref", name))
            )


def test_no_example_is_of_a_kind_that_nothing_checks():
    assert not [
        f"{page.name}:{block.line}"
        for page in PAGES
        for block in blocks_of(page)
        if block.language not in LANGUAGES
    ]


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", FENCED.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_the_links_lead_somewhere():
    broken = []
    for page in PAGES:
        prose = re.sub(r"`[^`]*`", "", FENCED.sub("", page.read_text()))
        for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors_of(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert not broken


def test_the_paths_that_the_manual_names_exist():
    assert not [
        f"{page.name}: {path}"
        for page in PAGES
        for path in SOURCE_PATH.findall(page.read_text())
        if not (ROOT / path).exists() and not (ROOT / f"{path}.c").exists()
    ]


def test_the_pages_that_the_sources_name_exist():
    sources = [
        path
        for folder in ("examples", "include", "kernels", "src", "tests", "tools")
        for path in (ROOT / folder).rglob("*")
        if path.suffix in (".c", ".h", ".py", ".sh")
    ]
    assert not [
        f"{source}: {page}"
        for source in sources
        for page in re.findall(r"\bdocs/[\w-]+\.md", source.read_text())
        if not (ROOT / page).exists()
    ]
