// Draws the charts of grader/plotting.py as SVG, at their size on the screen, so that text stays legible.

import { element } from "page/dom.js";

const FAR = 1e5; // pixels; browsers drop a line that ends much further out
const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";
let clips = 0;

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

// A number or a nest of them, as in the lesson.
export function written(value, digits = 5) {
  if (Array.isArray(value)) return `(${value.map((item) => written(item, digits)).join(", ")})`;
  if (typeof value !== "number") return value === null ? "?" : String(value);
  if (Math.abs(value) < 1e-12) return "0"; // what is left of rounding
  const [mantissa, power] = value.toExponential(2).split("e").map(Number);
  const raised = String(power).replace("-", "⁻").replace(/\d/g, (digit) => SUPERSCRIPTS[digit]);
  const text = power > 4 || power < -4 ? `${mantissa}·10${raised}` : String(Number(value.toPrecision(digits)));
  return text.replace("-", "−");
}

const isPair = (point) => Number.isFinite(point?.[0]) && Number.isFinite(point[1]);
const pairsOf = (mark) => (mark.points ?? []).filter(isPair);

// The axis, with its missing ends chosen to hold these charts' points. `index` is 0 for x and 1 for y.
export function fitted(axis, index, charts) {
  if (axis.low !== null && axis.high !== null) return axis;
  let [low, high] = [axis.low ?? 0, axis.high ?? 0];
  for (const point of charts.flatMap((chart) => chart.marks.flatMap(pairsOf))) {
    [low, high] = [Math.min(low, point[index]), Math.max(high, point[index])];
  }
  const margin = high / 16 - low / 16 || 1;
  return { ...axis, low: axis.low ?? low - margin, high: axis.high ?? high + margin };
}

function ticks({ label, low, high, whole }, most) {
  const least = Math.max((high - low) / most, whole ? 1 : 0);
  const step = [1, 2, 5, 10].map((factor) => factor * 10 ** Math.floor(Math.log10(least))).find((one) => one >= least);
  if (!label || !(step > 0 && step < Infinity)) return [];
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, index) => (first + index) * step);
}

// Where a chart's values lie on the screen.
export class Area {
  constructor(x, y, width, height) {
    Object.assign(this, { x, y, width, height });
    [this.left, this.right] = [y.label ? 44 : 0, width - (x.label ? 12 : 0)];
    [this.top, this.bottom] = [y.label ? 20 : 0, height - (x.label ? 32 : 0)];
  }

  static square(x, y, width) {
    return new Area(x, y, width, width - 4); // the margins take 56 pixels across, and 52 down
  }

  pixel([x, y]) {
    const along = (value, { low, high }, from, to) => from + ((value - low) / (high - low)) * (to - from);
    const pixels = [along(x, this.x, this.left, this.right), along(y, this.y, this.bottom, this.top)];
    return pixels.map((value) => Math.min(Math.max(value || 0, -FAR), FAR));
  }

  value([across, down]) {
    const along = (pixel, { low, high }, from, to) => low + ((pixel - from) / (to - from)) * (high - low);
    return [along(across, this.x, this.left, this.right), along(down, this.y, this.bottom, this.top)];
  }

  path(points) {
    return points.length ? `M${points.map((point) => this.pixel(point)).join("L")}` : "";
  }
}

function boxes(area, corners) {
  const box = ([one, other]) => {
    const [[left, top], [right, bottom]] = [area.pixel(one), area.pixel(other)];
    return `M${left},${top}H${right}V${bottom}H${left}Z`;
  };
  return corners.map(box).join("");
}

// The part of the area where a·x + b·y ≥ c, and the two ends of its edge.
function cut({ a, b, c }, { x, y }) {
  const corners = [[x.low, y.low], [x.high, y.low], [x.high, y.high], [x.low, y.high]];
  const excess = (point) => a * point[0] + b * point[1] - c;
  const [part, edge] = [[], []];
  for (const [index, from] of corners.entries()) {
    const to = corners[(index + 1) % corners.length];
    if (excess(from) >= 0) part.push(from);
    if (excess(from) >= 0 === excess(to) >= 0) continue;
    const share = excess(from) / (excess(from) - excess(to));
    edge.push(from.map((value, axis) => value + share * (to[axis] - value)));
    part.push(edge.at(-1));
  }
  return [part.filter(isPair), edge.filter(isPair)];
}

