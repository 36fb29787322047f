name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.14"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
          cache: pip
      - name: Test
        run: python run.py test
      - name: Show how other people's code is confined
        if: ${{ !cancelled() }}
        run: python run.py doctor
      - name: Test with WebAssembly, a browser and installations
        if: ${{ !cancelled() }}
        run: python run.py test -m system
      - name: Lint and check types
        if: runner.os == 'Linux' && matrix.python == '3.11'
        run: |
          .venv/bin/ruff check
          .venv/bin/ruff format --check
          .venv/bin/mypy
          .venv/bin/lint-imports
      - name: Audit the assignments
        if: runner.os == 'Linux'
        run: |
          .venv/bin/neurograde audit perceptron
          .venv/bin/neurograde audit hebb
