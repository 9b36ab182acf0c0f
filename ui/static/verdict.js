// Says the verdict aloud. On a phone, where the card may be out of sight, it is also a button that leads there.
// A screen reader follows only a region that stays while its text changes, and Streamlit replaces its own elements.

const regions = new WeakMap();

function regionIn(parent, card) {
  const [spoken, button] = [document.createElement("div"), document.createElement("button")];
  Object.assign(spoken, { className: "verdict-spoken", role: "status" });
  Object.assign(button, { className: "verdict-button", onclick: () => card.scrollIntoView({ block: "center" }) });
  const watcher = new IntersectionObserver((seen) => (button.hidden = seen.at(-1).isIntersecting), { rootMargin: "0px 0px -80px" });
  watcher.observe(card);
  parent.append(spoken, button);
  return { spoken, button, watcher };
}

export function render({ parentElement, data }) {
  if (!regions.has(parentElement)) regions.set(parentElement, regionIn(parentElement, document.querySelector(".st-key-card")));
  const { spoken, button } = regions.get(parentElement);
  if (spoken.textContent !== data.spoken) spoken.textContent = data.spoken;
  button.textContent = data.word;
}

export function unmount({ parentElement }) {
  const { spoken, button, watcher } = regions.get(parentElement) ?? {};
  watcher?.disconnect();
  for (const node of [spoken, button]) node?.remove();
  regions.delete(parentElement);
}
