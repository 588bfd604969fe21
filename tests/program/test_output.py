"""Whatever stops a command, a named output is whole or as it was, and the exit code says why."""

import os
import resource
import shutil
import signal
import subprocess
import time
import unittest

from program import DOCALC, ROOT, ProgramTest

# In each, the first word with a dot in it is a file that the command reads before it writes.
COMMANDS = [
    command.split()
    for command in [
        "derive smoking.causal",
        "check front_door.causal",
        "eval collider.causal",
        "simulate collider.causal",
        "bounds noncompliance.causal --data noncompliance.csv --weight count",
        "estimate exercise.causal --data exercise.csv --method regression",
        "discover --data fitness.csv",
        "graph test fitness.causal --data fitness.csv",
        "graph separated fitness.causal Age_||_Diet",
        "graph blanket fitness.causal Age",
        "graph relatives fitness.causal Age",
        "graph edit fitness.causal []",
        *(
            f"graph {verb} fitness.causal"
            for verb in "adjust convert draw equivalence frontdoor implies instruments outline paths project".split()
        ),
    ]
]
PRINTING = [*COMMANDS, ["exercise"], ["man"], ["completion", "bash"], ["--help"], ["derive", "--help"], ["--version"]]


def inputs(command):
    return [word for word in command if "." in word]


class OutputTest(ProgramTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(ROOT / "examples", self.folder, dirs_exist_ok=True)
        (self.folder / "out").mkdir()
        self.output = self.write("out/old", "old")

    def start(self, *words, **options):
        return subprocess.Popen([DOCALC, *words], cwd=self.folder, **{"stderr": subprocess.PIPE, **options})

    def drafts(self):
        return list(self.folder.rglob("*.part"))

    def assert_only_the_old_file(self):
        self.assertEqual([path.read_text() for path in (self.folder / "out").iterdir()], ["old"])

    def test_every_command_is_tried_here(self):
        def subcommands(*words):
            listing = self.run_docalc(*words, "--help").stdout.lower().split("subcommands:\n")[1].split("\n\n")[0]
            return {line.split()[0] for line in listing.splitlines() if line[2] != " "}

        self.assertLessEqual(subcommands(), {command[0] for command in PRINTING})
        self.assertEqual(subcommands("graph"), {command[1] for command in COMMANDS if command[0] == "graph"})

    def test_the_file_gets_what_would_be_printed(self):
        for command in COMMANDS:
            with self.subTest(command):
                self.assertEqual(self.run_docalc(*command, "-o", self.output).stdout, "")
                self.assertEqual((self.folder / self.output).read_text(), self.run_docalc(*command).stdout)
                self.assertEqual(self.drafts(), [])

    def test_bad_input_leaves_the_old_file(self):
        self.run_docalc("derive", "smoking.causal", "absent", "-o", self.output, code=2)
        self.assert_only_the_old_file()

    def test_a_failed_write_leaves_the_old_file(self):
        def little_room():
            resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10))

        for command in COMMANDS:
            with self.subTest(command), self.start(*command, "-o", self.output, preexec_fn=little_room) as run:
                self.assertEqual(run.wait(), 2)
                self.assertIn(b"cannot write", run.stderr.read())
                self.assert_only_the_old_file()

    def assert_stops(self, words, stop):
        def default_signal():
            signal.signal(stop, signal.SIG_DFL)
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

        with self.start(*words, "-o", self.output, stdin=subprocess.PIPE, preexec_fn=default_signal) as run:
            while not self.drafts() and run.poll() is None:
                time.sleep(0.005)
            run.send_signal(stop)
            self.assertEqual(run.wait(), -stop)
        self.assert_only_the_old_file()

    def test_an_interrupt_leaves_the_old_file(self):
        for command in COMMANDS:
            with self.subTest(command):
                self.assert_stops(["-" if word == inputs(command)[0] else word for word in command], signal.SIGINT)

    def test_a_signal_in_the_middle_of_writing_leaves_the_old_file(self):
        for stop in [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT, signal.SIGPIPE, signal.SIGXCPU]:
            with self.subTest(stop):
                self.assert_stops(["simulate", "collider.causal", "--rows", "1e9"], stop)

    def test_a_full_disk_is_reported(self):
        for command in [*PRINTING, *([*command, "-o", "/dev/full"] for command in COMMANDS)]:
            with self.subTest(command), open("/dev/full", "w") as full, self.start(*command, stdout=full) as run:
                self.assertEqual(run.wait(), 2)
                self.assertIn(b"cannot write", run.stderr.read())

    def test_a_closed_pipe_ends_it_quietly(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        for command in PRINTING:
            with self.subTest(command), self.start(*command, stdout=writer) as run:
                self.assertEqual((run.wait(), run.stderr.read()), (-signal.SIGPIPE, b""))

    def assert_protected(self, words, name, output=None):
        before = (self.folder / name).read_bytes()
        done = self.run_docalc(*words, "-o", output or f"./{name}", code=2)
        self.assertIn("would overwrite the input", done.stderr)
        self.assertEqual(((self.folder / name).read_bytes(), self.drafts()), (before, []))

    def test_no_input_is_overwritten(self):
        for command in [
            *COMMANDS,
            ["check", "front_door.causal", "--proof", "homework.tex"],
            ["eval", self.write("q.causal", "query P(Famous)"), "--model", "collider.causal"],
            ["eval", "noncompliance.causal", "--data", "noncompliance.csv"],
        ]:
            for name in inputs(command):
                with self.subTest(command, name=name):
                    self.assert_protected(command, name)
        self.assert_protected(["bounds", "liability.causal"], "liability_trial.csv")
        (self.folder / "link").symlink_to("smoking.causal")
        self.assert_protected(["derive", "smoking.causal"], "smoking.causal", "link")
        with open(self.folder / "smoking.causal") as file, self.start("derive", "-", "-o", "link", stdin=file) as run:
            self.assertEqual(run.wait(), 2)

    def test_standard_output_by_its_name_is_not_replaced(self):
        with open(self.folder / self.output, "a") as log:
            with self.start("derive", "smoking.causal", "-o", "/dev/stdout", stdout=log) as run:
                self.assertEqual(run.wait(), 0)
        self.assertTrue((self.folder / self.output).read_text().startswith("oldP(Cancer"))


if __name__ == "__main__":
    unittest.main()
