"use strict";
// Students' text reaches the page only as text nodes, never as markup.
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const groups = [...new Set(data.students.map((student) => student.group))];
const collator = new Intl.Collator(undefined, { numeric: true });
const ROWS_AT_FIRST = 100;
const MISTAKES_AT_FIRST = 4;
const OPEN_UP_TO = 5;
const BINS = 10;
const STATUS_TEXT = { passed: "passed", failed: "failed", not_attempted: "not written" };

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  for (const child of children.flat()) element.append(child);
  return element;
}

const soft = (...children) => make("span", { className: "soft" }, ...children);
const rounded = (number) => String(Math.round(number * 100) / 100);
const prose = (text) => text.split("`").map((part, i) => (i % 2 ? make("code", {}, part) : part));
const link = (student, text = student.name, anchor = "") =>
  student.page ? make("a", { href: student.page + anchor }, text) : text;
const finalsOf = (students) => students.map((s) => s.final).filter((score) => score !== null);

// A count and a title that open onto a list, which is built only when it is looked at.
function entry(count, title, details, open) {
  const summary = make("summary", {}, make("b", { className: "count" }, count), title);
  const element = make("details", { className: "entry", open }, summary);
  const fill = () => element.append(details());
  if (open) fill();
  else element.addEventListener("toggle", fill, { once: true });
  return element;
}

function drawTotals(students) {
  const finals = finalsOf(students).sort((a, b) => a - b);
  const middle = (finals.length - 1) / 2;
  const median = (finals[Math.floor(middle)] + finals[Math.ceil(middle)]) / 2;
  const graded = students.filter((student) => student.status === "graded").length;
  byId("totals").textContent =
    `${graded} of ${students.length} students graded.` +
    (finals.length ? ` Median score: ${rounded(median)} of ${data.maxScore}.` : "");
}

function drawScores(students) {
  const counts = Array(BINS + 1).fill(0); // full marks have a column of their own
  for (const score of finalsOf(students)) {
    counts[Math.min(Math.floor((score * BINS) / (data.maxScore || 1)), BINS)] += 1;
  }
  const columns = counts.map((count, bin) => {
    const style = `height: ${(100 * count) / Math.max(...counts, 1)}%`;
    const column = make("div", { className: "column", style }, count ? make("b", {}, count) : "");
    const from = rounded((bin * data.maxScore) / BINS);
    return make("div", {}, column, soft(bin < BINS ? `${from}+` : from));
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
    const title = Object.entries(STATUS_TEXT).map(([status, text]) => `${count(status)} ${text}`);
    return [
      make("code", {}, step.name, step.bonus ? soft(" bonus") : ""),
      make("div", { className: "stack", title: title.join(", ") }, parts),
      // Rounded down, so that 100% means everybody.
      make("span", { className: "number" }, graded.length ? `${Math.floor(share("passed"))}%` : ""),
    ];
  });
  byId("steps").replaceChildren(...cells);
}

function rankedMistakes(students) {
  const found = new Map();
  for (const student of students) {
    student.steps.forEach((status, index) => {
      if (status !== "failed" || student.goalAhead[index]) return;
      const step = data.steps[index].name;
      const known = data.mistakes[student.mistakes[index]];
      const key = known ?? step;
      if (!found.has(key)) found.set(key, { known, steps: new Set(), who: new Set() });
      found.get(key).steps.add(step);
      found.get(key).who.add(student);
    });
  }
  return [...found.values()].sort((a, b) => b.who.size - a.who.size || !a.known - !b.known);
}

function drawMistakes(students, limit = MISTAKES_AT_FIRST) {
  const ranked = rankedMistakes(students);
  const entries = ranked.slice(0, limit).map(({ known, steps, who }, rank) => {
    const message = known ? prose(known.message) : "Failed, but not by a known mistake.";
    const place = make("small", {}, [...steps].join(", "), known ? ` · ${known.id}` : "");
    const names = () => make("p", {}, [...who].flatMap((s, i) => [i ? ", " : "", link(s)]));
    return entry(who.size, make("span", {}, message, place), names, !rank && who.size <= OPEN_UP_TO);
  });
  if (ranked.length > limit) {
    const onclick = () => drawMistakes(students, Infinity);
    entries.push(make("button", { className: "more", onclick }, `Show all ${ranked.length}`));
  }
  byId("mistakes").replaceChildren(...(entries.length ? entries : [soft("No step failed.")]));
}

function drawAttention(students) {
  const entries = Object.entries(data.concerns).flatMap(([kind, title]) => {
    const texts = (student) => student.concerns.filter(([k]) => k === kind).map(([, text]) => text);
    const who = students.filter((student) => texts(student).length);
    const item = (student) => make("li", {}, link(student), ": ", soft(texts(student).join("; ")));
    const list = () => make("ul", {}, who.map(item));
    const caveat = kind === "lookalike" ? "A lead, not proof. It changes no score." : "";
    const heading = make("span", {}, title, make("small", {}, caveat));
    return who.length ? [entry(who.length, heading, list, who.length <= OPEN_UP_TO)] : [];
  });
  byId("attention").replaceChildren(...(entries.length ? entries : [soft("Nobody.")]));
}

