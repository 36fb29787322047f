"""What could have been left out around an expression: a call, an index, a factor."""

import ast
from collections.abc import Iterator

from grader.core.execution.edits.scope import NUMBER, Scope
from grader.core.execution.edits.variant import COPY, NUMPY, Variant, if_possible

_HOLDS_A_VALUE = (ast.stmt, ast.Tuple, ast.ListComp, ast.GeneratorExp)
_PASSES_ON = (ast.Call, ast.Assign, ast.Return, ast.Tuple, ast.List)


def _each(distance: int, possible: object, *templates: str) -> Iterator[Variant]:
    return (Variant(template, if_possible(possible, distance)) for template in templates)


def other_terms(node: ast.expr, parent: ast.AST, scope: Scope) -> Iterator[Variant]:
    """A short term, such as `x` or `-1`, replaced by one that is a little longer."""
    is_number = isinstance(getattr(node, "operand", node), ast.Constant)
    is_term = is_number or isinstance(node, ast.Name | ast.Subscript | ast.Attribute)
    old = getattr(node, "id", "")
    if not is_term or isinstance(getattr(node, "value", 0), str) or old in scope.globals.imported:
        return
    is_index = getattr(parent, "slice", None) is node or isinstance(parent, ast.Slice)
    wholes = scope.of_kind("whole")
    indices = wholes if is_index else {name: wholes[name] for name in scope.locals}
    if is_index or is_number:
        for name, fits in indices.items():
            yield from _each(2 if is_index else 3, fits, f"{name} + 1", f"{name} - 1")
            yield from _each(1, fits and isinstance(node, ast.UnaryOp), name)
    elif not isinstance(parent, ast.Subscript):
        for name in scope.variables:
            kinds = scope.kinds_of(name)
            yield from _each(3, not old and kinds != {"function"}, name)
            if old and old != name:
                for index, fits in {"-1": True, "0": True, **indices}.items():
                    yield from _each(3, fits and kinds == {"sequence"}, f"{name}[{index}]")
                for member in scope.globals.attributes[:12]:
                    distance = 2 if member == old else 3
                    yield from _each(distance, kinds == {"other"}, f"{name}.{member}")


def wrapped(node: ast.expr, parent: ast.AST, scope: Scope) -> Iterator[Variant]:
    """The expression with something around it."""
    kinds = scope.kinds(node)
    many = "sequence" in kinds
    as_array = Variant(f"{NUMPY}.asarray(__)", if_possible(many, 3), cause="list-for-array")
    if getattr(parent, "test", None) is node or isinstance(parent, ast.BoolOp | ast.Return):
        yield Variant("not __", 2)
    if isinstance(parent, ast.Attribute):  # the object whose method is called
        yield as_array
        yield from _each(2, many, "abs(__)", "__[-1]")
    elif isinstance(node, ast.Compare | ast.BoolOp):
        yield from _each(2, True, f"{NUMPY}.all(__)", f"{NUMPY}.any(__)", "__ * 1")
    elif getattr(parent, "iter", None) is node:
        yield from _each(1, "whole" in kinds, "range(__)")
        yield from _each(1, isinstance(node, ast.Tuple), "zip(*__)")
        yield from _each(2, many, "range(len(__))", "enumerate(__)", "__[1:]", "__[:-1]")
        yield from _each(2, many, "list(__)")
        yield from _each(4, many, "list(__)[::-1]")
    else:
        yield as_array
        yield from _as_a_value(node, parent, scope)


