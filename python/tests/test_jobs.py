"""Each job gives what the program gives, as Python values."""

import doctest
import inspect
import re
from fractions import Fraction
from pathlib import Path

import docalc
import pytest

FRONT_DOOR = "dag { X -> M -> Y  X <-> Y }"
BOW = "dag { X -> Y  X <-> Y }"
STATINS = "examples/statins.causal"
MODEL = "model { P(Z=1) = 1/3  \n P(X=1 | Z=0) = 1/5 \n P(X=1 | Z=1) = 4/5 \n Y := X xor Z }"


def commands(program, *words):
    listing = program(*words, "--help").stdout.partition("Subcommands:\n")[2].partition("\n\n")[0]
    return set(re.findall(r"(?m)^  (\w+)", listing))


def test_every_command_and_option_of_the_program_is_here(program):
    of_the_shell = {"graph", "completion", "manual", "man"}
    by_other_means = {
        "help",
        "format",
        "output",
        "color",
        "brief",
        "paper",
        "fragment",
        "cut_graphs",
        "worlds",
        "starred",
        "proof",
        "feedback",
    }
    found = [(docalc, [name]) for name in commands(program) - of_the_shell]
    found += [(docalc.graph, ["graph", name]) for name in commands(program, "graph")]
    assert len(found) > 15
    for module, words in found:
        options = re.findall(r"(?m)^  (?:-\w,)?--([\w-]+)", program(*words, "--help").stdout)
        wanted = {option.replace("-", "_").replace("float", "floating") for option in options} - by_other_means
        parameters = set(inspect.signature(getattr(module, words[-1])).parameters)
        assert wanted <= parameters, words


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (
            lambda: docalc.derive(STATINS, alternatives=1, avoid=["Cholesterol"]),
            f"derive {STATINS} --alternatives 1 --avoid Cholesterol",
        ),
        (lambda: docalc.derive(STATINS, latent="Age", witness=True), f"derive {STATINS} --latent Age --witness"),
        (
            lambda: docalc.graph.separated(STATINS, "Age_||_Cholesterol"),
            f"graph separated {STATINS} Age_||_Cholesterol",
        ),
        (lambda: docalc.graph.adjust(STATINS, optimal=True), f"graph adjust {STATINS} --optimal"),
        (lambda: docalc.graph.adjust(STATINS, check=[]), f"graph adjust {STATINS} --check {{}}"),
        (lambda: docalc.graph.frontdoor(STATINS, all=True), f"graph frontdoor {STATINS} --all"),
        (
            lambda: docalc.graph.instruments("examples/instrument.causal"),
            "graph instruments examples/instrument.causal",
        ),
        (lambda: docalc.graph.paths(STATINS, given={"Age"}, open=True), f"graph paths {STATINS} --given Age --open"),
        (lambda: docalc.graph.implies(STATINS, limit=1), f"graph implies {STATINS} --limit 1"),
        (lambda: docalc.graph.blanket(STATINS, "Statin"), f"graph blanket {STATINS} Statin"),
        (lambda: docalc.graph.relatives(STATINS, ["Statin"]), f"graph relatives {STATINS} Statin"),
        (lambda: docalc.graph.convert(STATINS), f"graph convert {STATINS}"),
        (lambda: docalc.graph.project(STATINS, latent=["Age"]), f"graph project {STATINS} --latent Age"),
        (lambda: docalc.graph.equivalence(STATINS), f"graph equivalence {STATINS}"),
        (lambda: docalc.graph.edit(STATINS, '[{"do":"add"}]'), f'graph edit {STATINS} [{{"do":"add"}}]'),
        (
            lambda: docalc.exercise("rules", student="Ada", answer="no"),
            "exercise --topic rules --student Ada --answer no",
        ),
    ],
)
def test_the_output_is_the_programs(program, call, words):
    result = call()
    for form in ("text", "json"):
        done = program(*words.split(), "--format", form)
        assert (result.render(form), result.exit_code) == (done.stdout, done.returncode)
    assert result._repr_html_() and result._repr_latex_()


