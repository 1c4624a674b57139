// Makes elements. A string always becomes a text node, so no text is ever read as markup.

export const byId = (id) => document.getElementById(id);

/** Replaces the children of `parent`. Lists are flattened, and what is falsy is left out. */
export function fill(parent, ...children) {
  const all = document.createDocumentFragment();
  for (const child of children.flat(Infinity)) if (child) all.append(child);
  parent.replaceChildren(all);
  return parent;
}

function build(element, classes, parts) {
  const attributes = parts[0]?.constructor === Object ? parts.shift() : {};
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, parts);
}

/** For example `el("p.quiet", {title: "More", onclick: listener}, "Text")`; attributes are optional. */
export function el(kind, ...parts) {
  const [tag, ...classes] = kind.split(".");
  return build(document.createElement(tag), classes, parts);
}

export function svg(kind, ...parts) {
  const [tag, ...classes] = kind.split(".");
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), classes, parts);
}

/** Calls `listener` with each announcement of that name, as long as `element` is in the page. */
export function listen(element, name, listener) {
  element.dataset.listening = "";
  element.addEventListener(name, (event) => listener(event.detail));
}

export function announce(name, detail) {
  for (const element of document.querySelectorAll("[data-listening]"))
    element.dispatchEvent(new CustomEvent(name, { detail }));
}

/** Has a screen reader say something that the eye sees elsewhere. */
export function speak(text) {
  byId("spoken").textContent = text;
}
