// Has a verdict read aloud when it changes, which Streamlit's containers cannot ask for themselves.
// On a phone, where it may be out of sight, a button names the verdict and leads there.

const mounted = new WeakMap();
// A verdict of which only this much is in view is still out of sight.
const EDGES = "-120px 0px -80px";

function mount(parent, card) {
  Object.assign(card, { role: "status", ariaAtomic: "false" });
  const button = document.createElement("button");
  Object.assign(button, { className: "verdict-button", onclick: () => card.scrollIntoView({ block: "center" }) });
  const place = (seen) => {
    const { isIntersecting, boundingClientRect } = seen.at(-1);
    button.hidden = isIntersecting;
    button.dataset.arrow = boundingClientRect.top < innerHeight / 2 ? "↑" : "↓";
  };
  const watcher = new IntersectionObserver(place, { rootMargin: EDGES });
  watcher.observe(card);
  parent.append(button);
  return { card, button, watcher };
}

export function render(component) {
  const { parentElement, data } = component;
  const card = document.querySelector(`.st-key-${data.place}`);
  if (mounted.get(parentElement)?.card !== card) unmount(component);
  if (!card) return;
  if (!mounted.has(parentElement)) mounted.set(parentElement, mount(parentElement, card));
  const { button } = mounted.get(parentElement);
  button.ariaLabel = data.word;
  button.dataset.colour = data.colour;
}

export function unmount({ parentElement }) {
  const { button, watcher } = mounted.get(parentElement) ?? {};
  watcher?.disconnect();
  button?.remove();
  mounted.delete(parentElement);
}