def test_an_outline_shows_itself():
    outline = docalc.graph.outline(FRONT_DOOR)
    assert [node.name for node in outline.nodes] == ["M", "X", "Y"]
    assert "nodes" in repr(outline) and "nodes" in outline._repr_html_()


def test_a_style_may_be_a_word():
    result = docalc.derive("dag { X -> Y }", "P(Y[X=1])")
    assert result.render("latex", worlds="superscript") != result.render("latex")


def test_a_derivation_has_fields_and_shows_itself():
    result = docalc.derive(FRONT_DOOR, "P(Y | do(X))")
    assert (result.status, result.hedge, len(result.steps)) == ("identified", None, 7)
    assert result.formula == result.steps[-1].gives == "sum_{M} P(M | X) sum_{X'} P(Y | M, X') P(X')"
    assert "<svg" in result._repr_html_() and "<math" in result._repr_html_()
    assert result._repr_latex_().startswith("$$\n\\begin{aligned}")
    assert docalc.check(FRONT_DOOR, result.render("latex"), query="P(Y | do(X))").verdict == "valid"
    with pytest.raises(AttributeError, match="the fields are"):
        _ = result.fromula


def test_several_queries_are_several_answers():
    result = docalc.derive(BOW, ["P(Y | X)", "P(Y | do(X))"])
    assert [answer.status for answer in result] == ["identified", "not_identifiable"]
    assert result[1].hedge.inner == ["Y"]
    with pytest.raises(AttributeError, match=r"result\[0\].status"):
        _ = result.status


def test_exact_numbers_are_fractions_and_labels_are_not():
    checked = docalc.check(BOW, "P(y | do(x)) = P(y | x)")
    counter = checked.steps[0].counter_model
    assert checked.verdict == "invalid"
    assert isinstance(counter.left, Fraction) and counter.left != counter.right
    assert all(sum(row) == 1 for variable in counter.model for row in variable.table)
    assert all(isinstance(value, str) for value in counter.at.values())
    assert docalc.eval(MODEL, "P(Y=1 | do(X=1))").value == Fraction(2, 3)
    assert isinstance(docalc.eval(MODEL, "P(Y=1)", floating=True).value, float)
    assert all(
        isinstance(value, Fraction) for value in docalc.derive(BOW, "P(Y | do(X))", witness=True).witness["values"]
    )


def test_a_fraction_may_have_any_number_of_digits():
    chances = "\n".join(f"P(V{i}=1) = 1/{10**90 + i}" for i in range(60))
    value = docalc.eval(f"model {{ {chances} }}", " ".join(f"P(V{i}=1)" for i in range(60))).value
    assert value.numerator == 1 and value.denominator > 10**5000


def test_a_result_is_not_mistaken_for_a_yes():
    with pytest.raises(TypeError, match="verdict"):
        bool(docalc.check(BOW, "P(y | do(x)) = P(y | x)"))


def test_a_sample_serves_as_data():
    sample = docalc.simulate(MODEL, 50, do={"X": True}, seed=3)
    assert len(sample) == 50
    assert docalc.eval("dag { X -> Y }", "P(X=1)", data=sample).value == 1
    assert len(repr(sample).splitlines()) == 12


def test_many_files_are_checked_though_one_is_missing(tmp_path):
    docalc.derive(Path("examples/napkin.causal")).save(tmp_path / "proof.tex")
    result = docalc.check_files("examples/napkin.causal", [tmp_path / "proof.tex", tmp_path / "absent.tex"])
    assert [answer.verdict for answer in result] == ["valid", "unreadable"]


def test_a_document_is_checked_in_part_or_against_its_own_problem(tmp_path):
    (tmp_path / "m.sty").write_text("\\def\\act#1{do(#1)}")
    text = "$P(y | \\act x) = P(y | x)$\n$P(y) = \\foo$\n"
    result = docalc.check("dag { X -> Y }", text, macros=tmp_path / "m.sty")
    assert (result.verdict, [entry.line for entry in result.not_read]) == ("incomplete", [2])
    assert docalc.check("dag { X -> Y }", text, macros=[tmp_path / "m.sty"], lines=(1, 1)).verdict == "valid"
    (tmp_path / "notes.md").write_text("```causal\ndag { X <-> Y }\n```\n$P(y | do(x)) = P(y | x)$")
    assert docalc.check_files(tmp_path / "notes.md").verdict == "invalid"


