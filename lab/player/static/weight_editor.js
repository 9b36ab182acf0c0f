// A small form over the diagram, to choose a weight and give it a value.

import { element } from "./dom.js";

export class WeightEditor {
  // `valueOf(index)` is a wire's weight now. `onChoose(index)` gets null on closing.
  constructor({ wires, words }, { valueOf, onChoose, onSet }) {
    Object.assign(this, { valueOf, onChoose, opener: null });
    const options = wires.map((wire) => element("option", {}, wire.name));
    this.choice = element("select", { "aria-label": words.weight, onchange: () => this.choose(this.choice.selectedIndex) }, ...options);
    this.value = element("input", { type: "number", step: "any", required: true, "aria-label": words.value });
    const set = element("button", { type: "submit", className: "lab-primary" }, words.set);
    const close = element("button", { type: "button", "aria-label": words.close, onclick: () => this.close() }, "×");
    const note = element("small", {}, `${words.units} ${words.forks}`);
    this.root = element("form", { className: "lab-editor", hidden: true, "aria-label": words.set_weight }, this.choice, close, this.value, set, note);
    this.root.onsubmit = (event) => {
      event.preventDefault();
      onSet(wires[this.choice.selectedIndex].place, this.value.valueAsNumber);
      this.close();
    };
    // The player's own keys must not act on what is typed here.
    this.root.onkeydown = (event) => {
      event.stopPropagation();
      if (event.key === "Escape") this.close();
    };
  }

  get isOpen() {
    return !this.root.hidden;
  }

  open(index, opener) {
    this.opener = opener;
    this.root.hidden = false;
    this.choose(index);
    this.value.focus({ preventScroll: true });
    this.value.select();
  }

  choose(index) {
    this.choice.selectedIndex = index;
    this.fill();
    this.onChoose(index);
  }

  fill() {
    const value = this.valueOf(this.choice.selectedIndex);
    this.value.value = Number.isFinite(value) ? Number(value.toPrecision(6)) : "";
  }

  close() {
    if (!this.isOpen) return;
    if (this.root.contains(document.activeElement)) this.opener?.focus({ preventScroll: true });
    this.root.hidden = true;
    this.onChoose(null);
  }
}
