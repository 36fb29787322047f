// Emscripten's file system, which lives in JavaScript's memory: frozen, but for a scratch folder.

const SCRATCH = "/scratch";
const LONGEST_PATH = 500; // looking up much longer ones is so slow that it would pass for a hang
const OPEN_DEVICES = ["null", "random", "urandom"];

export class Files {
  #FS;
  #scratch;
  #standard;
  #saved;

  // `standard` has the `read` or `write` of descriptors 0, 1 and 2.
  constructor(FS, standard) {
    this.#FS = FS;
    this.#scratch = FS.mkdir(SCRATCH);
    this.#standard = standard.map(({ read, write }, number) => {
      const device = FS.makedev(200, number);
      const part = (heap, at, size) => new Uint8Array(heap.buffer, at, size);
      FS.registerDevice(device, {
        read: (_, heap, at, size) => read(part(heap, at, size)),
        write: (_, heap, at, size) => (size && write(part(heap, at, size)), size),
      });
      return FS.mkdev(`/dev/host${number}`, device);
    });
    FS.chmod("/proc", 0);
    for (const node of inside(FS.root).filter((node) => node !== this.#scratch)) {
      if (!FS.isChrdev(node.mode)) node.mode &= ~0o222;
      else if (!OPEN_DEVICES.includes(node.name)) node.mode &= ~0o777;
      if (FS.isDir(node.mode)) Object.freeze(node.contents);
      Object.freeze(node);
    }
    this.#saved = { scratch: { ...this.#scratch }, names: [...FS.nameTable], inode: FS.nextInode };
  }

  restore() {
    const FS = this.#FS;
    const { scratch, names, inode } = this.#saved;
    Object.assign(this.#scratch, scratch, { contents: {} });
    Object.assign(FS, { nameTable: [...names], nextInode: inode, currentPath: SCRATCH, streams: [] });
    FS.ignorePermissions = true;
    this.#standard.forEach((node, number) => FS.open(node, number ? "w" : "r"));
    FS.ignorePermissions = false;
  }

  // A file that is removed but still open counts too.
  exceeds(size, entries) {
    if (this.#FS.cwd().length > LONGEST_PATH) return true;
    const open = this.#FS.streams.filter((stream) => stream && !Object.isFrozen(stream.node));
    const nodes = [...new Set([...inside(this.#scratch), ...open.map((stream) => stream.node)])];
    return nodes.length > entries || nodes.reduce((sum, n) => sum + (n.usedBytes ?? 0), 0) > size;
  }
}

function inside(folder) {
  const nodes = [folder];
  for (const node of nodes) if (node.isFolder) nodes.push(...Object.values(node.contents));
  return nodes;
}
