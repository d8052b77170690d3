// Small helpers for the document. Text always goes in as text, never as markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

export function svgElement(tag, attributes = {}, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

export function showText(node, text) {
  node.textContent = text ?? "";
  node.hidden = !text;
}

/** The browser's storage, which may be full or switched off. */
export function stored(area, key, value) {
  try {
    if (value === undefined) return JSON.parse(window[area].getItem(key));
    window[area].setItem(key, JSON.stringify(value));
    return value;
  } catch {
    return null;
  }
}
