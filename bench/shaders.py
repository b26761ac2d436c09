"""Finds SPIR-V shaders, and times programs on them."""

import argparse
import json
import os
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Run:
    """Its time is the CPU time of a process and its children."""

    seconds: float
    megabytes: float
    status: int
    output: bytes

    def report(self) -> dict[str, str]:
        """Of `passproof check --json`."""
        try:
            found: dict[str, str] = json.loads(self.output)
        except json.JSONDecodeError:
            return {"verdict": "no report", "reason": f"status {self.status}"}
        return {"reason": "", **found}


def run(command: list[str]) -> Run:
    with tempfile.TemporaryFile() as output:
        child = subprocess.Popen(command, stdout=output, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        seconds = usage.ru_utime + usage.ru_stime
        return Run(seconds, usage.ru_maxrss / 1024, child.returncode, output.read())


def option_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("folders", nargs="+", type=Path, help="searched for *.spv")
    parser.add_argument("--passproof", default="build/default/bin/passproof")
    parser.add_argument("--max-time", default="60", metavar="SECONDS", help="for each check")
    return parser


def shaders_in(folder: Path) -> list[Path]:
    found = sorted(folder.rglob("*.spv"))
    if not found:
        raise SystemExit(f"there is no *.spv under {folder}")
    return found
