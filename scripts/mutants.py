"""Makes small mechanical changes to the source of the built-in passes, each as a patch.

The source is laid out by clang-format, so a binary operator has white space on both sides, and a
template's brackets have none.
"""

import difflib
import random
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from planting import ANY_PASS, ROOT

# The table of passes holds no rewrite.
LEFT_ALONE = {"passes/registry.cpp"}
NOT_CODE = re.compile(r'//.*|/\*.*?\*/|"(?:\\.|[^"\\])*"|^#.*|\bPASSPROOF_ASSERT\([^;]*;', re.M)
COMPARISONS = {"<": "<=", "<=": "<", ">": ">=", ">=": ">", "==": "!=", "!=": "=="}
CONNECTIVES = {"&&": "||", "||": "&&"}
# A call or an assignment that starts a line inside a function. No declaration looks like one.
STATEMENT = re.compile(
    r"^ +(?!return\b|throw\b)((?:\+\+|--|\*)?[a-z][\w:]*(?:\(|\.|->|\[| [-+|&]?= |;))", re.M
)
LEAVES = re.compile(r"\s+(?:return\b|continue;|break;)")


@dataclass(frozen=True)
class Edit:
    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Mutant:
    source: str
    kind: str
    edit: Edit

    def write_patch(self, folder: Path) -> Path:
        old = (ROOT / self.source).read_text()
        new = old[: self.edit.start] + self.edit.text + old[self.edit.end :]
        line = old.count("\n", 0, self.edit.start) + 1
        column = self.edit.start - old.rfind("\n", 0, self.edit.start)
        names = f"a/{self.source}", f"b/{self.source}"
        diff = difflib.unified_diff(old.splitlines(True), new.splitlines(True), *names)
        patch = folder / f"{Path(self.source).stem}-{line}-{column}-{self.kind}.patch"
        header = f"Pass: {ANY_PASS}\nMistake: A mechanical change to a {self.kind}.\n\n"
        folder.mkdir(parents=True, exist_ok=True)
        patch.write_text(header + "".join(diff))
        return patch


def end_of(code: str, start: int, stop: str) -> int | None:
    """Where `stop` next stands outside any brackets that open from `start` on."""
    depth = 0
    for place in range(start, len(code)):
        if depth == 0 and code[place] == stop:
            return place
        depth += (code[place] in "([{") - (code[place] in ")]}")
        if depth < 0:
            break
    return None


def deleted_guards(code: str) -> Iterator[Edit]:
    """A guard is an `if` that only leaves. Its condition still runs, and is then ignored."""
    for match in re.finditer(r"\bif \(", code):
        end = end_of(code, match.end(), ")")
        if end is not None and LEAVES.match(code, end + 1):
            yield Edit(end, end + 1, ") if (false)")


def swapped(operators: dict[str, str]) -> Callable[[str], Iterator[Edit]]:
    def edits(code: str) -> Iterator[Edit]:
        for match in re.finditer(rf"(?<=\s)(?:{'|'.join(map(re.escape, operators))})(?=\s)", code):
            yield Edit(match.start(), match.end(), operators[match.group()])

    return edits


def dropped_statements(code: str) -> Iterator[Edit]:
    for match in STATEMENT.finditer(code):
        follows_one = code[: match.start()].rstrip().endswith((";", "{", "}", ")"))
        end = end_of(code, match.start(1), ";")
        if follows_one and end is not None:
            yield Edit(match.start(1), end, "")


KINDS: dict[str, Callable[[str], Iterator[Edit]]] = {
    "guard": deleted_guards,
    "comparison": swapped(COMPARISONS),
    "connective": swapped(CONNECTIVES),
    "statement": dropped_statements,
}


def mutants_of(source: str) -> Iterator[Mutant]:
    text = (ROOT / source).read_text()
    code = NOT_CODE.sub(lambda match: re.sub(r"[^\n]", " ", match.group()), text)
    for kind, edits in KINDS.items():
        yield from (Mutant(source, kind, edit) for edit in edits(code))


def mutants_in_order(seed: int) -> list[Mutant]:
    """All that there are, shuffled. The kinds take turns for as long as each lasts."""
    sources = {str(path.relative_to(ROOT)) for path in ROOT.glob("passes/**/*.cpp")} - LEFT_ALONE
    mutants = [mutant for source in sorted(sources) for mutant in mutants_of(source)]
    random.Random(seed).shuffle(mutants)
    by_kind = [[mutant for mutant in mutants if mutant.kind == kind] for kind in KINDS]
    turns = {mutant: turn for group in by_kind for turn, mutant in enumerate(group)}
    return sorted(mutants, key=turns.__getitem__)
