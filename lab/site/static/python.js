// The page's line to Python, which runs in worker.js. Messages sent before it has started wait there, in order.

import { unpack } from "./wire.js";

export class Python {
  // `listener` has page(message), progress(share) and failed(message).
  constructor(listener) {
    Object.assign(this, { listener, replies: new Map(), count: 0, isStarted: false });
    this.worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    this.worker.onmessage = ({ data }) => this.receive(JSON.parse(data.text), data.frames);
    this.worker.onerror = (event) => listener.failed({ reason: event.message ?? "" });
  }

  start(addresses) {
    if (!this.isStarted) this.worker.postMessage(addresses);
    this.isStarted = true;
  }

  send(message) {
    this.worker.postMessage(JSON.stringify(message));
  }

  receive(message, frames) {
    if (message.type !== "frames") return this.listener[message.type](message);
    this.replies.get(message.id)?.(frames);
    this.replies.delete(message.id);
  }

  // A source of frames for the player: see wire.js.
  source(show) {
    return (request, signal) =>
      new Promise((resolve, reject) => {
        const id = ++this.count;
        this.replies.set(id, (frames) => (frames ? resolve(unpack(frames)) : reject(new Error("The run has changed"))));
        signal.addEventListener("abort", () => {
          if (this.replies.delete(id)) this.send({ type: "cancel", id });
          reject(signal.reason);
        });
        this.send({ type: "frames", id, show, request });
      });
  }
}
