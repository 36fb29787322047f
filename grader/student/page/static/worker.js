// Hosts Python, and is its `Host` (host.py). The runtime's `boot` is put in front of this file.

const TICK = 27;
const TICK_MS = 25;
const [FILE_TOO_LARGE, ITERNEXT_SLOT] = [22, 63]; // as Emscripten and CPython number them
// Where a browser can suspend WebAssembly, Python can stop for the page's messages.
const CAN_PAUSE = "Suspending" in WebAssembly;

let answer;
let cancelled = false;

onmessage = async ({ data }) => {
  try {
    if (data.cancel) cancelled = true;
    else if (data.parts) await start(data);
    else {
      cancelled = false;
      const text = await (CAN_PAUSE ? answer.callPromising(data.question) : answer(data.question));
      postMessage({ answer: text });
    }
  } catch (error) {
    crash(error);
  }
};

// Firefox calls a full stack an InternalError.
function crash(error) {
  const loss = ["RangeError", "InternalError"].includes(error?.name) ? "recursion" : "crash";
  postMessage({ loss, cause: String(error) });
}

async function start({ parts, settings }) {
  const pyodide = await boot(parts);
  pyodide._api.on_fatal = crash;
  pyodide.unregisterJsModule("js");
  const host = {
    alive: (seconds) => postMessage({ seconds }),
    reached: (line) => postMessage({ line }),
    draft: (draft) => postMessage({ draft }),
    pause: () => new Promise(afterOtherMessages),
    can_pause: CAN_PAUSE,
  };
  answer = pyodide.pyimport("grader.student.page.start").start(host, settings.folder, settings.language);
  capMemory(pyodide._module.HEAP8.length + settings.memory);
  guardFiles(pyodide.FS, settings.fileSize);
  sendTicks(pyodide);
  tickInsideBuiltIns(pyodide);
  postMessage({ ready: true });
}

// A timer would wait 4 ms or more.
function afterOtherMessages(resolve) {
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = () => {
    port1.close();
    resolve(cancelled);
  };
  port2.postMessage(null);
}

// Python then raises MemoryError, long before the browser would close the tab.
function capMemory(bytes) {
  const grow = WebAssembly.Memory.prototype.grow;
  WebAssembly.Memory.prototype.grow = function (pages) {
    if (this.buffer.byteLength + pages * 65536 > bytes) throw new RangeError("out of memory");
    return grow.call(this, pages);
  };
}

// Python's own files become read-only. Others are capped, since they take the browser's memory too.
function guardFiles(FS, bytes) {
  const nodes = [FS.lookupPath("/lib").node];
  for (const node of nodes) {
    node.mode &= ~0o222;
    if (node.isFolder) nodes.push(...Object.values(node.contents));
  }
  const write = FS.write;
  FS.write = (stream, buffer, offset, length, position, ...rest) => {
    if ((position ?? stream.position) + length > bytes && FS.isFile(stream.node.mode)) throw new FS.ErrnoError(FILE_TOO_LARGE);
    return write(stream, buffer, offset, length, position, ...rest);
  };
}

// Python looks for a signal's number in item 0 of this buffer, which another thread is meant to
// write. A page from disk can share no memory, so the item is worked out from the time instead.
function sendTicks(pyodide) {
  let due = 0;
  pyodide.setInterruptBuffer({
    get 0() {
      if (performance.now() < due) return 0;
      due = performance.now() + TICK_MS;
      return TICK;
    },
    set 0(cleared) {},
  });
}

// `sum(itertools.count())` never looks for signals, and would cost a worker for every call. So
// the iterators that can go on for ever are made to look, now and then.
function tickInsideBuiltIns(pyodide) {
  const python = pyodide._module;
  for (const type of pyodide.pyimport("grader.student.page.start").endless_iterators()) {
    const original = python._PyType_GetSlot(type, ITERNEXT_SLOT);
    const next = python.wasmTable.get(original);
    let items = 0;
    const looking = (iterator) => (++items % 64 === 0 && python._PyErr_CheckSignals() ? 0 : next(iterator));
    const slot = python.HEAPU32.indexOf(original, type / 4);
    python.HEAPU32[slot] = python.addFunction(looking, "ii");
  }
}
