// The playground: the assignment's experiments, run on the student's code. See playground.py.

import { Board } from "page/board.js";
import { Area, drawChart, fitted, legend, written } from "page/chart.js";
import { chips } from "page/chips.js";
import { byId, data, element, prose, setText } from "page/dom.js";
import { drawLines } from "page/feedback.js";
import { Player } from "page/player.js";
import { Problem } from "page/python.js";
import { read, write } from "page/storage.js";

const PLAY = "grader.student.page.playground:play";
const BOARD_PIXELS = [300, 520]; // the least, where the panel is wide enough, and the most
const CHART_PIXELS = [150, 280]; // in height
const OTHER_PIXELS = 340; // of the panel's height, for the words and buttons around the charts
const LEGEND_PIXELS = 24;

const within = (value, [least, most]) => Math.min(Math.max(value, least), most);

export function start(root, { experiments, text }, lab) {
  const holder = element("div");
  const views = new Map();
  let view;
  let isRunning = false;

  // One run at a time, and then one more for all that has changed meanwhile. So a drag gets answers.
  async function run() {
    const awaitsFirstCheck = !lab.check && byId("feedback").ariaBusy === "true";
    if (isRunning || awaitsFirstCheck) return;
    isRunning = true;
    try {
      while (view.isStale && !root.hidden) await view.run();
    } finally {
      isRunning = false;
    }
  }

  function choose(index, { anew = false } = {}) {
    const experiment = experiments[index];
    write("playground", experiment.name);
    if (anew) write(`playground/${experiment.name}`, null);
    if (anew || !views.has(index)) {
      const reset = () => choose(index, { anew: true }).resetting.focus();
      views.set(index, new View(experiment, text, lab, root, run, reset));
    }
    view = views.get(index);
    holder.replaceChildren(view.root);
    view.draw();
    run();
    return view;
  }

  const first = Math.max(0, experiments.findIndex(({ name }) => name === read("playground")));
  if (experiments.length > 1) root.append(chips(text.experiments, experiments.map(({ title }) => title), first, choose));
  root.append(holder);
  choose(first);
  lab.onCheck(() => {
    for (const one of views.values()) one.expire();
    run();
  });
  // This is also how it learns that its tab is shown again.
  new ResizeObserver(() => {
    if (root.hidden) return;
    view.draw();
    run();
  }).observe(root);
}

class View {
  isStale = true;
  #frames = [];
  #axes = []; // for each place among a frame's charts, the same in all frames
  #board;
  #needs = element("p", { className: "needs" });
  #lines = element("div", { className: "lines", role: "status" });
  #stage = element("div", { className: "stage" });
  #charts = element("div");
  #legend = element("div");
  #caption = element("strong");
  #values = element("span", { className: "values" });

