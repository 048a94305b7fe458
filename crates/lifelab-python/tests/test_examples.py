import doctest
import sysconfig

import nbclient
import nbformat

import lifelab


def test_this_is_the_installed_package():
    assert lifelab.__file__.startswith(sysconfig.get_path("platlib"))


def test_the_manual_s_examples(root):
    pages = [
        (root / f"docs/{name}.md").read_text(encoding="utf-8").replace("```", "")
        for name in ("python", "studies")
    ]
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    for text in (
        *pages,
        lifelab.__doc__,
        "    >>> from lifelab import make_rule\n\n" + lifelab.make_rule.__doc__,
    ):
        failed, tried = runner.run(doctest.DocTestParser().get_doctest(text, {}, "manual", None, 0))
        assert failed == 0 < tried


def test_the_notebook_runs_and_shows_pictures(root):
    notebook = nbformat.read(root / "docs/lessons.ipynb", as_version=4)
    nbclient.execute(notebook, timeout=300)
    shown = [output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])]
    assert any("image/png" in data for data in shown)
    assert any("data:image/gif" in data.get("text/html", "") for data in shown)
