"""Runs the code of docs/r.md."""

import os
import re
import shutil
import subprocess
import unittest
from pathlib import Path

from program import DOCALC, ROOT, ProgramTest


class RTest(ProgramTest):
    def test_the_page_runs(self):
        if not shutil.which("Rscript") or subprocess.run(["Rscript", "-e", "library(jsonlite)"]).returncode:
            self.skipTest("needs R and jsonlite")
        code = "".join(re.findall(r"(?ms)^```r\n(.*?)^```", (ROOT / "docs" / "r.md").read_text()))
        script = self.write("page.R", code + "stopifnot(abs(result$estimate - 3) < 0.3)\n")
        path = f"{Path(DOCALC).parent}{os.pathsep}{os.environ['PATH']}"
        printed = subprocess.check_output(
            ["Rscript", script], cwd=self.folder, env=os.environ | {"PATH": path}, text=True
        )
        for expected in ("sum_{Age}", "total probability", '"invalid"', r"\begin{aligned}"):
            self.assertIn(expected, printed)


if __name__ == "__main__":
    unittest.main()
