// The only module that knows Streamlit. Streamlit calls `render` again on every change of data or theme.

const mounted = new WeakMap();
// By player. A cue may come while the player is still loading, and one that is mounted again must not repeat it.
const followedCues = new Map();

function attach(tag, address, properties) {
  return new Promise((onload, onerror) => {
    const source = { [address[0]]: new URL(address[1], import.meta.url) };
    document.head.append(Object.assign(document.createElement(tag), properties, source, { onload, onerror }));
  });
}

// Plotly takes longest, so it starts first. Static imports would hold it up until they had all arrived.
const ready = Promise.all([
  attach("script", ["src", "plotly.min.js"]).then(() => window.Plotly),
  import("./player.js"),
  import("./still.js"),
  import("./wire.js"),
  attach("link", ["href", "player.css"], { rel: "stylesheet" }),
]);

// Telling Python reruns the page, which would close a dialog that somebody is typing in.
function onceNoDialogIsOpen(action) {
  if (document.querySelector("[data-testid=stDialog]")) setTimeout(() => onceNoDialogIsOpen(action), 250);
  else action();
}

export async function render(component, resolve) {
  const { parentElement, data } = component;
  if (!mounted.has(parentElement)) mounted.set(parentElement, {});
  const mount = mounted.get(parentElement);
  mount.component = component;
  const [Plotly, { Player }, { Still }, { serverSource }] = await ready;
  if (mounted.get(parentElement)?.component !== component) return;
  mount.player ??= new (data.frames ? Player : Still)(parentElement, Plotly, (event) => {
    // State outlives a rerun that happens to be under way, and a trigger does not.
    if (event.type === "ended") onceNoDialogIsOpen(() => mount.component.setStateValue("ended", event.identity));
    else mount.component.setTriggerValue("event", event);
  });
  // Streamlit reconnects to a restarted server without running the page. Any event makes it do so.
  const rerun = () => mount.player.emit({ type: "forgotten" });
  if (mount.url !== data.frames) Object.assign(mount, { url: data.frames, source: serverSource(resolve(data.frames), rerun) });
  mount.player.load(data.scene, mount.source, followedCues.get(data.name) ?? null);
  followedCues.set(data.name, data.scene.cue);
}

export function unmount({ parentElement }) {
  mounted.get(parentElement)?.player?.destroy();
  mounted.delete(parentElement);
}
