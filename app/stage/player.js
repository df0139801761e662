// The clock. It plays frames that Python computed, and knows nothing of any method.

const calm = matchMedia("(prefers-reduced-motion: reduce)");

class Player {
  cue = {};
  position = 0; // in beats; it may lie past the end of a short film, and is kept for the next
  playing = false;
  camera = new Camera();
  panesByPlot = new Map();
  read = new WeakSet();

  constructor(parts, index) {
    Object.assign(this, parts, { index });
    document.addEventListener("keydown", (event) => this.press(event));
  }

  get live() { return Boolean((this.next ?? this.film)?.live) && !this.offline; }
  get beats() { return this.cue.slow && this.film.scripts.some(({ beats }) => beats.length) ? LAST_PHASE : 1; }
  get end() { return this.film.steps * this.beats; }

  get moment() {
    const position = Math.min(this.position, this.end);
    const beat = Math.ceil(position);
    const step = Math.ceil(beat / this.beats);
    const phase = this.beats > 1 && step > 0 ? beat - (step - 1) * this.beats : 0;
    return { step, phase, share: calm.matches ? 1 : 1 - (beat - position) };
  }

  toggle() {
    this.playing = !this.playing;
    this.position = this.playing && this.position >= this.end && !this.film.growing ? 0 : Math.ceil(this.position);
    this.wake();
  }

  seek(step) { this.rest(step * this.beats); }
  nudge(beats) { this.rest(Math.max(0, Math.min(this.end, Math.ceil(Math.min(this.position, this.end)) + beats))); }

  rest(position) {
    Object.assign(this, { position, playing: false });
    this.wake();
  }

  recue(changes) {
    const step = changes.step ?? Math.ceil(this.position / this.beats);
    Object.assign(this.cue, changes);
    if ("step" in changes || "slow" in changes) this.position = step * this.beats;
    if ("follow" in changes) [this.camera.chosen, this.camera.set] = [null, this.maps[0]?.box];
    this.controls.showCue(this.cue);
    this.wake();
  }

  press(event) {
    const [target] = event.composedPath();
    const typing = target.matches?.("input:not([type=checkbox]), textarea, select, [role=combobox], [role=menuitem], dialog *");
    if (!this.film || event.ctrlKey || event.metaKey || event.altKey || (typing && target.id !== "scrubber")) return;
    if (event.key === " " && target.matches?.("button, a, summary, [type=checkbox], [role=button]")) return;
    const act = { " ": () => this.toggle(), ArrowLeft: () => this.nudge(-1), ArrowRight: () => this.nudge(1), r: () => this.seek(0), R: () => this.seek(0) }[event.key];
    if (act) event.preventDefault();
    if (act) act();
    else document.dispatchEvent(new CustomEvent("optiscope-key", { detail: event.key }));
  }

  ask(request) {
    if (this.live) this.projector.request = { ...request, count: (this.asked = (this.asked ?? 0) + 1) };
  }

  /** Ask for a backdrop or a piece of the film, one at a time, and never the same twice running. */
  fetch(request) {
    if (this.awaited || JSON.stringify(request) === this.fetched) return;
    [this.awaited, this.fetched] = [true, JSON.stringify(request)];
    this.ask(request);
  }

  receive() {
    const { film, extras, post } = this.projector;
    if (post && !this.read.has(post)) {
      this.read.add(post);
      const detail = readHeader(post);
      document.dispatchEvent(new CustomEvent("optiscope-post", { detail: { ...detail, content: new Uint8Array(post, detail.body) } }));
    }
    if (film && !this.read.has(film)) {
      this.read.add(film);
      this.next = readFilm(film);
      this.awaited = this.fetched = false;
    }
    for (const message of extras.filter((message) => !this.read.has(message))) {
      this.read.add(message);
      this.awaited = false;
      const [extra, newest] = [readHeader(message), this.next ?? this.film];
      if (extra.view) this.camera.add(withArrays(extra, ["x", "y", "shades", "values"], unload(extra)));
      else if (extra.serial === newest.serial) {
        unload(extra, newest.buffer);
        newest.pieces.add(extra.piece);
      }
    }
    this.wake();
  }

  /** Whether a step's frames have arrived. Asks for them if not, and otherwise for the next that are missing. */
  holds(film, step) {
    if (!film.pieceSteps) return true;
    const [wanted, count] = [Math.min(step, film.steps), film.steps].map((each) => Math.floor(each / film.pieceSteps));
    const missing = Array.from({ length: count + 1 }, (_, i) => (wanted + i) % (count + 1)).find((piece) => !film.pieces.has(piece));
    if (missing !== undefined) this.fetch({ kind: "piece", serial: film.serial, piece: missing });
    return film.pieces.has(wanted);
  }

