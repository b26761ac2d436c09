"""Checks what the build itself must refuse. Usage: check_rules.py BUILD_FOLDER"""

import json
import re
import shlex
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LAYERS = ["support", "generator", "languages", "compilers", "check", "reduce", "findings", "report",
          "campaign"]


def compiler_of(target: str) -> list[str]:
    """The compiler, the definitions and the include folders of a library."""
    for entry in json.loads((Path(sys.argv[1]) / "compile_commands.json").read_text()):
        if f"/passproof_{target}.dir/" in entry["command"]:
            words = shlex.split(entry["command"])
            return words[:words.index("-o")]
    raise LookupError(target)


def sees(layer: str, header: Path) -> bool:
    probe = f'#if !__has_include("passproof/{header.relative_to(ROOT)}")\n#error\n#endif\n'
    return subprocess.run([*compiler_of(layer), "-E", "-xc++", "-"], input=probe.encode(),
                          capture_output=True, check=False).returncode == 0


def errors_with_row(target: str, table: str, row: str, source: str) -> str:
    """What the compiler says of a source, once a table has one more row."""
    compiler, *flags = compiler_of(target)
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder) / "passproof" / table
        copy.parent.mkdir(parents=True)
        copy.write_text((ROOT / table).read_text() + row + "\n")
        run = subprocess.run([compiler, "-I", folder, *flags, "-fsyntax-only", str(ROOT / source)],
                             capture_output=True, text=True, check=False)
    return run.stderr if run.returncode != 0 else ""


def files_of(folder: str, pattern: str) -> list[Path]:
    return sorted((ROOT / "fuzz" / folder).rglob(pattern))


class Layers(unittest.TestCase):
    def test_each_sees_only_those_below_it(self) -> None:
        for index, layer in enumerate(LAYERS):
            for other_index, other in enumerate(LAYERS):
                header = next((ROOT / "fuzz" / other).glob("*.h"))
                self.assertEqual(sees(layer, header), other_index <= index, (layer, other))

    def test_no_later_one_sees_into_an_adapter(self) -> None:
        folders = [path for path in (ROOT / "fuzz/compilers").iterdir() if path.is_dir()]
        for folder in [*folders, ROOT / "fuzz/languages/slang"]:
            for header in list(folder.glob("*.h"))[:1]:
                self.assertTrue(sees("compilers", header), header)
                self.assertFalse(sees("check", header) or sees("campaign", header), header)

    def test_no_later_one_names_a_compiler_or_its_language(self) -> None:
        name = re.compile(r"slang|glsl|spirv.?(opt|cross)|Builtin|\"builtin\"|\"command\"", re.I)
        for layer in LAYERS[LAYERS.index("check"):]:
            for path in files_of(layer, "*.h") + files_of(layer, "*.cpp"):
                # An input's built-in variables have nothing to do with the built-in passes.
                if path.name != "input_keys.cpp":
                    self.assertIsNone(name.search(re.sub("//.*", "", path.read_text())), path)

    def test_the_manuals_compiler_builds_in_its_layer(self) -> None:
        source = str(ROOT / "tests/build/mytool.cpp")
        subprocess.run([*compiler_of("compilers"), "-fsyntax-only", source], check=True)


class Tables(unittest.TestCase):
    def test_a_reason_needs_a_sentence_and_a_name_of_its_own(self) -> None:
        def errors(row: str) -> str:
            return errors_with_row("oracle", "oracle/reasons.def", row, "oracle/reason.cpp")

        self.assertEqual(errors('REASON(Fresh, "fresh", "it is new")'), "")
        for row in ['REASON(Fresh, "fresh", "")', 'REASON(Fresh, "killed", "it is new")']:
            self.assertIn("each reason needs", errors(row))

    def test_the_manual_has_every_reason(self) -> None:
        manual = "".join(page.read_text() for page in (ROOT / "docs").glob("*.md"))
        names = re.findall(r'^REASON\(\w+, "(.*?)"', (ROOT / "oracle/reasons.def").read_text(), re.M)
        self.assertEqual([name for name in names if f"`{name}`" not in manual], [])

    def test_an_opcode_needs_a_meaning(self) -> None:
        row = 'OP(Fresh, "fresh", 1, 1, Value, Pure)'
        for target, source in [("ir", "ir/verify/operations.cpp"),
                               ("oracle", "oracle/interpreter/translate_values.cpp"),
                               ("oracle", "oracle/prover/symbolic/opcodes.cpp")]:
            self.assertIn("Fresh", errors_with_row(target, "ir/opcodes.def", row, source), source)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
