
// The Share dialog.

function offerLink() {
  const address = link({ controls: !$("#bare").checked });
  // On the lecturer's own laptop the page is at localhost, which is no use to the room.
  const joinAt = $("#join p")?.textContent;
  $("#copied").value = joinAt ? address.replace(/^[^?]*/, joinAt) : address;
  $("#unlinked").hidden = !film.uploaded;
  $("#sharing").textContent = "";
}

function copy(what) {
  // navigator.clipboard does not exist on plain http, which is what a classroom uses.
  $("#copied").select();
  $("#sharing").textContent = document.execCommand("copy") ? `Copied the ${what}.` : `Press Ctrl+C to copy the ${what}.`;
}

$("[data-dialog=share]").addEventListener("click", () => player && offerLink());
$("#bare").addEventListener("change", offerLink);
actions["copy-link"] = () => {
  offerLink();
  copy("link");
};
for (const button of $$("[data-format]")) {
  button.addEventListener("click", () => {
    $("#sharing").textContent = player.offline ? "Downloads need the server." : "Waiting for a turn…";
    player.ask({ kind: "export", format: button.dataset.format, cue: currentCue() });
  });
}

Object.assign(posts, {
  python({ text }) {
    $("#copied").value = text;
    copy("Python");
  },
  export: ({ text }) => ($("#sharing").textContent = text),
  download({ content, name }) {
    const href = URL.createObjectURL(new Blob([content]));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 10_000);
    $("#sharing").textContent = `Saved ${name}.`;
  },
});
