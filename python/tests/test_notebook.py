"""Runs the worked notebook."""

import pytest


def test_the_notebook_runs_and_shows_its_proof():
    nbclient, nbformat = pytest.importorskip("nbclient"), pytest.importorskip("nbformat")
    pytest.importorskip("pandas")
    notebook = nbformat.read("examples/walkthrough.ipynb", as_version=4)
    nbclient.execute(notebook, timeout=300)
    shown = [output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])]
    assert any("<math" in data.get("text/html", "") and "text/latex" in data for data in shown)
