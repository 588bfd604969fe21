"""A real Trino cluster, whose worker does all the work, gives the answers of the CSV file."""

import sys
import tempfile
import unittest
from pathlib import Path

from engine_checks import ODD_VIEW, EngineChecks
from study import COLUMNS, FROM_COUNTS, StudyTest, as_csv, study_rows

from servers import TRINO, duckdb, trino  # isort: skip


class TrinoTest(EngineChecks, StudyTest):
    @classmethod
    def setUpClass(cls):
        cls.server = cls.enterClassContext(trino(2, coordinator_works=False, quick_start=True))
        folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        for table, rows in ("study", study_rows()), ("large", study_rows(12_000)):
            (folder / "rows.csv").write_text(as_csv(rows))
            (folder / table).mkdir()
            parts = (f"COPY (FROM t WHERE Offer = {part}) TO '{folder}/{table}/{part}.parquet'" for part in range(2))
            duckdb(f"CREATE TABLE t ({COLUMNS}); COPY t FROM '{folder}/rows.csv' (HEADER); {'; '.join(parts)}")
            cls.server.add_table(table, COLUMNS, folder / table)
        cls.server.run(ODD_VIEW)
        cls.server.run("CREATE VIEW slow AS SELECT a.X, b.Y FROM large a, large b, large c WHERE a.Age < b.Age + c.Age")

    def slow_queries(self):
        running = "state = 'RUNNING' AND source = 'docalc' AND query LIKE '%slow%GROUP BY%'"
        return [query for (query,) in self.server.run(f"SELECT query_id FROM system.runtime.queries WHERE {running}")]

    def end_query(self, query):
        self.server.run(f"CALL system.runtime.kill_query('{query}', 'Enough')")

    def test_a_password_goes_only_to_a_verified_server(self):
        address = f"trino://ann@localhost:{self.server.secure_port}/hive/study#study"
        with self.environment(TRINO_PASSWORD=self.server.password):
            self.assertIn("certificate", self.refusal(address))
            with self.environment(SSL_CERT_FILE=str(self.server.certificate)):
                self.assert_same_answers(address, jobs=FROM_COUNTS[:1])
                self.assertIn("certificate", self.refusal(address.replace("localhost", "127.0.0.1")))
                refusal = self.refusal(address.replace("@", ":s3cret@"))
        self.assertIn("TRINO_PASSWORD", refusal)
        self.assertNotIn("s3cret", refusal)


if __name__ == "__main__":
    if not TRINO.exists():
        print("Skipped: Trino comes through micromamba, which is not installed.")
        sys.exit(77)
    unittest.main()
