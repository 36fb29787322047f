// CodeMirror, set up for Python, with marks on the faulty lines.

import * as commands from "@codemirror/commands";
import { python } from "@codemirror/lang-python";
import { HighlightStyle, bracketMatching, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { search, searchKeymap } from "@codemirror/search";
import { EditorState, RangeSet, StateEffect, StateField, Transaction } from "@codemirror/state";
import * as view from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { data } from "page/dom.js";

const { Decoration, EditorView } = view;

const colours = HighlightStyle.define([
  { tag: [tags.keyword, tags.bool, tags.null], color: "var(--keyword)" },
  { tag: tags.string, color: "var(--string)" },
  { tag: tags.number, color: "var(--number)" },
  { tag: tags.comment, color: "var(--soft)", fontStyle: "italic" },
  { tag: tags.function(tags.definition(tags.variableName)), color: "var(--accent)", fontWeight: "600" },
  { tag: tags.definition(tags.className), color: "var(--accent)", fontWeight: "600" },
]);

const setMarks = StateEffect.define();
const faultyNumber = new (class extends view.GutterMarker {
  elementClass = "faulty-number";
})();

// A mark follows its line through edits, until the next check.
const marks = StateField.define({
  create: () => Decoration.none,
  update: (marked, change) => change.effects.find((e) => e.is(setMarks))?.value ?? marked.map(change.changes),
  provide: (field) => [
    EditorView.decorations.from(field),
    view.gutterLineClass.from(field, (marked) => {
      const numbers = [];
      for (const at = marked.iter(); at.value; at.next()) numbers.push(faultyNumber.range(at.from));
      return RangeSet.of(numbers);
    }),
  ],
});

// Someone who comes in by Tab is let out by Tab, until they start to work here.
const noTrap = EditorView.domEventObservers({
  blur: (event, editor) => document.hasFocus() && editor.setTabFocusMode(true),
  mousedown: (event, editor) => editor.setTabFocusMode(false),
  keydown(event, editor) {
    if (event.key === "Escape") editor.setTabFocusMode(true);
    else if (!["Tab", "Shift"].includes(event.key)) editor.setTabFocusMode(false);
  },
});

function indent(editor) {
  const { state } = editor;
  const { empty, head } = state.selection.main;
  const column = head - state.doc.lineAt(head).from;
  if (!empty) return commands.indentMore(editor);
  editor.dispatch(state.replaceSelection(" ".repeat(4 - (column % 4))), { userEvent: "input" });
  return true;
}

export class Editor {
  // `onChange` gets the text before an edit, and how much of it was deleted.
  constructor(parent, text, onChange) {
    const listener = EditorView.updateListener.of(({ docChanged, changes, startState, transactions }) => {
      if (!docChanged || transactions.some((one) => one.annotation(Transaction.remote))) return;
      let deleted = 0;
      changes.iterChangedRanges((from, to) => (deleted += to - from));
      onChange(startState.doc, deleted);
    });
    this.extensions = [
      view.lineNumbers(),
      view.highlightActiveLine(),
      view.highlightActiveLineGutter(),
      view.highlightSpecialChars(),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": data.text.editor, "aria-describedby": "keys" }),
      EditorState.phrases.of(data.text.search),
      commands.history(),
      python(),
      indentUnit.of("    "),
      bracketMatching(),
      syntaxHighlighting(colours),
      search({ top: true }),
      view.keymap.of([
        { key: "Mod-Enter", run: () => true }, // the page runs the student's call
        { key: "Tab", run: indent, shift: commands.indentLess },
        ...commands.defaultKeymap,
        ...commands.historyKeymap,
        ...searchKeymap,
      ]),
      noTrap,
      marks,
      listener,
    ];
    this.view = new EditorView({ parent, doc: text, extensions: this.extensions });
    this.view.setTabFocusMode(true);
  }

  get text() {
    return this.view.state.doc.toString();
  }

  // Another file, which starts with no history.
  open(text) {
    this.view.setState(EditorState.create({ doc: text, extensions: this.extensions }));
    this.view.scrollDOM.scrollTop = 0;
  }

  // An edit that was made in another tab. Only what differs is replaced, so the cursor stays.
  follow(text) {
    const old = this.text;
    const most = Math.min(old.length, text.length);
    let from = 0;
    let same = 0;
    while (from < most && old[from] === text[from]) from++;
    while (same < most - from && old.at(-1 - same) === text.at(-1 - same)) same++;
    this.view.dispatch({
      changes: { from, to: old.length - same, insert: text.slice(from, text.length - same) },
      annotations: [Transaction.remote.of(true), Transaction.addToHistory.of(false)],
    });
  }

  // `faults` holds a line's number and a message for each.
  mark(faults) {
    const lines = faults.map(({ line, message }) => {
      const mark = Decoration.line({ class: "faulty-line", attributes: { title: message } });
      return mark.range(this.#line(line).from);
    });
    this.view.dispatch({ effects: setMarks.of(Decoration.set(lines, true)) });
  }

  // Scrolls to a line. With `focus`, the cursor goes there too.
  show(number, { focus = false, y = "center" } = {}) {
    const { from, to } = this.#line(number);
    const effects = EditorView.scrollIntoView(from, { y, yMargin: 8 });
    this.view.dispatch({ effects, selection: focus ? { anchor: to } : undefined });
    if (focus) this.view.focus();
  }

  // So that typing replaces it. The search stops at the next function.
  selectNext(text) {
    const { doc, selection } = this.view.state;
    const at = doc.sliceString(selection.main.to).split("\ndef ", 1)[0].indexOf(text);
    const anchor = selection.main.to + at;
    if (at >= 0) this.view.dispatch({ selection: { anchor, head: anchor + text.length } });
  }

  #line(number) {
    const { doc } = this.view.state;
    return doc.line(Math.min(Math.max(number, 1), doc.lines));
  }
}
