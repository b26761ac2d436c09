"""What the benchmarks of the engines share."""

import argparse
import json
import os
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


@dataclass(frozen=True)
class Run:
    output: str
    log: str
    cpu_seconds: float


def option_parser(description: str | None, seconds: float) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    add = parser.add_argument
    add("--build", type=Path, default=ROOT / "build" / "default", metavar="DIR")
    add("--time", type=float, default=seconds, metavar="SECONDS", help="CPU time for each run")
    return parser


def family_seconds(root: int) -> dict[int, float]:
    """The CPU time of a process and of each beneath it. proc(5) numbers the fields."""
    times: dict[int, float] = {}
    waiting = [root]
    while waiting:
        process = waiting.pop()
        try:
            fields = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()
            times[process] = (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
            for children in Path(f"/proc/{process}/task").glob("*/children"):
                waiting += map(int, children.read_text().split())
        except OSError:
            continue
    return times


def run_for(command: list[str], seconds: float, folder: Path, **settings: str) -> Run:
    """Interrupts the command once it and all beneath it have used that much CPU time."""
    out, err = folder / "output", folder / "log"
    times: dict[int, float] = {}
    with out.open("w") as output, err.open("w") as log:
        environment = os.environ | settings
        process = subprocess.Popen(command, cwd=folder, env=environment, stdout=output, stderr=log)
        while process.poll() is None and sum(times.values()) < seconds:
            time.sleep(0.1)
            times |= family_seconds(process.pid)
        process.terminate()
        process.wait()
    return Run(out.read_text(), err.read_text(errors="replace"), sum(times.values()))


def campaign(passproof: Path, flags: list[str], seconds: float, folder: Path) -> tuple[int, float]:
    """Gives the number of programs that were checked, and the CPU time."""
    command = [str(passproof.resolve()), "fuzz", "--json", "--no-prove", "--no-reduce", *flags]
    run = run_for(command, seconds, folder)
    summary = json.loads(run.output.splitlines()[-1]) if run.output else {}
    if not summary.get("programs"):
        raise SystemExit(f"{' '.join(command)} checked nothing:\n{run.log}")
    return summary["programs"], run.cpu_seconds
