"""docalc on large tables in DuckDB, PostgreSQL and Trino, beside the engine's own GROUP BY. Times are by the clock."""

import argparse
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import servers
from harness import DOCALC, Run, duration, run, table

COLUMNS = "region INTEGER, sex INTEGER, x INTEGER, y INTEGER, age DOUBLE PRECISION, gain DOUBLE PRECISION"
ROWS = """SELECT region, sex, x, (random() < 0.2 + 0.3 * x + 0.05 * region)::INTEGER AS y, age,
  round(2 * x + age / 10 + region + 3 * random(), 4) AS gain
FROM (SELECT *, (random() < 0.1 + 0.08 * region + 0.1 * sex + age / 500)::INTEGER AS x
  FROM (SELECT floor(random() * 6)::INTEGER AS region, floor(random() * 2)::INTEGER AS sex,
    round(20 + 60 * random(), 2) AS age FROM range({rows})))"""
COUNTS = "SELECT region, sex, x, y, count(*) FROM {} GROUP BY region, sex, x, y"
DISCRETE = "dag { {region sex} -> {x y}  x -> y }\nquery ATE(x, y)"
CONTINUOUS = "dag { {region sex age} -> {x gain}  x -> gain }\nquery ATE(x, gain)"
REPEATS = 5


def write_parquet(folder: Path, rows: int) -> Path:
    folder.mkdir()
    servers.duckdb(f"COPY ({ROWS.format(rows=rows)}) TO '{folder}/rows.parquet'")
    return folder / "rows.parquet"


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def measure(name: str, folder: Path, data: str, group_by: Callable[[], object], streams: bool) -> list[object]:
    """The engine's runs and docalc's take turns, after one of each to warm up."""

    def job(*words: object) -> Run:
        done = run([DOCALC, *words, "--data", data])
        assert done.code == 0, done
        return done

    pairs = [(seconds(group_by), job("eval", folder / "discrete.causal")) for _ in range(REPEATS + 1)][1:]
    own = statistics.median(own for own, _ in pairs)
    ours = statistics.median(done.wall_seconds for _, done in pairs)
    others = [job("estimate", folder / "discrete.causal"), job("discover")]
    others += [job("estimate", folder / "continuous.causal")] if streams else []
    cells = [f"{duration(done.wall_seconds)}, {done.peak_megabytes:.0f} MB" for done in others]
    memory = max(done.peak_megabytes for _, done in pairs)
    return [
        name,
        duration(own),
        f"{duration(ours)}, {memory:.0f} MB",
        f"{ours / own:.2f}",
        *cells,
        *[""] * (not streams),
    ]


def measurements(folder: Path, rows: int, engines: list[str], streams: bool) -> Iterator[list[object]]:
    (folder / "discrete.causal").write_text(DISCRETE)
    (folder / "continuous.causal").write_text(CONTINUOUS)
    file = write_parquet(folder / "study", rows)
    if "parquet" in engines:
        yield measure("Parquet", folder, str(file), lambda: servers.duckdb(COUNTS.format(f"'{file}'")), streams)
    if "postgresql" in engines:
        with servers.postgres() as server:
            servers.duckdb(f"COPY (FROM '{file}') TO '{folder}/rows.csv'")
            server.run(f"CREATE TABLE study ({COLUMNS})")
            server.run(f"\\copy study FROM '{folder}/rows.csv' CSV HEADER")
            server.run("VACUUM ANALYZE study")
            data = server.address + "#study"
            yield measure("PostgreSQL", folder, data, lambda: server.run(COUNTS.format("study")), streams)
    for nodes in (1, 2) if "trino" in engines else ():
        with servers.trino(nodes) as cluster:
            cluster.add_table("study", COLUMNS, file.parent)
            data = cluster.address + "#study"
            yield measure(f"Trino, {nodes}", folder, data, lambda: cluster.run(COUNTS.format("study")), streams)


def main() -> int:
    engines = ["parquet", "postgresql", "trino"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000_000)
    parser.add_argument("--engines", nargs="+", choices=engines, default=engines)
    parser.add_argument("--stream", action="store_true", help="also time an estimate that reads every row")
    options = parser.parse_args()
    header = ["Engine", "Its GROUP BY", "eval", "Ratio", "Discrete estimate", "PC", "Streamed estimate"]
    with tempfile.TemporaryDirectory() as folder:
        table(header, measurements(Path(folder), options.rows, options.engines, options.stream))
    return 0


if __name__ == "__main__":
    sys.exit(main())
