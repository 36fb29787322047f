"""Which statements only show or log something: prints, plots, progress bars, saved files.

They still run. All that follows from being listed here is that an error in one is no fault.
"""

import ast
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator

from grader.core.execution.source.guards import BLOCKS, FUNCTIONS, Position, position, statements_in

# Never installed where a submission runs, so these have stand-ins that do nothing.
PROGRESS_PACKAGES = {"alive_progress", "fastprogress", "progress", "progressbar", "tqdm"}
DISPLAY_PACKAGES = {
    "IPython", "PIL", "colorama", "cv2", "icecream", "imageio", "ipywidgets", "loguru",
    "matplotlib", "mpl_toolkits", "plotly", "prettytable", "pygame", "rich", "seaborn", "tabulate",
    "termcolor", *PROGRESS_PACKAGES,
}  # fmt: skip
_PACKAGES = {*DISPLAY_PACKAGES, "logging", "pprint", "pylab", "tkinter", "turtle", "warnings"}
# The usual names count even where their import has been forgotten.
SHOWING_NAMES = {
    "clear_output", "display", "get_ipython", "logger", "logging", "plt", "pprint", "print", "sns",
}  # fmt: skip
_METHODS = {
    "close", "dump", "flush", "imshow", "makedirs", "mkdir", "plot", "save", "savefig", "savetxt",
    "savez", "scatter", "set_printoptions", "sleep", "system", "to_csv", "to_excel", "tofile",
    "write", "write_text", "writelines", "writerow", "writerows",
}  # fmt: skip
_COMPOUND = (ast.If, ast.For, ast.While, ast.With, ast.Try)
_ASSIGNMENTS = (ast.Assign, ast.AugAssign, ast.AnnAssign)
_HELPER_DEPTH = 3  # of the student's own functions that show by calling one another
_Function = ast.FunctionDef | ast.AsyncFunctionDef


def showing_positions(files: list[list[ast.stmt]], modules: Iterable[str]) -> list[set[Position]]:
    """For each file, the statements in its functions that only show, and the logs that it opens.

    `modules` are the names under which the files can be imported.
    """
    everything = [[inner for node in file for inner in statements_in(node)] for file in files]
    functions = [[node for node in file if isinstance(node, FUNCTIONS)] for file in everything]
    finder = _Finder([node for file in everything for node in file], modules)
    for _ in range(_HELPER_DEPTH):
        found = {function: finder.showing_in(function) for file in functions for function in file}
        helpers = {f.name for f, shown in found.items() if shown and _changes_nothing(f, shown)}
        if helpers <= finder.helpers:
            break
        finder.helpers |= helpers
    return [{position(node) for function in file for node in found[function]} for file in functions]


def root_name(node: ast.AST) -> str:
    """`a` in `a.b[0].c()`."""
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call | ast.Starred):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""


