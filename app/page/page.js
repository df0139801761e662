// The page around the stage: its header, and the address bar.

const $ = (selector) => document.querySelector(selector);
let player, film;

function begin(doc) {
  requestAnimationFrame(() => setTimeout(() => player.ask({ kind: "shown" })));
  // BokehJS takes models that the server adds for its own: it would keep them for ever, and send them back whole.
  doc.on_change(() => queueMicrotask(() => doc._new_models.clear()));
}

document.addEventListener("optiscope-frame", ({ detail }) => {
  if (!player) begin(detail.projector.document);
  player = detail;
  if (film === player.film) return;
  film = player.film;
  document.documentElement.style.cssText = film.css;
  const current = [...document.querySelectorAll("[data-link]")].find((button) => button.dataset.link === film.link);
  if (current) for (const button of document.querySelectorAll("[data-link]")) button.ariaCurrent = button === current;
});

document.addEventListener("click", (event) => {
  const button = event.composedPath().find((element) => element.dataset?.ask);
  if (!button) return;
  const { ask, link, ...details } = button.dataset;
  player?.ask({ kind: ask, ...details });
  showStudies(false);
});

function showStudies(open) {
  $("#study").hidden = !open;
  $("#stage").inert = open;
  $("#studies").ariaPressed = open;
}

$("#studies").addEventListener("click", () => {
  const open = $("#study").hidden;
  if (!player) return;
  showStudies(open);
  if (open) player.ask({ kind: "studies" });
  if (open && player.playing) player.toggle();
});

function notify(text) {
  $("#notice span").textContent = text;
  $("#notice").hidden = !text;
}

const posts = {
  notice: ({ text }) => notify(text),
  stage: () => showStudies(false),
  download({ content, name }) {
    const href = URL.createObjectURL(new Blob([content]));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 10_000);
  },
};
document.addEventListener("optiscope-post", ({ detail }) => posts[detail.kind](detail));

$("#notice button").addEventListener("click", () => ($("#notice").hidden = true));

