// The player on the site. Its frames come from Python, or from a recording while Python starts.

import { Player } from "./player.js";
import { recordedSource } from "./wire.js";

const PLAYER_KEYS = [" ", "ArrowLeft", "ArrowRight", "Home", "End"];

export class Stage {
  constructor(python, act) {
    // `watched` names the last show that the visitor has played.
    Object.assign(this, { python, act, player: null, show: null, recording: null, watched: null, earlyKeys: [] });
    document.addEventListener("keydown", (event) => this.keep(event), true);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.player?.restyle());
  }

  // It answers for the next show that is drawn, until it is dropped.
  useRecording(frames, views) {
    this.recording = { source: recordedSource(frames), views };
  }

  // Frames that are already on their way to the screen stay, so playback does not notice.
  dropRecording() {
    this.recording = null;
  }

  draw(host, { show, scene }) {
    if (host !== this.host) {
      this.player?.destroy();
      host.className = "stage";
      const told = (event) => (event.type === "ended" ? this.act("ended", event.identity) : this.act("player", event));
      Object.assign(this, { host, player: new Player(host, window.Plotly, told), show: null });
    }
    if (show !== this.show) Object.assign(this, { show, source: this.sourceOf(show) });
    this.player.load(scene, this.source);
  }

  sourceOf(show) {
    const live = this.python.source(show);
    return async (request, signal) => {
      if (request.watching) this.watched = show;
      const { recording } = this;
      const isRecorded = recording && !request.rate && !request.focus && request.views.split(",").every((view) => recording.views.includes(view));
      const frames = await (isRecorded ? recording.source : live)(request, signal);
      if (this.earlyKeys) setTimeout(() => this.pressEarlyKeys());
      return frames;
    };
  }

  // Keys that come before the first picture are pressed again once it is there.
  keep(event) {
    if (!this.earlyKeys || event.target !== document.body || !PLAYER_KEYS.includes(event.key) || event.altKey) return;
    event.preventDefault();
    this.earlyKeys.push(event);
  }

  pressEarlyKeys() {
    const pressed = this.earlyKeys ?? [];
    this.earlyKeys = null;
    for (const { key, shiftKey } of pressed) document.body.dispatchEvent(new KeyboardEvent("keydown", { key, shiftKey, bubbles: true }));
  }

  // After each new page: a player that has left it must stop.
  tidy() {
    if (!this.host && document.body.dataset.live) this.earlyKeys = null;
    if (!this.host || this.host.isConnected) return;
    this.player.destroy();
    Object.assign(this, { host: null, player: null });
  }
}
