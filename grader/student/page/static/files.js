// The work as a whole: what is stored, opened, saved and brought back.

import { byId, data, element, setText } from "page/dom.js";
import { Editor } from "page/editor.js";
import { Store, isSame } from "page/storage.js";

const SERVICE = "grader.student.page.service";
const LARGE_DELETION = 200; // characters; the text before one is kept as an earlier version

export class Files {
  #file; // the work's name and helpers; its text is in the editor
  #handedOver; // the work as it was last opened or saved

  // `onChange` is told of every change, and whether it was typed here.
  constructor(onChange) {
    this.onChange = onChange;
    this.store = new Store((work) => this.#follow(work));
    this.#file = this.#handedOver = this.store.work ?? data.stub;
    this.editor = new Editor(byId("editor"), this.#file.text, (before, deleted) => {
      if (deleted >= LARGE_DELETION) this.store.keep({ ...this.work, text: before.toString() });
      this.#changed({ typed: true });
    });
    this.#draw();
    byId("versions-button").onclick = () => this.#showVersions();
    byId("restart").onclick = () => this.#bringBack(data.stub);
    addEventListener("beforeunload", (event) => {
      if (!this.store.isWorking && !isSame(this.work, this.#handedOver)) event.preventDefault();
    });
  }

  get work() {
    return { name: this.#file.name, text: this.editor.text, helpers: this.#file.helpers ?? {} };
  }

  async open(chosen, python) {
    const files = {};
    // One byte past the limit is enough for Python to refuse a file.
    for (const file of chosen) files[file.name] = await inBase64(file.slice(0, data.maxFileSize + 1));
    const work = await python.ask(`${SERVICE}:open_files`, { files });
    if (work) this.#replace((this.#handedOver = work));
  }

  async save(python) {
    const work = this.work;
    let { name, text } = work;
    if (name.endsWith(".ipynb")) {
      // Should Python fail, the cells are still a whole script.
      text = await python.ask(`${SERVICE}:saved_file`).catch(() => ((name = name.replace(/ipynb$/, "py")), text));
      if (text === null) return;
    }
    const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
    element("a", { href, download: name }).click();
    this.#handedOver = work;
    byId("saved").hidden = false; // Chrome holds a .py file back until it is told to keep it
  }

  #replace(work) {
    this.store.keep(this.work);
    this.#file = work;
    this.editor.open(work.text);
    this.#changed({ typed: false });
  }

  #changed(how) {
    this.store.save(this.work);
    this.#draw();
    this.onChange(how);
  }

  #follow(work) {
    if (!this.store.isWorking) this.store.keep(this.work); // it is nowhere else
    this.#file = work;
    this.editor.follow(work.text);
    this.#draw();
    this.onChange({ typed: true });
  }

  #draw() {
    const { name, helpers = {} } = this.#file;
    setText(byId("file-name"), [name, ...Object.keys(helpers)].join(" + "));
    byId("saved").hidden = true;
    byId("not-stored").hidden = this.store.isWorking;
    byId("stored").hidden = !this.store.isWorking;
  }

  #showVersions() {
    const format = new Intl.DateTimeFormat(document.documentElement.lang, { dateStyle: "medium", timeStyle: "medium" });
    const rows = this.store.versions.map(({ time, work }) => {
      const summary = element("summary", {}, `${format.format(time)} · ${work.name}`);
      const text = element("pre", { className: "listing", tabIndex: 0 }, work.text);
      const button = element("button", { onclick: () => this.#bringBack(work) }, data.text.bringBack);
      return element("li", {}, element("details", {}, summary, text), button);
    });
    byId("versions").replaceChildren(...rows);
    byId("versions-dialog").showModal();
  }

  #bringBack(work) {
    byId("versions-dialog").close();
    this.#replace(work);
  }
}

function inBase64(blob) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });
}
