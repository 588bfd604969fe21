"""Files of other programs give the answers of the CSV file."""

import gzip
import json
import random
import subprocess
import unittest
import zipfile

import openpyxl
from study import COLUMNS, DISCRETE, FROM_COUNTS, FROM_MOMENTS, TYPES, StudyTest, as_csv, study_rows

from servers import duckdb  # isort: skip

EFFECT = ("eval", "dag { Z -> {X Y}  X -> Y }", "--query")


class StatisticsTest(StudyTest):
    def convert(self, source, target, variables=None):
        """ReadStat's own program writes the files."""
        facts = {"type": "SPSS" if target.endswith("sav") else "STATA", "variables": variables}
        more = [self.write("facts.json", json.dumps(facts))] if variables else []
        (self.folder / target).unlink(missing_ok=True)
        subprocess.run(["readstat", source, *more, target], cwd=self.folder, check=True, capture_output=True)
        return target

    def study_as(self, suffix):
        rows = [[int(cell) if isinstance(cell, bool) else cell for cell in row] for row in study_rows()]
        kinds = [{"name": name, "type": "STRING" if name == "Region" else "NUMERIC"} for name in TYPES]
        self.convert(self.write("study.csv", as_csv(rows)), "first.sav", kinds)
        return self.convert("first.sav", f"study.{suffix}")

    def labelled(self, target, **labels):
        """X is 1 or 2, Z is 1 to 3, and Y is 0, 1, or the missing value 9."""
        draw = random.Random(2)
        rows = [[draw.randrange(1, 4), draw.randrange(1, 3), draw.choice([0, 0, 1, 1, 9])] for _ in range(300)]
        self.write("codes.csv", as_csv(rows, "ZXY"))
        variables = [{"name": name, "type": "NUMERIC"} for name in "ZXY"]
        for variable in variables:
            own = labels.get(variable["name"], {})
            variable["categories"] = [{"code": code, "label": label} for code, label in own.items()]
        variables[2]["missing"] = {"type": "DISCRETE", "values": [9]}
        return self.convert("codes.csv", target, variables)

    def value(self, query, *data):
        return json.loads(self.run_job((*EFFECT, query), *data).stdout)["rows"][0]["value"]

    def test_each_package(self):
        for suffix in "dta", "sav", "zsav", "sas7bdat", "xpt":
            self.assert_same_answers(self.study_as(suffix))

    def test_a_query_may_use_the_label_or_the_code(self):
        labels = {"X": {1: "placebo", 2: "high dose"}, "Y": {0: "yes", 1: "no"}, "Z": {1: "a", 2: "b", 3: "refused"}}
        for target in "l.dta", "l.sav":
            self.labelled(target, **labels)
            wanted = self.value("P(Y=0 | do(X=2))", "codes.csv", "--na", "9")
            self.assertEqual(self.value("P(Y=0 | do(X=2))", target), wanted)
            self.assertEqual(self.value('P(Y=yes | do(X="High dose"))', target), wanted)
            self.assertEqual(
                self.value("P(Y=0 | do(X=2))", target, "--na", "refused"),
                self.value("P(Y=0 | do(X=2))", "codes.csv", "--na", "9,3"),
            )
            self.assertEqual(self.value("E[I(Y=yes) | do(X=2)]", target), wanted)
            self.assertEqual(
                self.value("P(Y=yes | do(X := 1 + (Z == b)))", target),
                self.value("P(Y=0 | do(X := 1 + (Z == 2)))", target),
            )
            assuming = ("eval", EFFECT[1] + "\nassume P(Y=yes) = 0.5", "--query", "E[Y]")
            self.assertIn("write its code: 0", self.refusal(target, job=assuming))
            self.write("graph.causal", EFFECT[1])
            text = self.run_docalc("eval", "graph.causal", "--data", target, "--query", "P(Y | do(X))").stdout
            self.assertIn('In X, 1 is "placebo" and 2 is "high dose".', text)

    def test_labels_make_categories(self):
        self.labelled("l.dta", Z={1: "a", 2: "b", 3: "c"})
        job = ("estimate", EFFECT[1], "--query", "E[Y | do(X=2)]", "--method", "regression")
        for own, like in ((), ("--categorical", "Z")), (("--numeric", "Z"), ()):
            found = json.loads(self.run_job(job, "l.dta", *own).stdout)
            wanted = json.loads(self.run_job(job, "codes.csv", "--na", "9", *like).stdout)
            self.assertEqual(found["estimate"], wanted["estimate"])

    def test_labels_hide_no_code_from_a_mean(self):
        self.labelled("l.dta", Z={1: "a", 2: "b", 3: "c"})
        self.assertEqual(self.value("E[Z | do(X=2)]", "l.dta"), self.value("E[Z | do(X=2)]", "codes.csv"))
        labels = [{"code": code, "label": label} for code, label in {0: "no", 1: "yes", 99: "refused"}.items()]
        variables = [{"name": name, "type": "NUMERIC", "categories": labels} for name in "ZXY"]
        self.write("codes.csv", as_csv([[0, x, y] for x in (0, 1) for y in (0, 1, 99)] * 5, "ZXY"))
        name = self.convert("codes.csv", "l.dta", variables)
        self.assertIn("99 stands apart", self.refusal(name, job=(*EFFECT, "ATE(X, Y)")))
        self.assertEqual(self.value("P(Y=refused | do(X=1))", name), "1/3")

    def test_two_files_must_code_a_label_alike(self):
        self.labelled("a.dta", X={1: "drug", 2: "placebo"})
        self.labelled("b.dta", X={1: "Placebo", 2: "Drug"})
        job = ("eval", EFFECT[1] + '\nknown P(Z, X)\nknown P(Y | Z, X) from "b.dta"', "--query", "E[Y | do(X=1)]")
        self.assertIn('"Placebo" of X has the code 2 in one file, and 1 in another', self.refusal("a.dta", job=job))

    def test_a_label_that_is_another_code_is_refused(self):
        self.labelled("l.dta", X={1: "0", 2: "1"})
        self.assertIn("X=1 may mean the code 1 or the code 2", self.refusal("l.dta", job=(*EFFECT, "E[Y | do(X=1)]")))

    def test_damage_is_an_error(self):
        for suffix in "dta", "sav", "zsav", "sas7bdat", "xpt":
            name = self.study_as(suffix)
            whole = (self.folder / name).read_bytes()
            for broken in b"", b"X,Y\n1,2\n", whole[:100], whole[: len(whole) * 2 // 3 + 1]:
                with self.subTest(suffix=suffix, size=len(broken)):
                    self.assertIn(f"{name} is damaged", self.refusal(self.write(name, broken)))


class WorkbookTest(StudyTest):
    def book(self, **sheets):
        book = openpyxl.Workbook()
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        book.save(self.folder / "Book.XLSX")
        return "Book.XLSX"

    def test_a_sheet_with_a_title_and_a_margin(self):
        rows = [[None, *row[:6]] for row in [list(TYPES), *study_rows()]]
        self.write("study.csv", as_csv([row[1:] for row in rows[1:]], rows[0][1:]))
        jobs = [FROM_COUNTS[0], FROM_COUNTS[3], FROM_MOMENTS[0], ("discover", None)]
        self.assert_same_answers(self.book(data=[["A trial; of\nsomething"], [], *rows]), jobs=jobs)

    def test_one_of_several_sheets_must_be_named(self):
        name = self.book(notes=[["Read me"]], Data=[list(TYPES), *study_rows()])
        self.assertIn('Choose one with --table: "notes" and "Data"', self.refusal(name))
        self.assertIn('has no sheet "date"', self.refusal(name, "--table", "date"))
        self.assert_same_answers(name, "--table", "data", jobs=FROM_COUNTS[:1])
        self.assertIn("--table is for a workbook", self.refusal("study.csv", "--table", "data"))

    def test_cells_that_are_merged_down_a_column_share_their_value(self):
        rows = sorted(([row[3], row[4], row[0]] for row in study_rows() if row[0]), key=lambda row: row[2])
        self.write("study.csv", as_csv(rows, ["X", "Y", "Region"]))
        book = openpyxl.load_workbook(self.folder / self.book(data=[["X", "Y", "Region"], *rows]))
        book["data"].merge_cells("C2:C40")
        book.save(self.folder / "merged.xlsx")
        self.assert_same_answers("merged.xlsx", jobs=FROM_COUNTS[:1])

    def test_a_faulty_cell_is_named_by_its_row(self):
        for cell, cause in ("=1+1", "#NOT_CALCULATED!"), ("#DIV/0!", "#DIV/0!"):
            name = self.book(data=[["Title"], ["Region", "X", "Y"], ["a", 0, 1], ["a", 0.5, 1], ["a", cell, 1]])
            self.assertIn(f'line 5, column X: "{cause}"', self.refusal(name))

    def test_damage_is_an_error(self):
        path = self.folder / self.book(data=[list(TYPES), *study_rows()])
        whole = path.read_bytes()
        with zipfile.ZipFile(path) as book:
            middle = max(book.infolist(), key=lambda part: part.file_size).header_offset + 5000
        for broken in b"", whole[:-100], whole[:middle] + b"\0\0" + whole[middle + 2 :]:
            self.assertIn("Book.XLSX is damaged", self.refusal(self.write(path.name, broken)))


class GzipTest(StudyTest):
    def test_compressed_text(self):
        text = (self.folder / "study.csv").read_bytes()
        packed = gzip.compress(text[:999]) + gzip.compress(text[999:])
        self.assert_same_answers(self.write("study.csv.gz", packed), jobs=FROM_COUNTS[:2])
        for broken in packed[:-9], packed[:-8] + bytes(8):
            self.assertIn("study.csv.gz is damaged", self.refusal(self.write("study.csv.gz", broken)))


class DuckDbTest(StudyTest):
    def setUp(self):
        super().setUp()
        self.sql(f"CREATE TABLE study ({COLUMNS}); COPY study FROM '{self.folder}/study.csv' (HEADER)")

    def sql(self, statement):
        duckdb(statement, self.folder / "s.duckdb")

    def parquet(self, query, name="t.parquet", options="FORMAT parquet"):
        self.sql(f"COPY ({query}) TO '{self.folder}/{name.replace(chr(39), chr(39) * 2)}' ({options})")
        return name

    def test_parquet_and_a_database(self):
        self.parquet("FROM study LIMIT 20", "it's 1.parquet")
        self.assert_same_answers(self.parquet("FROM study", "it's [1].parquet"))
        self.assert_same_answers("duckdb:s.duckdb", "--table", "main.study")
        parts = self.parquet("FROM study", "parts.parquet", "FORMAT parquet, PARTITION_BY Offer")
        first = next((self.folder / parts).rglob("*.parquet"))
        (first.parent / "_temporary").mkdir()
        (first.parent / "_temporary/0.parquet").write_bytes(first.read_bytes())
        first.rename(first.with_name("000000_0"))
        self.assert_same_answers(parts, jobs=FROM_COUNTS)

    def test_names_that_differ_only_in_case(self):
        """DuckDB will not write such a file."""
        path = self.folder / self.parquet("SELECT Region, Offer AS zzzzz, X AS XXXXX, Y FROM study")
        path.write_bytes(path.read_bytes().replace(b"zzzzz", b"xxxxx"))
        found = self.run_job(("eval", DISCRETE.replace("X", "XXXXX"), "--query", "ATE(XXXXX, Y)"), path)
        wanted = self.run_job(("eval", DISCRETE, "--query", "ATE(X, Y)"), "study.csv")
        self.assertEqual(json.loads(found.stdout)["rows"], json.loads(wanted.stdout)["rows"])

    def test_every_type_is_read_as_its_text_would_be(self):
        for kind in "TINYINT", "UBIGINT", "HUGEINT", "DECIMAL(9, 3)", "REAL", "VARCHAR":
            name = self.parquet(f"SELECT Region, X::{kind} AS X, Y, Times::{kind} AS Times FROM study")
            self.assert_same_answers(name, jobs=[FROM_COUNTS[0], (*FROM_COUNTS[0], "--weight", "Times")])
        self.assert_same_answers(self.parquet("SELECT * REPLACE (Age::REAL AS Age) FROM study"), jobs=FROM_COUNTS[3:4])
        name = self.parquet("SELECT * REPLACE (coalesce(Gain, 'NaN') AS Gain) FROM study")
        self.assert_same_answers(name, jobs=FROM_MOMENTS[:1])

    def test_odd_numbers_are_noticed_though_no_row_is_read(self):
        name = self.parquet("SELECT * REPLACE (coalesce(Gain, -99) AS Gain) FROM study")
        self.assertIn("column Gain: -99 stands apart", self.refusal(name, job=FROM_MOMENTS[0]))
        self.assert_same_answers(name, "--na=-99", jobs=FROM_MOMENTS[:1])
        name = self.parquet("SELECT * REPLACE (coalesce(Gain, 'Infinity') AS Gain, -Share AS Share) FROM study")
        self.assertIn("column Gain: a value is not a finite number", self.refusal(name, job=FROM_MOMENTS[0]))
        self.assertIn("is not a weight", self.refusal(name, job=FROM_COUNTS[1]))

    def test_many_measures(self):
        draw = random.Random(3)
        rows = [[draw.randrange(2), *(1e6 + draw.gauss(0, 1) for _ in range(30))] for _ in range(200)]
        self.write("wide.csv", as_csv(rows, [f"V{index}" for index in range(31)]))
        jobs = [("graph test", "dag { V0 -> V1 -> V2 -> V30 " + " ".join(f"V{i}" for i in range(3, 30)) + " }")]
        self.assert_same_answers(self.parquet(f"FROM '{self.folder}/wide.csv'"), jobs=jobs, like="wide.csv")

    def test_a_database_is_only_read_and_reads_no_other_file(self):
        self.sql(f"CREATE VIEW peek AS FROM '{self.folder}/study.csv'")
        before = (self.folder / "s.duckdb").read_bytes()
        self.assertIn("disabled", self.refusal("duckdb:s.duckdb#peek"))
        self.assertIn('It has "peek" and "study"', self.refusal("s.duckdb"))
        self.assertIn("does not exist", self.refusal("s.duckdb", "--table", 'study"; DROP TABLE study; --'))
        self.assertIn("No such file", self.refusal("duckdb:absent.duckdb", "--table", "study"))
        self.assertEqual((self.folder / "s.duckdb").read_bytes(), before)
        self.assertFalse((self.folder / "absent.duckdb").exists())

    def test_damage_is_an_error(self):
        whole = (self.folder / self.parquet("FROM study")).read_bytes()
        for broken in b"", whole[:-100], whole[:4] + bytes(200) + whole[204:]:
            self.assertIn("cannot read t.parquet", self.refusal(self.write("t.parquet", broken)))


if __name__ == "__main__":
    unittest.main()
