"""eval and simulate, from files to printed values."""

import unittest
from fractions import Fraction

from program import ROOT, ProgramTest

EXAMPLES = ROOT / "examples"
BACK_DOOR = "dag { Z -> X -> Y  Z -> Y }\nquery P(Y=1 | do(X=1))\n"
FRONT_DOOR = """model {
  latent U
  P(U=1) = 0.4
  X ~ bernoulli(0.2 + 0.5 * U)
  M ~ bernoulli(0.1 + 0.7 * X)
  Y ~ bernoulli(0.1 + 0.3 * M + 0.4 * U)
}
query ATE(X, Y)
"""


class OnData(ProgramTest):
    def answer(self, problem, rows, *words, code=0):
        files = self.write("q.causal", problem), "--data", self.write("d.csv", rows)
        return self.json_lines("eval", *files, *words, code=code)[0]

    def test_kidney_stones_show_simpsons_paradox(self):
        words = EXAMPLES / "kidney_stones.causal", "--data", EXAMPLES / "kidney_stones.csv"
        [answer] = self.json_lines("eval", *words, "--weight", "count")
        [row] = answer["rows"]
        self.assertEqual((row["value"], row["association"]), ("3274803/61016000", "-8/175"))
        self.assertEqual(row["strata"], ["179/4208", "28/435"])
        self.assertTrue(answer["simpsons_paradox"])
        self.assertIn("--weight count", self.run_docalc("eval", *words, code=2).stderr)

    def test_an_empty_cell_is_named_only_if_it_matters(self):
        rows = "Z,X,Y\na,0,0\na,1,1\na,1,0\nb,0,1\n"
        [row] = self.answer(BACK_DOOR, rows, code=3)["rows"]
        self.assertIsNone(row["value"])
        self.assertIn("no row of d.csv has X=1, Z=b", row["reason"])
        self.assertEqual(self.answer(BACK_DOOR, rows, "-q", "P(Y=1 | do(X=0))")["rows"][0]["value"], "1/4")
        self.assertEqual(self.answer(BACK_DOOR, rows, "-q", "ETT(X, Y)")["rows"][0]["value"], "1/2")

    def test_only_a_used_column_drops_rows(self):
        answer = self.answer(BACK_DOOR, "Z,X,Y,note\n0,1,1,\n0,1,0,x\nNA,1,1,x\n")
        self.assertEqual((answer["rows"][0]["value"], answer["rows_used"], answer["rows_dropped"]), ("1/2", 2, 1))

    def test_a_spare_symbol_takes_a_value_with_support(self):
        napkin = "dag { W -> Z -> X -> Y  W <-> X  W <-> Y }\nquery P(Y=1 | do(X=1))\n"
        [row] = self.answer(napkin, "W,Z,X,Y\n0,0,0,0\n0,1,1,1\n1,1,1,0\n1,1,0,0\n")["rows"]
        self.assertEqual((row["value"], row["any_value"]), ("2/3", {"Z": "1"}))

    def test_what_is_not_identifiable_points_to_bounds(self):
        answer = self.answer("dag { X -> Y  X <-> Y }\nquery ATE(X, Y)", "X,Y\n0,0\n1,1\n", code=3)
        self.assertEqual(answer["status"], "not_identifiable")
        self.assertIn("docalc bounds", answer["reason"])

    def test_each_known_distribution_has_its_own_file(self):
        (self.folder / "study").mkdir()
        self.write("study/trial.csv", "X,Z,Y\n1,young,1\n1,young,1\n1,old,1\n1,old,0\n")
        self.write("study/census.csv", "Z\nyoung\nold\nold\nold\n")
        problem = """dag { T [transport]  T -> Z -> Y  X -> Y  X <-> Y }
            known P(Y | do(X), Z, T) from "trial.csv"
            known P(Z) from "census.csv"
            query P(Y=1 | do(X=1))"""
        [answer] = self.json_lines("eval", self.write("study/q.causal", problem))
        self.assertEqual((answer["rows"][0]["value"], len(answer["data"])), ("5/8", 2))

    def test_an_unknown_value_lists_those_that_exist(self):
        files = self.write("q.causal", BACK_DOOR), "--data", self.write("d.csv", "Z,X,Y\n0,a,1\n0,b,0\n")
        self.assertIn("Its values are a and b", self.run_docalc("eval", *files, code=2).stderr)

    def test_many_confounders_cost_only_their_cells(self):
        names = [f"Z{i}" for i in range(30)]
        problem = "dag { X -> Y  {" + " ".join(names) + "} -> {X Y} }\nquery ATE(X, Y)"
        rows = "".join(",".join([str(z)] * 30 + [str(x), str(x * z)]) + "\n" for z in range(5) for x in range(2))
        formula = f"sum_{{{', '.join(names)}}} E[Y | X=1, {', '.join(names)}] P({', '.join(names)})"
        answer = self.answer(problem, ",".join([*names, "X", "Y"]) + "\n" + rows, "-q", formula)
        self.assertEqual(answer["rows"][0]["value"], "2")


