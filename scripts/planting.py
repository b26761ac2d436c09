"""Builds workers and engine targets that have mistakes from corpus/faults planted in them."""

import os
import re
import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FAULTS = ROOT / "corpus" / "faults"
WORKER = "passproof-worker"
ANY_PASS = "any"


class SetupError(Exception):
    """A fault could not be planted or fuzzed, which says nothing about passproof."""


class CompileError(SetupError):
    """The patched source does not compile."""


def run(command: list[str], folder: Path, accepted: tuple[int, ...] = (0,)) -> str:
    # Without a ceiling, `git apply` would look for its files in a repository around the folder.
    environment = os.environ | {"GIT_CEILING_DIRECTORIES": str(folder.parent)}
    done = subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, text=True, errors="replace"
    )
    if done.returncode not in accepted:
        raise SetupError(f"{Path(command[0]).name} failed:\n{done.stderr.strip()}")
    return done.stdout


@dataclass(frozen=True)
class Fault:
    patch: Path
    # Any of these may be blamed: a mistake in shared code shows in whichever pass meets it first.
    passes: list[str]
    sources: list[str]

    @staticmethod
    def read(patch: Path) -> "Fault":
        text = patch.read_text(errors="replace")
        header = dict(re.findall(r"^(\w+): (.+)$", text.partition("\n\n")[0], re.MULTILINE))
        if "Pass" not in header or "Mistake" not in header:
            raise SetupError("it must start with a `Pass:` line and a `Mistake:` line")
        sources = re.findall(r"^\+\+\+ b/(\S+)", text, re.MULTILINE)
        if not sources or not all(re.fullmatch(r"passes(/\w+)+\.cpp", it) for it in sources):
            raise SetupError("it must change .cpp files under passes/, and nothing else")
        return Fault(patch, [name.strip() for name in header["Pass"].split(",")], sources)

    def may_blame(self, name: str) -> bool:
        return name in self.passes or self.passes == [ANY_PASS]

    def apply_to_copies(self, folder: Path) -> None:
        for source in self.sources:
            (folder / source).parent.mkdir(parents=True, exist_ok=True)
            (folder / source).write_bytes((ROOT / source).read_bytes())
        run(["git", "apply", str(self.patch)], folder)


def option_value(command: list[str], option: str) -> str:
    return command[command.index(option) + 1]


def with_values(command: list[str], values: dict[str, Path]) -> list[str]:
    return [str(values.get(option, word)) for option, word in zip(["", *command], command)]


class WorkerBuild:
    """The commands that built the worker and an engine's target, to run on patched sources."""

    def __init__(self, build: Path, engine: str) -> None:
        self.build = build
        self.compiles = [command for command in self.commands_of(WORKER) if "-c" in command]
        programs = [WORKER] if engine == "random" else [WORKER, f"passproof-{engine}"]
        self.links = {program: self.commands_of(program)[-1] for program in programs}

    def commands_of(self, program: str) -> list[list[str]]:
        lines = run(["ninja", "-t", "commands", program], self.build).splitlines()
        return [[word for word in shlex.split(it) if word not in (":", "&&")] for it in lines]

    def find_compile(self, source: str) -> list[str]:
        for command in self.compiles:
            if ROOT / source in self.sources_of(command):
                return command
        raise SetupError(f"{self.build} does not build {source} into the worker")

    def sources_of(self, command: list[str]) -> list[Path]:
        unit = self.build / option_value(command, "-c")
        if unit.suffix == ".cpp":
            return [unit]
        return [Path(it) for it in re.findall(r'^#include "(.+)"$', unit.read_text(), re.MULTILINE)]

    def compile(self, command: list[str], source: Path, fault: Fault, folder: Path) -> Path:
        """Each source of a unity file is compiled alone, so that ccache has the unpatched ones."""
        name = source.relative_to(ROOT)
        output = (folder / name).with_suffix(".o")
        output.parent.mkdir(parents=True, exist_ok=True)
        unit = folder / name if str(name) in fault.sources else source
        values = {"-c": unit, "-o": output, "-MF": output.with_suffix(".d")}
        # A mistake often leaves something unused, and warnings are errors.
        try:
            run([*with_values(command, values), "-w"], self.build)
        except SetupError as error:
            raise CompileError(str(error)) from None
        return output

    def build_patched(self, fault: Fault, folder: Path) -> Path:
        commands = dict.fromkeys(tuple(self.find_compile(source)) for source in fault.sources)
        objects = [
            str(self.compile(command, source, fault, folder))
            for command in map(list, commands)
            for source in self.sources_of(command)
        ]
        for program, command in self.links.items():
            link = with_values(command, {"-o": folder / program})
            # Ahead of the libraries, so that the linker has no need for their own versions.
            place = link.index("-o")
            run([*link[:place], *objects, *link[place:]], self.build)
        return folder / WORKER


def plant_together(patches: list[Path], build: WorkerBuild, folder: Path) -> Path:
    """Gives a worker in `folder` that has all the faults."""
    sources = sorted({source for patch in patches for source in Fault.read(patch).sources})
    whole = Fault(patches[0], [], sources)
    whole.apply_to_copies(folder)
    for patch in patches[1:]:
        run(["git", "apply", str(patch)], folder)
    return build.build_patched(whole, folder)


def find_patch(name: str) -> Path:
    for path in (FAULTS / f"{name}.patch", Path(name)):
        if path.is_file():
            return path.resolve()
    raise SetupError(f"'{name}' is neither a fault in {FAULTS} nor a patch file")
