"""The man page and the completion script."""

import subprocess
import unittest

from program import ProgramTest


class ReferenceTest(ProgramTest):
    def complete(self, *words):
        script = self.run_docalc("completion", "bash").stdout
        script += 'COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _docalc; echo "${COMPREPLY[@]}"'
        return subprocess.check_output(["bash", "-c", script, "bash", "docalc", *words], text=True).split()

    def test_completion_knows_commands_options_and_choices(self):
        self.assertEqual(self.complete("der"), ["derive"])
        self.assertEqual(self.complete("graph", "dra"), ["draw"])
        self.assertEqual(self.complete("derive", "a.causal", "--bu"), ["--budget"])
        self.assertEqual(self.complete("derive", "a.causal", "--format", "j"), ["json"])

    def test_completion_leaves_file_names_to_the_shell(self):
        self.assertEqual(self.complete("derive", ""), [])

    def test_man_page_has_nested_commands_and_their_options(self):
        page = self.run_docalc("man").stdout
        self.assertIn("docalc graph draw", page)
        self.assertIn(r"\-\-budget", page)


if __name__ == "__main__":
    unittest.main()
