"""A student's notebook, in a real kernel."""

import nbformat
from nbclient import NotebookClient

from tests.command import report_of, solution
from tests.handouts import hand_out, install, student_environment, write_in


def test_the_notebook_checks_itself_and_can_be_handed_in(tmp_path):
    home, folder = tmp_path, hand_out("perceptron", tmp_path / "perceptron")
    install(folder, student_environment(home / "venv"))
    path = folder / "perceptron.ipynb"
    write_in(path, net_input='raise ValueError("<b>\\x1b[2J")')
    notebook = nbformat.read(path, as_version=4)
    sources = ["%time 1", solution("perceptron"), "neurograde.check()", "neurograde.hint()"]
    sources += ["neurograde.plot('rates')", "neurograde.check('nothing')", "import sys; sys.prefix"]
    notebook.cells += map(nbformat.v4.new_code_cell, sources)
    client = NotebookClient(notebook, timeout=120, resources={"metadata": {"path": folder}})
    client.km = client.create_kernel_manager()
    client.km.kernel_spec.argv[0] = str(home / "venv" / "bin" / "python")
    client.execute(cleanup_kc=True)

    shown = {cell.source: cell.outputs for cell in notebook.cells if cell.get("outputs")}
    [broken] = shown['neurograde.check("net_input")']
    assert broken.output_type == "stream"
    assert "<b>\\x1b[2J" in broken.text
    assert "Score: 100 of 100" in shown["neurograde.check()"][0].text
    assert "nothing to fix" in shown["neurograde.hint()"][0].text
    assert "image/png" in shown["neurograde.plot('rates')"][0].data
    assert "There is no step nothing" in shown["neurograde.check('nothing')"][0].text
    assert str(home) in shown["import sys; sys.prefix"][0].data["text/plain"]
    nbformat.write(notebook, path)
    assert report_of(folder)["score"] == 100