  viewOf(model) {
    const view = this.index.find_one(model);
    return view?.el.isConnected ? view : null;
  }

  /** Put the waiting film on the stage, once Bokeh has built its plots. */
  mount() {
    const [film, { plots }] = [this.next, this.projector];
    const [deck, board, ...views] = [this.deck, this.board, ...plots].map((model) => this.viewOf(model));
    const built = views.length === film.panes.length && views.every((view) => view?.frame.bbox.width > 0);
    if (!built || !deck?.shadow_el.querySelector("#play") || !board?.shadow_el.querySelector("ul")) return;
    const recued = film.cue.serial !== this.cueSerial;
    if (!this.holds(film, recued ? film.cue.settings.step : this.moment.step)) return;
    const step = this.controls ? Math.ceil(this.position / this.beats) : 0;
    const beats = this.controls && this.beats;
    [this.film, this.next, this.cueSerial] = [film, null, film.cue.serial];
    this.viewOf(this.root).el.style.cssText += film.css;
    this.controls ??= new Deck(this, deck.shadow_el, board.shadow_el);
    this.controls.load(film);
    this.panes = plots.map((plot, i) => this.paneFor(plot, views[i], film.panes[i]));
    this.maps = this.panes.filter((pane) => pane.spec.kind === "map");
    if (recued) {
      this.playing = film.cue.settings.play;
      this.recue(film.cue.settings);
      this.camera.set = null;
    } else if (beats !== this.beats) this.position = step * this.beats;
  }

  paneFor(plot, view, spec) {
    if (!this.panesByPlot.has(plot)) {
      this.panesByPlot.set(plot, new Pane(plot));
      if (spec.kind === "map") plot.x_range.change.connect(() => this.wake());
      if (matchMedia("(pointer: coarse)").matches) plot.toolbar.setv({ active_drag: null }, { sync: false });
    }
    const pane = this.panesByPlot.get(plot);
    pane.load(spec, this.film);
    if (spec.kind !== "map") pane.box = spec.box;
    if (pane.view !== view) watchPointer(Object.assign(pane, { view }), this);
    return pane;
  }

  wake() {
    if (this.awake) return;
    this.awake = true;
    requestAnimationFrame((now) => this.tick(now));
    // Bokeh would paint on a timer that misses every other frame. By this second callback it has read the new data.
    requestAnimationFrame(() => this.next || this.panes?.forEach((pane) => pane.paint()));
  }

  tick(now) {
    this.awake = false;
    const seconds = this.then ? Math.min((now - this.then) / 1000, 0.25) : 1 / 60;
    this.then = now;
    if (this.next) this.mount();
    let busy = Boolean(this.next);
    if (!busy && this.controls) {
      const earlier = this.position;
      if (this.playing) this.advance(seconds);
      if (this.holds(this.film, this.moment.step)) busy = this.draw(seconds);
      else this.position = earlier;
    }
    if (busy || this.playing) this.wake();
    else this.then = 0;
  }

  advance(seconds) {
    if (this.position >= this.end && !this.film.growing) {
      this.playing = this.cue.loop;
      if (this.cue.loop) this.position = 0;
    } else if (this.position < this.end) this.position = Math.min(this.end, this.position + seconds * this.cue.speed);
  }

  draw(seconds) {
    const { film, moment } = this;
    let moving = false;
    if (this.maps.length) {
      const shot = this.cue.follow ? film.shots.findLast(([from]) => from <= moment.step)?.[1] : null;
      const eased = !calm.matches && this.cue.follow && this.playing;
      const aimed = this.camera.aim(this.maps, film, shot, eased ? seconds : 0);
      if (aimed.lacking) this.fetch({ kind: "backdrop", view: aimed.lacking });
      moving = aimed.moving;
    }
    for (const pane of this.panes) {
      pane.draw(moment, this.controls.isHidden, film.scripts);
      if (pane.hover) showTip(pane, film.scripts);
    }
    this.controls.draw(moment, this);
    document.dispatchEvent(new CustomEvent("optiscope-frame", { detail: this }));
    return moving;
  }
}

export default function (parts, _source, _data, { index }) {
  (parts.projector.player ??= new Player(parts, index)).receive();
}
