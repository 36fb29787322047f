// Small helpers for drawing. Nothing here ever reads a text as HTML.

export const byId = (id) => document.getElementById(id);

// What the page was built with: see `data` in grader/teacher/page/build.py.
export const data = JSON.parse(byId("data").textContent);

// `properties` are set on the element, but a name with a hyphen is an attribute.
export function element(tag, properties = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.includes("-")) made.setAttribute(name, value);
    else made[name] = value;
  }
  made.append(...children.filter(Boolean));
  return made;
}

// The checker's messages mark code with backticks.
export function prose(text) {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? element("code", {}, part) : part));
}

// A screen reader reads a live region out whenever it is set, even to what it was.
export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}
