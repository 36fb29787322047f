// The chart on which a student places points. Each point is a button, for the keyboard and for touch.

import { Area, drawChart, written } from "page/chart.js";
import { chips } from "page/chips.js";
import { element, setText } from "page/dom.js";

const DRAG_PIXELS = 5; // less than this is a press
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1] };
const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);

export class Board {
  #chart = element("div", { onclick: (event) => this.#press(event) });
  #buttons = element("div");
  advice = element("p", { className: "advice", role: "status" });
  #tool; // the index of a kind, or one more for the eraser
  #area;
  #room;

  // `control` is a Points of grader/plotting.py, and a point is [x, y, kind].
  constructor(control, points, text, onChange) {
    Object.assign(this, { control, points, text, onChange });
    const { kinds, presets } = control;
    this.#tool = kinds.length - 1;
    const sample = (name, kind) => element("span", {}, element("i", { className: "point", "data-kind": kind }), name);
    const onchange = () => this.#set(structuredClone(presets[this.presets.selectedIndex][1]));
    this.presets = element("select", { onchange, "aria-label": text.preset }, ...presets.map(([name]) => new Option(name)));
    this.presets.append(element("option", { disabled: true }, text.own));
    this.adding = element("button", { onclick: () => this.#addByKeyboard() }, text.add);
    this.plane = element("div", { className: "board" }, this.#chart, this.#buttons);
    const tools = element(
      "div",
      { className: "tools" },
      element("div", {}, this.presets, this.adding, element("button", { onclick: () => this.#set([]) }, text.clear)),
      chips(text.tool, [...kinds.map(sample), text.erase], this.#tool, (tool) => (this.#tool = tool)),
    );
    this.#room = element("div", { className: "room" }, this.plane);
    this.root = element("div", { className: kinds.length > 1 ? "desk" : "desk alike" }, tools, this.#room);
    setText(this.advice, text.pointer);
  }

  // Whether stored points suit this control, since the page may have been built anew.
  static accepts({ kinds, most }, points) {
    const isPoint = (point) => point?.length === 3 && [...point].every(Number.isFinite) && point[2] in kinds;
    return Array.isArray(points) && points.length <= most && points.every(isPoint);
  }

  draw(marks, mostPixels) {
    this.#area = Area.square(this.control.x, this.control.y, Math.min(mostPixels, this.#room.clientWidth));
    this.#chart.replaceChildren(drawChart(marks, this.#area));
    this.#drawPoints();
  }

  // A button outlives a redrawing, so that it keeps the focus and the finger that is on it.
  #drawPoints() {
    const buttons = this.#buttons.children;
    while (buttons.length > this.points.length) buttons[this.points.length].remove();
    while (buttons.length < this.points.length) this.#buttons.append(this.#button(buttons.length));
    for (const [index, [x, y, kind]] of this.points.entries()) {
      const [left, top] = this.#area.pixel([x, y]);
      Object.assign(buttons[index].style, { left: `${left}px`, top: `${top}px` });
      buttons[index].firstChild.dataset.kind = kind;
      buttons[index].title = buttons[index].ariaLabel = `${index + 1}: ${written([x, y])}, ${this.control.kinds[kind]}`;
    }
    const preset = this.control.presets.findIndex(([, points]) => same(points, this.points));
    this.presets.selectedIndex = preset < 0 ? this.control.presets.length : preset;
  }

  #button(index) {
    let [pressedAt, isDragged] = [null, false];
    const button = element("button", {}, element("i", { className: "point" }, String(index + 1)));
    button.onpointerdown = (event) => {
      [pressedAt, isDragged] = [event, false];
      button.setPointerCapture(event.pointerId);
    };
    button.onpointermove = (event) => {
      if (!pressedAt) return;
      isDragged ||= Math.hypot(event.clientX - pressedAt.clientX, event.clientY - pressedAt.clientY) > DRAG_PIXELS;
      if (isDragged) this.#move(index, this.#under(event));
    };
    button.onlostpointercapture = () => (pressedAt = null);
    const press = () => {
      const { kinds } = this.control;
      if (this.#tool === kinds.length) return this.#remove(index);
      this.#set(this.points.with(index, this.points[index].with(2, (this.points[index][2] + 1) % kinds.length)));
    };
    // Chromium sends no click for a tap that follows a quick drag, so a click counts only from the keyboard.
    button.onpointerup = (event) => pressedAt && !isDragged && !event.button && press();
    button.onclick = (event) => !event.detail && press();
    button.onkeydown = (event) => {
      const [arrow, point] = [ARROWS[event.key], this.points[index]];
      if (arrow) this.#move(index, arrow.map((step, axis) => point[axis] + step * this.control.grid * (event.shiftKey ? 5 : 1)));
      else if (["Delete", "Backspace"].includes(event.key)) this.#remove(index);
      else return;
      event.preventDefault();
    };
    button.onfocus = () => button.matches(":focus-visible") && setText(this.advice, this.text.keys);
    button.onblur = () => setText(this.advice, this.text.pointer);
    return button;
  }

  #under({ clientX, clientY }) {
    const { left, top } = this.plane.getBoundingClientRect();
    return this.#area.value([clientX - left, clientY - top]);
  }

  // On the grid, and a little inside the edges.
  #snapped(place) {
    const { x, y, grid } = this.control;
    const snap = ({ low, high }, axis) => Math.round(Math.min(Math.max(place[axis], low + grid), high - grid) / grid) * grid;
    return [x, y].map((axis, index) => Number(snap(axis, index).toPrecision(12)) + 0);
  }

  #press(event) {
    const [x, y] = this.#under(event);
    const isInside = (value, { low, high }) => low <= value && value <= high;
    const isErasing = this.#tool === this.control.kinds.length;
    if (!isErasing && isInside(x, this.control.x) && isInside(y, this.control.y)) this.#add([x, y]);
  }

  // At the free place that is nearest to the middle.
  #addByKeyboard() {
    const { x, y } = this.control;
    const shares = [0.5, 0.4, 0.6, 0.3, 0.7, 0.2, 0.8];
    const places = shares.flatMap((up) => shares.map((across) => [x.low + across * (x.high - x.low), y.low + up * (y.high - y.low)]));
    const isFree = (place) => this.points.every((point) => Math.hypot(point[0] - place[0], point[1] - place[1]) > (x.high - x.low) / 15);
    if (this.#add(places.find(isFree) ?? places[0])) this.#buttons.lastChild.focus();
  }

  #add(place) {
    const { most, kinds } = this.control;
    if (this.points.length >= most) {
      setText(this.advice, this.text.full.replace("{count}", most));
      this.advice.scrollIntoView({ block: "nearest" });
      return false;
    }
    this.#set([...this.points, [...this.#snapped(place), Math.min(this.#tool, kinds.length - 1)]]);
    return true;
  }

  #move(index, place) {
    const moved = [...this.#snapped(place), this.points[index][2]];
    if (!same(moved, this.points[index])) this.#set(this.points.with(index, moved));
  }

  #remove(index) {
    this.#set(this.points.toSpliced(index, 1));
    (this.#buttons.children[index] ?? this.#buttons.lastChild ?? this.adding).focus();
  }

  #set(points) {
    if (points.length < this.points.length) setText(this.advice, this.text.pointer);
    this.points = points;
    this.#drawPoints();
    this.onChange(points);
  }
}
