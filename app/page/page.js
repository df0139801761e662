// The page around the stage: its header, tabs and keys. address.js and share.js follow it in one module.

const $ = (selector) => document.querySelector(selector);
const $$ = (selector) => [...document.querySelectorAll(selector)];
let player, film;
let lesson = new URLSearchParams(location.search).get("lesson") ?? "";
const linkedScene = new URLSearchParams(location.search).has("v"); // which a lesson's own must not replace

function begin(doc) {
  requestAnimationFrame(() => setTimeout(() => {
    player.ask({ kind: "shown" });
    if (lesson) player.ask({ kind: "lesson", name: lesson, keep: linkedScene });
  }));
  // BokehJS takes models that the server adds for its own: it would keep them for ever, and send them back whole.
  doc.on_change(() => queueMicrotask(() => doc._new_models.clear()));
  doc.on_event("connection_lost", goOffline);
}

document.addEventListener("optiscope-frame", ({ detail }) => {
  if (!player) begin(detail.projector.document);
  player = detail;
  rememberSoon();
  if (film === player.film) return;
  film = player.film;
  document.documentElement.style.cssText = film.css;
  $("#theme").ariaPressed = film.look.theme === "dark";
  $("#present").ariaPressed = film.look.present === "on";
  for (const button of $$("[data-link]")) button.ariaCurrent = button.dataset.link === film.link;
});

function showStudies(open) {
  $("#study").hidden = !open;
  $("#stage").inert = open;
  $("#studies").ariaPressed = open;
}

function showTab(tab, tabs = true) {
  $("#tabs").hidden = !tabs;
  for (const button of $$("[data-tab]")) {
    button.ariaPressed = button.dataset.tab === tab;
    $(`#${button.dataset.tab}`).hidden = button.dataset.tab !== tab;
  }
}

function notify(text) {
  $("#notice span").textContent = text;
  $("#notice").hidden = !text;
}

const actions = {
  studies() {
    const open = $("#study").hidden;
    showStudies(open);
    if (open) player.ask({ kind: "studies" });
    if (open && player.playing) player.toggle();
  },
  lessons: () => player.ask({ kind: "lesson", name: "" }),
  "close-lesson"() {
    lesson = "";
    $("#tries").replaceChildren();
    showTab("sidebar", false);
    rememberSoon();
  },
  theme: () => player.ask({ kind: "look", name: "theme", value: film.look.theme === "dark" ? "light" : "dark" }),
  present: () => player.ask({ kind: "look", name: "present", value: film.look.present === "on" ? "off" : "on" }),
};

document.addEventListener("click", ({ target, detail: byPointer }) => {
  const button = target.closest("button");
  if (button?.matches("#notice *")) notify("");
  if (!button || !player) return;
  const { ask, dialog, tab, link, ...details } = button.dataset;
  actions[button.id]?.();
  if (tab) showTab(tab);
  if (dialog) $(`#${dialog}`).showModal();
  if (ask) player.ask({ kind: ask, ...details });
  if (ask === "scene" || ask === "setup") showStudies(false);
  // Space should then play, not press this button again.
  if (byPointer && !dialog) button.blur();
});

document.addEventListener("optiscope-key", ({ detail: key }) => {
  if (key === "?") $("#keys").showModal();
  if (key === "t" || key === "T") player.ask({ kind: "trace-next", stop: key === "T" });
  actions[{ p: "present", d: "theme" }[key.toLowerCase()]]?.();
});

// What the server can send besides films.
const posts = {
  notice: ({ text }) => notify(text),
  stage: () => showStudies(false),
  lesson({ html, name }) {
    lesson = name;
    $("#lesson").innerHTML = html; // made by lesson.py, which lets no markup through
    // The things to try stay in sight while they are tried.
    $("#tries").replaceChildren(...$$("#lesson > ul").slice(-1).map((list) => list.cloneNode(true)));
    if (name) showStudies(false);
    showTab("lesson");
    $("#lesson").focus();
    $("aside").scrollTop = 0;
    rememberSoon();
  },
};
document.addEventListener("optiscope-post", ({ detail }) => posts[detail.kind](detail));
