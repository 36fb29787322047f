// Starts Python once, and then runs one worker after another on it, each from the same state.

import { boot } from "./boot.mjs";
import { Files } from "./files.mjs";
import * as pipe from "./pipe.mjs";
import { Seal } from "./seal.mjs";

const [EPERM, ENOSYS, EAI_FAIL, SIGPROF, CPU_CLOCK] = [63, 52, -4, 27, 2]; // as Emscripten has them
const SPARE_MEMORY = 24 * 2 ** 20; // a worker that needs more is the last of its process
const TRACE_LENGTH = 2000;
const LOOK_MILLISECONDS = 5;

// These touch nothing but the instance's own memory and the files.
const HARMLESS = `
  fd_close fd_fdstat_get fd_pread fd_read fd_seek fd_sync __syscall_chdir __syscall_dup
  __syscall_dup3 __syscall_faccessat __syscall_fchdir __syscall_fcntl64 __syscall_fdatasync
  __syscall_fstat64 __syscall_getcwd __syscall_getdents64 __syscall_ioctl __syscall_lstat64
  __syscall_newfstatat __syscall_readlinkat __syscall_renameat __syscall_rmdir __syscall_stat64
  __syscall_unlinkat clock_res_get emscripten_date_now emscripten_get_heap_max emscripten_get_now
  _gmtime_js _localtime_js _mktime_js _timegm_js _tzset_js random_get`.split(/\s+/);
const FILLING = `
  fd_pwrite fd_write __syscall_ftruncate64 __syscall_mkdirat __syscall_openat
  __syscall_truncate64`.split(/\s+/);
// These are not run, and give a value that Python can make an error of. Any other ends the worker.
const REFUSED = {
  _dlopen_js: 0,
  _dlsym_js: 0,
  _emscripten_system: -ENOSYS,
  _maybe_poll_async: null,
  _mmap_js: -EPERM,
  _setitimer_js: 0,
  _try_fcntl64: 0,
  getaddrinfo: EAI_FAIL,
};

const { cpuUsage } = Deno; // `boot` hides Deno

class Stopped extends Error {}

Deno.permissions.revokeSync({ name: "read" }); // it was only for these modules
const settings = JSON.parse(new TextDecoder().decode(pipe.readFrame()));
const parts = Object.fromEntries(settings.parts.map((name) => [name, pipe.readFrame()]));
const confined = [
  () => Deno.readFileSync(settings.canary),
  () => Deno.listen({ hostname: "127.0.0.1", port: 0 }).close(),
  () => new Deno.Command(Deno.execPath(), { args: ["--version"] }).outputSync(),
].map(isDenied);

const seal = new Seal();
const pyodide = await boot(parts, { stdout: console.error, stderr: console.error });
const module = pyodide._module;
const statusAt = pyodide.runPython(`${settings.prepare}\nprepare(${confined.map(Number)})`) / 8;
const status = () => module.HEAPF64.subarray(statusAt, statusAt + 3); // as guest.py describes
module.HEAP8[module._Py_EMSCRIPTEN_SIGNAL_HANDLING] = 1;
const work = module.stringToNewUTF8(settings.work);

let trace, output, timer, startedAt;
const addToTrace = (bytes) =>
  (trace += String.fromCharCode(...bytes.subarray(0, TRACE_LENGTH - trace.length)));
const files = new Files(pyodide.FS, [
  { read: pipe.read },
  { write: (bytes) => output(bytes) },
  { write: addToTrace },
]);
const memorySize = module.HEAPU8.length;
seal.close(sealedImport, SPARE_MEMORY);
module.growMemory(memorySize + SPARE_MEMORY);

while (runWorker()) seal.restore();
postMessage("done");

// Says whether another can follow it.
function runWorker() {
  [trace, output, timer] = ["", pipe.write, { looked: 0 }];
  startedAt = cpuSeconds();
  files.restore();
  let ending;
  try {
    module._PyRun_SimpleString(work);
  } catch (error) {
    ending = error;
  }
  const cause = causeOf(ending);
  writeTraceback();
  const last = !seal.canRestore;
  pipe.writeEnding({ cause, trace, last });
  pipe.skipToNextWorker();
  return !last;
}

function causeOf(error) {
  if (status()[2]) return "stuck";
  if (error instanceof RangeError) return "recursion"; // JavaScript's stack is WebAssembly's too
  return error instanceof Stopped ? error.message : "crash";
}

function writeTraceback() {
  output = addToTrace;
  files.restore();
  try {
    module._dump_traceback();
  } catch {
    // The worker's memory is past reading, so its line stays unknown.
  }
}

function sealedImport(name, original) {
  if (HARMLESS.includes(name)) return original;
  if (FILLING.includes(name)) {
    return (...values) => {
      const result = original(...values);
      if (files.exceeds(settings.scratchSize, settings.scratchEntries)) throw new Stopped("disk");
      return result;
    };
  }
  switch (name) {
    case "emscripten_resize_heap":
      return (size) => size >>> 0 <= memorySize + settings.memory && original(size);
    case "clock_time_get":
      return (clock, precision, at) => {
        if (clock !== CPU_CLOCK) return original(clock, precision, at);
        module.HEAP64[at >>> 3] = BigInt(Math.round((cpuSeconds() - startedAt) * 1e9));
        return 0;
      };
    case "_Py_CheckEmscriptenSignals_Helper":
      return dueSignal;
  }
  if (Object.hasOwn(REFUSED, name)) return () => REFUSED[name];
  if (name.startsWith("__syscall_")) return () => -EPERM;
  return () => {
    throw new Stopped("crash");
  };
}

// Python asks every few dozen instructions, in place of receiving signals.
function dueSignal() {
  const now = Date.now();
  if (Math.abs(now - timer.looked) < LOOK_MILLISECONDS) return 0;
  timer.looked = now;
  const [interval, serial] = status();
  const seconds = cpuSeconds();
  if (serial !== timer.serial) Object.assign(timer, { serial, since: seconds });
  if (!interval || seconds < timer.since + interval) return 0;
  timer.since += interval;
  return SIGPROF;
}

// As long as the same work would have taken natively, so that every limit means the same.
function cpuSeconds() {
  const { user, system } = cpuUsage();
  return (user + system) / 1e6 / settings.slowness;
}

function isDenied(attempt) {
  try {
    attempt();
  } catch (error) {
    return error instanceof Deno.errors.NotCapable;
  }
  return false;
}
