// Hovering, clicking and dragging on a pane.

const REACH_PIXELS = 13;
const CLICK_PIXELS = 4;

const shown = (value) => (Number.isFinite(value) ? `${Number(value.toPrecision(5))}`.replace("-", "−") : "undefined");

function watchPointer(pane, player) {
  const { el } = pane.view;
  let pressed = null;
  const locate = (event) => {
    const corner = el.getBoundingClientRect();
    const [sx, sy] = [event.clientX - corner.left, event.clientY - corner.top];
    const { x_scale, y_scale, bbox } = pane.view.frame;
    return { sx, sy, x: x_scale.invert(sx), y: y_scale.invert(sy), within: bbox.contains(sx, sy) };
  };
  const moveStart = ({ x, y }) => player.ask({ kind: "start", x, y });
  const listen = (type, handle) => el.addEventListener(type, (event) => handle(event, locate(event)), true);

  listen("pointerdown", (event, place) => {
    pressed = { ...place, dragging: player.live && Boolean(nearest(pane, place, (mark) => mark.action === "start")) };
    if (!pressed.dragging) return;
    event.stopPropagation(); // or the map would pan
    el.setPointerCapture(event.pointerId);
  });
  listen("pointermove", (event, place) => {
    if (pressed?.dragging && place.within) moveStart(place);
    pane.hover = place.within && !event.buttons ? place : null;
    showTip(pane, player.film.scripts);
  });
  listen("pointerleave", () => {
    pane.hover = null;
    showTip(pane);
  });
  listen("pointerup", (event, place) => {
    const clicked = pressed && place.within && Math.hypot(place.sx - pressed.sx, place.sy - pressed.sy) < CLICK_PIXELS;
    pressed = null;
    if (!clicked || pane.spec.kind !== "map") return;
    if (!event.shiftKey && pane.spec.marks.some((mark) => mark.action === "start")) return moveStart(place);
    const hit = nearest(pane, place, (mark) => mark.action === "trace");
    player.ask({ kind: "trace", particle: hit && [hit.mark.owner, hit.index] });
  });
}

function nearest(pane, { sx, sy }, accepts) {
  const { x_scale, y_scale } = pane.view.frame;
  let best = null;
  for (const { mark, points } of pane.layers.filter((layer) => layer.points && accepts(layer.mark))) {
    points.x.forEach((x, index) => {
      const distance = Math.hypot(x_scale.compute(x) - sx, y_scale.compute(points.y[index]) - sy);
      if (distance <= (best?.distance ?? REACH_PIXELS)) best = { mark, index, distance, x, y: points.y[index], value: points.values?.[index] };
    });
  }
  return best;
}

/** The backdrop's grid node next to a place, with f there. */
function ground({ backdrop }, place) {
  if (!backdrop) return null;
  if (!backdrop.values) {
    const index = Math.round(((place.x - backdrop.covers[0]) / widthOf(backdrop.covers)) * (backdrop.x.length - 1));
    return index in backdrop.x ? { x: backdrop.x[index], y: backdrop.y[index] } : null;
  }
  const [[left, right, bottom, top], [rows, columns]] = [backdrop.covers, backdrop.nodes];
  if (!inside(backdrop.covers, place.x, place.y)) return null;
  const [dx, dy] = [(right - left) / (columns - 1), (top - bottom) / (rows - 1)];
  const [column, row] = [Math.round((place.x - left) / dx), Math.round((place.y - bottom) / dy)];
  return { x: left + column * dx, y: bottom + row * dy, value: backdrop.values[row * columns + column] };
}

function showTip(pane, scripts) {
  const { hover, tip, spec } = pane;
  const hit = hover && (nearest(pane, hover, (mark) => mark.values === "f" && mark.at.values) ?? ground(pane, hover));
  if (!hit) return setText(tip, "");
  const name = hit.mark && [scripts[hit.mark.owner]?.label, hit.mark.label.replace(/ \(.*/, "")].filter(Boolean).join(": ");
  const onMap = pane.backdrop?.values ? [["x", hit.x], ["y", hit.y], ["f", hit.value]] : [["x", hit.x], ["f", hit.y]];
  const facts = spec.kind === "map" ? onMap : [[spec.across, hit.x], ["value", hit.value]];
  setText(tip, [name, facts.map(([what, value]) => `${what} = ${shown(value)}`).join(",  ")].filter(Boolean).join("\n"));
  tip.style.left = `${Math.max(0, Math.min(hover.sx + 14, pane.view.el.clientWidth - tip.offsetWidth))}px`;
  tip.style.top = `${Math.max(0, hover.sy - 12 - tip.offsetHeight)}px`;
}
