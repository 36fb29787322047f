"""Making NumPy's default integer 64 bits wide under WebAssembly, as it is on students' machines.

That default is compiled in, and `x.astype(int)` or `2 * (x > 0) - 1` cannot be reached from Python.
So a few operands are replaced in the library itself. The offsets are those that `wasm-objdump -d`
shows for the wheel in pins/wheels.txt, and must be found again when that changes.
"""

_LIBRARY = "numpy/_core/_multiarray_umath.cpython-314-wasm32-emscripten.so"
_TYPE_NUMBER = b"\x41\x07", b"\x41\x09"  # i32.const: NPY_LONG, NPY_LONGLONG
_DTYPE_CLASS = b"\x23\x8e\x02", b"\x23\xa9\x02"  # global.get: IntpDType, LongLongDType
_FORCE_CAST = b"\x41\x81\x0a", b"\x41\x91\x0a"  # i32.const: flags without it, and with it
_OPERANDS = {
    0x0ABC76: _TYPE_NUMBER,  # discover_descriptor_from_pylong: np.array(-1)
    0x0ABC9A: _TYPE_NUMBER,  # the same, for any other number that fits in 32 bits
    0x0ABCBA: _TYPE_NUMBER,  # int_default_descriptor: np.where(mask, 1, -1)
    0x0ABCE6: _DTYPE_CLASS,  # int_common_dtype: mask * 2
    0x0D1A5E: _TYPE_NUMBER,  # _convert_from_type: dtype=int
    0x126D1C: _TYPE_NUMBER,  # zero_pyint_like_arr: np.power(2, 40)
    0x1BBE94: _FORCE_CAST,  # PyUFunc_GenericReduction: reduceat takes 64-bit indices
    0x1C1247: _DTYPE_CLASS,  # reducelike_promote_and_resolve: mask.sum()
}
_ALIASES = "numpy/_core/_type_aliases.py"
_RANDOM = "numpy/random/__init__.py"
_WIDE_RANDINT = b"""

class RandomState(RandomState):
    def randint(self, low, high=None, size=None, dtype=int):
        return _draw(super().randint, low, high, size, dtype)


def randint(low, high=None, size=None, dtype=int):
    return _draw(mtrand.randint, low, high, size, dtype)


def _draw(randint, low, high, size, dtype):
    drawn = randint(low, high, size, "int64" if dtype is int else dtype)
    return int(drawn) if dtype is int and size is None and not drawn.ndim else drawn
"""


def widened(files: dict[str, bytes]) -> dict[str, bytes]:
    """The files of NumPy's wheel, with the changes made."""
    library = bytearray(files[_LIBRARY])
    for offset, (old, new) in _OPERANDS.items():
        assert library.startswith(old, offset), "these offsets are for another NumPy"
        library[offset : offset + len(old)] = new
    aliases = files[_ALIASES].replace(b'"int_": "intp"', b'"int_": "int64"')
    return files | {
        _LIBRARY: bytes(library),
        _ALIASES: aliases.replace(b'"uint": "uintp"', b'"uint": "uint64"'),
        _RANDOM: files[_RANDOM] + _WIDE_RANDINT,
    }
