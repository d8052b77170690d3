// Small helpers for the document. Text always goes in as text, never as markup.

export const byId = (id) => document.getElementById(id);

function build(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "onclick") node.onclick = value;
    else if (value !== false && value !== undefined) node.setAttribute(name, value);
  }
  for (const child of children.flat().filter(Boolean)) node.append(child);
  return node;
}

/** Children may come in lists, and those that are empty or false are left out. */
export const element = (tag, attributes = {}, ...children) => build(document.createElement(tag), attributes, children);

export const svgElement = (tag, attributes = {}, ...children) => build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** Gives `parent` these children by changing those that it has, so that the focus and a click in progress stay. */
export function redraw(parent, children) {
  const old = [...parent.childNodes];
  const wanted = children.filter(Boolean).map((child) => (child instanceof Node ? child : new Text(child)));
  wanted.forEach((fresh, index) => {
    if (!old[index]) parent.append(fresh);
    else if (old[index].nodeName === fresh.nodeName) makeLike(old[index], fresh);
    else old[index].replaceWith(fresh);
  });
  for (const extra of old.slice(wanted.length)) extra.remove();
}

function makeLike(node, model) {
  if (node instanceof Text) {
    if (node.data !== model.data) node.data = model.data;
    return;
  }
  for (const name of node.getAttributeNames()) if (!model.hasAttribute(name)) node.removeAttribute(name);
  for (const { name, value } of model.attributes) if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  node.onclick = model.onclick;
  redraw(node, [...model.childNodes]);
}

export const setText = (id, text) => redraw(byId(id), [text]);

/** A button that is `disabled` would drop the focus, so it is only marked, and `onPress` heeds the mark. */
export const setEnabled = (id, isEnabled) => byId(id).setAttribute("aria-disabled", !isEnabled);

/** With `takesOneClick`, the rest of a double click is ignored. */
export function onPress(id, action, { takesOneClick = false } = {}) {
  byId(id).onclick = (event) => {
    if (byId(id).ariaDisabled !== "true" && !(takesOneClick && event.detail > 1)) action();
  };
}
