// Cuts a WebAssembly instance off from JavaScript, and puts it back as it was.
//
// An instance can change only its memory, globals and tables, and whatever its imports change.
// Once sealed, it has only the imports that the host names, so `restore` leaves nothing of a worker.

const EXPORT_SECTION = 7;
const TABLE = 1;
const GLOBAL = 3;
// The state that pyodide.asm.wasm does not export, as `wasm-objdump -x` lists it. No instruction
// in it or in NumPy changes table 0, and NumPy's own globals are set only as it loads.
const TABLES = [1, 2];
const GLOBALS = [280, 281, 282, 283];

export class Seal {
  #imports = null; // by name, once sealed
  #exports;
  #saved;

  // Call before Pyodide starts. Its libraries are linked against the same table of imports.
  constructor() {
    WebAssembly.instantiateStreaming = async (response, imports) => {
      for (const [name, original] of Object.entries(imports.env)) {
        if (typeof original === "function" || original instanceof WebAssembly.Suspending) {
          imports.env[name] = this.#gate(name, original);
        }
      }
      const wasm = exportingState(await (await response).bytes());
      // Pyodide would only log a failure, and wait for ever.
      const made = await WebAssembly.instantiate(wasm, imports).catch(reportError);
      this.#exports = made.instance.exports;
      return made;
    };
  }

  #gate(name, original) {
    let sealed;
    const gate = (...values) =>
      (this.#imports ? (sealed ??= this.#imports(name, original)) : original)(...values);
    return Object.assign(gate, original);
  }

  // From now on, the import `name` is the function that `imports(name, original)` gives.
  close(imports, spareMemory) {
    this.#imports = imports;
    const memory = this.#memory().slice();
    this.#saved = {
      memory,
      size: memory.length + spareMemory,
      globals: GLOBALS.map((index) => this.#exports[`state${index}`].value),
      tables: this.#tables(),
    };
  }

  // Memory cannot shrink, and its size could carry a message. Nor can tables.
  get canRestore() {
    const [now, then] = [this.#tables(), this.#saved.tables];
    const same = now.length === then.length && now.every((item, at) => Object.is(item, then[at]));
    return same && this.#memory().length === this.#saved.size;
  }

  restore() {
    const { memory, globals } = this.#saved;
    this.#memory().fill(0, memory.length).set(memory);
    GLOBALS.forEach((index, at) => (this.#exports[`state${index}`].value = globals[at]));
  }

  #memory() {
    return new Uint8Array(this.#exports.memory.buffer);
  }

  #tables() {
    const tables = TABLES.map((index) => this.#exports[`state${index}`]);
    return tables.flatMap((table) => Array.from({ length: table.length }, (_, at) => table.get(at)));
  }
}

function exportingState(wasm) {
  let at = 8; // past the header
  const number = () => {
    let value = 0;
    for (let shift = 0; ; shift += 7) {
      value |= (wasm[at] & 127) << shift;
      if (wasm[at++] < 128) return value;
    }
  };
  while (wasm[at++] !== EXPORT_SECTION) {
    const size = number();
    at += size;
  }
  const start = at;
  const end = number() + at;
  const entry = (kind) => (index) => {
    const name = new TextEncoder().encode(`state${index}`);
    return [name.length, ...name, kind, ...encoded(index)];
  };
  const added = [...TABLES.map(entry(TABLE)), ...GLOBALS.map(entry(GLOBAL))];
  const head = [...encoded(number() + added.length), ...added.flat()];
  const inserted = [...encoded(head.length + end - at), ...head];
  const result = new Uint8Array(start + inserted.length + wasm.length - at);
  result.set(wasm.subarray(0, start));
  result.set(inserted, start);
  result.set(wasm.subarray(at), start + inserted.length);
  return result;
}

function encoded(number) {
  return number < 128 ? [number] : [(number & 127) | 128, ...encoded(number >>> 7)];
}
