"""Cases that few seeds would draw, and without which some wrong program's score would vary.

They were found by trying wrong programs on many seeds. Every bank has them.
"""

from collections import defaultdict

import numpy as np

from grader.assignment import Code
from grader.strategies import Fields

RARE: dict[str, list[Fields]] = defaultdict(list)

RARE["short_runs"].append(
    dict(
        activation=Code(source="lambda s: np.heaviside(s, 1)"),
        layers=[np.array([[0.0]])],
        max_epochs=4,
        patterns=np.array([[1.0], [-0.5]]),
        rate=0.5,
        stable_epochs=[2, 3, 4, 5],
        tolerance=0.1,
    )
)
RARE["short_runs"].append(
    dict(
        activation=Code(source="lambda s: np.heaviside(s, 1)"),
        layers=[np.array([[-1.0, 0.0]]), np.array([[-1.0], [0.0]])],
        max_epochs=4,
        patterns=np.array([[0.0], [0.0], [1.0]]),
        rate=2.0,
        stable_epochs=[2, 3, 4, 5],
        tolerance=0.3,
    )
)
RARE["short_runs"].append(
    dict(
        activation=Code(source="np.sign"),
        layers=[np.array([[-0.5, -0.5]])],
        max_epochs=3,
        patterns=np.array([[-1.0], [0.0], [1.0]]),
        rate=0.25,
        stable_epochs=[1, 2, 3, 4, 5],
        tolerance=0.3,
    )
)
RARE["restless_runs"].append(
    dict(
        activation=Code(source="lambda s: np.add(s, 1)"),
        layers=[np.array([[0.0]]), np.array([[0.0]])],
        max_epochs=1,
        patterns=np.array([[0.0]]),
        rate=1.0,
        tolerance=0.01,
    )
)
RARE["short_runs"].append(
    dict(
        activation=Code(source="lambda s: np.minimum(np.abs(s), 2)"),
        layers=[np.array([[-1.0, 1.0]])],
        max_epochs=1,
        patterns=np.array([[1.0], [1.0]]),
        rate=1.0,
        stable_epochs=[2, 3, 4, 5],
        tolerance=0.3,
    )
)
RARE["short_runs"].append(
    dict(
        activation=Code(source="np.sign"),
        layers=[np.array([[-1.0], [0.5]])],
        max_epochs=1,
        patterns=np.array([[0.5, -1.0], [-0.5, -0.5], [-1.0, -0.5]]),
        rate=2.0,
        stable_epochs=[2, 3, 4, 5],
        tolerance=0.3,
    )
)
RARE["short_runs"].append(
    dict(
        activation=Code(source="lambda s: np.minimum(np.abs(s), 2)"),
        layers=[np.array([[0.25, 0.5], [1.0, 0.75]]), np.array([[0.75], [-0.5]])],
        max_epochs=3,
        patterns=np.array([[0.5, -1.0]]),
        rate=1.0,
        stable_epochs=[5],
        tolerance=0.1,
    )
)
RARE["restless_runs"].append(
    dict(
        activation=Code(source="lambda s: np.add(s, 1)"),
        layers=[np.array([[0.0, 0.0]])],
        max_epochs=1,
        patterns=np.array([[0.0], [0.5]]),
        rate=0.5,
        tolerance=0.01,
    )
)
RARE["short_runs"].append(
    dict(
        activation=Code(source="lambda s: np.maximum(s, 0)"),
        layers=[np.array([[1.0], [0.5]]), np.array([[1.0]])],
        max_epochs=3,
        patterns=np.array([[0.5, -0.5]]),
        rate=0.5,
        stable_epochs=[1],
        tolerance=0.1,
    )
)
RARE["short_runs"].append(
    dict(
        activation=Code(source="lambda s: np.minimum(np.abs(s), 2)"),
        layers=[np.array([[-1.0, 0.0], [0.0, 1.0]])],
        max_epochs=5,
        patterns=np.array([[0.5, 1.0], [-0.5, -0.5]]),
        rate=1.0,
        stable_epochs=[],
        tolerance=0.3,
    )
)
RARE["restless_runs"].append(
    dict(
        activation=Code(source="np.abs"),
        layers=[np.array([[0.5]])],
        max_epochs=1,
        patterns=np.array([[1.0]]),
        rate=1.0,
        tolerance=0.01,
    )
)
RARE["short_runs"].append(
    dict(
        activation=Code(source="lambda s: np.minimum(np.abs(s), 2)"),
        layers=[np.array([[-0.75], [-0.5]]), np.array([[-1.0]])],
        max_epochs=3,
        patterns=np.array([[1.0, -0.5], [0.0, 0.5]]),
        rate=0.25,
        stable_epochs=[3, 4, 5],
        tolerance=0.1,
    )
)
RARE["short_runs"].append(
    dict(
        activation=Code(source="lambda s: np.minimum(np.abs(s), 2)"),
        layers=[np.array([[1.0, -1.0], [1.0, 0.0]]), np.array([[1.0], [1.0]])],
        max_epochs=4,
        patterns=np.array([[1.0, -1.0], [-0.5, 1.0]]),
        rate=2.0,
        stable_epochs=[2, 3, 4, 5],
        tolerance=0.3,
    )
)
RARE["restless_runs"].append(
    dict(
        activation=Code(source="np.abs"),
        layers=[np.array([[1.0, 1.0]])],
        max_epochs=2,
        patterns=np.array([[-0.5]]),
        rate=2.0,
        tolerance=0.001,
    )
)
RARE["restless_runs"].append(
    dict(
        activation=Code(source="np.abs"),
        layers=[np.array([[0.25, -0.25]])],
        max_epochs=1,
        patterns=np.array([[0.5]]),
        rate=0.5,
        tolerance=0.01,
    )
)
RARE["short_runs"].append(
    dict(
        activation=Code(source="lambda s: np.minimum(np.abs(s), 2)"),
        layers=[np.array([[0.5]])],
        max_epochs=4,
        patterns=np.array([[0.5]]),
        rate=2.0,
        stable_epochs=[],
        tolerance=0.1,
    )
)
RARE["restless_runs"].append(
    dict(
        activation=Code(source="lambda s: np.add(s, 1)"),
        layers=[np.array([[0.5]])],
        max_epochs=1,
        patterns=np.array([[-1.0], [-0.5]]),
        rate=1.0,
        tolerance=0.001,
    )
)
RARE["restless_runs"].append(
    dict(
        activation=Code(source="lambda s: np.add(s, 1)"),
        layers=[np.array([[0.0], [0.5]])],
        max_epochs=2,
        patterns=np.array([[1.0, -1.0]]),
        rate=0.5,
        tolerance=0.001,
    )
)
RARE["restless_runs"].append(
    dict(
        activation=Code(source="np.abs"),
        layers=[np.array([[0.0], [-1.0]]), np.array([[-1.0]])],
        max_epochs=1,
        patterns=np.array([[0.0, 1.0]]),
        rate=1.0,
        tolerance=0.01,
    )
)
RARE["short_runs"].append(
    dict(
        activation=Code(source="lambda s: np.maximum(s, 0)"),
        layers=[np.array([[0.25], [0.5]])],
        max_epochs=3,
        patterns=np.array([[-0.5, 1.0]]),
        rate=0.25,
        stable_epochs=[],
        tolerance=0.1,
    )
)
RARE["restless_runs"].append(
    dict(
        activation=Code(source="np.abs"),
        layers=[np.array([[-0.5, 0.25], [-0.5, 0.25]]), np.array([[-0.5], [0.25]])],
        max_epochs=2,
        patterns=np.array([[0.5, 0.5]]),
        rate=0.5,
        tolerance=0.01,
    )
)
RARE["short_runs"].append(
    dict(
        activation=Code(source="lambda s: np.minimum(np.abs(s), 2)"),
        layers=[np.array([[-1.0, -0.25]])],
        max_epochs=4,
        patterns=np.array([[0.0], [-0.5], [1.0]]),
        rate=0.5,
        stable_epochs=[4, 5],
        tolerance=0.1,
    )
)
RARE["real_runs"].append(
    dict(
        activation=Code(source="lambda s: np.tanh(s) / 2 + 0.25"),
        layers=[np.array([[-0.3], [0.6333333333333333], [0.5]]), np.array([[0.9]])],
        max_epochs=4,
        patterns=np.array(
            [[0.7, -0.6666666666666666, -2.0], [1.4333333333333333, -0.8333333333333334, 0.2]]
        ),
        rate=0.7,
        stable_epochs=[2, 3, 4, 5, 6],
        tolerance=0.03,
    )
)
RARE["borderline_readings"].append(
    dict(
        current=np.array([[1.5], [-0.6259765625]]),
        previous=np.array([[1.5], [-0.5]]),
        tolerance=0.0009765625,
    )
)
RARE["readings"].append(
    dict(current=np.array([[2.0], [1.0]]), previous=np.array([[2.0], [-1.0]]), tolerance=0.0)
)
RARE["borderline_readings"].append(
    dict(current=np.array([[0.0, -0.375]]), previous=np.array([[0.0, 0.25]]), tolerance=0.5)
)
RARE["deep_networks"].append(
    dict(
        activation=Code(source="np.tanh"),
        layers=[np.array([[-0.8333333333333334], [0.8333333333333334]])],
        rate=0.1,
        x=np.array([-0.8333333333333334, 0.8333333333333334]),
    )
)
RARE["small_networks"].append(
    dict(
        activation=Code(source="np.abs"),
        layers=[np.array([[0.25, 0.5], [0.5, 0.5]])],
        rate=0.5,
        x=np.array([1.0, -1.0]),
    )
)
RARE["restless_runs"].append(
    dict(
        activation=Code(source="np.abs"),
        layers=[np.array([[-0.25], [-0.5]])],
        max_epochs=1,
        patterns=np.array([[-0.5, 0.5]]),
        rate=0.5,
        tolerance=0.01,
    )
)
RARE["restless_runs"].append(
    dict(
        activation=Code(source="np.abs"),
        layers=[np.array([[-0.25]]), np.array([[0.25]])],
        max_epochs=2,
        patterns=np.array([[1.0]]),
        rate=0.25,
        tolerance=0.01,
    )
)
RARE["restless_runs"].append(
    dict(
        activation=Code(source="lambda s: np.add(s, 1)"),
        layers=[np.array([[0.0]])],
        max_epochs=1,
        patterns=np.array([[0.5], [0.0]]),
        rate=1.0,
        tolerance=0.01,
    )
)
RARE["short_runs"].append(
    dict(
        activation=Code(source="lambda s: np.maximum(s, 0)"),
        layers=[np.array([[1.0]])],
        max_epochs=3,
        patterns=np.array([[1.0]]),
        rate=2.0,
        stable_epochs=[],
        tolerance=0.1,
    )
)
RARE["short_runs"].append(
    dict(
        activation=Code(source="lambda s: np.maximum(s, 0)"),
        layers=[np.array([[1.0, 1.0]])],
        max_epochs=2,
        patterns=np.array([[1.0], [1.0]]),
        rate=1.0,
        stable_epochs=[],
        tolerance=0.1,
    )
)
RARE["short_runs"].append(
    dict(
        activation=Code(source="lambda s: np.minimum(np.abs(s), 2)"),
        layers=[np.array([[1.0]])],
        max_epochs=2,
        patterns=np.array([[1.0], [1.0]]),
        rate=1.0,
        stable_epochs=[2, 3, 4, 5],
        tolerance=0.1,
    )
)
RARE["short_runs"].append(
    dict(
        activation=Code(source="np.sign"),
        layers=[np.array([[-0.5, 0.25], [0.5, -0.5]])],
        max_epochs=4,
        patterns=np.array([[0.5, 0.5], [0.0, -0.5]]),
        rate=2.0,
        stable_epochs=[2, 3, 4, 5],
        tolerance=0.0,
    )
)
RARE["short_runs"].append(
    dict(
        activation=Code(source="lambda s: np.heaviside(s, 1)"),
        layers=[np.array([[-1.0], [1.0]])],
        max_epochs=1,
        patterns=np.array([[-1.0, -1.0], [0.0, -0.5]]),
        rate=1.0,
        stable_epochs=[2, 3, 4, 5],
        tolerance=0.0,
    )
)
RARE["restless_runs"].append(
    dict(
        activation=Code(source="np.abs"),
        layers=[np.array([[0.25]])],
        max_epochs=2,
        patterns=np.array([[1.0]]),
        rate=1.0,
        tolerance=0.01,
    )
)
RARE["restless_runs"].append(
    dict(
        activation=Code(source="lambda s: np.add(s, 1)"),
        layers=[np.array([[1.0, 1.0]])],
        max_epochs=2,
        patterns=np.array([[1.0], [1.0]]),
        rate=1.0,
        tolerance=0.01,
    )
)
RARE["readings"].append(
    dict(current=np.array([[0.125, 0.5]]), previous=np.array([[1.0, 1.0]]), tolerance=1.0)
)
RARE["restless_runs"].append(
    dict(
        activation=Code(source="lambda s: np.maximum(s, 0)"),
        layers=[np.array([[-1.0]])],
        max_epochs=2,
        patterns=np.array([[-1.0]]),
        rate=0.5,
        tolerance=0.01,
    )
)
RARE["restless_runs"].append(
    dict(
        activation=Code(source="lambda s: np.add(s, 1)"),
        layers=[np.array([[-0.5, -0.5]])],
        max_epochs=2,
        patterns=np.array([[1.0], [0.0]]),
        rate=1.0,
        tolerance=0.01,
    )
)
RARE["real_runs"].append(
    dict(
        activation=Code(source="np.tanh"),
        layers=[np.array([[0.3]])],
        max_epochs=6,
        patterns=np.array([[-0.43333333333333335], [-1.1666666666666667], [0.3333333333333333]]),
        rate=0.3,
        stable_epochs=[],
        tolerance=0.1,
    )
)
RARE["restless_runs"].append(
    dict(
        activation=Code(source="lambda s: np.add(s, 1)"),
        layers=[np.array([[0.0]]), np.array([[-1.0]])],
        max_epochs=1,
        patterns=np.array([[-1.0]]),
        rate=1.0,
        tolerance=0.001,
    )
)
RARE["restless_runs"].append(
    dict(
        activation=Code(source="lambda s: np.add(s, 1)"),
        layers=[np.array([[1.0]]), np.array([[-0.25]])],
        max_epochs=1,
        patterns=np.array([[-1.0], [1.0]]),
        rate=0.25,
        tolerance=0.001,
    )
)
RARE["short_runs"].append(
    dict(
        activation=Code(source="lambda s: np.minimum(np.abs(s), 2)"),
        layers=[np.array([[1.0], [1.0]])],
        max_epochs=3,
        patterns=np.array([[-0.5, -1.0]]),
        rate=0.5,
        stable_epochs=[4, 5],
        tolerance=0.1,
    )
)
RARE["short_runs"].append(
    dict(
        activation=Code(source="lambda s: np.minimum(np.abs(s), 2)"),
        layers=[np.array([[0.5], [-0.5]])],
        max_epochs=3,
        patterns=np.array([[-0.5, 1.0], [1.0, -1.0]]),
        rate=2.0,
        stable_epochs=[2],
        tolerance=0.3,
    )
)
RARE["borderline_readings"].append(
    dict(current=np.array([[0.7500000000582077]]), previous=np.array([[1.0]]), tolerance=0.25)
)
RARE["firing_layers"].append(
    dict(
        by_plain_rule=np.array([[3.0]]),
        post=np.array([1.0]),
        pre=np.array([1.0]),
        rate=0.25,
        weights=np.array([[2.0]]),
    )
)
RARE["short_runs"].append(
    dict(
        activation=Code(source="lambda s: np.maximum(s, 0)"),
        layers=[np.array([[0.5]])],
        max_epochs=3,
        patterns=np.array([[1.0]]),
        rate=0.25,
        stable_epochs=[],
        tolerance=0.1,
    )
)
RARE["restless_runs"].append(
    dict(
        activation=Code(source="np.abs"),
        layers=[np.array([[-0.75], [-0.25]]), np.array([[0.5, 0.0]])],
        max_epochs=2,
        patterns=np.array([[1.0, 0.0]]),
        rate=0.5,
        tolerance=0.01,
    )
)
RARE["restless_runs"].append(
    dict(
        activation=Code(source="np.abs"),
        layers=[np.array([[-0.25], [-0.25]]), np.array([[-0.75, 0.5]])],
        max_epochs=2,
        patterns=np.array([[1.0, -0.5], [-0.5, 0.5]]),
        rate=0.5,
        tolerance=0.01,
    )
)
RARE["restless_runs"].append(
    dict(
        activation=Code(source="lambda s: np.maximum(s, 0)"),
        layers=[np.array([[-0.5, 0.25]]), np.array([[0.0, 0.25], [0.0, 0.5]])],
        max_epochs=2,
        patterns=np.array([[1.0]]),
        rate=0.5,
        tolerance=0.01,
    )
)
