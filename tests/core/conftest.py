import pytest

from grader.core.assignments import find
from grader.core.judge.grade import grade
from grader.core.submission.read import with_helpers
from grader.sandbox import sandboxed
from grader.teacher.authoring.bank.cache import cached_bank


@pytest.fixture(scope="module")
def graded():
    """The judge without the command around it, for tests that grade many programs."""
    with sandboxed() as executor:

        def run(source, assignment="perceptron", seed=0, *, bank=None, **options):
            submission = with_helpers("work.py", {"work.py": source.encode()})
            bank = bank or cached_bank(find(str(assignment)), seed)
            return grade(submission, bank, executor, **options)

        yield run
