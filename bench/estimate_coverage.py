"""Bias and coverage of each estimator, in seeded designs whose true effect is known.

Usage: estimate_coverage.py [SAMPLES] [WORD], for the designs whose names have the word.
"""

import subprocess
import sys

from harness import BUILD

if __name__ == "__main__":
    sys.exit(subprocess.run([BUILD / "bench" / "estimate_coverage_bench", *sys.argv[1:]], check=False).returncode)
