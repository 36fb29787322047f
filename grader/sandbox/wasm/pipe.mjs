// The host's end of the pipes that launcher.py describes.

const { stdin, stdout } = Deno;
const HEADER = 4;
let unread = 0; // of the current frame

export class Ended extends Error {}

// Some of what the grader has sent to this worker. Throws once it has said that there is no more.
export function read(into) {
  unread ||= readHeader();
  if (!unread) throw new Ended();
  const size = Math.min(unread, into.length);
  fill(into.subarray(0, size));
  unread -= size;
  return size;
}

export function readFrame() {
  return fill(new Uint8Array(readHeader()));
}

export function skipToEnd() {
  fill(new Uint8Array(unread));
  unread = 0;
  while (readFrame().length);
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
