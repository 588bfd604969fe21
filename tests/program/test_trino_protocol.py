"""Faults that a real Trino cluster cannot be made to have on demand."""

import json
import threading
import unittest
from http.server import BaseHTTPRequestHandler, HTTPServer

from program import ProgramTest

COLUMNS = [{"name": name, "type": "bigint"} for name in ("x", "y", "n")]
PAGES = [[[0, 0, 3], [0, 1, 1]], [[1, 0, 1], [1, 1, 3]]]


class Coordinator(BaseHTTPRequestHandler):
    """It sends the counts on two pages. Before the second, it uses up the server's `faults`."""

    def reply(self, page, status=200, missing=0):
        body = page if isinstance(page, bytes) else json.dumps(page).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(body) + missing))
        self.end_headers()
        self.wfile.write(body)

    def link(self, path, host="127.0.0.1"):
        return f"http://{host}:{self.server.server_port}{path}"

    def do_POST(self):
        sql = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.seen.append(self.headers.get("Authorization", "POST"))
        if b"LIMIT 0" in sql or b"GROUP BY" not in sql:
            return self.reply({"columns": COLUMNS[:2], "stats": {"state": "FINISHED"}})
        self.reply({"nextUri": self.link("/0")})

    def do_GET(self):
        last = {"columns": COLUMNS, "data": PAGES[1], "stats": {"state": "FINISHED"}}
        if self.path == "/0":
            return self.reply({"columns": COLUMNS, "data": PAGES[0], "nextUri": self.link("/1")})
        match self.server.faults.pop(0) if self.server.faults else None:
            case int(status):
                self.reply(b"", status)
            case "cut":
                self.reply(b"{", missing=100)
            case "elsewhere":
                self.reply({"nextUri": self.link("/1", "localhost")})
            case page:
                self.reply(page or last)

    def do_DELETE(self):
        self.server.seen.append("DELETE")
        self.reply(b"", 204)

    def log_message(self, *_):
        pass


class ProtocolTest(ProgramTest):
    def ask(self, *faults, user="ann", settings="", code=2):
        self.server = self.enterContext(HTTPServer(("127.0.0.1", 0), Coordinator))
        self.server.faults, self.server.seen = list(faults), []
        threading.Thread(target=self.server.serve_forever, args=[0.01]).start()
        self.addCleanup(self.server.shutdown)
        address = f"trino://{user}@127.0.0.1:{self.server.server_port}/c/s{settings}#t"
        self.write("q.causal", "dag { X -> Y }\nquery ATE(X, Y)")
        done = self.run_docalc("eval", "q.causal", "--data", address, "--weight", "1", "--brief", code=code)
        return done.stdout if code == 0 else done.stderr

    def test_a_page_is_asked_for_again_and_counted_once(self):
        self.assertIn("1/2", self.ask(502, 503, "cut", 504, 429, code=0))

    def test_a_lost_connection_gives_no_count(self):
        self.assertIn("transfer closed", self.ask(*["cut"] * 8))
        self.assertIn("DELETE", self.server.seen)

    def test_other_faults_end_the_job(self):
        for fault, cause in [
            (500, "HTTP status 500"),
            (410, "HTTP status 410"),
            (302, "HTTP status 302"),
            (b"<html>", "not one of Trino's"),
            ({"error": {"message": "A worker died"}}, "A worker died"),
            ({"stats": {"state": "FAILED"}}, "did not finish"),
            ({"data": [[1]]}, "does not fit"),
            ("elsewhere", "sends the rest of its answer from http://localhost"),
        ]:
            with self.subTest(fault):
                self.assertIn(cause, self.ask(fault))

    def test_no_password_is_sent_unencrypted(self):
        self.ask(user="ann:s3cret", settings="?SSL=false", code=0)
        self.assertEqual(set(self.server.seen), {"POST"})

    def test_a_name_cannot_add_a_header(self):
        self.assertIn("is malformed", self.ask(user="ann%0D%0AX-Trino-Role%3Aadmin"))


if __name__ == "__main__":
    unittest.main()
