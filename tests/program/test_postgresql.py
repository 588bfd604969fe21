"""A real PostgreSQL server gives the answers of the CSV file."""

import unittest

from engine_checks import ODD_VIEW, EngineChecks
from study import COLUMNS, DISCRETE, FROM_COUNTS, StudyTest, as_csv, study_rows

from servers import postgres  # isort: skip

PASSWORD = "s3cret"


class PostgresTest(EngineChecks, StudyTest):
    @classmethod
    def setUpClass(cls):
        cls.server = cls.enterClassContext(postgres())
        for table, rows in ("study", study_rows()), ("large", study_rows(12_000)):
            cls.server.run(f"CREATE TABLE {table} ({COLUMNS}); COPY {table} FROM STDIN CSV HEADER", as_csv(rows))
        cls.server.run(ODD_VIEW)
        cls.server.run("CREATE VIEW slow AS SELECT X, Y FROM study WHERE pg_sleep(1 + X) IS NOT NULL")
        cls.server.run(f"CREATE USER ann PASSWORD '{PASSWORD}'; GRANT SELECT ON study TO ann")

    def slow_queries(self):
        return self.server.run("SELECT pid FROM pg_stat_activity WHERE wait_event = 'PgSleep'").split()

    def end_query(self, process):
        self.server.run(f"SELECT pg_terminate_backend({process})")

    def test_nothing_can_be_written(self):
        self.server.run("CREATE SEQUENCE visits; CREATE VIEW writes AS SELECT * FROM study WHERE nextval('visits') > 0")
        self.assertIn("read-only", self.refusal(self.server.address + "#writes"))

    def test_a_password_is_never_shown(self):
        address = self.server.address.replace("owner", "ann")
        self.assertIn("PGPASSWORD", self.refusal(address + "#study"))
        with self.environment(PGPASSWORD=PASSWORD):
            self.assert_same_answers(address + "#study", jobs=FROM_COUNTS[:1])
        (self.folder / self.write("pgpass", f"*:*:*:ann:{PASSWORD}\n")).chmod(0o600)
        with self.environment(PGPASSFILE=str(self.folder / "pgpass")):
            self.assert_same_answers(address + "#study", jobs=FROM_COUNTS[:1])

        def with_password(text):
            return address.replace("@", f":{text}@"), f"{address}?password={text}"

        self.write("q.causal", f"{DISCRETE}\nquery ATE(X, Y)")
        for secret in with_password(PASSWORD):
            for form in "json", "html":
                words = ["--data", secret, "--table", "study", "--explain", "--format", form]
                done = self.run_docalc("estimate", "q.causal", *words)
                self.assertNotIn(PASSWORD, done.stdout + done.stderr)
            self.write("from.causal", f'{DISCRETE}\nknown P(Region, X, Y) from "{secret}"\nquery ATE(X, Y)')
            self.assertNotIn(PASSWORD, self.run_docalc("derive", "from.causal", "--format", "proof").stdout)
            self.assertNotIn(PASSWORD, self.run_docalc("eval", "from.causal", code=2).stderr)
            allowed = ["estimate", "from.causal", "--allow", secret, "--table", "study", "--report"]
            self.assertIn(f"--allow '{address}'", self.run_docalc(*allowed).stdout.replace("\n", " "))
            self.assertNotIn(PASSWORD, self.run_docalc("eval", "q.causal", secret, code=2).stderr)
            self.assertNotIn(PASSWORD, self.refusal("jdbc:" + secret))
            self.write("slip.causal", f'{DISCRETE}\nknown P(Region, X, Y) from "{secret}" extra')
            self.assertNotIn(PASSWORD, self.run_docalc("derive", "slip.causal", code=2).stderr)
        for mark in "@/?#%: ":
            for secret in with_password(PASSWORD + mark + PASSWORD):
                for address in secret, secret.replace("postgresql", "mysql"):
                    self.assertNotIn(PASSWORD, self.refusal(address, "--table", "study"))

    def test_certificates_are_verified(self):
        secure = self.server.address + "?sslmode=require#study"
        named = secure.replace("@127.0.0.1", "@localhost")
        self.assertIn("certificate verify failed", self.refusal(named))
        with self.environment(PGSSLROOTCERT=str(self.server.certificate)):
            self.assertIn("does not match host name", self.refusal(secure))
            self.assert_same_answers(named, jobs=FROM_COUNTS[:1])
        # Any other host's name needs a certificate by default.
        elsewhere = self.server.address.replace("127.0.0.1", "db.invalid") + "?hostaddr=127.0.0.1"
        self.assertIn("certificate verify failed", self.refusal(elsewhere + "#study"))
        self.assert_same_answers(elsewhere + "&sslmode=disable#study", jobs=FROM_COUNTS[:1])


if __name__ == "__main__":
    unittest.main()