class _Finder:
    def __init__(self, statements: list[ast.stmt], modules: Iterable[str]) -> None:
        self.helpers: set[str] = set()  # the student's own functions that do nothing but show
        functions = [node for node in statements if isinstance(node, FUNCTIONS)]
        self._own = {function.name for function in functions}
        self._displays = SHOWING_NAMES - self._own
        # Whatever a call into a missing package is for, its result is not there to be used.
        self._missing: set[str] = set()
        at_hand = {"numpy", *sys.stdlib_module_names, *(m.partition(".")[0] for m in modules)}
        for node in statements:
            for alias in node.names if isinstance(node, ast.Import | ast.ImportFrom) else ():
                package = (getattr(node, "module", None) or alias.name).partition(".")[0]
                name = alias.asname or alias.name.partition(".")[0]
                if package in _PACKAGES:
                    self._displays.add(name)
                elif package not in at_hand:
                    self._missing.add(name)
        self._displays |= self._made_from([node for node in statements if not node.col_offset])
        self._logs = self._never_read(functions, {_key(t) for n in statements for t in _targets(n)})

    def _made_from(self, statements: list[ast.stmt]) -> set[str]:
        """Variables like `ax` in `ax = plt.gca()`, whose methods show things in their turn."""
        found: set[str] = set()
        for node in statements:
            if isinstance(node, ast.Assign) and not self._is_own(node.value):
                root = root_name(node.value)
                if root in found or root in self._missing or self._shows(node.value):
                    found |= _bound_by(node)
        return found

    def _never_read(self, functions: list[_Function], stored: set[str]) -> set[str]:
        """Which of the `stored` globals and attributes functions only set and call methods of."""
        uses = [(f, node) for f in functions for node in statements_in(f, into_functions=False)]
        fed = {node: receiver for _, node in uses if (receiver := _receiver(node))}
        candidates = {
            _key(fed[node])
            for function, node in uses
            if node in fed and _key(fed[node]) not in _locals(function)
        }
        candidates &= stored
        if not candidates:
            return set()
        for function, node in uses:
            if node is not function and not self._shows(getattr(node, "value", None)):
                parts = (part for own in _own_parts(node) for part in ast.walk(own))
                loads = (p for p in parts if type(getattr(p, "ctx", None)) is ast.Load)
                candidates -= {_key(part) for part in loads if part is not fed.get(node)}
        return candidates

    def _is_own(self, node: ast.AST | None) -> bool:
        return isinstance(node, ast.Call) and _key(node.func).lstrip(".") in self._own

    def _shows(self, node: ast.AST | None) -> bool:
        if not isinstance(node, ast.Call):
            return False
        name = _key(node.func).lstrip(".")
        if name == "open":
            options = [*node.args, *(keyword.value for keyword in node.keywords)]
            modes = (str(getattr(option, "value", "")).strip("bt+") for option in options)
            return any(mode in ("w", "a", "x") for mode in modes)
        if root_name(node) in self._displays:
            return True
        if name == "close" and isinstance(opened := getattr(node.func, "value", None), ast.Call):
            return self._shows(opened)
        return name in _METHODS and name not in self._own

    def _is_showing_call(self, node: ast.stmt, handles: set[str]) -> bool:
        if not (isinstance(node, ast.Expr) and isinstance(call := node.value, ast.Call)):
            return False
        if self._is_own(call) and root_name(call) not in self._displays:
            return _key(call.func).lstrip(".") in self.helpers
        receiver, root = _receiver(node), root_name(call)
        is_log = receiver is not None and _key(receiver) in self._logs
        return is_log or root in handles or root in self._missing or self._shows(call)

    def _opens(self, node: ast.stmt) -> bool:
        """Whether a statement makes a figure, a log file or the like, and keeps it."""
        if not isinstance(node, ast.Assign):
            return False
        kept_as_log = _key(node.targets[0]) in self._logs and root_name(node.value) in self._missing
        return kept_as_log or self._shows(node.value)

    def showing_in(self, function: _Function) -> set[ast.stmt | ast.expr]:
        """The calls that show, what only prepares for them, and blocks with nothing else."""
        body = list(statements_in(function, into_functions=False))[1:]
        handles = self._made_from(body)
        calls = {n for n in body if self._is_showing_call(n, handles) or self._opens(n)}
        items = [item for node in body if isinstance(node, ast.With) for item in node.items]
        logs = {item.context_expr for item in items if self._shows(item.context_expr)}
        if not (calls or logs):
            return set()
        reads = {node: _names(_own_parts(node)) for node in body}
        local = set[str]().union(*map(_bound_by, body)) - _parameters(function) - _declared(body)
        setters: dict[str, list[ast.stmt]] = defaultdict(list)
        for node in body:
            if node not in calls and _changed_by(node) <= local:
                for name in _changed_by(node):
                    setters[name].append(node)

        # Start from all that the calls use, then take back whatever other statements use too.
        shown, waiting = {*calls}, list(calls)
        while waiting:
            found = {node for name in reads[waiting.pop()] for node in setters[name]} - shown
            shown |= found
            waiting += found
        while True:
            whole = _with_blocks(shown, body)
            used = set[str]().union(*(reads[node] for node in body if node not in whole))
            if not (needed := {node for name in used for node in setters[name]} & shown):
                return {*whole, *logs}
            shown -= needed


