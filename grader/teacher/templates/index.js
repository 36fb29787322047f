"use strict";
// Students' text reaches the page only as text nodes, never as markup.
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const texts = data.texts;
const collator = new Intl.Collator(document.documentElement.lang, { numeric: true });
const groups = [...new Set(data.students.map((student) => student.group))].sort(collator.compare);
const ROWS_AT_FIRST = 100;
const MISTAKES_AT_FIRST = 4;
const OPEN_UP_TO = 5;
const STATUSES = ["passed", "failed", "not_attempted"];

// All that the reader has chosen. It lives in the history, so Back and a reload find it again.
const state = {
  group: null, search: "", column: "name", direction: 1, rows: ROWS_AT_FIRST,
  allMistakes: false, open: {}, focus: "", scroll: 0, ...history.state,
};

function remember(changes) {
  Object.assign(state, changes);
  try {
    history.replaceState(state, "");
  } catch {
    // Some browsers limit how often this is called. The next call saves everything.
  }
}

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  for (const child of children.flat()) element.append(child);
  return element;
}

const say = (key, fields) => texts[key].replace(/\{(\w+)\}/g, (_, name) => fields[name]);
const soft = (...children) => make("span", { className: "soft" }, ...children);
const rounded = (number) => (number === null ? "–" : String(Math.round(number * 100) / 100));
const prose = (text) => text.split("`").map((part, i) => (i % 2 ? make("code", {}, part) : part));
const scoresOf = (students) => students.map((s) => s.score).filter((score) => score !== null);
const inGroup = () => data.students.filter((s) => state.group === null || s.group === state.group);
const groupName = (group) => group || texts.noGroup;

// Whatever can have the focus has an id that is the same each time the page is drawn.
function link(student, place, text = student.name, href = `feedback/${student.file}`) {
  return student.file ? make("a", { id: `${place} ${student.id}`, href }, text) : text;
}

// A count and a title that open onto a list, which is built only when it is looked at.
function entry(id, count, title, list, isOpenAtFirst) {
  const summary = make("summary", { id: `${id} title` }, make("b", { className: "count" }, count), title);
  const open = state.open[id] ?? isOpenAtFirst;
  const element = make("details", { id, className: "entry", open }, summary);
  element.ontoggle = () => element.open && !summary.nextSibling && element.append(list());
  element.ontoggle();
  return element;
}

function drawTotals(students) {
  const scores = scoresOf(students).sort((a, b) => a - b);
  const middle = (scores.length - 1) / 2;
  const score = rounded((scores[Math.floor(middle)] + scores[Math.ceil(middle)]) / 2);
  byId("totals").textContent = [
    state.group === null ? "" : `${groupName(state.group)}:`,
    say("graded", { graded: students.filter((s) => s.graded).length, count: students.length }),
    scores.length ? say("median", { score, maximum: rounded(data.maxScore) }) : "",
  ].join(" ");
}

function drawScores(students) {
  const bins = Number.isInteger(data.maxScore) && data.maxScore <= 12 ? data.maxScore || 1 : 10;
  const counts = Array(bins + 1).fill(0); // full marks have a column of their own
  for (const score of scoresOf(students)) {
    counts[Math.min(Math.floor((score * bins) / (data.maxScore || 1) + 1e-6), bins)] += 1;
  }
  const columns = counts.map((count, bin) => {
    const style = `height: ${(100 * count) / Math.max(...counts, 1)}%`;
    const column = make("div", { className: "column", style }, count ? make("b", {}, count) : "");
    return make("div", {}, column, soft(rounded((bin * data.maxScore) / bins)));
  });
  byId("scores").replaceChildren(...columns);
}

function drawSteps(students) {
  const graded = students.filter((student) => student.steps.length);
  const cells = data.steps.flatMap((step, index) => {
    const count = (status) => graded.filter((s) => s.steps[index] === status).length;
    const share = (status) => (100 * count(status)) / (graded.length || 1);
    const parts = ["passed", "failed"].map((status) =>
      make("i", { className: status, style: `width: ${share(status)}%` }),
    );
    const title = STATUSES.map((status) => `${texts[status]}: ${count(status)}`).join(", ");
    return [
      make("code", {}, step.name, step.bonus ? soft(` ${texts.bonus}`) : ""),
      make("div", { className: "stack", title }, parts),
      // Rounded down, so that 100% means everybody.
      make("span", { className: "number" }, graded.length ? `${Math.floor(share("passed"))}%` : ""),
    ];
  });
  byId("steps").replaceChildren(...cells);
}

