"""Runs the code of docs/r.md. r/test-install runs this again once it has installed the package."""

import os
import re
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

from program import DOCALC, ROOT, ProgramTest

sys.path.append(str(ROOT / "bench"))
from servers import duckdb

BLOCKS = re.findall(r"(?ms)^```r\n(.*?)^```", (ROOT / "docs" / "r.md").read_text())


class RTest(ProgramTest):
    def printed(self, code, needs="docalc"):
        if (
            not shutil.which("Rscript")
            or subprocess.run(["Rscript", "-e", f"library({needs})"], capture_output=True).returncode
        ):
            self.skipTest(f"needs R and its package {needs}")
        (self.folder / "examples").symlink_to(ROOT / "examples")
        path = f"{Path(DOCALC).parent}{os.pathsep}{os.environ['PATH']}"
        script = self.write("page.R", code)
        return subprocess.check_output(["Rscript", script], cwd=self.folder, env=os.environ | {"PATH": path}, text=True)

    def assert_runs_as_shown(self, blocks, needs):
        code = "".join(blocks)
        shown = re.findall(r"(?m)^#> (.*)", code)
        self.assertTrue(shown)
        self.assertEqual(self.printed(code, needs).splitlines(), shown)

    def test_the_recipe_that_calls_the_program(self):
        self.assert_runs_as_shown([block for block in BLOCKS if "system2" in block], "jsonlite")

    def test_the_package(self):
        self.assert_runs_as_shown([block for block in BLOCKS if "system2" not in block], "docalc")

    def test_parquet_with_its_statements_as_messages(self):
        rows = "SELECT range % 2 AS X, range % 4 // 3 AS Y FROM range(8)"
        duckdb(f"COPY ({rows}) TO '{self.folder}/t.parquet'", self.folder / "t.duckdb")
        printed = self.printed("""
            risk <- function() docalc::eval(Y ~ X, "P(Y=1 | do(X=1))", data = "t.parquet", explain = TRUE)$value
            cat(tryCatch(risk(), message = conditionMessage), suppressMessages(risk()))
        """)
        self.assertRegex(printed, r"(?s)^(SELECT|WITH) .*;\n 0\.5$")


if __name__ == "__main__":
    unittest.main()