class InModels(ProgramTest):
    def test_the_derived_formula_equals_the_true_effect(self):
        [answer] = self.json_lines("eval", self.write("m.causal", FRONT_DOOR))
        self.assertEqual((answer["rows"][0]["value"], answer["rows"][0]["by_formula"]), ("21/100", "21/100"))
        self.assertTrue(answer["agrees"])

    def test_tables_do_not_fix_a_probability_of_necessity(self):
        [answer] = self.json_lines("eval", self.write("m.causal", FRONT_DOOR), "-q", "PN(X, Y)", code=3)
        self.assertIn("Tables alone do not fix", answer["rows"][0]["reason"])

    def test_evidence_of_probability_zero_is_named(self):
        done = self.run_docalc("eval", EXAMPLES / "collider.causal", "-q", "P(Looks | Talent=1, Famous=0)", code=3)
        self.assertIn("Famous=0, Talent=1 has probability zero", done.stdout)

    def test_a_model_in_another_file_implies_the_graph_for_any_command(self):
        model = self.write("m.causal", FRONT_DOOR)
        self.assertEqual(self.json_lines("derive", model)[0]["status"], "identified")
        [answer] = self.json_lines("eval", "-", "--model", model, "--float", stdin="query P(M=1 | do(X=1))")
        self.assertAlmostEqual(answer["rows"][0]["value"], 0.8)


class Simulate(ProgramTest):
    def rows(self, *words):
        return self.run_docalc("simulate", self.write("m.causal", FRONT_DOOR), *words).stdout.splitlines()

    def test_a_seed_gives_the_same_units(self):
        self.assertEqual(self.rows("--rows", 50)[:21], self.rows("--rows", 20))
        self.assertNotEqual(self.rows("--rows", 50), self.rows("--rows", 50, "--seed", 2))
        for seen, forced in zip(self.rows("--rows", 50)[1:], self.rows("--rows", 50, "--do", "X=1")[1:], strict=True):
            self.assertTrue(forced.startswith("1,"))
            self.assertTrue(seen == forced or seen.startswith("0,"))

    def test_drawn_rows_give_back_the_effect(self):
        self.assertEqual(self.rows("--rows", 100_000, "-o", "d.csv"), [])
        [answer] = self.json_lines("eval", "m.causal", "--data", "d.csv")
        self.assertAlmostEqual(float(Fraction(answer["rows"][0]["value"])), 0.21, delta=0.01)

    def test_labels_stay_text(self):
        model = 'model { "a,b" in {"=1+1", "x"}  P("a,b" = "x") = 0 }'
        self.assertEqual(self.run_docalc("simulate", "-", "--rows", 1, stdin=model).stdout, '"a,b"\n"\'=1+1"\n')


if __name__ == "__main__":
    unittest.main()
