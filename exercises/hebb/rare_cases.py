"""Cases that few seeds would draw, and without which some wrong program's score would vary.

They were found by trying wrong programs on many seeds. Every bank has them.
"""

from collections import defaultdict

from grader.strategies import Fields

RARE: dict[str, list[Fields]] = defaultdict(list)
