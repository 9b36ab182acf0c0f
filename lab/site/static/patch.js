// Makes the page match a tree from ../nodes.py, changing only what differs, so that focus and open folds survive.

const described = new WeakMap();
const typedInto = new WeakSet();

const keyOf = (node) => (typeof node === "string" ? "" : [node[0], node[1]["data-key"] ?? node[1]["data-on"] ?? node[1].class?.split(" ")[0]].join());

// Half a number in a box outlives a page that arrives meanwhile.
document.addEventListener("input", ({ target }) => typedInto.add(target), true);
document.addEventListener("change", ({ target }) => typedInto.delete(target), true);

// `islands` has a function for each tag whose inside is drawn by other code. Links are relative to `home`.
export function patch(parent, nodes, setting) {
  const spare = [...parent.childNodes];
  const matched = nodes.map((node) => {
    const place = spare.findIndex((child) => described.has(child) && keyOf(described.get(child)) === keyOf(node));
    return place < 0 ? create(node, setting) : spare.splice(place, 1)[0];
  });
  for (const child of spare) child.remove();
  matched.forEach((child, i) => {
    if (parent.childNodes[i] !== child) parent.insertBefore(child, parent.childNodes[i] ?? null);
    update(child, nodes[i], setting);
  });
}

function create(node, { islands }) {
  return typeof node === "string" ? document.createTextNode("") : document.createElement(node[0] in islands ? "div" : node[0]);
}

function update(child, node, setting) {
  const before = described.get(child)?.[1] ?? {};
  described.set(child, node);
  if (typeof node === "string") {
    if (child.data !== node) child.data = node;
    return;
  }
  const [tag, attributes, children] = node;
  if (tag in setting.islands) return setting.islands[tag](child, attributes);
  for (const name of Object.keys(before)) if (!(name in attributes)) child.removeAttribute(name);
  for (const [name, value] of Object.entries(attributes)) {
    if (before[name] !== value) child.setAttribute(name, name === "href" ? new URL(value, setting.home) : value === true ? "" : value);
  }
  patch(child, children, setting);
  if (["checkbox", "radio"].includes(attributes.type)) child.checked = Boolean(attributes.checked);
  else if ("value" in attributes && !typedInto.has(child) && child.value !== attributes.value) child.value = attributes.value;
  if (tag === "dialog" && !child.open) child.showModal();
}
