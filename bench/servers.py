"""Real engines on this machine's loopback interface, for the tests and the benchmarks."""

import ctypes
import hashlib
import json
import os
import secrets
import shutil
import socket
import subprocess
import tempfile
import time
import urllib.request
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
TOOLS = ROOT / "build-tools"
TRINO = TOOLS / "opt/trino-server"
HTTP = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def duckdb(sql: str, file: Path | None = None) -> None:
    """Runs statements in the library that docalc itself loads."""
    library = ctypes.CDLL(str(ROOT / "build-duckdb/libduckdb.so"))
    library.duckdb_result_error.restype = ctypes.c_char_p
    database, connection, result = ctypes.c_void_p(), ctypes.c_void_p(), ctypes.create_string_buffer(64)
    library.duckdb_open(file and bytes(file), ctypes.byref(database))
    library.duckdb_connect(database, ctypes.byref(connection))
    fault = library.duckdb_query(connection, sql.encode(), result) and library.duckdb_result_error(result)
    library.duckdb_destroy_result(result)
    library.duckdb_disconnect(ctypes.byref(connection))
    library.duckdb_close(ctypes.byref(database))
    if fault:
        raise RuntimeError(fault.decode())


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def wait_until(is_so: Callable[[], object], seconds: float = 300) -> None:
    deadline = time.monotonic() + seconds
    while not is_so():
        if time.monotonic() > deadline:
            raise TimeoutError(is_so)
        time.sleep(0.05)


def make_certificate(folder: Path) -> Path:
    """One for the name localhost, which is its own authority. Its key is beside it."""
    command = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -addext subjectAltName=DNS:localhost"
    files = ["-keyout", "server.key", "-out", "server.crt"]
    subprocess.run([*command.split(), *files], cwd=folder, check=True, capture_output=True)
    return folder / "server.crt"


@dataclass
class Postgres:
    """The user `owner` needs no password. All others do."""

    port: int
    certificate: Path

    @property
    def address(self) -> str:
        return f"postgresql://owner@127.0.0.1:{self.port}/postgres"

    def run(self, sql: str, rows: str = "") -> str:
        command = ["psql", "-XAtq", "-v", "ON_ERROR_STOP=1", self.address, "-c", sql]
        return subprocess.run(command, input=rows, stdout=subprocess.PIPE, text=True, check=True).stdout.strip()


