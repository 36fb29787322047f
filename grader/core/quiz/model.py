"""What `questions.json` holds. All text is plain, and already in the quiz's language."""

from typing import Any, Literal

import msgspec
from msgspec import Struct

Number = int | float


class Blank(Struct, frozen=True):
    """A box to fill in."""

    label: str
    answer: int
    points: int
    # A number, ["blank", index] for an earlier blank, or [operation, *formulas]. Null if none.
    formula: Any


class Table(Struct, frozen=True):
    """A cell is text, or the index of a blank."""

    header: list[str]
    rows: list[list[str | int]]


class Drawing(Struct, frozen=True):
    """Columns of circles, and the labels of the arrows in each gap between columns."""

    columns: tuple[tuple[str, ...], ...]
    arrows: tuple[tuple[str, ...], ...]


class Slip(Struct, frozen=True):
    """A known mistake, and what somebody who makes it writes in each blank."""

    id: str
    message: str
    entries: list[Number]


class WrongAnswer(Struct, frozen=True):
    """What the step returns with a mistake in it."""

    id: str
    answer: Any


class HandQuestion(Struct, frozen=True, kw_only=True, tag="by_hand", tag_field="kind"):
    """A call of a step, to be worked by hand."""

    id: str
    assignment: str
    step: str
    arguments: dict[str, Any]
    answer: Any
    wrong: list[WrongAnswer]
    title: str
    rules: list[str]  # the formulas and conventions that it needs
    text: str
    drawing: Drawing | None
    tables: list[Table]
    blanks: list[Blank]
    slips: list[Slip]
    working: Table | None  # the worked solution, where the blanks' formulas are not that

    @property
    def points(self) -> int:
        return sum(blank.points for blank in self.blanks)


class Option(Struct, frozen=True):
    text: str
    feedback: str


class IdeaQuestion(Struct, frozen=True, kw_only=True, tag="idea", tag_field="kind"):
    """A choice of one option. `answer` is the right one's index."""

    id: str
    assignment: str
    text: str
    options: list[Option]
    answer: int
    points: int


Question = HandQuestion | IdeaQuestion


class Variant(Struct, frozen=True, kw_only=True):
    """One paper. `id` is the student's; with no `name`, it is the variant's number."""

    id: str
    name: str = ""
    group: str = ""
    questions: list[Question]


class Test(Struct, frozen=True, kw_only=True):
    """The variants of a neurograde quiz."""

    schema_version: Literal[1]
    seed: int
    edition: str  # printed on papers and keys to match them up, since the seed is secret
    language: str
    titles: dict[str, str]  # by assignment
    variants: list[Variant]

    def pools(self) -> dict[str, list[Question]]:
        """Each question's different variants, under a name that sorts in the papers' order.

        A site shuffles options itself, so a question on ideas is there once.
        """
        pools = {}
        columns = zip(*(variant.questions for variant in self.variants), strict=True)
        for place, (first, *others) in enumerate(columns, 1):
            different = {
                msgspec.json.encode(q.arguments) if isinstance(q, HandQuestion) else b"": q
                for q in (first, *others)
            }
            pools[f"{place:02} {first.assignment} {first.id}"] = list(different.values())
        return pools


def schema() -> dict[str, Any]:
    parts = msgspec.json.schema(Test)["$defs"]
    dialect = "https://json-schema.org/draft/2020-12/schema"
    return {"$schema": dialect, **parts.pop("Test"), "$defs": parts}
