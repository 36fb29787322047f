"""Times the offline page in both browsers. Run it as `python -m benchmarks.page`."""

import tempfile
import time
from pathlib import Path

import click

from benchmarks.interfaces import HEADING, RUNS, SAVES, row
from benchmarks.speed import NEUROGRADE, seconds
from benchmarks.synthetic import edits
from tests.student.page.using import start_browser

_UNTIL_READY = """
const done = arguments[0];
const look = () =>
  document.body.dataset.status === "ready" ? done(performance.now() / 1000) : setTimeout(look, 10);
look();
"""
# A slow search shows the failing call first, and the score later.
_EDIT = """
const [text, done] = arguments, started = performance.now();
const view = document.querySelector(".cm-content").cmTile.view;
view.dispatch({changes: {from: 0, to: view.state.doc.length, insert: text}});
let first;
const look = () => {
  const status = document.body.dataset.status, passed = (performance.now() - started) / 1000;
  if (status !== "checking") first ??= passed;
  status === "ready" ? done([first, passed]) : setTimeout(look, 10);
};
setTimeout(look, 10);
"""


@click.command()
@click.argument("assignment", default="perceptron")
@click.option("--seed", default=0, help="Chooses the edits.")
def main(assignment: str, seed: int) -> None:
    with tempfile.TemporaryDirectory() as name:
        page = Path(name, "lab.html")
        seconds(NEUROGRADE, "page", assignment, page, cwd=page.parent)
        click.echo(f"| {assignment}, {page.stat().st_size / 1e6:.1f} MB {HEADING}")
        for program in ("chromium", "firefox"):
            with start_browser(program, page.parent) as browser:
                ready = []
                for _ in range(RUNS):
                    browser.get("about:blank")
                    time.sleep(1)  # the browser is still starting, or ending the last workers
                    browser.get(page.as_uri())
                    ready.append(browser.execute_async_script(_UNTIL_READY))
                row(f"{program.title()}: opening, to the first score", ready)
                sources = edits(assignment, SAVES, seed)
                times = [browser.execute_async_script(_EDIT, source) for source in sources]
                row(f"{program.title()}: an edit, to feedback", [first for first, _ in times])
                row(f"{program.title()}: an edit, to the score", [last for _, last in times])


if __name__ == "__main__":
    main()
