// Asks Python questions, one at a time, in a worker that is replaced whenever it is lost.

import { byId, data } from "page/dom.js";

const WATCH_MS = 100;
const FIRST_WORD_SECONDS = 20; // for whatever Python does before its first sign of life
const STALE_SECONDS = 0.7; // for an unwanted question to stop, before the spare worker takes over
const MAX_LOST_WORKERS = 8; // to one question

// `ask` rejects with this when the student's input is at fault, and its message says how.
export class Problem extends Error {}

class Runtime {
  isReady = false;
  onmessage = () => {};

  constructor(parts) {
    // A module worker from a blob's URL fails on a page from disk. This one also has no origin,
    // so the student's code cannot reach the site that serves the page.
    this.worker = new Worker(data.worker, { type: "module" });
    this.ready = new Promise((resolve, reject) => {
      const receive = (message) => {
        if (this.isReady) this.onmessage(message);
        else if (message.ready) resolve((this.isReady = true));
        else if (message.loss) reject(new Error(message.cause));
      };
      this.worker.onmessage = (event) => receive(event.data);
      this.worker.onerror = (event) => receive({ loss: "crash", cause: event.message });
    });
    this.ready.catch(() => {}); // a spare's failure matters only once it is needed
    this.worker.postMessage({ parts, settings: data.python });
  }
}

// `unpack` is in page.html.
async function readParts() {
  if (document.readyState === "loading") await new Promise((done) => addEventListener("DOMContentLoaded", done));
  const parts = {};
  const read = async (holder) => {
    parts[holder.dataset.part] = new Uint8Array(await (await unpack(holder)).arrayBuffer());
  };
  await Promise.all([...byId("parts").children].map(read));
  return parts;
}

export class Python {
  #parts = readParts();
  #runtime;
  #spare;
  #waiting = [];
  #current;

  // `work` gives what is in the editor. `onRestart` is told when a worker has been lost.
  constructor(work, onRestart) {
    this.work = work;
    this.onRestart = onRestart;
    this.ready = this.#parts.then((parts) => (this.#runtime = new Runtime(parts)).ready);
  }

  // The value of a Python function, named as "module:function". It is null if the question was
  // withdrawn, or the same function was asked again. One in the `background` gives way to others.
  ask(name, args = {}, { background = false, onDraft } = {}) {
    this.withdraw(name);
    return new Promise((resolve, reject) => {
      this.#waiting.push({ name, args, background, onDraft, resolve, reject, lost: null });
      const current = this.#current;
      if (current?.background && !current.isStale && !background && !current.lost) {
        this.#waiting.push({ ...current });
        current.resolve = current.reject = () => {};
        this.#stop(current);
      }
      if (!current) this.#answerAll();
    });
  }

  withdraw(name) {
    for (const question of [...this.#waiting, this.#current]) {
      if (question?.name === name) {
        question.resolve(null);
        this.#stop(question);
      }
    }
    this.#waiting = this.#waiting.filter((question) => !question.isStale);
  }

  #stop(question) {
    question.isStale = true;
    if (question === this.#current) this.#runtime?.worker.postMessage({ cancel: true });
  }

  async #answerAll() {
    while (this.#waiting.length) {
      const next = Math.max(0, this.#waiting.findIndex((question) => !question.background));
      const [question] = this.#waiting.splice(next, 1);
      this.#current = question;
      try {
        const answer = await this.#answer(question);
        if (answer.problem) throw new Problem(answer.problem);
        if (answer.fault) throw new Error(answer.fault);
        question.resolve(answer.value ?? null);
      } catch (error) {
        question.reject(error);
      }
      this.#current = null;
    }
    // Not sooner, since it would slow the first answer down.
    if (this.#runtime?.isReady) this.#spare ??= new Runtime(await this.#parts);
  }

  // Naming each line that it reaches makes Python slow, so it does that only once `lost` is there.
  // The first fatal line therefore costs two workers, and any other costs one.
  async #answer(question) {
    await this.ready;
    const asked = { function: question.name, arguments: question.args, work: this.work() };
    for (let losses = 0; losses < MAX_LOST_WORKERS; losses++) {
      await this.#runtime.ready;
      if (question.isStale) return {};
      const text = JSON.stringify({ ...asked, lost: question.lost }, wellFormed);
      const { answer, loss, line } = await this.#attempt(question, text);
      if (answer) return JSON.parse(answer);
      this.#runtime.worker.terminate();
      const parts = await this.#parts;
      [this.#runtime, this.#spare] = [this.#spare ?? new Runtime(parts), new Runtime(parts)];
      if (question.lost && !line && !question.isStale) break;
      question.lost = { ...question.lost, ...(line && { [line]: loss }) };
      if (!question.isStale) this.onRestart(question.name);
    }
    throw new Problem(data.text.lost);
  }

  // Time is counted in ticks, so that a computer's sleep is not taken for a hang.
  #attempt(question, text) {
    let watch;
    return new Promise((resolve) => {
      let line;
      let secondsLeft = FIRST_WORD_SECONDS;
      let staleSecondsLeft = STALE_SECONDS;
      this.#runtime.onmessage = (message) => {
        line = message.line ?? line;
        secondsLeft = message.seconds ?? secondsLeft;
        if (message.draft && !question.isStale) question.onDraft?.(JSON.parse(message.draft));
        if (message.answer) resolve(message);
        if (message.loss) resolve({ loss: message.loss, line });
      };
      watch = setInterval(() => {
        secondsLeft -= WATCH_MS / 1000;
        if (question.isStale) staleSecondsLeft -= WATCH_MS / 1000;
        if (secondsLeft < 0 || (staleSecondsLeft < 0 && this.#spare?.isReady)) {
          resolve({ loss: "timeout", line });
        }
      }, WATCH_MS);
      this.#runtime.worker.postMessage({ question: text });
    }).finally(() => clearInterval(watch));
  }
}

// Half of a surrogate pair is not text to Python's JSON reader.
function wellFormed(key, value) {
  return typeof value === "string" ? value.toWellFormed() : value;
}
