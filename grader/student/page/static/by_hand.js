// Practice by hand: a question's table to fill in, and what by_hand.py says of it.

import { chips } from "page/chips.js";
import { data, element, setText } from "page/dom.js";
import { read, write } from "page/storage.js";

const MARK = "grader.student.page.by_hand:mark";
const SYMBOLS = { right: "✓", followed: "½", slip: "✗", wrong: "✗", empty: "○" };
const LONGEST_ENTRY = 24;

// Also in memory, for a browser that stores nothing.
const unstored = new Map();
const recall = (what) => unstored.get(what) ?? read(`by-hand/${what}`);
function keep(what, value) {
  if (write(`by-hand/${what}`, value)) unstored.delete(what);
  else unstored.set(what, value);
}

// `html` is from grader/core/quiz/markup.py, which has escaped the author's words. None is the student's.
const marked = (className, innerHTML) => element("div", { className, innerHTML });

// A line never breaks inside "w = (1, 2)" or "s (3)".
const unbroken = (text) => text.replace(/ = |, (?=[−\d(])| (?=\(\d\))/g, (part) => part.replaceAll(" ", "\u00a0"));

export function start(root, { questions, text }, lab) {
  const holder = element("div");
  const ticks = questions.map(() => element("span", { className: "right", role: "img", "aria-label": text.solved }, "✓"));

  function drawTicks() {
    for (const [index, { id }] of questions.entries()) ticks[index].hidden = !recall(`solved/${id}`);
  }

  function choose(index) {
    const question = questions[index];
    const { id, variants } = question;
    const place = Math.max(0, variants.findIndex(({ key }) => key === recall(`variant/${id}`)));
    const onAnother = () => {
      keep(`variant/${id}`, variants[(place + 1) % variants.length].key);
      choose(index).boxes[0].focus();
    };
    const onSolved = () => {
      keep(`solved/${id}`, true);
      drawTicks();
    };
    keep("question", id);
    const sheet = new Sheet(question, place, text, lab, { onAnother, onSolved });
    holder.replaceChildren(sheet.root);
    return sheet;
  }

  const first = Math.max(0, questions.findIndex(({ id }) => id === recall("question")));
  const titles = questions.map(({ title }, index) => element("span", {}, title, " ", ticks[index]));
  root.append(chips(text.questions, titles, first, choose), holder, element("p", { className: "note" }, text.note));
  drawTicks();
  choose(first);
}

class Sheet {
  #result = element("div", { className: "result", role: "status" });
  #solution = element("div", { className: "solution" });
  #details;
  #latest; // the box that was last in focus

  constructor({ title, rules, drawing, variants }, place, text, lab, { onAnother, onSolved }) {
    const variant = variants[place];
    Object.assign(this, { key: variant.key, text, lab, onSolved });
    const stored = recall(this.key);
    this.boxes = variant.labels.map((label, index) => this.#box(label, stored?.entries?.[index]));
    const tables = variant.tables.map((html) => marked("table", html));
    for (const cell of tables.flatMap((table) => [...table.querySelectorAll(".blank")])) {
      cell.replaceChildren(this.boxes[cell.textContent], element("i", { "aria-hidden": "true" }));
    }
    this.#details = element("details", { hidden: true }, element("summary", {}, text.solution), this.#solution);
    this.#details.ontoggle = () => this.#details.scrollIntoView({ block: "nearest" });
    const counter = text.variant.replace("{number}", place + 1).replace("{count}", variants.length);
    // A phone's number pad may have no minus. The press must not take the focus from the box.
    const sign = { className: "sign", title: text.sign, "aria-label": text.sign, onmousedown: (event) => event.preventDefault() };
    this.root = element(
      "div",
      {},
      element("h2", {}, title, " ", element("small", {}, counter)),
      element("p", {}, unbroken(variant.text)),
      element("div", { className: "tables" }, drawing && marked("drawing", drawing), ...tables),
      element(
        "div",
        { className: "actions" },
        element("button", { ...sign, onclick: () => this.#changeSign() }, "±"),
        element("button", { className: "main", onclick: () => this.#check() }, text.check),
        variants.length > 1 && element("button", { className: "another", onclick: onAnother }, text.another),
        element("button", { className: "link", onclick: () => this.#clear() }, text.clear),
      ),
      this.#result,
      this.#details,
      rules.length && element("div", { className: "rules" }, ...rules.map((rule) => element("p", {}, unbroken(rule)))),
    );
    this.#latest = this.boxes[0];
    if (stored?.isChecked) this.#check({ isAsked: false });
  }

  #box(label, entry) {
    const box = element("input", {
      value: typeof entry === "string" ? entry : "",
      maxLength: LONGEST_ENTRY,
      inputMode: "decimal",
      autocomplete: "off",
      spellcheck: false,
      "aria-label": label,
      oninput: () => this.#edited(box),
      onfocus: () => (this.#latest = box),
    });
    // Enter goes on to the next empty box, and checks if there is none.
    box.onkeydown = (event) => {
      if (event.key !== "Enter" || event.ctrlKey || event.metaKey) return;
      const next = this.boxes.slice(this.boxes.indexOf(box) + 1).find((other) => !other.value.trim());
      if (next) next.focus();
      else this.#check();
    };
    return box;
  }

  get #entries() {
    return this.boxes.map((box) => box.value);
  }

  #changeSign() {
    const box = this.#latest;
    box.value = /^\s*[-−–—]/.test(box.value) ? box.value.trim().slice(1) : `−${box.value}`;
    box.focus();
    this.#edited(box);
  }

  #clear() {
    for (const box of this.boxes) {
      box.value = "";
      this.#edited(box);
    }
    this.#result.replaceChildren();
    Object.assign(this.#details, { hidden: true, open: false });
    this.boxes[0].focus();
  }

  // The remarks stay, since the student is working from them. The score no longer holds.
  #edited(box) {
    keep(this.key, { entries: this.#entries, isChecked: false });
    this.#showVerdict(box, "");
    this.#result.querySelector(".score")?.remove();
  }

  #showVerdict(box, verdict) {
    box.parentNode.dataset.verdict = verdict;
    box.ariaInvalid = verdict ? verdict !== "right" : null;
    setText(box.nextSibling, verdict === "empty" ? "" : (SYMBOLS[verdict] ?? ""));
  }

  async #check({ isAsked = true } = {}) {
    const entries = this.#entries;
    const say = (className, text) => this.#result.replaceChildren(element("p", { className }, text));
    if (!entries.some((entry) => entry.trim())) return say("note", this.text.first);
    keep(this.key, { entries, isChecked: true });
    say("note", data.text.checking);
    this.#result.ariaBusy = true;
    const answer = await this.lab.ask(MARK, { key: this.key, entries }).catch((error) => say("diagnosis", `${data.text.fault}\n${error.message}`));
    if (answer === null) return;
    this.#result.ariaBusy = false;
    if (!answer) return;
    if (JSON.stringify(entries) !== JSON.stringify(this.#entries)) return this.#result.replaceChildren();
    this.#show(answer);
    if (isAsked) for (const part of [this.#details.firstChild, this.#result]) part.scrollIntoView({ block: "nearest" });
  }

  #show({ verdicts, score, remarks, solution }) {
    for (const [index, verdict] of verdicts.entries()) this.#showVerdict(this.boxes[index], verdict);
    const remark = ({ verdict, blanks, text }) =>
      element(
        "p",
        { className: "remark", "data-verdict": verdict },
        element("i", { "aria-hidden": "true" }, SYMBOLS[verdict]),
        element("span", {}, element("b", {}, `${blanks.map((label) => label.replaceAll(" ", "\u00a0")).join(", ")}: `), text),
      );
    this.#result.replaceChildren(element("p", { className: remarks.length ? "score" : "score right" }, score), ...remarks.map(remark));
    this.#solution.replaceChildren(marked("table", unbroken(solution)));
    this.#details.hidden = false;
    if (!remarks.length) this.onSolved();
  }
}
