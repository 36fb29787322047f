// Run by bytecode.py, under Deno: compiles the zips that it names, in place.

import { boot } from "./boot.mjs";

const { args, exit, readDirSync, readFileSync, writeFileSync } = Deno; // which `boot` hides
const parts = Object.fromEntries([...readDirSync("parts")].map(({ name }) => [name, readFileSync(`parts/${name}`)]));
const pyodide = await boot(parts);

const compile = pyodide.runPython(`
import io, marshal
from importlib.util import MAGIC_NUMBER
from zipfile import ZipFile, ZipInfo

UNCHECKED = MAGIC_NUMBER + bytes([1, 0, 0, 0]) + bytes(8)

def compiled(data, optimize):
    with ZipFile(io.BytesIO(data.to_bytes())) as old, ZipFile(result := io.BytesIO(), "w") as new:
        for name in old.namelist():
            content = old.read(name)
            if name.endswith(".py"):
                code = compile(content, name, "exec", dont_inherit=True, optimize=optimize)
                name, content = f"{name}c", UNCHECKED + marshal.dumps(code)
            new.writestr(ZipInfo(name), content)
    return result.getvalue()

compiled
`);

for (const name of args) {
  // The standard library does without its docstrings, which would be a tenth of the page.
  const optimize = name === "python_stdlib.zip" ? 2 : 0;
  writeFileSync(name, compile(readFileSync(name), optimize).toJs());
}
exit();