@contextmanager
def postgres() -> Iterator[Postgres]:
    programs = max(Path("/usr/lib/postgresql").glob("*/bin"))
    user = "nobody" if os.geteuid() == 0 else None  # It will not run as root.
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        server = Postgres(free_port(), make_certificate(folder))
        (folder / "hba").write_text("host all owner 127.0.0.1/32 trust\nhost all all 127.0.0.1/32 scram-sha-256\n")
        if user:
            for path in folder, *folder.iterdir():
                shutil.chown(path, user)

        def call(program: str, *words: str) -> None:
            command = [str(programs / program), "-D", "data", *words]
            subprocess.run(command, cwd=folder, user=user, check=True, stdout=subprocess.DEVNULL)

        call("initdb", "-U", "owner", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
        settings = {
            "listen_addresses": "127.0.0.1",
            "port": server.port,
            "unix_socket_directories": folder,
            "hba_file": folder / "hba",
            "ssl": "on",
            "ssl_cert_file": server.certificate,
            "ssl_key_file": folder / "server.key",
            "fsync": "off",
        }
        call("pg_ctl", "-l", "log", "-o", " ".join(f"-c {key}={value}" for key, value in settings.items()), "start")
        try:
            yield server
        finally:
            call("pg_ctl", "-m", "immediate", "stop")


@dataclass
class Trino:
    """Its catalog `hive` has a schema `study`. Over HTTPS, the user `ann` needs the password."""

    port: int
    secure_port: int
    certificate: Path
    password: str
    processes: list[subprocess.Popen[bytes]]

    @property
    def address(self) -> str:
        return f"trino://ann@127.0.0.1:{self.port}/hive/study"

    def run(self, sql: str) -> list[list[Any]]:
        headers = {"X-Trino-User": "ann", "X-Trino-Catalog": "hive", "X-Trino-Schema": "study"}
        request = urllib.request.Request(f"http://127.0.0.1:{self.port}/v1/statement", sql.encode(), headers)
        rows: list[list[Any]] = []
        while True:
            with HTTP.open(request) as reply:
                page = json.load(reply)
            if "error" in page:
                raise RuntimeError(page["error"]["message"])
            rows += page.get("data", [])
            if "nextUri" not in page:
                return rows
            request = urllib.request.Request(page["nextUri"], headers=headers)

    def attempt(self, sql: str) -> list[list[Any]] | None:
        """A node takes some seconds to start, and some more until it is given work."""
        if any(process.poll() is not None for process in self.processes):
            raise ChildProcessError("a Trino node has stopped")
        try:
            return self.run(sql)
        except (OSError, RuntimeError):
            time.sleep(0.5)
            return None

    def add_table(self, name: str, columns: str, folder: Path) -> None:
        """Of the Parquet files in the folder."""
        self.run(f"CREATE TABLE {name} ({columns}) WITH (external_location = '{folder.as_uri()}', format = 'PARQUET')")
        wait_until(lambda: self.attempt(f"SELECT * FROM {name} LIMIT 1"))


def write_properties(path: Path, settings: Mapping[str, object]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{key}={value}\n" for key, value in settings.items()))


@contextmanager
def trino_node(folder: Path, settings: Mapping[str, object], quick_start: bool) -> Iterator[subprocess.Popen[bytes]]:
    write_properties(folder / "etc/config.properties", settings)
    hive = {"hive.metastore": "file", "hive.metastore.catalog.dir": (folder.parent / "tables").as_uri()}
    write_properties(folder / "etc/catalog/hive.properties", {"connector.name": "hive", **hive})
    (folder / "plugin").mkdir()
    for plugin in "hive", "password-authenticators":
        (folder / "plugin" / plugin).symlink_to(TRINO / "plugin" / plugin)
    command = [str(TOOLS / "bin/java"), "-Xmx3G", "-XX:+UseG1GC", "-Djdk.attach.allowAttachSelf=true"]
    command += ["-XX:TieredStopAtLevel=1", "-Xverify:none"] if quick_start else []
    command += ["-cp", f"{TRINO}/lib/*", "-Dconfig=etc/config.properties", "io.trino.server.TrinoServer"]
    with (folder / "log").open("w") as log, subprocess.Popen(command, cwd=folder, stdout=log, stderr=log) as process:
        try:
            yield process
        finally:
            if process.poll() is not None:
                print((folder / "log").read_text()[-4000:])
            process.kill()


@contextmanager
def trino(nodes: int, coordinator_works: bool = True, quick_start: bool = False) -> Iterator[Trino]:
    """A coordinator, and the other nodes as workers."""
    with tempfile.TemporaryDirectory() as name, ExitStack() as running:
        folder = Path(name)
        server = Trino(free_port(), free_port(), make_certificate(folder), secrets.token_hex(8), [])
        (folder / "server.pem").write_text(server.certificate.read_text() + (folder / "server.key").read_text())
        digest = hashlib.pbkdf2_hmac("sha1", server.password.encode(), b"salt", 1000)
        (folder / "passwords").write_text(f"ann:1000:{b'salt'.hex()}:{digest.hex()}\n")
        write_properties(
            folder / "0/etc/password-authenticator.properties",
            {"password-authenticator.name": "file", "file.password-file": folder / "passwords"},
        )
        common = {
            "node.environment": "test",
            "node.bind-ip": "127.0.0.1",
            "node.internal-address": "127.0.0.1",
            "discovery.uri": f"http://127.0.0.1:{server.port}",
            "internal-communication.shared-secret": secrets.token_hex(32),
            "http-server.log.enabled": "false",
        }
        coordinator = {
            "node-scheduler.include-coordinator": str(coordinator_works).lower(),
            "http-server.http.port": server.port,
            "http-server.https.enabled": "true",
            "http-server.https.port": server.secure_port,
            "http-server.https.keystore.path": folder / "server.pem",
            "http-server.authentication.type": "PASSWORD",
            "http-server.authentication.allow-insecure-over-http": "true",
        }
        for node in range(nodes):
            own = coordinator if node == 0 else {"coordinator": "false", "http-server.http.port": free_port()}
            server.processes.append(running.enter_context(trino_node(folder / str(node), common | own, quick_start)))
        wait_until(lambda: server.attempt("SELECT count(*) FROM system.runtime.nodes") == [[nodes]])
        server.run("CREATE SCHEMA study")
        yield server