// Each step that fails by a fault of its own, with the mistake if that is a known one.
function faultsOf(student) {
  return data.steps
    .map(({ name }, index) => ({ step: name, known: data.mistakes[student.mistakes[index]] }))
    .filter((_, index) => student.steps[index] === "failed" && !student.goalAhead[index]);
}

function rankedMistakes(students) {
  const found = new Map();
  for (const student of students) {
    for (const { step, known } of faultsOf(student)) {
      const key = known ? `${known.id} ${known.message}` : step;
      if (!found.has(key)) found.set(key, { key, known, steps: new Set(), who: new Set() });
      found.get(key).steps.add(step);
      found.get(key).who.add(student);
    }
  }
  return [...found.values()].sort((a, b) => b.who.size - a.who.size || !a.known - !b.known);
}

function drawMistakes(students) {
  const ranked = rankedMistakes(students);
  const shown = state.allMistakes ? ranked : ranked.slice(0, MISTAKES_AT_FIRST);
  const entries = shown.map(({ key, known, steps, who }, rank) => {
    const id = `mistake ${key}`;
    const message = known ? prose(known.message) : texts.unknownMistake;
    const place = make("small", {}, [...steps].join(", "), known ? ` · ${known.id}` : "");
    const names = () => make("p", {}, [...who].flatMap((s, i) => [i ? ", " : "", link(s, id)]));
    return entry(id, who.size, make("span", {}, message, place), names, !rank && who.size <= OPEN_UP_TO);
  });
  if (shown.length < ranked.length) {
    const onclick = () => change({ allMistakes: true, focus: `mistake ${ranked[shown.length].key} title` });
    entries.push(make("button", { id: "all-mistakes", className: "more", onclick }, say("showAll", { count: ranked.length })));
  }
  byId("mistakes").replaceChildren(...(entries.length ? entries : [soft(texts.noMistakes)]));
}

function drawAttention(students) {
  const entries = data.concerns.flatMap(([kind, title, advice]) => {
    const id = `concern ${kind}`;
    const notes = (student) => student.concerns.filter(([k]) => k === kind).map(([, text]) => text);
    const who = students.filter((student) => notes(student).length);
    const item = (student) => make("li", {}, link(student, id), ": ", soft(notes(student).join("; ")));
    const list = () => make("ul", {}, who.map(item));
    const heading = make("span", {}, title, make("small", {}, advice));
    return who.length ? [entry(id, who.length, heading, list, who.length <= OPEN_UP_TO)] : [];
  });
  byId("attention").replaceChildren(...(entries.length ? entries : [soft(texts.nobody)]));
}

function dots(student) {
  return student.steps.map((status, index) =>
    make("i", { className: status, title: `${data.steps[index].name}: ${texts[status]}` }),
  );
}

function codeLink(student) {
  if (!student.file) return "";
  return student.slips
    ? link(student, "code", say("slipsLink", { count: student.slips }), `review/${student.file}`)
    : link(student, "code", texts.codeLink, `feedback/${student.file}#code`);
}

const numeric = (id, title, key) => ({ id, title, key, kind: "number", cell: (s) => rounded(key(s)) });
const passedSteps = (s) => (s.file ? s.steps.filter((status) => status === "passed").length : null);
const columns = [
  { id: "name", title: texts.name, key: (s) => s.name, cell: (s) => link(s, "row") },
  { ...numeric("mark", texts.score, (s) => s.mark), kind: "number mark" },
  data.students.some((s) => s.id !== s.name) && { id: "id", title: texts.id, key: (s) => s.id },
  groups.length > 1 && { id: "group", title: texts.group, key: (s) => s.group, kind: "group" },
  { id: "steps", title: texts.steps, kind: "dots", key: passedSteps, cell: dots },
  numeric("raw", texts.raw, (s) => s.raw),
  ...data.marks.map((name, index) => numeric(`mark ${name}`, name, (s) => s.marks[index])),
  data.steps.some((step) => step.bonus) && numeric("bonus", texts.bonusPoints, (s) => s.bonus),
  { id: "code", title: texts.code, kind: "code", key: (s) => (s.file ? s.slips : null), cell: codeLink },
  { id: "notes", title: texts.notes, kind: "notes", key: (s) => s.remarks || null, cell: (s) => s.remarks },
].filter(Boolean);

