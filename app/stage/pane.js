// Drawing one pane's marks into unsynced Bokeh sources.

const LAST_PHASE = 3;
const EDGE_PIXELS = 8;
const FARTHEST_VIEWS = 20; // canvases draw lines to very distant points slowly or not at all

const stayPut = () => {};

function makeRenderer([type, style], level, name) {
  const { Models } = Bokeh;
  const local = (kind, attributes) => new Models[kind]({ ...attributes, syncable: false });
  const data_source = local("ColumnDataSource", { data: { x: [], y: [], size: [], word: [], angle: [], image: [], dw: [], dh: [] } });
  const glyph = local(type, { x: { field: "x" }, y: { field: "y" }, ...style });
  return local("GlyphRenderer", { data_source, glyph, level, name, view: local("CDSView", {}), selection_glyph: null, nonselection_glyph: null });
}

function edgeGlyph([, style]) {
  return ["Scatter", { ...style, marker: "triangle", size: Math.max(style.size, 9), angle: { field: "angle" } }];
}

class Pane {
  constructor(plot) {
    this.plot = plot;
    this.pool = new Map();
    this.note = Object.assign(document.createElement("div"), { className: "note" });
    this.tip = Object.assign(document.createElement("div"), { className: "tip" });
  }

  /** Take a new film's marks. Renderers are kept for as long as their style is. */
  load(spec, film) {
    const pool = new Map();
    const renderer = (glyph, level, name) => {
      let key = JSON.stringify([glyph, level, name]);
      while (pool.has(key)) key += "+";
      pool.set(key, this.pool.get(key) ?? makeRenderer(glyph, level, name));
      return pool.get(key);
    };
    this.spec = spec;
    if (spec.kind === "map") {
      const sizes = Object.fromEntries(["image", "dw", "dh"].map((field) => [field, { field }]));
      const color_mapper = new Bokeh.Models.LinearColorMapper({ palette: film.ramp, low: -0.5, high: 255.5, syncable: false });
      if (this.ramp !== film.ramp[0]) this.image = makeRenderer(["Image", { ...sizes, color_mapper }], "image", "shades");
      this.ramp = film.ramp[0];
      pool.set("image", this.image);
      this.contours = renderer(["Line", film.contour], "underlay", "contours");
    }
    // Moving marks go on the overlay canvas, so that axes and contours are not repainted with them.
    this.layers = spec.marks.map((mark) => ({
      mark,
      renderer: renderer(mark.glyph, mark.still ? "glyph" : "overlay", mark.label),
      edge: mark.pinned && renderer(edgeGlyph(mark.glyph), "overlay", "off the map"),
    }));
    const renderers = [...pool.values()];
    if (renderers.length !== this.plot.renderers.length || renderers.some((one, i) => one !== this.plot.renderers[i])) {
      this.plot.renderers = renderers;
      this.backdrop = null;
    }
    this.pool = pool;
  }

  showBackdrop(backdrop) {
    if (backdrop === this.backdrop) return;
    this.backdrop = backdrop;
    this.contours.data_source.data = { x: backdrop.x, y: backdrop.y };
    this.image.visible = Boolean(backdrop.shades);
    if (!backdrop.shades) return;
    // The grid's nodes are the centres of the image's pixels.
    const [left, right, bottom, top] = backdrop.covers;
    const [dx, dy] = [(right - left) / (backdrop.shape[1] - 1), (top - bottom) / (backdrop.shape[0] - 1)];
    const image = [new (Bokeh.require("core/util/ndarray").Uint8NDArray)(backdrop.shades, backdrop.shape)];
    this.image.data_source.data = { image, x: [left - dx / 2], y: [bottom - dy / 2], dw: [right - left + dx], dh: [top - bottom + dy] };
  }

  paint() {
    // At every paint Bokeh restyles an empty element for each renderer, which costs more than the drawing.
    for (const each of this.view.computed_renderer_views) if (each.glyph) each.update_position = stayPut;
    this.view.paint();
  }

  get box() {
    const { x_range, y_range } = this.plot;
    return [x_range.start, x_range.end, y_range.start, y_range.end];
  }

  set box([left, right, bottom, top]) {
    this.plot.x_range.setv({ start: left, end: right });
    this.plot.y_range.setv({ start: bottom, end: top });
  }

