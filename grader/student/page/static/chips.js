// A row of buttons of which one is chosen. They are radio buttons, so the arrow keys work.

import { element } from "page/dom.js";

let groups = 0;

// `options` are texts or nodes. `onChoose` gets an index.
export function chips(label, options, chosen, onChoose) {
  const name = `chips-${groups++}`;
  const chip = (option, index) => {
    const radio = { type: "radio", className: "unseen", name, checked: index === chosen, onchange: () => onChoose(index) };
    return element("label", { className: "button" }, element("input", radio), option);
  };
  return element("div", { className: "chips", role: "radiogroup", "aria-label": label }, ...options.map(chip));
}