function remarksOf(student) {
  const mistakes = student.mistakes.filter((n) => n !== null).map((n) => data.mistakes[n].id);
  const late = student.late && `late: ${student.late}`;
  const concerns = student.concerns.map(([, text]) => text);
  const all = [...new Set(mistakes), late, student.overridden && "override", student.comment];
  return [...all, ...concerns].filter(Boolean).join(" · ");
}

function dots(student) {
  return student.steps.map((status, index) =>
    make("i", { className: status, title: `${data.steps[index].name}: ${STATUS_TEXT[status]}` }),
  );
}

function slips(student) {
  const count = student.mended.length;
  const one = ([step, place, before, after]) =>
    make("div", {}, soft(`${step}: ${place}`), make("del", {}, before), make("ins", {}, after));
  const summary = make("summary", {}, count > 1 ? `${count} slips` : "1 slip");
  return count ? make("details", {}, summary, student.mended.map(one)) : "";
}

const signed = (number) => (number > 0 ? `+${number}` : number || "");
const columns = [
  { title: "Name", key: (s) => s.name, cell: (s) => link(s) },
  data.students.some((s) => s.id !== s.name) && { title: "Id", key: (s) => s.id },
  groups.length > 1 && { title: "Group", key: (s) => s.group },
  {
    title: "Steps",
    className: "dots",
    key: (s) => (s.page ? s.steps.filter((status) => status === "passed").length : null),
    cell: (s) => (s.page ? dots(s) : soft(s.status)),
  },
  { title: "Raw", className: "number", key: (s) => s.raw },
  { title: "Adjustment", className: "number", key: (s) => s.adjustment, cell: (s) => signed(s.adjustment) },
  { title: "Score", className: "number", key: (s) => s.final, cell: (s) => make("b", {}, s.final ?? "–") },
  data.steps.some((step) => step.bonus) && { title: "Bonus", className: "number", key: (s) => s.bonus },
  { title: "Notes", className: "soft", key: (s) => s.remarks || null, cell: (s) => s.remarks },
  data.students.some((s) => s.mended.length) && { title: "Mended", className: "mended", cell: slips },
  { title: "Code", cell: (s) => (s.page ? link(s, "code", "#code") : "") },
].filter(Boolean);
const view = { students: [], column: columns[0], direction: 1 };

// No score is not a zero: such rows go last in either direction.
function compare(one, other) {
  const [a, b] = [one, other].map(view.column.key);
  if (a === null || b === null) return (a === null) - (b === null);
  return view.direction * (typeof a === "number" ? a - b : collator.compare(a, b));
}

function drawTable(rows = ROWS_AT_FIRST) {
  const words = byId("search").value.normalize().toLowerCase().split(/\s+/);
  const found = view.students.filter((s) => words.every((word) => s.searched.includes(word)));
  const cell = (student, { className = "", key, cell = key }) =>
    make("td", { className }, cell(student) ?? "–");
  const row = (student) => make("tr", {}, columns.map((column) => cell(student, column)));
  byId("students").tBodies[0].replaceChildren(...found.sort(compare).slice(0, rows).map(row));
  for (const column of columns) {
    const order = view.direction > 0 ? "ascending" : "descending";
    column.heading.ariaSort = column === view.column ? order : null;
  }
  byId("matches").textContent = found.length > rows ? `${rows} of ${found.length}` : found.length;
  byId("more").hidden = found.length <= rows;
  byId("more").onclick = () => drawTable(rows * 4);
}

function sortBy(column) {
  view.direction = column === view.column ? -view.direction : 1;
  view.column = column;
  drawTable();
}

function drawAll() {
  const group = groups[byId("group").value];
  view.students = data.students.filter((student) => group === undefined || student.group === group);
  for (const draw of [drawTotals, drawScores, drawSteps, drawMistakes, drawAttention]) {
    draw(view.students);
  }
  drawTable();
}

for (const student of data.students) {
  student.remarks = remarksOf(student);
  const { name, id, group, status, remarks } = student;
  student.searched = [name, id, group, status, remarks].join(" ").toLowerCase();
}
for (const column of columns) {
  const { title, key, className = "" } = column;
  const label = key ? make("button", { onclick: () => sortBy(column) }, title) : title;
  column.heading = make("th", { className: className.replace("soft", "") }, label);
}
byId("students").tHead.append(make("tr", {}, columns.map((column) => column.heading)));
groups.sort(collator.compare);
byId("group").append(...groups.map((group, value) => new Option(group || "No group", value)));
byId("group-filter").hidden = groups.length < 2;
byId("group").onchange = drawAll;
byId("search").oninput = () => drawTable();
window.addEventListener("pageshow", drawAll); // by when Back has restored the group and the search
