// Joins the page's parts: an edit leads to a check, and a check to feedback.

import { startDividers } from "page/dividers.js";
import { byId, data, setText } from "page/dom.js";
import { Feedback, drawLines } from "page/feedback.js";
import { Files } from "page/files.js";
import { Problem, Python } from "page/python.js";
import { startTabs } from "page/tabs.js";

const CHECK = "grader.student.page.feedback:check";
const RUN = "grader.student.page.own_call:run";
const TYPING_PAUSE_MS = 200;
const OLD_SCORE_MS = 1000; // after this, the last score could pass for that of the code being checked

const python = new Python(
  () => files.work,
  (name) => name === CHECK && setStatus("restarting"),
);
const files = new Files(checkSoon);
const feedback = new Feedback(files.editor, runCall);
const events = new EventTarget();
let isStarted = false;
let timer;

// What a panel is given.
export const lab = {
  ask: (name, args) => python.ask(name, args),
  editor: files.editor,
  check: null, // the newest, as feedback.py gives it
  onCheck: (listener) => events.addEventListener("check", () => listener(lab.check)),
};

function setStatus(status) {
  document.body.dataset.status = status;
  setText(byId("status"), data.text[status] ?? "");
  byId("feedback").setAttribute("aria-busy", !["ready", "broken"].includes(status));
}

function messageOf(error) {
  if (error instanceof Problem) return error.message;
  return `${isStarted ? data.text.fault : data.text.noPython}\n${error.message}`;
}

function checkSoon({ typed }) {
  python.withdraw(CHECK);
  if (isStarted) setStatus("checking");
  clearTimeout(timer);
  timer = setTimeout(check, typed ? TYPING_PAUSE_MS : 0, { typed });
}

function onDraft(step) {
  feedback.showDraft(step);
  setStatus("searching");
}

async function check({ typed }) {
  timer = setTimeout(setText, OLD_SCORE_MS, byId("score"), "");
  try {
    const result = await python.ask(CHECK, {}, { background: true, onDraft });
    if (!result) return;
    feedback.show((lab.check = result));
    if (!typed) feedback.reveal();
  } catch (error) {
    lab.check = null;
    feedback.showNothing(messageOf(error));
  }
  clearTimeout(timer);
  setStatus(isStarted ? "ready" : "broken");
  events.dispatchEvent(new Event("check"));
}

async function runCall(call = byId("call").value) {
  byId("call").value = call;
  showOutput([{ role: "note", text: data.text.running }], { busy: true });
  const lines = await python.ask(RUN, { call }).catch((error) => [{ role: "diagnosis", text: messageOf(error) }]);
  if (lines) showOutput(lines, { busy: false });
}

function showOutput(lines, { busy }) {
  byId("output").replaceChildren(...drawLines(lines, files.editor));
  byId("output").setAttribute("aria-busy", busy);
  byId("output-box").hidden = false;
}

async function open(chosen) {
  if (!chosen.length) return;
  byId("not-opened").hidden = true;
  python.withdraw(CHECK);
  clearTimeout(timer);
  setText(byId("score"), ""); // which must not pass for the new file's
  if (isStarted) setStatus("checking");
  try {
    await files.open(chosen, python);
  } catch (error) {
    setText(byId("not-opened").firstElementChild, `${messageOf(error)} ${data.text.unchanged}`);
    byId("not-opened").hidden = false;
    checkSoon({ typed: false });
  }
}

byId("open").onchange = async ({ target }) => {
  await open([...target.files]);
  target.value = ""; // or the same file could not be opened again
};
byId("save").onclick = () => files.save(python);
byId("run").onsubmit = (event) => {
  event.preventDefault();
  runCall();
};
byId("close-output").onclick = () => {
  python.withdraw(RUN);
  byId("output-box").hidden = true;
  byId("call").focus();
};
for (const button of document.querySelectorAll(".warning button")) {
  button.onclick = () => (button.parentElement.hidden = true);
}

// By the key's place, so that it works in a Cyrillic layout too.
addEventListener("keydown", (event) => {
  const action = { KeyS: () => files.save(python), Enter: runCall }[event.code];
  if (!action || !(event.ctrlKey || event.metaKey) || event.altKey || event.shiftKey) return;
  event.preventDefault();
  action();
});

// Otherwise the browser would leave the page for a dropped file, or the editor would paste it in.
for (const type of ["dragover", "drop"]) {
  const take = (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    if (type === "drop") open([...event.dataTransfer.files]);
  };
  addEventListener(type, take, { capture: true });
}

python.ready.then(
  () => {
    isStarted = true;
    setStatus("checking");
  },
  () => {}, // the first check says so
);
startDividers();
startTabs(lab);
check({ typed: false });
