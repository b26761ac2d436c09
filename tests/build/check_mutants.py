"""Checks the mechanical mutants that scripts/planted-faults makes."""

import importlib
import sys
import tempfile
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "scripts"))
mutants = importlib.import_module("mutants")
planting = importlib.import_module("planting")


def mutated(kind: str, code: str) -> list[str]:
    return [code[: it.start] + it.text + code[it.end :] for it in mutants.KINDS[kind](code)]


class Mutants(unittest.TestCase):
    def test_a_guard_is_an_if_that_only_leaves(self) -> None:
        self.assertEqual(mutated("guard", "if (f(a)) return; if (b) go();"),
                         ["if (f(a)) if (false) return; if (b) go();"])

    def test_a_templates_brackets_and_a_reference_are_no_operators(self) -> None:
        self.assertEqual(mutated("comparison", "get<int>(a) < b->c"), ["get<int>(a) <= b->c"])
        self.assertEqual(mutated("connective", "T&& a = b &&\n c"), ["T&& a = b ||\n c"])

    def test_a_statement_goes_whole_and_a_declaration_stays(self) -> None:
        code = "{\n  int a = f(1,\n    g(2));\n  b.add(a,\n    [] { return; });\n  return b;\n}"
        self.assertEqual(mutated("statement", code),
                         ["{\n  int a = f(1,\n    g(2));\n  ;\n  return b;\n}"])

    def test_a_seed_gives_its_own_patches_of_every_kind_and_they_apply(self) -> None:
        first = mutants.mutants_in_order(1)[:8]
        self.assertEqual(first, mutants.mutants_in_order(1)[:8])
        self.assertNotEqual(first, mutants.mutants_in_order(2)[:8])
        self.assertEqual({it.kind for it in first}, set(mutants.KINDS))
        with tempfile.TemporaryDirectory() as scratch:
            for mutant in first:
                planting.Fault.read(mutant.write_patch(Path(scratch))).apply_to_copies(Path(scratch))
                self.assertNotEqual((Path(scratch) / mutant.source).read_text(),
                                    (planting.ROOT / mutant.source).read_text())


if __name__ == "__main__":
    unittest.main()
