"""Compiled Python for the runtime, which comes as source. This file runs inside it, once."""

import marshal
import sys
from importlib import import_module
from importlib.util import MAGIC_NUMBER

import msgspec

# Besides what a worker itself needs. Each worker imports these afresh, if a submission does.
_OFTEN_IMPORTED = """
argparse csv doctest fractions json logging pdb pickle pprint statistics string tempfile timeit
unittest numpy.ma numpy.testing numpy.typing"""
_HEADER = MAGIC_NUMBER + (1).to_bytes(4, "little") + bytes(8)  # not to be checked against a source


def send() -> None:
    """Write each module's bytecode, by the path of its source, to descriptor 1."""
    for name in _OFTEN_IMPORTED.split():
        import_module(name)
    files = {}
    for module in list(sys.modules.values()):
        if (spec := getattr(module, "__spec__", None)) and str(spec.origin).endswith(".py"):
            files[spec.origin] = _HEADER + marshal.dumps(spec.loader.get_code(spec.name))
    with open(1, "wb") as output:
        output.write(msgspec.msgpack.encode(files))
