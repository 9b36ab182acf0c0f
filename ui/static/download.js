// The button of ../saving.py. A click goes through Python, which answers with the address that makes the file.

import { element, setText } from "./dom.js";

const buttons = new WeakMap();
const [STILL_WORKING, REFUSED] = [202, 422];

class DownloadButton {
  constructor(parent) {
    this.start = element("button", { type: "button", className: "lab-button", onclick: () => this.ask() });
    this.stop = element("button", { type: "button", className: "lab-button", onclick: () => this.end() });
    this.bar = element("progress", { max: 1 });
    this.fault = element("p", { role: "alert" });
    this.root = element("div", { className: "lab-download" }, this.start, this.bar, this.stop, this.fault);
    parent.append(this.root);
  }

  update(component, resolve) {
    const { data } = (this.component = component);
    setText(this.start, data.label);
    setText(this.stop, data.words.stop);
    this.bar.setAttribute("aria-label", data.label);
    this.start.classList.toggle("lab-primary", data.primary);
    this.start.disabled = data.disabled;
    if (this.click && data.click === this.click && !this.making) this.fetchFile(resolve(data.path));
  }

  ask() {
    if (this.click) return;
    this.click = `${Date.now()}-${Math.random()}`;
    this.bar.removeAttribute("value");
    this.root.classList.add("lab-working");
    setText(this.fault, "");
    this.component.setStateValue("click", this.click);
  }

  async fetchFile(url) {
    const { name, words } = this.component.data;
    const { signal } = (this.making = new AbortController());
    try {
      let reply;
      while ((reply = await fetch(url, { method: "POST", signal })).status === STILL_WORKING) {
        this.bar.value = await reply.json();
      }
      if (reply.status === 200) save(await reply.blob(), name);
      else setText(this.fault, reply.status === REFUSED ? await reply.text() : words.failed);
    } catch {
      if (!signal.aborted) setText(this.fault, words.failed);
    }
    if (!signal.aborted) this.end();
  }

  end() {
    this.making?.abort();
    this.click = this.making = null;
    this.root.classList.remove("lab-working");
  }
}

function save(blob, name) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  // Some browsers read it only after they have asked where to save.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function render(component, resolve) {
  const parent = component.parentElement;
  if (!buttons.has(parent)) buttons.set(parent, new DownloadButton(parent));
  buttons.get(parent).update(component, resolve);
}

export function unmount({ parentElement }) {
  buttons.get(parentElement)?.end();
  buttons.get(parentElement)?.root.remove();
  buttons.delete(parentElement);
}
