// Starts Python, and then carries messages between it and the page. ../worker.py does the rest.
// Messages are JSON text, except for the one that starts it, which has the site's addresses.

const waiting = [];
let receive = (text) => waiting.push(text);

const post = (text, frames) => self.postMessage({ text, frames }, frames ? [frames] : []);
const report = (problem, more) => post(JSON.stringify({ type: "failed", reason: String(problem.message ?? problem), ...more }));

async function bytesAt(address) {
  const reply = await fetch(address, { priority: "low" });
  if (!reply.ok) throw new Error(`${reply.status}: ${address}`);
  return reply.arrayBuffer();
}

// Python cannot wait for a promise in the middle of its work.
function download(address) {
  const request = Object.assign(new XMLHttpRequest(), { responseType: "arraybuffer" });
  request.open("GET", address, false);
  try {
    request.send();
  } catch {
    return undefined;
  }
  return request.status === 200 ? new Uint8Array(request.response) : undefined;
}

// Browsers compile WebAssembly only under its own media type, which some hosts do not know.
// And Pyodide would wait for ever after a failure here.
const instantiate = WebAssembly.instantiateStreaming;
WebAssembly.instantiateStreaming = async (coming, imports) => {
  const [reply, type] = [await coming, "application/wasm"];
  const typed = reply.headers.get("Content-Type") === type ? reply : new Response(reply.body, { headers: { "Content-Type": type } });
  const made = instantiate(typed, imports);
  made.catch(report);
  return made;
};

async function start({ home, python, own }) {
  const archives = Promise.all([bytesAt(`${python}libraries.zip`), bytesAt(own)]);
  const starting = Promise.all([import(`${python}pyodide.js`), import(`${python}pyodide.asm.js`)]).then(([{ loadPyodide }, module]) =>
    loadPyodide({ indexURL: python, createPyodideModule: module.default, env: { PYTHONOPTIMIZE: "2" } }),
  );
  const [pyodide, [libraries, code]] = await Promise.all([starting, archives]);
  pyodide.unpackArchive(libraries, "zip", { extractDir: "/libraries" });
  pyodide.unpackArchive(code, "zip", { extractDir: "/own" });
  pyodide.runPython("import sys; sys.path[:0] = ['/own', '/libraries']");
  const fromPython = (text, frames) => post(text, frames?.toJs().buffer);
  return pyodide.pyimport("lab.site.worker").started(fromPython, (path) => download(new URL(path, home)));
}

function serve(worker) {
  // Between turns, the page's messages get in. A timer would idle for 4 ms each time.
  const turns = new MessageChannel();
  let isDue = false;
  const schedule = () => {
    if (!isDue) turns.port2.postMessage(null);
    isDue = true;
  };
  turns.port1.onmessage = () => {
    isDue = false;
    try {
      if (worker.turn()) schedule();
    } catch (problem) {
      report(problem);
      schedule();
    }
  };
  receive = (text) => {
    try {
      worker.receive(text);
    } catch (problem) {
      report(problem, { answers: !["frames", "cancel"].includes(JSON.parse(text).type) });
    }
    schedule();
  };
  waiting.splice(0).forEach(receive);
}

self.onmessage = ({ data }) => (typeof data === "string" ? receive(data) : start(data).then(serve, report));
