"""The wheel and the archive work on a system that has nothing but glibc, and Python for the wheel."""

import json
import subprocess
import tarfile
import tempfile
import unittest
from pathlib import Path

from bundle import SYSTEM, is_bundled, needed_by, package_of

ROOT = Path(__file__).resolve().parents[1]
PACKAGES = ROOT / "build-packages"
PYTHON = Path("/usr/bin/python3").resolve()
GLIBC = needed_by([ROOT / "build-duckdb/libduckdb.so"])
JOBS = [
    ["derive", "examples/smoking.causal"],
    ["graph", "draw", "examples/fitness.causal"],
    ["graph", "draw", "placed.causal"],
    ["estimate", "effect.causal", "--data", "examples/fitness.csv"],
    ["discover", "--data", "fitness.parquet"],
    ["discover", "--data", "fitness.dta"],
    ["discover", "--data", "fitness.xlsx"],
    ["discover", "--data", "fitness.csv.gz"],
]
WRITE_DATA = """
import pandas, servers
frame = pandas.read_csv("examples/fitness.csv")
frame.to_stata("fitness.dta", write_index=False)
frame.to_excel("fitness.xlsx", index=False)
frame.to_csv("fitness.csv.gz", index=False)
servers.duckdb("COPY (FROM 'examples/fitness.csv') TO 'fitness.parquet'")
"""


class PackagesTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.visible = [*GLIBC, SYSTEM / "gconv", ROOT / "examples"]
        (self.folder / "examples").symlink_to(ROOT / "examples")
        (self.folder / "placed.causal").write_text('dag { X [pos="0,0"] Y [pos="2,0"] Z [pos="1,0"] X -> {Y Z W} }')
        (self.folder / "effect.causal").write_text(
            "dag { Age -> {Exercise Pressure}  Exercise -> Pressure }\nquery E[Pressure | do(Exercise=5)]"
        )
        subprocess.run([PYTHON, "-Bc", WRITE_DATA], cwd=self.folder, env={"PYTHONPATH": ROOT / "bench"}, check=True)

    def call(self, *words, code=0):
        done = subprocess.run(words, cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(done.returncode, code, done.stderr)
        return done.stdout + done.stderr

    def alone(self, *words, code=0):
        """Runs a command that sees only the scratch folder and the `visible` files, and has no network."""
        binds = [word for path in self.visible for word in ("--ro-bind", path, path)]
        own = ["--bind", self.folder, self.folder, "--proc", "/proc", "--dev", "/dev", "--dir", "/tmp"]
        return self.call("bwrap", "--unshare-net", "--clearenv", *binds, *own, *words, code=code)

    def check_program(self, program):
        """A picture without Graphviz would be laid out otherwise."""
        for job in JOBS:
            with self.subTest(job):
                self.assertEqual(self.alone(program, *job), self.call(ROOT / "build/docalc", *job))
        self.assertIn("libpq5", self.alone(program, "discover", "--data", "postgresql://localhost/none", code=2))

    def check_licences(self, libraries, licences):
        """auditwheel puts a hash into the name of a library."""
        names = {path.name.split(".so")[0].split("-")[0] for path in libraries} - {"libduckdb"}
        self.assertIn("libgmp", names)
        for name in names:
            owners = {package_of(path) for path in SYSTEM.rglob(f"{name}[.-]*") if ".so." in path.name}
            self.assertTrue(any((licences / f"{owner}.txt").exists() for owner in owners), name)

    def test_the_archive(self):
        self.assertFalse(any(map(is_bundled, GLIBC)))
        with tarfile.open(next(PACKAGES.glob("docalc-*-linux-*.tar.gz"))) as archive:
            archive.extractall(self.folder / "first")
        prefix = next((self.folder / "first").iterdir()).rename(self.folder / "some where")
        self.check_program(prefix / "bin/docalc")
        self.check_licences(prefix.rglob("lib*.so*"), prefix / "share/doc/docalc/licences")

    def test_the_wheel(self):
        wheel = next(PACKAGES.glob("docalc-*manylinux*.whl"))
        library = Path("/usr/lib") / PYTHON.name
        own = needed_by([PYTHON, *(library / "lib-dynload").glob("*.so")]) - GLIBC
        self.visible += [wheel, PYTHON, library, "/usr/share/python-wheels", *own]
        self.alone(PYTHON, "-m", "venv", "venv")
        self.alone("venv/bin/python", "-m", "pip", "install", "--no-index", wheel)
        self.check_program("venv/bin/docalc")
        calls = """import docalc, json
print(json.dumps([docalc.derive("examples/smoking.causal").render("text"),
    docalc.graph.draw("examples/fitness.causal").render("svg"),
    docalc.estimate("effect.causal", data="fitness.parquet").estimate]))"""
        proof, picture, estimate = json.loads(self.alone("venv/bin/python", "-c", calls))
        self.assertEqual([proof, picture], [self.call(ROOT / "build/docalc", *job) for job in JOBS[:2]])
        self.assertEqual(
            estimate, json.loads(self.call(ROOT / "build/docalc", *JOBS[3], "--format", "json"))["estimate"]
        )
        (site,) = self.folder.glob("venv/lib/*/site-packages")
        self.check_licences(site.rglob("lib*.so*"), next(site.glob("docalc-*.dist-info/licenses/bundled")))


if __name__ == "__main__":
    unittest.main()