  constructor(experiment, text, lab, panel, onChange, onReset) {
    Object.assign(this, { experiment, text, lab, panel, onChange, settings: {} });
    this.player = new Player(text, experiment.opensAtEnd, () => this.draw());
    const stored = read(`playground/${experiment.name}`);
    const controls = experiment.controls.map(([name, control]) => this.#control(name, control, stored?.[name]));
    if (!lab.check) this.#lines.append(element("p", { className: "note" }, data.text.starting));
    this.resetting = element("button", { className: "link reset", onclick: onReset }, text.reset);
    this.#stage.append(...(this.#board ? [this.#board.root, this.#legend] : []), this.#charts);
    const moment = element("p", { className: "moment", role: "status" }, this.#caption, this.#values);
    this.root = element(
      "div",
      { className: "experiment", "aria-busy": true },
      element("p", {}, experiment.text),
      this.#lines,
      this.#stage,
      element("div", { className: "console" }, this.player.root, moment),
      element("div", { className: "controls" }, ...controls.flat()),
      this.#board?.advice,
      element("div", { className: "foot" }, this.#needs, this.resetting),
    );
  }

  #control(name, control, stored) {
    const set = (setting) => {
      this.settings[name] = setting;
      write(`playground/${this.experiment.name}`, this.settings);
      this.expire();
      this.onChange();
    };
    const { type, label, options, start } = control;
    const fits = type === "points" ? Board.accepts(control, stored) : Number.isInteger(stored) && stored in options;
    const value = (this.settings[name] = fits ? stored : start);
    if (type === "points") {
      this.#board = new Board(control, value, this.text, set);
      return [];
    }
    if (type === "choice") return [element("span", {}, label), chips(label, options, value, set)];
    const id = `${this.experiment.name}-setting-${name}`;
    const [slider, shown] = [element("input", { id, type: "range", min: 0, max: options.length - 1, value }), element("span")];
    const show = () => setText(shown, (slider.ariaValueText = options[slider.value]));
    slider.oninput = () => {
      show();
      set(slider.valueAsNumber);
    };
    show();
    return [element("label", { htmlFor: id }, label), slider, shown];
  }

  expire() {
    this.isStale = this.root.ariaBusy = true;
  }

  async run() {
    this.isStale = false;
    const { frames, lines } = await this.#answer();
    this.root.ariaBusy = this.isStale;
    this.#frames = frames;
    this.#axes = [];
    if (JSON.stringify(lines) !== this.drawnLines) this.#lines.replaceChildren(...drawLines(lines, this.lab.editor));
    this.drawnLines = JSON.stringify(lines);
    this.player.load(frames.length);
    this.#drawNeeds();
    this.draw();
  }

  async #answer() {
    if (this.#board?.points.length === 0) return { frames: [{ caption: this.text.empty, charts: [] }], lines: [] };
    try {
      return await this.lab.ask(PLAY, { name: this.experiment.name, settings: this.settings, report: this.lab.check?.report ?? null });
    } catch (error) {
      const text = error instanceof Problem ? error.message : `${data.text.fault}\n${error.message}`;
      return { frames: [], lines: [{ role: "diagnosis", text }] };
    }
  }

  #drawNeeds() {
    const link = (name) => {
      const step = this.lab.check?.steps.find((one) => one.name === name);
      const line = step?.faultyLine ?? step?.line;
      const onclick = () => this.lab.editor.show(line, { focus: true });
      const code = element("code", {}, name);
      return line ? element("button", { className: "link", title: step.remark, onclick }, code) : code;
    };
    this.#needs.replaceChildren(this.text.needs, ...this.experiment.needs.map(link));
  }

  draw() {
    const { caption = "", charts = [], values = {} } = this.#frames[this.player.index] ?? {};
    const [width, room] = [this.#stage.clientWidth, this.panel.clientHeight - OTHER_PIXELS];
    const height = within(room / charts.length - LEGEND_PIXELS, CHART_PIXELS);
    const others = charts.flatMap((chart, place) => {
      if (!chart.x) return [];
      const area = new Area(...this.#axesAt(place, chart), width, height);
      return [drawChart(chart.marks, area), legend(chart.marks)];
    });
    this.#charts.replaceChildren(...others);
    if (this.#board) {
      const marksOf = (some) => some.find((chart) => !chart.x)?.marks ?? [];
      const spare = room - (others.length ? height : 0);
      this.#board.draw(marksOf(charts), within(spare, BOARD_PIXELS));
      // Of the whole run, so that the buttons below it hold still.
      this.#legend.replaceChildren(legend(this.#frames.flatMap((frame) => marksOf(frame.charts))));
    }
    this.#caption.replaceChildren(...prose(caption));
    const shown = Object.entries(values).map(([name, value]) => `${name} = ${written(value)}`);
    this.#values.replaceChildren(...shown.map((text) => element("span", {}, text, " ")));
  }

  #axesAt(place, { x, y }) {
    const all = () => this.#frames.map((frame) => frame.charts[place]).filter(Boolean);
    const known = (this.#axes[place] ??= {});
    return (known[JSON.stringify([x, y])] ??= [fitted(x, 0, all()), fitted(y, 1, all())]);
  }
}
