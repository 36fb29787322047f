"""Cases that few seeds would draw, and without which some wrong program's score would vary.

They were found by trying wrong programs on many seeds. Every bank has them.
"""

from collections import defaultdict

import numpy as np

from grader.strategies import Fields

RARE: dict[str, list[Fields]] = defaultdict(list)

RARE["separable_tables"].append(
    dict(
        bound=4,
        inputs=np.array([[-0.5, 1.0], [-0.5, 1.0], [-0.5, 1.0], [1.0, 1.0]]),
        max_corrections=3,
        max_epochs=5,
        rate=0.125,
        targets=np.array([1, 1, 1, 0]),
        threshold=-0.5,
        weights=np.array([0.0, -0.5]),
    )
)
RARE["separable_tables"].append(
    dict(
        bound=11,
        inputs=np.array([[1.0, 1.0], [0.0, 1.0]]),
        max_corrections=5,
        max_epochs=6,
        rate=0.125,
        targets=np.array([1, 0]),
        threshold=0.5,
        weights=np.array([0.0, 0.5]),
    )
)
RARE["separable_tables"].append(
    dict(
        bound=38,
        inputs=np.array([[0.5, 1.0], [0.0, 1.0]]),
        max_corrections=2,
        max_epochs=5,
        rate=0.25,
        targets=np.array([1, 0]),
        threshold=0.5,
        weights=np.array([0.5, 0.5]),
    )
)
RARE["separable_tables"].append(
    dict(
        bound=21,
        inputs=np.array([[-0.5, 1.0], [1.0, 1.0]]),
        max_corrections=5,
        max_epochs=5,
        rate=0.125,
        targets=np.array([0, 1]),
        threshold=0.25,
        weights=np.array([0.0, 1.0]),
    )
)
RARE["separable_tables"].append(
    dict(
        bound=6,
        inputs=np.array([[0.5, 1.0], [-1.0, 1.0]]),
        max_corrections=5,
        max_epochs=5,
        rate=1.0,
        targets=np.array([1, 0]),
        threshold=0.5,
        weights=np.array([0.0, 0.0]),
    )
)
RARE["clear_sums"].append(dict(net=0.25, threshold=0.0))
RARE["signed_cards"].append(
    dict(
        direction=0,
        out=0,
        rate=2.0,
        target=0,
        threshold=-0.5,
        weights=np.array([2.0]),
        x=np.array([0.0]),
    )
)
RARE["wide_cards"].append(
    dict(
        direction=1,
        out=0,
        rate=0.1,
        target=1,
        threshold=-0.5,
        weights=np.array([0.0]),
        x=np.array([0.0]),
    )
)
RARE["binary_cards"].append(
    dict(
        direction=0,
        out=0,
        rate=0.25,
        target=0,
        threshold=0.125,
        weights=np.array([0.125]),
        x=np.array([1.0]),
    )
)
RARE["binary_cards"].append(
    dict(
        direction=1,
        out=0,
        rate=2.0,
        target=1,
        threshold=1.0,
        weights=np.array([1.5]),
        x=np.array([1.0]),
    )
)
RARE["signed_cards"].append(
    dict(
        direction=1,
        out=0,
        rate=2.0,
        target=1,
        threshold=369.25,
        weights=np.array([369.25]),
        x=np.array([1.0]),
    )
)
RARE["signed_cards"].append(
    dict(
        direction=1,
        out=0,
        rate=0.125,
        target=1,
        threshold=0.06250000005820766,
        weights=np.array([0.25]),
        x=np.array([0.25]),
    )
)
RARE["real_cards"].append(
    dict(
        max_corrections=2,
        rate=0.1,
        target=1,
        threshold=0.5,
        weights=np.array([0.0]),
        x=np.array([0.0]),
    )
)
RARE["mixed_rates"].append(
    dict(
        inputs=np.array([[0.5]]),
        max_corrections=1,
        max_epochs=2,
        rate=0.5,
        rates=[0.5, 1.0],
        targets=np.array([1]),
        threshold=0.5,
        weights=np.array([0.5]),
    )
)
RARE["separable_tables"].append(
    dict(
        bound=4,
        inputs=np.array([[-0.5, 1.0], [1.0, 1.0]]),
        max_corrections=5,
        max_epochs=5,
        rate=2.0,
        targets=np.array([1, 0]),
        threshold=0.0,
        weights=np.array([0.0, 0.0]),
    )
)
RARE["inseparable_tables"].append(
    dict(
        inputs=np.array([[1.5], [2.0], [2.5], [1.0]]),
        max_corrections=3,
        max_epochs=2,
        rate=0.25,
        targets=np.array([1, 1, 0, 0]),
        threshold=1.0,
        weights=np.array([1.0]),
    )
)
RARE["inseparable_tables"].append(
    dict(
        inputs=np.array([[0.0], [0.0], [0.0], [0.0]]),
        max_corrections=1,
        max_epochs=2,
        rate=2.0,
        targets=np.array([0, 1, 0, 1]),
        threshold=-0.5,
        weights=np.array([0.0]),
    )
)
RARE["converging_rates"].append(
    dict(
        inputs=np.array([[0.0, -0.5, 1.0], [1.0, 0.5, 1.0]]),
        max_corrections=3,
        max_epochs=3,
        rate=0.25,
        rates=[1.0, 0.25],
        targets=np.array([0, 0]),
        threshold=-0.5,
        weights=np.array([0.0, 1.0, 1.0]),
    )
)
RARE["real_tables"].append(
    dict(
        inputs=np.array(
            [
                [-1.5],
                [1.6666666666666667],
                [-1.4],
                [1.4],
                [-1.9],
                [-0.9666666666666667],
                [1.5],
                [2.0],
            ]
        ),
        max_corrections=1,
        max_epochs=3,
        rate=0.7,
        targets=np.array([1, 0, 0, 0, 0, 0, 1, 1]),
        threshold=0.5,
        weights=np.array([-0.03333333333333333]),
    )
)
RARE["learnable_cards"].append(
    dict(
        max_corrections=2,
        rate=2.0,
        target=1,
        threshold=0.0,
        weights=np.array([-1.0]),
        x=np.array([0.5]),
    )
)
RARE["learnable_cards"].append(
    dict(
        max_corrections=2,
        rate=0.125,
        target=1,
        threshold=0.25,
        weights=np.array([0.0, 0.0]),
        x=np.array([1.0, -1.0]),
    )
)
RARE["small_tables"].append(
    dict(
        inputs=np.array([[0.0], [0.0]]),
        max_corrections=1,
        max_epochs=2,
        rate=2.0,
        targets=np.array([0, 0]),
        threshold=-0.5,
        weights=np.array([-1.0]),
    )
)
RARE["inseparable_tables"].append(
    dict(
        inputs=np.array([[-0.5], [0.5], [0.0], [0.0]]),
        max_corrections=1,
        max_epochs=4,
        rate=0.5,
        targets=np.array([0, 0, 1, 1]),
        threshold=0.0,
        weights=np.array([-1.0]),
    )
)
RARE["converging_rates"].append(
    dict(
        inputs=np.array([[0.0, 1.0], [1.0, 1.0]]),
        max_corrections=5,
        max_epochs=3,
        rate=0.25,
        rates=[0.125],
        targets=np.array([0, 0]),
        threshold=-0.5,
        weights=np.array([0.125, 0.0]),
    )
)
RARE["separable_tables"].append(
    dict(
        bound=11,
        inputs=np.array([[0.0, 1.0], [1.0, 1.0], [0.0, 1.0], [0.0, 1.0], [0.0, 1.0]]),
        max_corrections=5,
        max_epochs=5,
        rate=0.125,
        targets=np.array([1, 0, 1, 1, 1]),
        threshold=0.5,
        weights=np.array([0.0, 0.5]),
    )
)
