import re

import pytest

from tests.command import ROOT, neurograde


def test_the_architecture_page_lists_every_package():
    page = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    packages = [
        path.parent.relative_to(ROOT / "grader") for path in ROOT.glob("grader/*/**/__init__.py")
    ]
    assert len(packages) > 20
    assert [package for package in packages if f"`{package.as_posix()}`" not in page] == []


def prose(page):
    return re.sub(r"(?s)```.*?```", "", page.read_text(encoding="utf-8"))


@pytest.mark.parametrize("page", sorted(ROOT.glob("docs/*.md")), ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for link in re.findall(r"\]\(([^):]+)\)", re.sub(r"`[^`\n]+`", "", prose(page))):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"(?m)^#+ (.+)", prose(target).lower())
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings], link


def test_the_authors_examples_can_be_pasted_into_a_new_assignment(tmp_path):
    page = (ROOT / "docs" / "authors.md").read_text(encoding="utf-8")
    examples = dict(re.findall(r"(?ms)^## ([^\n]+)\n(?:(?!^## ).)*?```python\n(.*?)```", page))
    folder = tmp_path / "scaling"
    assert neurograde("new", folder).returncode == 0
    for name, heading in {"checks.py": "End to end", "plots.py": "Plots"}.items():
        with (folder / name).open("a", encoding="utf-8") as file:
            file.write(examples[heading])
    result = neurograde("audit", folder, "--seeds", 1)
    assert result.returncode == 0, result.stdout + result.stderr
    result = neurograde(
        "plot", "rescaled", "-a", folder, "--path", folder / "reference.py", cwd=tmp_path
    )
    assert result.returncode == 0, result.stdout + result.stderr
