// What stays with the visitor: their progress in the browser's storage, and a file to hand in.

import { element } from "./dom.js";

// Sites that share a host, as on GitHub Pages, keep their progress apart.
export function storage(home) {
  const key = `descent-lab-progress ${new URL(home).pathname}`;
  // Another site's frame, or a strict setting, may refuse storage. Python is then told null.
  const tried = (action) => {
    try {
      return action();
    } catch {
      return null;
    }
  };
  return { read: () => tried(() => localStorage.getItem(key) ?? ""), write: (text) => tried(() => localStorage.setItem(key, text)) };
}

export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