def test_names_stay_text_in_a_notebook():
    name = "<b>\\end{flushleft}"
    for result in (
        docalc.graph.relatives([(name, "Y")], "Y"),
        docalc.graph.draw([(name, "Y")]),
        docalc.graph.convert([(name, "Y")]),
    ):
        assert "&lt;b&gt;" in result._repr_html_()
        assert "<b>" not in result._repr_html_() and name not in result._repr_latex_()


def test_the_examples_in_the_docstrings_and_the_manual_hold():
    assert doctest.testmod(docalc) == (0, 2)
    pytest.importorskip("pandas")
    assert doctest.testfile("docs/python.md", module_relative=False, optionflags=doctest.ELLIPSIS).failed == 0


def test_the_version_is_the_same_everywhere(program):
    assert program("--version").stdout.split()[-1] == docalc.__version__
    assert f'version = "{docalc.__version__}"' in Path("pyproject.toml").read_text()


def test_a_learnt_graph_serves_the_next_job(rows):
    learnt = docalc.discover(rows, tiers=["Z", "X", "Y"])
    assert learnt.directed == [["X", "Y"], ["Z", "X"], ["Z", "Y"]]
    assert "<svg" in learnt._repr_html_()
    assert docalc.derive(learnt, "P(Y | do(X))").formula == "sum_{Z} P(Y | X, Z) P(Z)"
    assert docalc.graph.test("Z -> X -> Y", rows).tests[0].p_value < 1e-6


def test_bounds_are_fractions():
    result = docalc.bounds(BOW, "P(Y=1 | do(X=1))", data={"X": [0, 1, 1], "Y": [0, 0, 1]}, witness=True)
    assert (result.lower, result.upper, result.sharp) == (Fraction(1, 3), Fraction(2, 3), True)
    assert all(sum(row) == 1 for variable in result.models.lower for row in variable.table)


def test_a_class_is_marked(tmp_path):
    pytest.importorskip("pandas")
    book = docalc.check_files("examples/front_door.causal", "examples/class", feedback=tmp_path).to_pandas()
    assert list(book.Verdict) == ["valid", "invalid", "invalid", "unfinished", "incomplete"]
    assert "Step 2: false." in (tmp_path / "c.txt.html").read_text()


def test_a_document_carries_its_own_problem():
    result = docalc.check("examples/notes.md")
    assert (result.verdict, len(result.steps), result.skipped) == ("valid", 3, 1)


def test_letters():
    result = docalc.derive("examples/smoking.causal", letter={"Tar": "M"})
    assert result.formula == docalc.derive(FRONT_DOOR, "P(Y | do(X))").formula
    assert docalc.check("examples/smoking.causal", result.render("latex"), letter={"Tar": "M"}).verdict == "valid"


def test_censored_rows_of_a_frame_count():
    frame = pytest.importorskip("pandas").read_csv("examples/dropout.csv")
    table = docalc.estimate("examples/dropout.causal", data=frame, weight="count").to_pandas()
    assert table.estimate[0] == pytest.approx(0.32)


def test_an_equivalence_class_is_estimated(rows):
    assert docalc.estimate("pdag { Z -- X  X -> Y  Z -> Y }", "ATE(X, Y)", data=rows).exit_code == 3


def test_a_study_has_its_design_its_sensitivity_and_its_report(tmp_path):
    study = docalc.estimate(
        "examples/schools.causal", data="examples/schools.csv", cluster="School", benchmark=["Baseline"], report=True
    )
    assert study.degrees_of_freedom < 19
    assert study.sensitivity.benchmarks[0].covariate == "Baseline"
    assert "20 clusters by School" in study.methods
    study.save(tmp_path / "study.md")
    assert "--cluster School" in (tmp_path / "study.md").read_text()