const stroke = (d, { dashed, width = 2 }) => shape("path", { d, class: dashed ? "stroke dashed" : "stroke", "stroke-width": width });

const MARKS = {
  line: (mark, area) => [stroke(area.path(pairsOf(mark)), mark)],
  dots: (mark, area) =>
    pairsOf(mark).map((point) => {
      const [cx, cy] = area.pixel(point);
      return shape("circle", { cx, cy, r: mark.size / 2, class: mark.hollow ? "stroke" : "solid", "stroke-width": 2.5 });
    }),
  bars: (mark, area) => {
    const corners = pairsOf(mark).map(([x, y]) => [[x - 0.35, 0], [x + 0.35, y]]);
    return [shape("path", { d: boxes(area, corners), class: "solid" })];
  },
  cells: (mark, area) => {
    const corners = pairsOf(mark).map((point) => [-0.5, 0.5].map((half) => point.map((at) => at + half * mark.size)));
    return [shape("path", { d: boxes(area, corners), class: "shade" })];
  },
  side: (mark, area) => {
    if (![mark.a, mark.b, mark.c].every(Number.isFinite)) return [];
    const [part, edge] = cut(mark, area);
    return [shape("path", { d: mark.dashed ? "" : area.path(part), class: "shade" }), stroke(area.path(edge), mark)];
  },
  text: (mark, area) => {
    const [x, y] = area.pixel([mark.x, mark.y]);
    return [shape("text", { x, y: y - 4, class: "solid", "text-anchor": "middle" }, mark.text)];
  },
};

export function drawChart(marks, area) {
  const { x, y, width, height, left, right, top, bottom } = area;
  const label = (text, across, down, anchor, kind = "tick") =>
    shape("text", { x: across, y: down, "text-anchor": anchor, class: kind }, text);
  const axes = [];
  for (const value of ticks(x, (right - left) / 48)) {
    const [at] = area.pixel([value, 0]);
    axes.push(shape("path", { d: `M${at},${top}V${bottom}`, class: "grid" }), label(written(value), at, bottom + 15, "middle"));
  }
  const heights = ticks(y, Math.max((bottom - top) / 48, 5));
  for (const value of heights) {
    const [, at] = area.pixel([0, value]);
    axes.push(shape("path", { d: `M${left},${at}H${right}`, class: "grid" }), label(written(value), left - 4, at + 4, "end"));
  }
  axes.push(label(x.label, right, height - 3, "end", "name"), label(y.label, left, 13, "start", "name"));
  const box = { x: left, y: top, width: Math.max(right - left, 0), height: Math.max(bottom - top, 0) };
  if (x.label && y.label) axes.unshift(shape("rect", { ...box, class: "ground" }));
  const id = `chart-clip-${clips++}`;
  const drawn = marks.map((mark) => shape("g", { "data-colour": mark.colour, "data-mark": mark.type }, ...MARKS[mark.type](mark, area)));
  return shape(
    "svg",
    { width, height, class: "chart", "aria-hidden": "true" },
    shape("clipPath", { id }, shape("rect", { ...box, x: left - 5, width: box.width + 10 })), // with room for a dot
    ...axes,
    shape("g", { "clip-path": `url(#${id})` }, ...drawn),
  );
}

// An entry for each label among the marks.
export function legend(marks) {
  const labelled = new Map(marks.filter((mark) => mark.label).map((mark) => [mark.label, mark]));
  const entry = ({ type, dashed, hollow, colour, label }) => {
    const kind = dashed ? "dashed" : hollow ? "hollow" : type;
    return element("span", {}, element("i", { className: `key ${kind}`, "data-colour": colour }), label);
  };
  return element("p", { className: "legend", "aria-hidden": "true" }, ...[...labelled.values()].map(entry));
}
