// The page around the stage: its header, and the address bar.

const $ = (selector) => document.querySelector(selector);
let player, film;

document.addEventListener("optiscope-frame", ({ detail }) => {
  if (!player) requestAnimationFrame(() => setTimeout(() => detail.ask({ kind: "shown" })));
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
});

$("#notice button").addEventListener("click", () => ($("#notice").hidden = true));

// BokehJS takes widgets that the server added for its own, and would send one back whole with its first click.
// Making a patch resets that.
document.addEventListener("click", () => player?.projector.document.create_json_patch([]), true);
