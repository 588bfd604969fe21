"""What every server must do. The classes of test_postgresql and test_trino run these."""

import json
import os
import signal
import subprocess
import unittest.mock

from program import DOCALC
from study import DISCRETE, FROM_COUNTS, FROM_MOMENTS, GRAPH

from servers import wait_until  # isort: skip

ODD_TABLE = 'odd "name"; --'
ODD_VIEW = '''CREATE VIEW "odd ""name""; --" AS SELECT Region, X AS "x'); drop ""it""", Y FROM study'''


class EngineChecks:
    """`server` has the tables `study` and ODD_TABLE, and `slow`, which takes minutes to count."""

    def environment(self, **variables):
        return unittest.mock.patch.dict(os.environ, variables)

    def start_slow_job(self):
        words = ["eval", self.write("q.causal", "dag { X -> Y }\nquery ATE(X, Y)"), "--table", "slow", "-o", "out.txt"]
        command = [DOCALC, *words, "--data", self.server.address]
        # A program that a shell starts in the background would ignore Ctrl-C.
        heeding = ["env", "--default-signal=INT", *command]
        process = self.enterContext(subprocess.Popen(heeding, cwd=self.folder, stderr=subprocess.PIPE, text=True))
        self.addCleanup(process.kill)
        wait_until(self.slow_queries)
        return process

    def test_the_answers_are_those_of_the_csv_file(self):
        self.assert_same_answers(self.server.address, "--table", "study")

    def test_no_row_leaves_the_engine(self):
        for job in FROM_COUNTS + FROM_MOMENTS:
            statements = self.run_job(job, self.server.address + "#study", "--explain").stderr.splitlines()
            self.assertIn('SELECT * FROM "study" LIMIT 0;', statements[0])
            for statement in statements[1:]:
                self.assertRegex(statement, r"^SELECT .*count\(")
                if "--cut" in job:
                    self.assertNotRegex(statement, r'(?i)"age",|"gain"')

    def test_a_sample_is_drawn_there_and_the_rest_is_streamed(self):
        job = ("estimate", GRAPH, "--query", "ATE(X, Gain)")
        whole = json.loads(self.run_job(job, self.server.address + "#large").stdout)
        runs = [self.run_job(job, self.server.address + "#large", "--hold", "4000", "--explain") for _ in range(2)]
        self.assertEqual(runs[0].stdout, runs[1].stdout)
        self.assertIn("luck", runs[0].stderr)
        streamed = json.loads(runs[0].stdout)
        self.assertEqual(streamed["rows_used"], whole["rows_used"])
        self.assertAlmostEqual(streamed["estimate"], whole["estimate"], delta=whole["std_error"])

    def test_names_stay_text(self):
        name = r'''"x'); drop \"it\""'''
        job = ("eval", DISCRETE.replace("X", name), "--query", f"ATE({name}, Y)")
        found = json.loads(self.run_job(job, self.server.address, "--table", ODD_TABLE).stdout)
        wanted = json.loads(self.run_job(("eval", DISCRETE, "--query", "ATE(X, Y)"), "study.csv").stdout)
        self.assertEqual(found["rows"], wanted["rows"])

    def test_an_engines_error_is_passed_on(self):
        self.assertIn("does not exist", self.refusal(self.server.address, "--table", "absent"))
        self.assertIn('"study"', self.refusal(self.server.address))

    def test_a_query_file_needs_leave_to_use_an_address(self):
        address = self.server.address
        self.write("q.causal", f'{DISCRETE}\nknown P(Region, X, Y) from "{address}#study"\nquery ATE(X, Y)')
        for options in (), ("--allow", address[:-1]), ("--allow", address + "#other"):
            self.assertIn(f"--allow {address}", self.run_docalc("eval", "q.causal", *options, code=2).stderr)
        self.assertIn("rows used", self.run_docalc("eval", "q.causal", "--allow", address).stdout)

    def test_ctrl_c_cancels_the_statement(self):
        process = self.start_slow_job()
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(60), -signal.SIGINT)
        wait_until(lambda: not self.slow_queries(), 20)
        self.assertEqual([path.name for path in self.folder.iterdir() if "out" in path.name], [])

    def test_a_statement_that_is_ended_gives_no_answer(self):
        process = self.start_slow_job()
        self.end_query(self.slow_queries()[0])
        self.assertIn("cannot read", process.communicate(timeout=60)[1])
        self.assertEqual(process.returncode, 2)
        self.assertFalse((self.folder / "out.txt").exists())
