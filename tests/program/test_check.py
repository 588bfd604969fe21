"""`docalc check` as its users run it."""

import json
import unittest

from program import ROOT, ProgramTest

GRAPH = "dag { Z -> X -> Y  Z -> Y }\nquery P(Y | do(X))\n"
GOOD = "P(y|do(x)) = sum_z P(y|x,z) P(z)\n"
FALSE = "P(y|do(x)) = P(y|x)\n"


class CheckTest(ProgramTest):
    def test_exit_codes_follow_the_verdict(self):
        for proof, verdict, code in [
            (GOOD, "valid", 0),
            (FALSE, "invalid", 1),
            ("P(z|do(x)) = P(z) by rule 1\n" + GOOD, "invalid", 1),
            ("P(z|do(x)) = P(z)\n", "unfinished", 1),
            ("P(Y=0) + P(Y=1) = 1\n", "unproved", 3),
        ]:
            with self.subTest(proof):
                (answer,) = self.json_lines("check", "-", stdin=f"{GRAPH}proof {{\n{proof}}}", code=code)
                self.assertEqual((answer["verdict"], answer["steps"][0]["line"]), (verdict, 4))

    def test_a_file_without_a_proof_is_bad_input(self):
        self.assertIn("has no proof", self.run_docalc("check", self.write("a.causal", GRAPH), code=2).stderr)

    def test_each_block_is_a_proof(self):
        text = f"{GRAPH}proof {{ P(z|do(x)) = P(z) }}\nproof {{ {GOOD} }}\n"
        answers = self.json_lines("check", self.write("a.causal", text), "--explain")
        self.assertEqual([len(answer["queries"]) for answer in answers], [0, 1])
        self.assertEqual(answers[0]["steps"][0]["inferences"][0]["separation"]["edges_into_removed"], ["X"])

    def test_a_saved_document_reads_as_a_clean_one(self):
        problem = self.write("a.causal", GRAPH)
        clean = f"Proof.\n\n{GOOD}  = sum_z P(x,y,z) / P(x|z)\n"
        saved = ("\ufeff" + clean.replace("\n", " \r\n")).encode()
        first, second = (
            self.json_lines("check", problem, "--proof", self.write("p.txt", text)) for text in (clean, saved)
        )
        self.assertEqual(first, second)

    def test_a_class_gets_a_table_even_if_one_file_is_unreadable(self):
        files = [
            self.write(*file) for file in [("a.causal", GRAPH), ("a.md", GOOD), ("b.tex", FALSE), ("c.txt", "P(y) = ?")]
        ]
        done = self.run_docalc("check", *files, "--brief", code=2)
        self.assertIn("c.txt:1:8", done.stderr)
        self.assertTrue(done.stdout.endswith("3 proofs: 1 invalid, 1 unreadable and 1 valid.\n"))
        lines = self.run_docalc("check", *files, "--format", "json", code=2).stdout.splitlines()
        self.assertEqual([json.loads(line)["verdict"] for line in lines], ["valid", "invalid", "unreadable"])

    def test_a_marked_copy_keeps_the_text_as_text(self):
        words = ["check", self.write("a.causal", GRAPH), self.write("p.txt", "<script>\\input{x} & so\n" + FALSE)]
        html = self.run_docalc(*words, "--format", "html", code=1).stdout
        self.assertIn("&lt;script&gt;", html)
        self.assertIn("Step 1: false.", html)
        latex = self.run_docalc(*words, "--format", "latex", code=1).stdout
        self.assertNotIn("\\input", latex)
        self.assertIn("Step 1: false.", latex)

    def test_the_examples_are_valid(self):
        self.run_docalc("check", *(ROOT / "examples" / f"{name}.causal" for name in ("front_door", "standardization")))


if __name__ == "__main__":
    unittest.main()
