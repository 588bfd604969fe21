"""What is installed or packaged works outside the checkout."""

import subprocess
import unittest
from pathlib import Path

from program import DOCALC, ROOT, ProgramTest

BUILD = Path(DOCALC).parent


class PackageTest(ProgramTest):
    def call(self, *words):
        done = subprocess.run(words, cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def check_prefix(self, prefix):
        output = self.call(prefix / "bin/docalc", "derive", prefix / "share/doc/docalc/examples/smoking.causal")
        self.assertIn("front-door formula", output)
        done = subprocess.run(
            [prefix / "bin/docalc", "discover", "--data", self.folder / self.write("no.parquet", "")],
            capture_output=True,
        )
        self.assertIn(b"too small to be a Parquet file", done.stderr)

    def test_install_and_find_package(self):
        prefix = self.folder / "prefix"
        self.call("cmake", "--install", BUILD, "--prefix", prefix)
        self.check_prefix(prefix)
        self.call("cmake", "-S", ROOT / "examples/library", "-B", "user", "-GNinja", f"-DCMAKE_PREFIX_PATH={prefix}")
        self.call("cmake", "--build", "user")
        self.assertIn("front-door formula", self.call("user/front_door"))

    def test_debian_package(self):
        self.call("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.folder)
        (package,) = self.folder.glob("docalc_*.deb")
        self.assertIn("libgmp10", self.call("dpkg-deb", "--field", package, "Depends"))
        self.call("dpkg-deb", "--extract", package, "root")
        self.check_prefix(self.folder / "root/usr")


if __name__ == "__main__":
    unittest.main()
