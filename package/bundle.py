"""Gathers the libraries that docalc needs, so that a package works where Debian's packages are not installed."""

import re
import shutil
import subprocess
import sysconfig
from collections.abc import Iterable
from pathlib import Path

SYSTEM = Path("/usr/lib") / str(sysconfig.get_config_var("MULTIARCH") or "x86_64-linux-gnu")
EVERYWHERE = re.compile(r"(ld-linux.*|lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+))\.so\.\d+")
"""Every system with glibc has these, and a copy would do harm."""

LOADED = ["libexpat.so.1", "libgvc.so.6", "libreadstat.so.1", "libxgboost.so.0", "libz.so.1", "libzip.so.4"]
"""docalc loads these on first use. libpq and libcurl are left to the system, which keeps their encryption current."""
LOADED += ["libglib-2.0.so.0", "libgts-0.7.so.5", "libpcre2-8.so.0"]  # For neato. auditwheel would leave GLib out.
PLUGINS = [f"libgvplugin_{name}.so.6" for name in ("core", "dot_layout", "neato_layout")]
HEADERS = ["CLI/CLI.hpp", "boost/version.hpp", "eigen3/Eigen/Core", "fast_float/fast_float.h", "nlohmann/json.hpp"]
"""One file of each library that is compiled in."""


def output_of(*words: object) -> str:
    return subprocess.run(list(map(str, words)), check=True, stdout=subprocess.PIPE, text=True).stdout


def needed_by(files: Iterable[Path]) -> set[Path]:
    """All the libraries that the files need, directly or not."""
    return {Path(path) for file in files for path in re.findall(r"(/\S+) \(0x", output_of("ldd", file))}


def is_bundled(library: Path) -> bool:
    return not EVERYWHERE.fullmatch(library.name)


def look_in(file: Path, *folders: str) -> None:
    """Has a program or a library look for others in these folders, which are relative to its own."""
    output_of("patchelf", "--set-rpath", ":".join(f"$ORIGIN/{folder}" for folder in folders), file)


def add_libraries(folder: Path, libraries: Iterable[Path]) -> None:
    for library in libraries:
        look_in(Path(shutil.copy(library, folder)), ".")


def add_loaded_libraries(folder: Path) -> list[Path]:
    """Returns the originals. Graphviz looks for its plugins, and for their list, beside its library."""
    (folder / "graphviz").mkdir(parents=True)
    libraries = [SYSTEM / name for name in LOADED]
    add_libraries(folder, libraries)
    plugins = [SYSTEM / "graphviz" / name for name in PLUGINS]
    for plugin in plugins:
        look_in(Path(shutil.copy(plugin, folder / "graphviz")), "..")
    (listing,) = (SYSTEM / "graphviz").glob("config6*")
    entries = re.findall(r"^((\S+) \w+ \{$.*?^\}\n)", listing.read_text(), re.MULTILINE | re.DOTALL)
    (folder / "graphviz" / listing.name).write_text("".join(entry for entry, name in entries if name in PLUGINS))
    return libraries + plugins


def package_of(file: Path) -> str:
    """dpkg may know a file of /usr/lib by its name in /lib."""
    return output_of("dpkg-query", "--search", "*" + str(file.resolve()).removeprefix("/usr")).split(":")[0]


def add_licences(folder: Path, libraries: Iterable[Path], more_headers: Iterable[str] = ()) -> None:
    """Of the libraries, of all that they need, and of what is compiled in."""
    files = [*filter(is_bundled, libraries), *(Path("/usr/include") / name for name in [*HEADERS, *more_headers])]
    packages = sorted(set(map(package_of, files)))
    folder.mkdir(parents=True, exist_ok=True)
    for package in packages:
        text = (Path("/usr/share/doc") / package / "copyright").read_text()
        (folder / f"{package}.txt").write_text(text)
        for common in Path("/usr/share/common-licenses").iterdir():
            if f"common-licenses/{common.name}" in text:
                shutil.copy(common, folder)
    sources = output_of(
        "dpkg-query", "--show", "--showformat=${Package}: ${source:Package}=${source:Version}\n", *packages
    )
    (folder / "README.txt").write_text(
        "docalc comes with DuckDB, whose licence is beside its library, and with these packages of Debian.\n"
        "Their code is unchanged, and you may replace any library with your own build of it.\n"
        "`apt-get source` gives the source of each, by the name after the colon.\n\n" + sources
    )
