from hypothesis import strategies as st

from grader.strategies import fractions, reals

# With at most four inputs within ±1, these rates never overshoot, so rounding errors stay small.
rates = st.sampled_from([0.25, 0.125, 0.1])


@st.composite
def cards(draw):
    n = draw(st.integers(1, 4))
    weights, x = draw(st.one_of(fractions(2, 2, n, limit=1), reals(2, n, limit=1)))
    return dict(weights=weights, x=x, target=draw(fractions(2, 1)).item(), rate=draw(rates))


@st.composite
def tables(draw):
    rows, n = draw(st.integers(1, 6)), draw(st.integers(1, 4))
    start = dict(weights=draw(fractions(2, n)), rate=draw(rates), epochs=draw(st.integers(1, 5)))
    return start | dict(
        inputs=draw(fractions(2, rows, n, limit=1)), targets=draw(fractions(2, rows))
    )


EQUIVALENT = {
    "output: return float(np.dot(x, weights))": "A dot product commutes.",
    "delta_update: return weights + rate * (target - output(x, weights)) * np.asarray(x)": "Ditto.",
    "train: for x, target in zip(inputs, targets, strict=False):": "The lengths are equal.",
}
