// Elements are built from nodes and strings, never from HTML, so a review always stays text.

export const $ = (id) => document.getElementById(id);

function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (name === "style") Object.assign(element.style, value);
    else if (value != null) element.setAttribute(name, value);
  }
  element.append(...present(children));
  return element;
}

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

export const h = (tag, attributes, ...children) =>
  build(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const shown = new WeakMap();

// Redraws only when the data differs, and keeps the keyboard's place.
export function show(container, data, draw) {
  const signature = JSON.stringify(data);
  if (shown.get(container) === signature) return;
  shown.set(container, signature);
  const focused = container.contains(document.activeElement) && document.activeElement.dataset.key;
  const scrolled = container.scrollLeft;
  container.replaceChildren(...present([draw(data)]));
  container.scrollLeft = scrolled;
  const keyed = [...container.querySelectorAll("[data-key]")];
  keyed.find((element) => element.dataset.key === focused)?.focus({ preventScroll: true });
}

// Spans count code points, where JavaScript's strings count UTF-16 units.
export function marked(text, spans) {
  const characters = [...text];
  const parts = [];
  let at = 0;
  for (const { start, end, style } of spans.toSorted((a, b) => a.start - b.start)) {
    if (start < at) continue;
    parts.push(characters.slice(at, start).join(""));
    parts.push(h("mark", { class: style }, characters.slice(start, end).join("")));
    at = end;
  }
  return [...parts, characters.slice(at).join("")];
}
