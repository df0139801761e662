
// The address bar always holds the scene, so a reload, or a return after losing the server, restores it.

const REMEMBER_MILLISECONDS = 400; // browsers limit how often the address may change
const RETRY_MILLISECONDS = 3000;
let remembering;

const currentCue = () => ({ ...player.cue, step: player.moment.step, play: false });

function link(changes = {}) {
  const entries = Object.entries({ ...currentCue(), ...film.look, ...(lesson && { lesson }), ...changes });
  const spelled = entries.map(([name, value]) => [name, typeof value === "boolean" ? (value ? "on" : "off") : value]);
  return `${location.origin}${location.pathname}?${film.link}&${new URLSearchParams(spelled)}`;
}

function rememberSoon() {
  remembering ||= setTimeout(() => {
    remembering = 0;
    if (link() !== location.href) history.replaceState(null, "", link());
  }, REMEMBER_MILLISECONDS);
}

/** A new visit to our own link needs nothing from the old session, whose token may have expired long ago. */
async function goOffline() {
  if (player.offline) return;
  player.offline = $("#sidebar").inert = true;
  const upload = film.uploaded ? " The table will have to be uploaded again." : "";
  $("#offline").textContent = `Offline. Playback still works; the settings return when the server does.${upload}`;
  $("#offline").hidden = false;
  for (;;) {
    await new Promise((done) => setTimeout(done, RETRY_MILLISECONDS * (0.5 + Math.random())));
    const options = { method: "HEAD", cache: "no-store", signal: AbortSignal.timeout(RETRY_MILLISECONDS) };
    const answer = await fetch($("script[src*='bokeh']").src, options).catch(() => null);
    if (answer?.ok) break;
  }
  history.replaceState(null, "", link({ play: player.playing }));
  clearTimeout(remembering);
  remembering = true;
  location.reload();
}
