"""The GitHub workflow and the GitLab pipeline that a hand-out carries."""

import json
from string import Template

_GITHUB = """\
# Checks your work on every push. This is advice: the official grade comes from your instructor.
name: $title

on: [push, workflow_dispatch]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "$python"
          cache: pip
      - name: Install the checker
        run: pip install -r requirements.txt
      - name: Check
        id: check
        run: neurograde check --json report.json
      - name: Keep the report
        if: always()
        uses: actions/upload-artifact@v7
        with:
          name: report
          path: report.json
          if-no-files-found: ignore
"""

_GITLAB = """\
# Checks your work on every push. This is advice: the official grade comes from your instructor.
$title:
  image: python:$python-slim
  timeout: 15 minutes
  script:
    - pip install -r requirements.txt
    - neurograde check --json report.json --junit report.xml
  artifacts:
    when: always
    paths: [report.json]
    reports:
      junit: report.xml
"""


def ci_files(assignment_name: str) -> dict[str, str]:
    """The text of each file, by its path in the hand-out."""
    title = json.dumps(f"Check {assignment_name}", ensure_ascii=False)  # quoted, as YAML wants
    templates = {".github/workflows/check.yml": _GITHUB, ".gitlab-ci.yml": _GITLAB}
    return {
        path: Template(text).substitute(title=title, python="3.13")
        for path, text in templates.items()
    }
