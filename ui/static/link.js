// A link to copy, and the teacher's options for it, from lab.sharing.link_form.
// They join it here, since a trip to the server would lose the race against a click on Copy.

import { element, setText } from "./dom.js";

// What was typed outlives the dialog, until the page itself has another task or hides other controls.
let draft = {};
const drawn = new WeakMap();

// navigator.clipboard is missing on plain HTTP, and refused in another site's frame. This works in both.
function copy(node) {
  getSelection().selectAllChildren(node);
  const asPlainText = (event) => {
    event.clipboardData.setData("text/plain", node.textContent);
    event.preventDefault();
  };
  document.addEventListener("copy", asPlainText, { once: true });
  return document.execCommand("copy");
}

function form({ link, longest, controls, hidden, task, longestTask, words }) {
  const origin = JSON.stringify([hidden, task]);
  if (draft.origin !== origin) draft = { origin, hidden, task };

  const address = element("code");
  const button = element("button", { type: "button", className: "lab-button lab-primary" });
  const warning = element("p", { role: "alert" });
  const boxes = Object.keys(controls).map((value) =>
    element("input", { type: "checkbox", value, checked: draft.hidden.includes(value) }),
  );
  const text = element("textarea", { value: draft.task, maxLength: longestTask, placeholder: words.example, rows: 3 });
  const options = element(
    "details",
    // Nothing goes into a link unseen.
    { open: Boolean(draft.task || draft.hidden.length) },
    element("summary", {}, words.teacher),
    element(
      "fieldset",
      {},
      element("legend", {}, words.hide),
      ...boxes.map((box) => element("label", {}, box, controls[box.value])),
    ),
    element("label", {}, words.assignment, text),
  );

  function refresh() {
    draft = { origin, hidden: boxes.filter((box) => box.checked).map((box) => box.value), task: text.value };
    const added = Object.entries({ hide: draft.hidden.join(","), assignment: draft.task.trim() });
    const query = String(new URLSearchParams(added.filter(([, value]) => value))).replaceAll("%2C", ",");
    setText(address, query ? `${link}&${query}` : link);
    setText(button, words.copy);
    setText(warning, address.textContent.length > longest ? words.long : "");
  }
  options.oninput = refresh;
  button.onclick = () => (copy(address) ? setText(button, words.copied) : setText(warning, words.copy_by_hand));
  refresh();
  return element("div", { className: "lab-link" }, element("div", {}, address, button), warning, options);
}

export function render({ parentElement, data }) {
  const [before, now] = [drawn.get(parentElement), JSON.stringify(data)];
  if (before?.data === now) return;
  before?.root.remove();
  drawn.set(parentElement, { data: now, root: parentElement.appendChild(form(data)) });
}
