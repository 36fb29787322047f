// The host's end of the pipes that launcher.py describes.

const { stdin, stdout } = Deno;
const HEADER = 4;
let unread = 0; // of the current frame
let isDismissed = false;

// Some of what the grader has sent to this worker. Throws once it has said that there is no more.
export function read(into) {
  if (!hasMore()) throw new Error("dismissed");
  const size = Math.min(unread, into.length);
  fill(into.subarray(0, size));
  unread -= size;
  return size;
}

export function readFrame() {
  return fill(new Uint8Array(readHeader()));
}

// Drops what the last worker has left unread.
export function skipToNextWorker() {
  while (hasMore()) read(new Uint8Array(unread));
  isDismissed = false;
}

export function write(bytes, sign = 1) {
  const frame = new Uint8Array(HEADER + bytes.length);
  new DataView(frame.buffer).setInt32(0, sign * bytes.length, true);
  frame.set(bytes, HEADER);
  for (let done = 0; done < frame.length; ) done += stdout.writeSync(frame.subarray(done));
}

export function writeEnding(ending) {
  write(new TextEncoder().encode(JSON.stringify(ending)), -1);
}

function hasMore() {
  if (!isDismissed) unread ||= readHeader();
  isDismissed = !unread;
  return !isDismissed;
}

function readHeader() {
  return new DataView(fill(new Uint8Array(HEADER)).buffer).getInt32(0, true);
}

function fill(bytes) {
  for (let done = 0; done < bytes.length; ) {
    const size = stdin.readSync(bytes.subarray(done));
    if (size === null) throw new Error("the grader has hung up");
    done += size;
  }
  return bytes;
}
