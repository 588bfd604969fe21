"""The libraries that are loaded on first use, when they are missing or lack a function."""

import os
import subprocess
import unittest
import unittest.mock

from program import ProgramTest
from test_estimate import BACK_DOOR, confounded, rows

GRAPHVIZ = ["libgvc.so.6", "libgvc.so.7"]
XGBOOST = ["libxgboost.so.3", "libxgboost.so.0", "libxgboost.so"]
# All that docalc calls, but for the growing of a tree.
XGBOOST_CALLS = [
    "XGBGetLastError",
    "XGDMatrixCreateFromMat_omp",
    "XGDMatrixFree",
    "XGBoosterCreate",
    "XGBoosterFree",
    "XGBoosterSetParam",
    "XGBoosterPredictFromDMatrix",
]


class LibrariesTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.enterContext(unittest.mock.patch.dict(os.environ, LD_LIBRARY_PATH=str(self.folder)))
        self.write("q.causal", BACK_DOOR)
        self.write("d.csv", rows("Z,X,Y", confounded))

    def hide(self, files):
        for name in files:
            self.write(name, "no library")

    def stub(self, files, functions):
        """Puts a library in their place whose functions do nothing and report success."""
        source = "".join(f'extern "C" int {name}() {{ return 0; }}\n' for name in functions)
        command = ["c++", "-shared", "-fPIC", "-x", "c++", "-", "-o", self.folder / files[0]]
        subprocess.run(command, input=source, text=True, check=True)

    def estimate(self, *options, code=0):
        return self.run_docalc("estimate", "q.causal", "--data", "d.csv", *options, code=code)

    def test_without_xgboost_other_methods_work(self):
        self.hide(XGBOOST)
        self.assertIn("libxgboost0", self.estimate(code=2).stderr)
        self.assertIn("400", self.estimate("--method", "aipw").stdout)

    def test_a_function_that_xgboost_lacks_is_named(self):
        for missing in XGBOOST_CALLS:
            with self.subTest(missing):
                self.stub(XGBOOST, set(XGBOOST_CALLS) - {missing})
                self.assertIn(f"libxgboost.so.3 has no function {missing}", self.estimate(code=2).stderr)
        self.stub(XGBOOST, XGBOOST_CALLS)
        self.assertIn("has no function XGBoosterBoostOneIter", self.estimate(code=2).stderr)

    def test_a_reader_names_the_package_that_it_lacks(self):
        for data, library, package in [
            (self.write("d.dta", ""), "libreadstat.so.1", "libreadstat1"),
            (self.write("d.gz", ""), "libz.so.1", "zlib1g"),
            ("postgresql://127.0.0.1:1/none", "libpq.so.5", "libpq5"),
            ("trino://ann@127.0.0.1:1/none", "libcurl.so.4", "libcurl4"),
        ]:
            self.hide([library])
            self.assertIn(package, self.run_docalc("eval", "q.causal", "--data", data, code=2).stderr)

    def test_without_graphviz_a_picture_is_still_drawn(self):
        self.hide(GRAPHVIZ)
        self.assertEqual(self.run_docalc("graph", "draw", "q.causal").stdout.count('class="node"'), 3)

    def test_a_function_that_graphviz_lacks_is_named(self):
        self.stub(GRAPHVIZ, ["gvContext"])
        self.assertIn("has no function agmemread", self.run_docalc("graph", "draw", "q.causal", code=2).stderr)


if __name__ == "__main__":
    unittest.main()
