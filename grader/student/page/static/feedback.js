// Draws a check: the score, the steps, and one step's feedback and hints. See feedback.py.

import { byId, data, element, prose, setText } from "page/dom.js";
import { read, write } from "page/storage.js";

const SYMBOLS = { passed: "✓", failed: "✗", waiting: "…", not_attempted: "○", ahead: "⚑" };
const WORDS = ["diagnosis", "prose", "note"]; // the other roles are code, or what code gave

function symbol(status) {
  return element("span", { className: `symbol ${status}`, "aria-hidden": "true" }, SYMBOLS[status]);
}

// Lines of feedback, with each run of code in one block. One that names a line leads to it.
export function drawLines(lines, editor) {
  const drawn = [];
  for (const { role, text, line } of lines) {
    const onclick = () => editor.show(line, { focus: true });
    const link = line && element("button", { className: "link", onclick }, text);
    if (WORDS.includes(role) || (role === "slip" && !text.startsWith(" "))) {
      drawn.push(element("p", { className: role }, ...(link ? [link] : prose(text))));
    } else if (role === "slip") {
      drawn.push(element("div", { className: "faulty-line listing" }, text.trim()));
    } else {
      if (drawn.at(-1)?.className !== "listing") drawn.push(element("div", { className: "listing" }));
      drawn.at(-1).append(element("div", { className: role }, link || text));
    }
  }
  return drawn;
}

export class Feedback {
  #check;
  #draft; // the step to fix first, from a check that is still under way
  #chosen; // the step that the student has picked, if that is not the one to fix first
  #hintsGiven = read("hints") ?? {};

  constructor(editor, runCall) {
    this.editor = editor;
    for (const button of byId("steps").children) {
      button.onclick = () => this.#choose(button.dataset.step);
    }
    byId("hint").onclick = () => this.#giveHint();
    byId("try").onclick = () => runCall(this.#step.call);
    byId("go").onclick = () => this.#showCode({ focus: true });
  }

  show(check) {
    this.#draft = null;
    const [before, step] = [this.#check?.report.first_to_fix, this.#step];
    this.#check = check;
    const isMended = step?.status !== "passed" && this.#step?.status === "passed";
    if (isMended || before !== check.report.first_to_fix) this.#chosen = null;
    setText(byId("score"), check.score);
    byId("notes").replaceChildren(...check.notes.map((text) => element("p", {}, ...prose(text))));
    byId("progress").replaceChildren(...check.steps.map(({ status }) => element("i", { className: status })));
    for (const { name, status, points, remark } of check.steps) {
      const button = [...byId("steps").children].find((one) => one.dataset.step === name);
      button.className = status;
      button.title = remark;
      const more = [element("small", {}, ` ${points}`), element("span", { className: "unseen" }, ` ${remark}`)];
      button.replaceChildren(symbol(status), name, ...more);
    }
    const faulty = check.steps.filter((one) => one.faultyLine);
    this.editor.mark([
      ...faulty.map((one) => ({ line: one.faultyLine, message: one.feedback[0]?.text ?? one.remark })),
      ...check.skipped.map((line) => ({ line, message: "" })),
    ]);
    this.#drawStep();
  }

  showDraft(step) {
    this.#draft = { ...step, points: "" };
    setText(byId("score"), "");
    this.#drawStep();
  }

  // Brings the line to fix first into view.
  reveal() {
    if (this.#step?.faultyLine) this.editor.show(this.#step.faultyLine);
  }

  // There is no score, and `message` says why. An old one must not pass for this code's.
  showNothing(message) {
    this.#check = this.#draft = this.#chosen = null;
    setText(byId("score"), data.text.noScore);
    this.editor.mark([]);
    for (const id of ["notes", "progress"]) byId(id).replaceChildren();
    for (const button of byId("steps").children) {
      button.className = button.title = "";
      button.replaceChildren(symbol("not_attempted"), button.dataset.step);
    }
    this.#drawStep([{ role: "diagnosis", text: message }]);
  }

  get #step() {
    const name = this.#chosen ?? this.#check?.report.first_to_fix;
    return this.#draft ?? this.#check?.steps.find((step) => step.name === name);
  }

  #choose(name) {
    if (!this.#check) return;
    [this.#chosen, this.#draft] = [name, null];
    this.#drawStep();
    this.#showCode({ focus: false });
  }

  #showCode({ focus }) {
    const { faultyLine, line, status } = this.#step;
    if (faultyLine) this.editor.show(faultyLine, { focus });
    else if (line) this.editor.show(line, { focus, y: "start" });
    if (focus && status === "not_attempted") this.editor.selectNext("raise NotImplementedError");
  }

  #drawStep(otherwise) {
    const step = this.#step;
    for (const button of byId("steps").children) {
      button.setAttribute("aria-pressed", button.dataset.step === step?.name);
    }
    const done = this.#check?.done.map((text) => ({ role: "prose", text }));
    const lines = step?.feedback ?? otherwise ?? [...done.slice(1), { role: "prose", text: data.text.handIn }];
    const heading = step?.heading ?? done?.[0].text ?? "";
    const aside = [step?.points, step?.remark].filter(Boolean).join(" · ");
    const key = JSON.stringify([heading, aside, lines]);
    if (key !== this.drawn) {
      this.drawn = key;
      byId("step").scrollTop = 0;
      byId("heading").replaceChildren(...prose(heading), " ", element("small", {}, aside));
      byId("lines").replaceChildren(...drawLines(lines, this.editor));
    }
    byId("step").className = step?.status ?? (done ? "passed" : "failed");
    byId("go").hidden = !step?.line;
    byId("try").hidden = !step?.call;
    byId("checks").hidden = !step;
    const checks = (step?.checks ?? []).map(({ title, status, points }) =>
      element("li", {}, symbol(status), element("span", {}, ...prose(title)), element("small", {}, points)),
    );
    byId("checks").lastElementChild.replaceChildren(...checks);
    this.#drawHints();
  }

  #giveHint() {
    const { name } = this.#step;
    this.#hintsGiven = { ...read("hints"), ...this.#hintsGiven, [name]: (this.#hintsGiven[name] ?? 0) + 1 };
    write("hints", this.#hintsGiven);
    this.#drawHints();
    byId("hints").scrollIntoView({ block: "nearest" });
  }

  #drawHints() {
    const step = this.#step;
    const hints = step && step.status !== "passed" ? step.hints : [];
    const given = hints.slice(0, this.#hintsGiven[step?.name] ?? 0);
    byId("hint").hidden = !hints.length;
    byId("hint").setAttribute("aria-disabled", given.length === hints.length);
    if (JSON.stringify(given) === this.drawnHints) return;
    this.drawnHints = JSON.stringify(given);
    byId("hints").replaceChildren(
      ...given.map(([label, text]) => element("p", { className: "hint" }, element("b", {}, label), " ", ...prose(text))),
      ...given.slice(-1).map(([, , advice]) => element("p", { className: "note" }, ...prose(advice))),
    );
  }
}
