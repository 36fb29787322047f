"""Which statements only show or log something: prints, plots, progress bars, saved files.

They still run. All that follows from being listed here is that an error in one is no fault.
"""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator

from grader.core.execution.source.guards import BLOCKS, FUNCTIONS, Position, position, statements_in

# Never installed where a submission runs, so these have stand-ins that do nothing.
DISPLAY_PACKAGES = {
    "IPython", "PIL", "alive_progress", "colorama", "cv2", "icecream", "imageio", "ipywidgets",
    "loguru", "matplotlib", "mpl_toolkits", "plotly", "prettytable", "progressbar", "rich",
    "seaborn", "tabulate", "termcolor", "tqdm",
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


def showing_positions(files: list[list[ast.stmt]]) -> list[set[Position]]:
    """For each file, the statements in its functions that only show, and the logs that it opens."""
    everything = [[inner for node in file for inner in statements_in(node)] for file in files]
    functions = [[node for node in file if isinstance(node, FUNCTIONS)] for file in everything]
    survey = _Survey([node for file in everything for node in file])
    for _ in range(_HELPER_DEPTH):
        found = {function: survey.showing_in(function) for file in functions for function in file}
        helpers = {function.name for function, shown in found.items() if _all(function.body, shown)}
        helpers &= {function.name for function, shown in found.items() if shown}
        if helpers <= survey.helpers:
            break
        survey.helpers |= helpers
    return [{position(node) for function in file for node in found[function]} for file in functions]


def root_name(node: ast.AST) -> str:
    """`a` in `a.b[0].c()`."""
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call | ast.Starred):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""


class _Survey:
    def __init__(self, statements: list[ast.stmt]) -> None:
        self.helpers: set[str] = set()  # the student's own functions that only show
        self._own = {node.name for node in statements if isinstance(node, FUNCTIONS)}
        self._roots = SHOWING_NAMES - self._own
        for node in statements:
            if isinstance(node, ast.Import | ast.ImportFrom):
                for alias in node.names:
                    package = (getattr(node, "module", None) or alias.name).partition(".")[0]
                    if package in _PACKAGES:
                        self._roots.add(alias.asname or alias.name.partition(".")[0])
            elif isinstance(node, ast.Assign) and not node.col_offset and self._shows(node.value):
                self._roots |= _names(node.targets)  # such as `log = logging.getLogger()`

    def _shows(self, node: ast.AST | None) -> bool:
        if not isinstance(node, ast.Call):
            return False
        name = getattr(node.func, "attr", getattr(node.func, "id", ""))
        if name == "open":
            options = [*node.args, *(keyword.value for keyword in node.keywords)]
            return any(
                str(getattr(item, "value", "")).strip("bt+") in ("w", "a", "x") for item in options
            )
        if root_name(node) in self._roots:
            return True
        return name in (self.helpers if name in self._own else _METHODS)

    def showing_in(
        self, function: ast.FunctionDef | ast.AsyncFunctionDef
    ) -> set[ast.stmt | ast.expr]:
        """The calls that show, what only prepares for them, and blocks with nothing else."""
        body = list(statements_in(function, into_functions=False))[1:]
        calls = {node for node in body if isinstance(node, ast.Expr) and self._shows(node.value)}
        handles = {n for n in body if isinstance(n, ast.Assign) and self._shows(n.value)}
        items = [item for node in body if isinstance(node, ast.With) for item in node.items]
        logs = [item for item in items if self._shows(item.context_expr)]
        if not (calls or handles or logs):
            return set()

        setters: dict[str, list[ast.stmt]] = defaultdict(list)
        for node in body:
            for name in _changed_by(node) if node not in calls else ():
                setters[name].append(node)
        outside = {
            argument.arg for argument in ast.walk(function.args) if type(argument) is ast.arg
        }
        outside |= {
            name for n in body if isinstance(n, ast.Global | ast.Nonlocal) for name in n.names
        }
        log_names = _names(item.optional_vars for item in logs if item.optional_vars)
        local = log_names.union(*(_bound_by(node) for node in body)) - outside
        reads = {node: _names(_own_parts(node)) for node in body}

        # Start from all that the calls use, then take back whatever other statements use too.
        shown: set[ast.stmt] = {*calls}
        wanted = log_names.union(*(reads[node] for node in (*calls, *handles))) & local
        waiting = list(wanted)
        while waiting:
            for node in setters[waiting.pop()]:
                if _changed_by(node) <= local:
                    shown.add(node)
                    waiting += (new := reads[node] & local - wanted)
                    wanted |= new
        while True:
            blocks: set[ast.stmt] = set()
            for node in reversed(body):
                if isinstance(node, _COMPOUND) and _all(_children(node), shown, blocks):
                    blocks |= (
                        {node} if any(c in shown or c in blocks for c in _children(node)) else set()
                    )
            used = set[str]().union(*(reads[n] for n in body if n not in shown and n not in blocks))
            needed = {node for name in used for node in setters.get(name, ())} & shown
            if not needed:
                return {*shown, *blocks, *(item.context_expr for item in logs)}
            shown -= needed


def _all(nodes: Iterable[ast.stmt], *sets: set[ast.stmt] | set[ast.stmt | ast.expr]) -> bool:
    return all(_is_idle(node) or any(node in group for group in sets) for node in nodes)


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
