// Has the card read aloud when it changes, which Streamlit's containers cannot ask for themselves.
// On a phone, where the card may be out of sight, a button names the verdict and leads there.

const mounted = new WeakMap();

function mount(parent, card) {
  Object.assign(card, { role: "status", ariaAtomic: "false" });
  const button = document.createElement("button");
  Object.assign(button, { className: "verdict-button", onclick: () => card.scrollIntoView({ block: "center" }) });
  const watcher = new IntersectionObserver((seen) => (button.hidden = seen.at(-1).isIntersecting), { rootMargin: "0px 0px -80px" });
  watcher.observe(card);
  parent.append(button);
  return { card, button, watcher };
}

export function render(component) {
  const { parentElement, data } = component;
  const card = document.querySelector(".st-key-card");
  if (mounted.get(parentElement)?.card !== card) unmount(component);
  if (!card) return;
  if (!mounted.has(parentElement)) mounted.set(parentElement, mount(parentElement, card));
  mounted.get(parentElement).button.ariaLabel = data.word;
}

export function unmount({ parentElement }) {
  const { button, watcher } = mounted.get(parentElement) ?? {};
  watcher?.disconnect();
  button?.remove();
  mounted.delete(parentElement);
}
