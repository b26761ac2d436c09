#!/usr/bin/env python3
"""Runs the commands that the manual shows, and checks its flags, excerpts and links.

docs/contributing.md says how to write a page for it.
"""

import argparse
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
FLAG = re.compile(r"(?<![\w-])--[a-z][a-z-]*[a-z]")
MARKS = ("needs", "file", "from", "not run", "run by")


@dataclass
class Block:
    line: int
    language: str
    marks: dict[str, str]
    lines: list[str]


@dataclass
class Command:
    text: str
    shown: list[str]


class Mistake(Exception):
    pass


def blocks_of(text: str) -> Iterator[Block]:
    marks: dict[str, str] = {}
    lines = enumerate(text.splitlines(), 1)
    for number, line in lines:
        if mark := re.fullmatch(r"\s*<!-- ([a-z ]+): (.+) -->", line):
            marks[mark[1]] = mark[2]
        elif fence := re.fullmatch(r"( *)```(\S*)", line):
            block = Block(number, fence[2], marks, [])
            for _, inner in lines:
                if inner.strip() == "```":
                    break
                block.lines.append(inner.removeprefix(fence[1]))
            yield block
            marks = {}


def is_whole(command: str) -> bool:
    parse = subprocess.run(["bash", "-n"], input=command, text=True, capture_output=True)
    return parse.returncode == 0 and not parse.stderr and not command.endswith("\\")


def commands_of(block: Block) -> list[Command]:
    commands: list[Command] = []
    for line in block.lines:
        if commands and not is_whole(commands[-1].text):
            commands[-1].text += "\n" + line
        elif block.language == "sh" or line.startswith("$ "):
            commands.append(Command(line.removeprefix("$ "), []))
        elif commands:
            commands[-1].shown.append(line)
        else:
            raise Mistake("a console block starts with `$ `")
    return commands


def missing_line(shown: list[str], output: str) -> str | None:
    """The first shown line that the output lacks, in order. Spacing makes no difference."""
    lines = (" ".join(line.split()) for line in output.splitlines())
    for wanted in shown:
        parts = " ".join(wanted.split()).split("...")
        pattern = re.compile(".*".join(re.escape(part.strip()) for part in parts))
        if any(parts) and not any(pattern.fullmatch(line) for line in lines):
            return wanted
    return None


class Shell:
    """Runs one page's commands in a scratch folder, which looks a little like a checkout."""

    def __init__(self, scratch: Path, programs: Path) -> None:
        self.state = scratch / "state"
        folder = scratch / "work"
        (folder / "scripts").mkdir(parents=True)
        for name in ("corpus", "examples"):
            (folder / name).symlink_to(ROOT / name)
        (folder / "scripts/run").symlink_to(HERE / "shortened/passproof")
        # The real one is what runs this test.
        (folder / "scripts/test").symlink_to("/bin/true")
        self.folder = folder
        self.path = f"{HERE / 'shortened'}:{programs}:{os.environ['PATH']}"
        self.state.write_text(
            f"cd {shlex.quote(str(folder))}\nunset GITHUB_ACTIONS\n"
            f"export PATH={shlex.quote(self.path)}\n"
            f"export REAL_PASSPROOF={shlex.quote(str(programs / 'passproof'))}\n"
        )

    def has(self, need: str) -> bool:
        name, _, version = need.partition("=")
        program = shutil.which(name, path=self.path)
        if program is None or not version:
            return program is not None
        answer = subprocess.run([program, "--version"], capture_output=True, text=True)
        return version in answer.stdout + answer.stderr

    def run(self, command: Command) -> None:
        state = shlex.quote(str(self.state))
        keep = f'{{ export -p; printf "unset GITHUB_ACTIONS; cd %q\\n" "$PWD"; }} >{state}'
        script = f"source {state}\ntrap {shlex.quote(keep)} EXIT\nset -aeo pipefail\n{command.text}"
        done = subprocess.run(
            ["bash", "-c", script],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        )
        exits = re.search(r"#.*\bexits (\d+)$", command.text)
        # Where the output is shown, it tells whether there is a fault.
        accepted = [int(exits[1])] if exits else [0, 1] if command.shown else [0]
        if done.returncode not in accepted:
            raise Mistake(f"`{command.text}` exited with {done.returncode}:\n{done.stdout}")
        if (line := missing_line(command.shown, done.stdout)) is not None:
            raise Mistake(f"`{command.text}` did not print `{line.strip()}`, but:\n{done.stdout}")


