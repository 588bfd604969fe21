"""Makes the wheel and the archive. scripts/package runs it, with the tools that it needs."""

import argparse
import shutil
import sys
import tarfile
import tempfile
import tomllib
from pathlib import Path
from platform import machine

from bundle import add_libraries, add_licences, add_loaded_libraries, is_bundled, look_in, needed_by, output_of

ROOT = Path(__file__).resolve().parents[1]
VERSION = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]


def make_archive(work: Path, target: Path) -> None:
    prefix = work / f"docalc-{VERSION}"
    for component in "program", "manual":
        output_of("cmake", "--install", ROOT / "build", "--prefix", prefix, "--component", component, "--strip")
    program, folder = prefix / "bin/docalc", prefix / "lib/docalc"
    loaded = add_loaded_libraries(folder)
    needed = needed_by([program, *loaded])
    add_libraries(folder, filter(is_bundled, needed))
    look_in(program, "../lib/docalc")
    add_licences(prefix / "share/doc/docalc/licences", [*needed, *loaded])

    def without_owner(member: tarfile.TarInfo) -> tarfile.TarInfo:
        member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
        return member

    with tarfile.open(target / f"{prefix.name}-linux-{machine()}.tar.gz", "w:gz", compresslevel=6) as archive:
        archive.add(prefix, prefix.name, filter=without_owner)


def make_wheel(work: Path, target: Path) -> None:
    """auditwheel adds what the linker knows of, under names that cannot clash with another module's copies."""
    python = sys.executable
    output_of(python, "-m", "build", "--wheel", "--no-isolation", "--skip-dependency-check", "--outdir", work, ROOT)
    (plain,) = work.glob("*.whl")
    output_of(python, "-m", "wheel", "unpack", plain, "--dest", work)
    tree = work / f"docalc-{VERSION}"
    data, folder = tree / f"{tree.name}.data", tree / "docalc/lib"
    shutil.move(data / "data/lib/docalc", folder)
    loaded = add_loaded_libraries(folder)
    (module,) = (tree / "docalc").glob("_core*.so")
    program = data / "scripts/docalc"
    needed = needed_by([module, program, *loaded])
    look_in(module, "lib")
    look_in(program, "../docalc/lib")  # From the folder to which auditwheel moves it.
    add_licences(tree / f"{tree.name}.dist-info/licenses/bundled", [*needed, *loaded], ["pybind11/pybind11.h"])
    output_of(python, "-m", "wheel", "pack", tree, "--dest-dir", work)
    output_of(python, "-m", "auditwheel", "repair", plain, "--wheel-dir", target)


def main() -> None:
    makers = {"archive": make_archive, "wheel": make_wheel}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=makers)
    parser.add_argument("target", type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        makers[options.kind](Path(work), options.target)


if __name__ == "__main__":
    main()
