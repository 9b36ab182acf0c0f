// node precompile.mjs FOLDER: runs precompile.py in the Pyodide that lies in FOLDER. See runtime.py.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { pathToFileURL } from "node:url";

const inFolder = (name) => join(process.argv[2], name);
try {
  const { loadPyodide } = await import(pathToFileURL(inFolder("pyodide.mjs")));
  // As in the site's worker.js: without docstrings, the download is smaller.
  const pyodide = await loadPyodide({ env: { PYTHONOPTIMIZE: "2" } });
  for (const name of ["libraries", "own"]) {
    pyodide.unpackArchive(new Uint8Array(readFileSync(inFolder(`${name}.zip`))), "zip", { extractDir: `/${name}` });
  }
  pyodide.runPython(readFileSync(new URL("precompile.py", import.meta.url), "utf8"));
  writeFileSync(inFolder("compiled.zip"), pyodide.FS.readFile("/compiled.zip"));
} catch (problem) {
  // Node.js would print the megabyte-long line that threw it.
  console.error(problem.message);
  process.exitCode = 1;
}
