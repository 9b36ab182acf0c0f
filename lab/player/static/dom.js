// Text always goes in as text nodes, so a column's name can never become markup.

export function element(tag, properties = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.includes("-") || name === "role") made.setAttribute(name, value);
    else made[name] = value;
  }
  made.append(...children);
  return made;
}

// The text node stays if it can. Replacing it makes the page check every :has() rule, which takes longer than a frame's drawing.
export function setText(node, text) {
  if (node.textContent === text) return;
  if (text && node.childNodes.length === 1 && node.firstChild instanceof Text) node.firstChild.data = text;
  else node.textContent = text;
}

// What a chart needs to match the theme around it.
export function lookOf(root) {
  const style = getComputedStyle(root);
  return { font: style.fontFamily, ink: style.color, paper: style.getPropertyValue("--paper").trim() };
}
