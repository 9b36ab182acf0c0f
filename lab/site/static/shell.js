// The site's page. It shows the trees that Python lays out, and tells Python what the visitor does. It decides nothing.
// Until Python has started, it shows a page that was laid out when publishing.

import { setText } from "./dom.js";
import { download, storage } from "./keeping.js";
import { render as linkForm } from "./link.js";
import { patch } from "./patch.js";
import { Python } from "./python.js";
import { Stage } from "./stage.js";

const site = JSON.parse(document.getElementById("site").textContent);
const home = new URL(site.home, location.href).href;
const at = (path) => new URL(path, home).href;
const [root, trouble, waiting] = ["page", "trouble", "waiting"].map((id) => document.getElementById(id));

// The address will move between folders, and the browser would look for the icon anew.
document.querySelector("link[rel=icon]").href += "";

// Of the visitor's actions, how many Python has yet to answer.
let unanswered = 0;
let words = site.words;
const kept = storage(home);
// Python is told the stored progress only when it is news: at the start, or after another tab has added to it.
let lastKept;

const python = new Python({ page: answered, progress, failed });
const stage = new Stage(python, act);
const islands = {
  player: (host, data) => stage.draw(host, data),
  "link-form": (parentElement, { data }) => linkForm({ parentElement, data }),
  formula: async (host, { latex }) => {
    host.className = "formula";
    (await import("./temml.js")).default.render(latex, host, { displayMode: true });
  },
};

function plotly() {
  const script = document.getElementById("plotly");
  return new Promise((resolve) => (window.Plotly ? resolve() : script.addEventListener("load", resolve)));
}

function place() {
  const page = location.pathname.slice(new URL(home).pathname.length).split("/")[0];
  return { page: site.pages.includes(page) ? page : site.pages[0], query: Object.fromEntries(new URLSearchParams(location.search)) };
}

function count(change) {
  unanswered += change;
  root.dataset.unanswered = unanswered;
}

function tell(message) {
  count(1);
  const stored = kept.read();
  python.send({ ...message, watched: stage.watched, kept: stored === lastKept ? stored && "" : stored });
  lastKept = stored;
}

function open() {
  tell({ type: "open", home, locale: navigator.language, ...place() });
}

function act(name, value) {
  if (!document.body.dataset.live) setText(waiting, words.starting);
  tell({ type: "act", name, value });
}

function show(page) {
  words = page.words;
  document.title = page.title;
  document.documentElement.lang = page.language;
  patch(root, [page.tree], { islands, home });
  if (page.view !== root.dataset.view && root.dataset.view) scrollTo(0, 0);
  root.dataset.view = page.view;
  stage.tidy();
}

function answered(page) {
  count(-page.answers);
  document.body.dataset.live = true;
  stage.dropRecording();
  if (page.history) history[`${page.history}State`](null, "", at(page.link));
  if (page.kept) kept.write((lastKept = page.kept));
  if (page.download) download(...page.download);
  // An older page would undo, for a moment, what the visitor has done since.
  if (unanswered) return;
  for (const line of [waiting, trouble]) setText(line, "");
  show(page);
}

function progress({ share }) {
  for (const bar of root.querySelectorAll(".working progress")) bar.value = share;
}

function failed({ reason, answers }) {
  count(-Boolean(answers));
  console.error(reason);
  setText(waiting, "");
  setText(trouble, `${document.body.dataset.live ? words.fault : words.failed} (${reason.trim().split("\n").at(-1)})`);
}

function listen() {
  root.addEventListener("click", (event) => {
    const control = event.target.closest("button[data-on], a[data-on]");
    if (event.target.matches("dialog")) event.target.close();
    event.target.closest(".pointer")?.nextElementSibling.scrollIntoView({ block: "center" });
    // With such a key, a link opens in another tab.
    if (!control || (control.href && (event.ctrlKey || event.metaKey || event.shiftKey))) return;
    event.preventDefault();
    act(control.dataset.on, null);
  });
  root.addEventListener("change", ({ target }) => {
    if (!target.dataset.on) return;
    const ticked = target.name ? [target.name, target.checked] : target.checked;
    act(target.dataset.on, target.type === "checkbox" ? ticked : target.value);
  });
  root.addEventListener("close", ({ target }) => act(target.dataset.on, null), true);
  addEventListener("popstate", open);
}

async function fetchOpening() {
  const { page, query } = place();
  const wishes = [query.lang, navigator.language, site.languages[0]].map((wish) => wish?.slice(0, 2).toLowerCase());
  const language = wishes.find((wish) => site.languages.includes(wish));
  const asked = Object.entries(query).filter(([name]) => name !== "lang");
  const isAsked = (link) => Object.keys(link).length === asked.length && asked.every(([name, text]) => link[name] === text);
  const { file, views } = site.openings.find((one) => one.page === page && one.language === language && (!one.links || one.links.some(isAsked)));
  const [laidOut, frames] = await Promise.all([fetch(at(`${file}.json`)), views && fetch(at(`${file}.frames`))]);
  return { page: await laidOut.json(), frames: await frames?.arrayBuffer(), views };
}

async function showOpening() {
  const [{ page, frames, views }] = await Promise.all([fetchOpening().then(startUnlessRecorded), plotly()]);
  if (document.body.dataset.live) return;
  if (frames) stage.useRecording(frames, views);
  show(page);
}

// A recorded run gets the line and the processor to itself, until its first picture is there.
function startUnlessRecorded(opening) {
  if (!opening.frames) startPython();
  return opening;
}

function startPython() {
  python.start({ home, python: at(site.python), own: at(site.own) });
}

listen();
plotly().then(open);
showOpening().finally(() => setTimeout(startPython));
