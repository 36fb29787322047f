"""A Hypothesis strategy for each set of cases that checks.py names. Students never get this."""

from hypothesis import assume
from hypothesis import strategies as st

from grader.strategies import Fields, fractions, reals


@st.composite
def samples(draw: st.DrawFn) -> Fields:
    n = draw(st.integers(2, 8))
    # Vectors of n numbers: halves from -5 to 5, or numbers that are not exact in binary.
    values = draw(st.one_of(fractions(2, n, limit=5), reals(n)))
    assume(values.min() < values.max())
    return dict(values=values)