def _with_blocks(shown: set[ast.stmt], body: list[ast.stmt]) -> set[ast.stmt]:
    """Adds each loop, branch or `with` that has nothing else in it."""
    whole = set(shown)
    for node in reversed(body):
        inside = [child for child in _children(node) if not _is_idle(child)]
        if isinstance(node, _COMPOUND) and inside and whole.issuperset(inside):
            whole.add(node)
    return whole


def _changes_nothing(function: _Function, shown: set[ast.stmt | ast.expr]) -> bool:
    """Whether all that a function does, if its result is not used, is to show."""
    body = list(statements_in(function, into_functions=False))[1:]
    return not _declared(body) and all(
        node in shown
        or _is_idle(node)
        or isinstance(node, (*_COMPOUND, ast.Return, ast.Break, ast.Continue))
        or (isinstance(node, ast.Assign) and len(_bound_by(node)) == len(_targets(node)))
        for node in body
    )


def _key(node: ast.AST) -> str:
    """A variable's name, or an attribute's with a dot in front."""
    return f".{node.attr}" if isinstance(node, ast.Attribute) else getattr(node, "id", "")


def _receiver(node: ast.stmt) -> ast.expr | None:
    """`a.b` in the statement `a.b.method(...)`."""
    match node:
        case ast.Expr(ast.Call(ast.Attribute(ast.Attribute() | ast.Name() as receiver))):
            return receiver
    return None


def _parameters(function: _Function) -> set[str]:
    return {node.arg for node in ast.walk(function.args) if isinstance(node, ast.arg)}


def _declared(body: list[ast.stmt]) -> set[str]:
    return {name for n in body if isinstance(n, ast.Global | ast.Nonlocal) for name in n.names}


def _locals(function: _Function) -> set[str]:
    body = list(statements_in(function))
    targets = _names(node.target for node in body if isinstance(node, ast.For))
    return _parameters(function).union(targets, *map(_bound_by, body)) - _declared(body)


def _is_idle(node: ast.stmt) -> bool:
    docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return docstring or isinstance(node, ast.Pass | ast.Import | ast.ImportFrom)


def _children(node: ast.AST) -> Iterator[ast.stmt]:
    for block in BLOCKS:
        for inner in getattr(node, block, ()):
            yield from [inner] if isinstance(inner, ast.stmt) else _children(inner)


def _own_parts(node: ast.stmt) -> list[ast.AST]:
    """A statement without the statements inside it. A nested function is taken whole."""
    if not isinstance(node, _COMPOUND):
        return [node]
    parts = [part for part in ast.iter_child_nodes(node) if not isinstance(part, ast.stmt)]
    return [getattr(part, "context_expr", part) for part in parts]


def _targets(node: ast.stmt) -> list[ast.expr]:
    if not isinstance(node, _ASSIGNMENTS):
        return []
    targets = node.targets if isinstance(node, ast.Assign) else [node.target]
    return [part for target in targets for part in getattr(target, "elts", [target])]


def _bound_by(node: ast.stmt) -> set[str]:
    return {target.id for target in _targets(node) if isinstance(target, ast.Name)}


def _changed_by(node: ast.stmt) -> set[str]:
    """The variables that a statement assigns to, or calls a method of and nothing more."""
    if isinstance(node, ast.Expr) and isinstance(getattr(node.value, "func", None), ast.Attribute):
        return {root_name(node.value)}
    return set(map(root_name, _targets(node)))


def _names(nodes: Iterable[ast.AST]) -> set[str]:
    return {part.id for node in nodes for part in ast.walk(node) if isinstance(part, ast.Name)}
