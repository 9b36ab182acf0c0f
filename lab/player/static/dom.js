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

export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

// What a chart needs to match the theme around it.
export function lookOf(root) {
  const style = getComputedStyle(root);
  return { font: style.fontFamily, ink: style.color, paper: style.getPropertyValue("--paper").trim() };
}
