// Starts Pyodide from parts held in memory, in a browser's module worker or in Deno.

const NOWHERE = "https://parts.invalid/";
const SITE_PACKAGES = "/lib/python3.14/site-packages";

// `parts` holds a Uint8Array for each name that runtime.py gives. `options` go to `loadPyodide`.
export async function boot(parts, options = {}) {
  if (globalThis.Deno) passForWorker();
  // Pyodide can be given its WebAssembly and standard library in no other way.
  globalThis.fetch = async (url) =>
    new Response(parts[String(url).slice(NOWHERE.length)], {
      headers: { "Content-Type": "application/wasm" },
    });
  const [loader, emscripten] = await Promise.all(
    ["pyodide.mjs", "pyodide.asm.mjs"].map((name) => import(moduleUrl(parts[name]))),
  );
  const pyodide = await loader.loadPyodide({
    indexURL: NOWHERE,
    createPyodideModule: emscripten.default,
    lockFileContents: { info: { abi_version: "2026_0" }, packages: {} },
    env: { PYTHONHASHSEED: "0", PYTHONDONTWRITEBYTECODE: "1" },
    ...options,
  });
  for (const name of ["libraries.zip", "kit.zip"]) {
    if (parts[name]) pyodide.unpackArchive(parts[name], "zip", { extractDir: SITE_PACKAGES });
  }
  return pyodide;
}

// A blob's URL cannot be imported by a page that was opened from disk.
function moduleUrl(bytes) {
  return `data:text/javascript,${encodeURIComponent(new TextDecoder().decode(bytes))}`;
}

// Pyodide would take Deno for Node.js, and then want files, packages and the environment.
function passForWorker() {
  delete globalThis.Deno;
  delete globalThis.process;
  globalThis.WorkerGlobalScope = globalThis.constructor;
}
