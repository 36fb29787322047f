// Keeps the work in the browser, for each assignment apart, with the versions that it replaced.

import { data } from "page/dom.js";

const MAX_VERSIONS = 50;
const MAX_VERSIONS_LENGTH = 1_000_000; // a browser gives about five million characters to all pages
const MINUTES_BETWEEN_VERSIONS = 10;

const keyOf = (what) => `neurograde/${data.assignment}/${what}`;

export function read(what) {
  try {
    return JSON.parse(localStorage.getItem(keyOf(what)));
  } catch {
    return null;
  }
}

// False if the browser refuses: storage may be switched off, or full.
export function write(what, value) {
  try {
    localStorage.setItem(keyOf(what), JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

const isWork = (value) => typeof value?.name === "string" && typeof value.text === "string";
export const isSame = (one, other) => JSON.stringify(one) === JSON.stringify(other);

export class Store {
  #seen; // what was stored when this tab last read or wrote it
  #versions = [];
  #keptAt = Date.now();

  // `onElsewhere` gets the work whenever another tab has changed it.
  constructor(onElsewhere) {
    this.#seen = this.#stored();
    this.isWorking = write("probe", true);
    const look = () => {
      const stored = this.#stored();
      if (stored && !isSame(stored, this.#seen)) onElsewhere((this.#seen = stored));
    };
    addEventListener("storage", look);
    addEventListener("focus", look); // a tab that was frozen has missed the events
    document.addEventListener("visibilitychange", look);
  }

  get work() {
    return this.#seen;
  }

  // The newest first. Those that the browser would not store last as long as the tab does.
  get versions() {
    const stored = read("versions");
    const all = [...this.#versions, ...(Array.isArray(stored) ? stored : [])];
    const valid = all.filter((version) => isWork(version?.work)).sort((one, other) => one.time - other.time);
    const different = new Map(valid.map((version) => [JSON.stringify(version.work), version]));
    return [...different.values()].sort((one, other) => other.time - one.time);
  }

  save(work) {
    const stored = this.#stored();
    const isDue = Date.now() - this.#keptAt > MINUTES_BETWEEN_VERSIONS * 60_000;
    // The first is work that another tab wrote, and that this one has not shown.
    if (stored && (!isSame(stored, this.#seen) || isDue)) this.keep(stored);
    this.isWorking = write("work", work);
    if (this.isWorking) this.#seen = work;
  }

  keep(work) {
    if (!work.text.trim() || isSame(work, data.stub)) return;
    this.#keptAt = Date.now();
    this.#versions.unshift({ time: this.#keptAt, work });
    this.#versions = this.versions.slice(0, MAX_VERSIONS);
    let room = MAX_VERSIONS_LENGTH;
    const fits = ({ work }) => work.text.length <= room && (room -= work.text.length) >= 0;
    write("versions", this.#versions.filter(fits));
  }

  #stored() {
    const stored = read("work");
    return isWork(stored) ? stored : null;
  }
}
