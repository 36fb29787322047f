// Buttons and a slider for going through the frames of a run.

import { element, setText } from "page/dom.js";

const WHOLE_RUN_MS = 9000;
const [SHORTEST_MS, LONGEST_MS] = [70, 900]; // for one frame
const ICONS = {
  first: "M2 2h2v12H2zM14 2v12L5 8z",
  back: "M10 2l1.5 1.5L7 8l4.5 4.5L10 14 4 8z",
  play: "M4 2l10 6-10 6z",
  pause: "M3 2h4v12H3zM9 2h4v12H9z",
  next: "M6 2L4.5 3.5 9 8l-4.5 4.5L6 14l6-6z",
  last: "M12 2h2v12h-2zM2 2v12l9-6z",
};

export class Player {
  index = 0;
  #count = 0;
  #chosen = 0; // which a run that is cut short, in the middle of an edit, does not take away
  #isAtEnd; // if so, it stays at the end of each new run
  #timer;

  constructor(text, isAtEnd, onMove) {
    Object.assign(this, { text, onMove });
    this.#isAtEnd = isAtEnd;
    const button = (name, onclick) => this.#dress(element("button", { onclick }, element("i")), name);
    this.playing = button("play", () => (this.#timer ? this.pause() : this.#play()));
    this.playing.className = "main";
    this.backwards = [button("first", () => this.#go(0)), button("back", () => this.#go(this.index - 1))];
    this.forwards = [button("next", () => this.#go(this.index + 1)), button("last", () => this.#go(Infinity))];
    const oninput = () => this.#go(this.slider.valueAsNumber);
    this.slider = element("input", { type: "range", min: 0, oninput, "aria-label": text.step });
    this.counter = element("small");
    const parts = [...this.backwards, this.playing, ...this.forwards, this.slider, this.counter];
    this.root = element("div", { className: "player", hidden: true }, ...parts);
  }

  // A new run has this many frames.
  load(count) {
    this.#count = count;
    this.root.hidden = count < 2;
    this.index = Math.max(0, this.#isAtEnd ? count - 1 : Math.min(this.#chosen, count - 1));
    this.#draw();
  }

  pause() {
    this.#timer = clearTimeout(this.#timer);
    this.#dress(this.playing, "play");
  }

  #play() {
    const advance = (index) => {
      this.#move(index);
      if (this.index >= this.#count - 1 || !this.root.offsetParent) return this.pause();
      const wait = Math.min(Math.max(WHOLE_RUN_MS / this.#count, SHORTEST_MS), LONGEST_MS);
      this.#timer = setTimeout(() => advance(this.index + 1), wait);
    };
    this.#dress(this.playing, "pause");
    advance(this.#isAtEnd ? 0 : this.index + 1);
  }

  #go(index) {
    this.pause();
    this.#move(index);
  }

  #move(index) {
    this.index = this.#chosen = Math.max(0, Math.min(index, this.#count - 1));
    this.#isAtEnd = this.index === this.#count - 1;
    this.#draw();
    this.onMove();
  }

  #draw() {
    this.slider.max = this.#count - 1;
    this.slider.value = this.index;
    setText(this.counter, `${this.index} / ${this.#count - 1}`);
    for (const button of this.backwards) button.setAttribute("aria-disabled", this.index === 0);
    for (const button of this.forwards) button.setAttribute("aria-disabled", this.index === this.#count - 1);
  }

  #dress(button, name) {
    button.title = button.ariaLabel = this.text[name];
    button.dataset.does = name;
    button.firstChild.style.clipPath = `path("${ICONS[name]}")`;
    return button;
  }
}