// People type an apostrophe in many ways or not at all, and е for ё.
function folded(text) {
  return text.replace(/['`´‘’ʼʹ′]/g, "").normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replace(/ґ/g, "г");
}

function matches(student) {
  const faults = () => faultsOf(student).flatMap(({ step, known }) => [step, known?.message]);
  student.searched ??= folded([student.name, student.id, student.group, student.remarks, ...faults()].join(" "));
  return folded(state.search).split(/\s+/).every((word) => student.searched.includes(word));
}

function countText(shown, found) {
  if (found) return found > shown ? say("someOf", { shown, count: found }) : found;
  if (state.group === null) return texts.noMatch;
  return say("noMatchInGroup", { group: groupName(state.group), count: data.students.filter(matches).length });
}

function drawTable(students, rows = state.rows) {
  const sorted = columns.find((column) => column.id === state.column) ?? columns[0];
  const compare = (one, other) => {
    const [a, b] = [one, other].map(sorted.key);
    if (a === null || b === null) return (a === null) - (b === null); // no score is not a zero
    return state.direction * (typeof a === "number" ? a - b : collator.compare(a, b));
  };
  const found = (state.search ? students.filter(matches) : [...students]).sort(compare);
  const cell = (student, { kind = "", title, key, cell = key }) => {
    const element = make("td", { className: kind }, cell(student));
    element.dataset.title = title;
    return element;
  };
  const row = (student) => make("tr", {}, columns.map((column) => cell(student, column)));
  byId("students").tBodies[0].replaceChildren(...found.slice(0, rows).map(row));
  for (const column of columns) {
    const order = state.direction > 0 ? "ascending" : "descending";
    column.heading.ariaSort = column === sorted ? order : null;
  }
  byId("matches").textContent = countText(rows, found.length);
  byId("more").hidden = found.length <= rows;
  byId("more").onclick = () => change({ rows: rows * 4, focus: `row ${found[rows].id}` });
}

function draw() {
  const students = inGroup();
  byId("overview").hidden = Boolean(state.search.trim()); // so that what is found is in sight
  for (const part of [drawTotals, drawScores, drawSteps, drawMistakes, drawAttention, drawTable]) {
    part(students);
  }
  byId(state.focus)?.focus({ preventScroll: true });
}

function change(changes) {
  remember(changes);
  draw();
}

for (const column of columns) {
  const { id, title, kind = "" } = column;
  const onclick = () => change({ column: id, direction: id === state.column ? -state.direction : 1 });
  column.heading = make("th", { className: kind }, make("button", { id: `sort ${id}`, onclick }, title));
}
byId("students").tHead.append(make("tr", {}, columns.map((column) => column.heading)));
if (!groups.includes(state.group)) state.group = null;
byId("group").append(...groups.map((group, value) => new Option(groupName(group), value, false, group === state.group)));
byId("group").hidden = groups.length < 2;
byId("group").onchange = (event) => change({ group: groups[event.target.value] ?? null });
byId("search").value = state.search;
byId("search").oninput = (event) => change({ search: event.target.value });
byId("ignored")?.toggleAttribute("open", Boolean(state.open.ignored));

addEventListener("focusin", (event) => remember({ focus: event.target.id }));
addEventListener("click", (event) => {
  const list = event.target.closest("summary")?.parentElement;
  remember({ scroll: scrollY, open: list ? { ...state.open, [list.id]: !list.open } : state.open });
});
addEventListener("scrollend", () => remember({ scroll: scrollY }));
addEventListener("beforeprint", () => drawTable(inGroup(), Infinity));
addEventListener("afterprint", draw);
history.scrollRestoration = "manual";
draw();
scrollTo(0, state.scroll);