def _as_a_value(node: ast.expr, parent: ast.AST, scope: Scope) -> Iterator[Variant]:
    kinds, is_passed_on = scope.kinds(node), isinstance(parent, _PASSES_ON)
    numeric, many = kinds & NUMBER, "sequence" in kinds
    is_indexed = isinstance(parent, ast.Subscript) and parent.value is node
    yield from _each(2, "whole" in kinds, "__ + 1", "__ - 1")
    yield from _each(2, (numeric or many) and not is_indexed, "-__", "abs(__)")
    yield from _each(3, numeric and is_passed_on, "int(__)")
    yield from _each(3, numeric, "1 - __", "__ * 2", "__ / 2", "__ ** 2")
    yield from _each(2, is_passed_on or isinstance(parent, ast.AugAssign | ast.BinOp), "[__]")

    yield from _each(2, many and is_passed_on, f"{COPY}(__)")
    yield from _each(2, many, f"{NUMPY}.transpose(__)")
    yield from _each(3, many and isinstance(parent, ast.Assign), f"{NUMPY}.asarray(__, float)")
    whole_sequence = many and not is_indexed
    yield from _each(2, whole_sequence, "len(__)", f"{NUMPY}.sum(__)", "__[-1]", "__[0]")
    yield from _each(3, whole_sequence, "__[1]", "__[1:]", "__[:-1]", "__[::-1]")
    yield from _each(3, whole_sequence, "sorted(__)", "list(__)", "set(__)", f"{NUMPY}.max(__)")
    yield from _each(3, whole_sequence, f"{NUMPY}.ravel(__)", f"{NUMPY}.reshape(__, (-1, 1))")

    for index, fits in scope.of_kind("whole").items():
        yield from _each(2, fits and many, f"__[{index}]")
        yield from _each(2, fits and many and index in scope.unused, f"__[:{index}]")
    for name, fits in scope.of_kind("sequence").items():
        could_index = fits and kinds == {"whole"}
        yield from _each(2, could_index and isinstance(node, ast.Name), f"{name}[__]")
        yield from _each(3, could_index and name in scope.parameters, f"__ % len({name})")


def combined(node: ast.expr, parent: ast.AST, scope: Scope) -> Iterator[Variant]:
    """The expression with a name put in that was forgotten. An unused one is the likeliest."""
    wholes = scope.of_kind("whole")
    if isinstance(node, ast.Compare | ast.BoolOp) or getattr(parent, "test", None) is node:
        for cap in scope.unused:
            for count, fits in wholes.items():
                yield from _each(2, fits and count != cap, f"__ and {count} < {cap}")
        return
    if isinstance(parent, ast.Attribute | ast.Subscript | ast.For | ast.comprehension):
        return
    is_value = isinstance(parent, _HOLDS_A_VALUE) or isinstance(node, ast.BinOp | ast.Call)
    is_operand = isinstance(node, ast.Name) and isinstance(parent, ast.BinOp | ast.Call)
    for name, is_data in scope.of_kind("whole", "real", "sequence").items():
        is_unused, kinds = name in scope.unused, scope.kinds_of(name)
        distance = 2 if is_unused else 3
        could_go_here = is_data and (
            is_unused or is_value or (is_operand and name in scope.parameters)
        )
        yield from _each(distance, could_go_here, *(f"__ {sign} {name}" for sign in "*+-"))
        yield from _each(3, is_data and is_unused, f"__ / {name}")
        yield from _each(2, kinds == {"function"}, f"{name}(__)")
        if isinstance(parent, ast.Return):
            yield from _each(2, True, f"__, {name}", f"{name}, __")
        for index in scope.locals if is_value else ():
            is_item = wholes[index] and kinds == {"sequence"}
            yield from _each(distance, is_item, f"__ * {name}[{index}]", f"__ + {name}[{index}]")
    for name in scope.globals.attributes[:12] if scope.has_self and is_value else ():
        yield from _each(3, True, f"__ * self.{name}", f"self.{name}(__)", f"__ + self.{name}")
    if isinstance(parent, ast.Return):
        for function, parameters in list(scope.globals.signatures.items())[:30]:
            takes_two = len(parameters) == 2 and not function.startswith(".")
            for extra in scope.unused if takes_two else ():
                yield Variant(f"{function}(__, {extra})", 3)