  draw({ step, phase, share }, isHidden, scripts) {
    const box = this.box;
    const { left, top, width, height } = this.view.frame.bbox;
    // Bokeh does not clip its overlay canvas to the frame.
    this.view.canvas_view.overlays.el.style.clipPath = `xywh(${left}px ${top}px ${width}px ${height}px)`;
    const frame = { box, dx: (box[1] - box[0]) / width, dy: (box[3] - box[2]) / height, scale: this.spec.scale };
    const strays = new Map();
    for (const layer of this.layers) {
      const { mark, renderer, edge } = layer;
      const phased = mark.phases.length > 0;
      const over = step >= mark.at.first.length;
      const visible = !isHidden(mark) && (!phased || mark.phases.includes(over && phase ? LAST_PHASE : phase));
      const waiting = !phased && phase > 0 && phase < LAST_PHASE;
      const at = Math.min(waiting ? step - 1 : step, mark.at.first.length - 1);
      const part = waiting || over ? 1 : mark.origin ? Math.min(1, 2 * share) : mark.glides ? share : 1;
      const state = visible ? `${at} ${part} ${box} ${width} ${height}` : "hidden";
      if (state !== layer.state) {
        layer.state = state;
        layer.points = visible ? pointsAt(mark.at, at, part, mark.origin) : { x: [], y: [], values: [] };
        layer.strays = edge && pinned(layer.points, frame);
        // A head that does not glide, such as a personal best, changes when its tail arrives.
        const heads = visible && mark.to && (mark.shape === "links" ? pointsAt(mark.to, part < 1 ? at - 1 : at) : pointsAt(mark.to, at, part));
        fill(renderer, heads ? strokes(layer.points, heads, mark.shape === "arrows", frame) : columns(layer.points, mark, frame, this.spec.kind));
        if (edge) fill(edge, layer.strays);
      }
      if (edge) {
        const [off, all] = strays.get(mark.owner) ?? [0, 0];
        strays.set(mark.owner, [off + layer.strays.x.length, all + layer.points.x.length]);
      }
    }
    const notes = [...strays].filter(([, [off]]) => off).map(([owner, [off, all]]) =>
      `${strays.size > 1 ? `${scripts[owner].label}: ` : ""}${all > 1 ? `${off} of ${all} ` : ""}off the map`);
    setText(this.note, [this.backdrop?.note, ...notes].filter(Boolean).join("\n"));
    if (!this.note.isConnected) this.view.shadow_el.append(this.note, this.tip);
  }
}

function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

function fill({ data_source }, data) {
  if (data.x.length || data_source.data.x.length) data_source.data = data;
}

const inside = ([left, right, bottom, top], x, y) => x >= left && x <= right && y >= bottom && y <= top;

/** How many half-views a point is from the view's centre, on each axis. */
const offset = ([left, right, bottom, top], x, y) => [(2 * x - left - right) / (right - left), (2 * y - bottom - top) / (top - bottom)];

function columns({ x, y, values }, mark, { box, scale }, kind) {
  if (mark.values === "size") return { x, y, size: Array.from(values, (size) => size * scale) };
  if (mark.values === "word") return { x, y, word: Array.from(values, (index) => mark.words[index]) };
  if (mark.shape !== "line" || kind !== "map") return { x, y };
  const [cx, cy] = [(box[0] + box[1]) / 2, (box[2] + box[3]) / 2];
  const limit = FARTHEST_VIEWS * (mark.glyph[1].line_dash.length ? 1 : 1000);
  const shrink = x.map((_, i) => (inside(box, x[i], y[i]) ? 1 : Math.min(1, limit / Math.hypot(...offset(box, x[i], y[i])))));
  return { x: x.map((v, i) => (shrink[i] < 1 ? cx + (v - cx) * shrink[i] : v)), y: y.map((v, i) => (shrink[i] < 1 ? cy + (v - cy) * shrink[i] : v)) };
}

/** The points outside the view, brought to its edge and pointing outwards. */
function pinned({ x, y }, { box, dx, dy }) {
  const edge = { x: [], y: [], angle: [] };
  for (let i = 0; i < x.length; i++) {
    if (inside(box, x[i], y[i]) || Number.isNaN(x[i] + y[i])) continue;
    const [u, v] = offset(box, x[i], y[i]);
    const far = Math.max(Math.abs(u), Math.abs(v));
    edge.x.push((box[0] + box[1]) / 2 + (u / far) * ((box[1] - box[0]) / 2 - EDGE_PIXELS * dx));
    edge.y.push((box[2] + box[3]) / 2 + (v / far) * ((box[3] - box[2]) / 2 - EDGE_PIXELS * dy));
    edge.angle.push(Math.atan2(-u, v));
  }
  return edge;
}

/** Links or arrows as one broken line. Those of a crowd that start off the map are left out. */
function strokes(tails, heads, arrows, { box, dx, dy, scale }) {
  const [x, y] = [[], []];
  for (let i = 0; i < tails.x.length; i++) {
    if (tails.x.length > 1 && !inside(box, tails.x[i], tails.y[i])) continue;
    const [hx, hy] = [heads.x[i], heads.y[i]];
    const [u, v] = [(hx - tails.x[i]) / dx, (hy - tails.y[i]) / dy];
    const pixels = Math.hypot(u, v);
    if (!(pixels > 1.5)) continue;
    x.push(tails.x[i], hx, NaN);
    y.push(tails.y[i], hy, NaN);
    if (!arrows) continue;
    const barb = Math.min(0.45, ((tails.x.length > 1 ? 6 : 10) * scale) / pixels);
    x.push(hx - barb * (u + v / 2) * dx, hx, hx - barb * (u - v / 2) * dx, NaN);
    y.push(hy - barb * (v - u / 2) * dy, hy, hy - barb * (v + u / 2) * dy, NaN);
  }
  return { x, y };
}
