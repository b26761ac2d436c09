#!/usr/bin/env python3
"""Shows that check_manual.py sees each kind of mistake. It takes the folder of passproof."""

import sys
import tempfile
import unittest
from pathlib import Path

from check_manual import mistakes_of

PROGRAMS = Path(sys.argv.pop()).resolve()


class CheckManual(unittest.TestCase):
    def mistakes(self, text: str) -> str:
        with tempfile.TemporaryDirectory() as folder:
            page = Path(folder) / "page.md"
            page.write_text(text)
            return "\n".join(mistake for _, mistake in mistakes_of(page, PROGRAMS, None))

    def test_a_right_page_passes(self) -> None:
        page = """# A `page`
[Here](#a-page), `fuzz --time 5`.
<!-- file: a.txt -->
```
hello there
```
```sh
mkdir inner && cd inner
export WORD=there
passproof check missing.ir \\
  # exits 2
```
```console
$ grep "$WORD" ../a.txt
hello ...
```
<!-- not run: it fails -->
```sh
false
```
"""
        self.assertEqual(self.mistakes(page), "")

    def test_each_mistake_is_seen(self) -> None:
        for page, complaint in [
            ("```sh\ntrue\npassproof check missing.ir\n```", "exited with 2"),
            ("```sh\ntrue  # exits 1\n```", "exited with 0"),
            ("```sh\npassproof fuzz --time 3600 -p no-such-pass\n```", "no-such-pass"),
            ("```sh\npassproof fuzz --time soon\n```", "exited with 2"),
            ("```console\n$ seq 2\n2\n1\n```", "did not print `1`"),
            ("```\npassproof opt --list\n```", "commands go in"),
            ("Use `passproof gate --time 5`.", "`gate` has no flag --time"),
            ("<!-- from: LICENSE -->\n```\nNo such words\n```", "no excerpt"),
            ("<!-- skip: this -->\n```sh\ntrue\n```", "no mark `skip`"),
            ("[Gone](gone.md)", "there is no gone.md"),
            ("[Gone](#gone)", "no heading #gone"),
        ]:
            with self.subTest(page):
                self.assertIn(complaint, self.mistakes(page))


if __name__ == "__main__":
    unittest.main()
