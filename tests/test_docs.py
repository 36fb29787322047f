from tests.command import ROOT


def test_the_architecture_page_lists_every_package():
    page = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    packages = [
        path.parent.relative_to(ROOT / "grader") for path in ROOT.glob("grader/*/**/__init__.py")
    ]
    assert len(packages) > 20
    assert [package for package in packages if f"`{package.as_posix()}`" not in page] == []
