// The player in a saved report (see ../../report/page.html). Its scene and frames are in the page itself.

import { Player } from "./player.js";
import { recordedSource } from "./wire.js";

const text = (id) => atob(document.getElementById(id).textContent);
const zipped = new Blob([Uint8Array.from(text("frames"), (letter) => letter.charCodeAt(0))]);
const frames = await new Response(zipped.stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
const scene = JSON.parse(text("scene"));

const player = new Player(document.getElementById("player"), window.Plotly, () => {});
player.load(scene, recordedSource(frames));
player.transport.jump(scene.steps);

// The browser prints as soon as this returns, so the charts cannot wait to notice their new size.
function printing(now) {
  document.documentElement.classList.toggle("printing", now);
  player.restyle();
  for (const slot of player.slots) slot.chart.replot();
}

addEventListener("beforeprint", () => printing(true));
addEventListener("afterprint", () => printing(false));
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => player.restyle());
document.getElementById("print").onclick = () => print();
