"""The manual's examples run, and print what it says. Its links lead somewhere.

In a `console` block, each `$ command` is followed by its output, where a line `...` stands for any lines.
In a `sh` block, each docalc command must be accepted.
"""

import os
import re
import subprocess
import unittest
from pathlib import Path

from program import DOCALC, ROOT, ProgramTest

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def examples(page):
    """Commands, each with its expected output or None."""
    for language, body in re.findall(r"^```(\w*)\n(.*?)^```$", page.read_text(), re.M | re.S):
        body = body.replace("\\\n", "") if language == "sh" else body
        if language == "console":
            yield from re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", body, re.M)
        elif language == "sh":
            yield from ((line, None) for line in body.splitlines() if line.startswith("docalc "))


def pattern_of(expected):
    lines = expected.strip("\n").splitlines()
    return "".join(r"(?:.*\n)*?" if line.strip() == "..." else re.escape(line.rstrip()) + r" *\n" for line in lines)


class DocsTest(ProgramTest):
    def test_examples(self):
        (self.folder / "examples").symlink_to(ROOT / "examples")
        environment = os.environ | {"PATH": f"{Path(DOCALC).parent}:{os.environ['PATH']}"}
        for page in PAGES:
            for command, expected in examples(page):
                with self.subTest(page=page.name, command=command):
                    done = subprocess.run(
                        ["bash", "-c", f"exec 2>&1; {command}"],
                        cwd=self.folder,
                        env=environment,
                        stdin=subprocess.DEVNULL,
                        capture_output=True,
                        text=True,
                    )
                    if expected:
                        self.assertTrue(re.fullmatch(pattern_of(expected), done.stdout.strip("\n") + "\n"), done.stdout)
                    else:
                        self.assertIn(done.returncode, (0, 1, 3), done.stdout)

    def test_links(self):
        for page in PAGES:
            prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(), flags=re.S)
            for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", prose):
                self.assertTrue((page.parent / target).exists(), f"{page.name} links to {target}")


if __name__ == "__main__":
    unittest.main()