def check_block(block: Block, shell: Shell, runner: str | None) -> str | None:
    """Says why it was not run, if that is not the page's own choice."""
    text = "".join(line + "\n" for line in block.lines)
    if unknown := block.marks.keys() - MARKS:
        raise Mistake(f"there is no mark `{unknown.pop()}`")
    if name := block.marks.get("from"):
        source = " ".join((ROOT / name).read_text().split())
        if " ".join(text.split()) not in source:
            raise Mistake(f"this is no excerpt of {name}")
    if name := block.marks.get("file"):
        (shell.folder / name).write_text(text)
        if text.startswith("#!"):
            (shell.folder / name).chmod(0o755)
        return None
    if not block.language and re.search(r"^(\$ |passproof |scripts/)", text, re.MULTILINE):
        raise Mistake("commands go in an `sh` or `console` block, and a synopsis in a `text` one")
    if block.language not in ("sh", "console") or "not run" in block.marks:
        return None
    if block.marks.get("run by") != runner:
        return None
    if lacking := [need for need in block.marks.get("needs", "").split() if not shell.has(need)]:
        return f"it needs {' '.join(lacking)}"
    for command in commands_of(block):
        shell.run(command)
    return None


@cache
def flags_by_command(programs: Path) -> dict[str, set[str]]:
    def help_of(*command: str) -> str:
        words = [str(programs / "passproof"), *command, "--help"]
        return subprocess.run(words, check=True, capture_output=True, text=True).stdout

    names = re.findall(r"^  ([a-z]+)  ", help_of().partition("Subcommands:")[2], re.MULTILINE)
    options = re.compile(r"^ +(?:-\w, ?)?(--[a-z-]+)", re.MULTILINE)
    return {name: set(options.findall(help_of(name))) for name in names}


def wrong_flags(line: str, programs: Path) -> Iterator[str]:
    known = flags_by_command(programs)
    uses = re.findall(r"(?:passproof|scripts/run) ([a-z]+) ([^`#;&]*)", line)
    for command, words in uses + re.findall(r"`([a-z]+) ([^`]*)`", line):
        own_words = re.sub(r"--val-flag[ =]\S+", "", re.split(r"-- | \| ", words)[0])
        for flag in FLAG.findall(own_words):
            if command in known and flag not in known[command]:
                yield f"`{command}` has no flag {flag}"


def dead_links(line: str, page: Path) -> Iterator[str]:
    for name, anchor in re.findall(r"\]\((?!\w+:)([^)#\s]*)#?([^)\s]*)\)", line):
        target = page.parent / name if name else page
        if not target.exists():
            yield f"there is no {name}"
        elif anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
            if anchor not in (re.sub(r"[^\w -]", "", one).replace(" ", "-") for one in headings):
                yield f"{target.name} has no heading #{anchor}"


def mistakes_of(page: Path, programs: Path, runner: str | None) -> Iterator[tuple[int, str]]:
    text = page.read_text()
    for number, line in enumerate(text.splitlines(), 1):
        for mistake in (*wrong_flags(line, programs), *dead_links(line, page)):
            yield number, mistake
    with tempfile.TemporaryDirectory(prefix="passproof-manual-") as scratch:
        shell = Shell(Path(scratch), programs)
        for block in blocks_of(text):
            try:
                if why := check_block(block, shell, runner):
                    print(f"{page}:{block.line}: skipped, since {why}")
            except (Mistake, OSError) as error:
                yield block.line, str(error)


def unmentioned(pages: list[Path], programs: Path) -> Iterator[str]:
    mentioned = {flag for page in pages for flag in FLAG.findall(page.read_text())}
    for flag in sorted(set().union(*flags_by_command(programs).values()) - mentioned - {"--help"}):
        yield f"no page mentions {flag}"
    for page in pages[1:]:
        if f"(docs/{page.name})" not in pages[0].read_text():
            yield f"the README does not list docs/{page.name}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the folder that holds passproof")
    parser.add_argument("pages", type=Path, nargs="*", help="by default, the whole manual")
    parser.add_argument("--runner", help="run the blocks marked `run by: RUNNER`, and no others")
    options = parser.parse_args()
    programs = options.programs.resolve()
    pages = options.pages or [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    mistakes = [] if options.pages else list(unmentioned(pages, programs))
    for page in pages:
        found = mistakes_of(page, programs, options.runner)
        mistakes += [f"{page}:{line}: {mistake}" for line, mistake in found]
    for mistake in mistakes:
        print(mistake)
    return 1 if mistakes else 0


if __name__ == "__main__":
    sys.exit(main())
