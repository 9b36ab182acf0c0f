// The bar of buttons, and the keys that do the same.

import { element, setText } from "./dom.js";

const SPEEDS = [0.25, 0.5, 1, 2, 4, 16];
const ICONS = {
  play: "M7 4v16l13-8z",
  pause: "M6 5h4v14H6zm8 0h4v14h-4z",
  restart: "M12 5V1L7 6l5 5V7a6 6 0 1 1-6 6H4a8 8 0 1 0 8-8z",
  back: "M6 6h2v12H6zm3.5 6l8.5 6V6z",
  forward: "M6 18l8.5-6L6 6zM16 6h2v12h-2z",
};
// These use the same keys for their own purposes.
const TYPING = "input:not(.lab-scrub), textarea, select, [role=slider], [role=combobox], [role=listbox], [role=dialog], [role=radio], [role=tab], [role=grid], [contenteditable]";

function icon(name) {
  const holder = element("span", { className: `lab-icon lab-icon-${name}`, "aria-hidden": "true" });
  holder.innerHTML = `<svg viewBox="0 0 24 24"><path d="${ICONS[name]}"/></svg>`;
  return holder;
}

export class Transport {
  // `player` has play(), stepBy(), emit() and its playback.
  constructor(player) {
    const { playback } = player;
    this.player = player;
    const button = (onclick, ...inside) => element("button", { type: "button", onclick }, ...inside);
    this.word = element("span");
    this.toggle = button(() => this.togglePlay(), icon("play"), icon("pause"), this.word);
    this.toggle.className = "lab-toggle";
    this.icons = {
      restart: button(() => this.jump(0), icon("restart")),
      back: button(() => player.stepBy(-1), icon("back")),
      forward: button(() => player.stepBy(1), icon("forward")),
    };
    this.scrub = element("input", { type: "range", className: "lab-scrub", min: 0, value: 0, oninput: () => this.jump(Number(this.scrub.value)) });
    this.status = element("span", { className: "lab-status" });
    this.speed = element("select", {}, ...SPEEDS.map((speed) => element("option", { value: speed, selected: speed === 1 }, `${speed}×`)));
    this.speed.onchange = () => {
      playback.speed = Number(this.speed.value);
      playback.refresh();
    };
    this.more = button(() => player.emit({ type: "more" }));
    this.more.className = "lab-more";
    const parts = [this.toggle, ...Object.values(this.icons), this.scrub, this.status, this.speed, this.more];
    this.root = element("div", { className: "lab-transport" }, ...parts);
  }

  describe({ labels, events, steps }) {
    Object.assign(this, { labels, events, steps });
    for (const [name, control] of Object.entries({ ...this.icons, scrub: this.scrub, speed: this.speed })) {
      control.setAttribute("aria-label", (control.title = labels[name]));
    }
    this.toggle.title = labels.keys;
    setText(this.more, labels.more);
    this.more.hidden = !events.includes("more");
  }

  update() {
    const { frame, step, target } = this.player.playback;
    const { busy, previewed } = this.player;
    setText(this.word, busy ? this.labels.pause : this.labels.play);
    this.toggle.classList.toggle("lab-busy", busy);
    if (previewed) setText(this.status, previewed.batch.status[0]);
    if (!frame || previewed) return;
    if (Number(this.scrub.max) !== frame.batch.end && target === null) this.scrub.max = frame.batch.end;
    this.scrub.value = step;
    setText(this.status, frame.batch.status[frame.index]);
    this.more.disabled = frame.batch.end < this.steps;
  }

  togglePlay() {
    if (this.player.busy) this.player.playback.pause();
    else this.player.play();
  }

  jump(step) {
    this.player.leavePreview();
    this.player.playback.hold();
    this.player.playback.seek(step);
  }

  pressed(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
    // After a drag the rate slider has the focus, and it has no use for Space or for a clicker's keys.
    const isSpared = event.target === this.player.rate.slider && [" ", "PageUp", "PageDown"].includes(event.key);
    if (event.target.closest?.(TYPING) && !isSpared) return;
    if (event.key === " " && event.target.closest?.("button, a, summary")) return;
    const { player } = this;
    const { playback } = player;
    const leaves = (type, there) => there && this.events.includes(type);
    const action = {
      " ": () => this.togglePlay(),
      ArrowLeft: () => player.stepBy(event.shiftKey ? -10 : -1),
      ArrowRight: () => player.stepBy(event.shiftKey ? 10 : 1),
      Home: () => this.jump(0),
      End: () => this.jump(this.steps),
      // A clicker's two buttons. Off the projector they still scroll the page.
      ...(player.look.scale > 1 && {
        PageDown: () => (leaves("next", playback.atEnd) ? player.emit({ type: "next" }) : this.togglePlay()),
        PageUp: () => (leaves("previous", playback.step === 0) ? player.emit({ type: "previous" }) : this.jump(0)),
      }),
    }[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  }
}
