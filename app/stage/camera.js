// Which part of the surface the maps show, and which backdrop suits it.

const EASE_SECONDS = 0.18;
const MOST_BACKDROPS = 48;

const widthOf = (box) => box[1] - box[0];
const covers = (outer, inner) => outer[0] <= inner[0] && outer[1] >= inner[1] && outer[2] <= inner[2] && outer[3] >= inner[3];

class Camera {
  backdrops = [];
  chosen = null; // a view that the user panned or zoomed to
  set = null; // the view that we last set

  add(backdrop) {
    this.backdrops.push(backdrop);
    if (this.backdrops.length > MOST_BACKDROPS) this.backdrops.splice(1, 1);
  }

  /** Move the maps towards the wanted view. Returns whether they have further to go, and any backdrop to ask for. */
  aim(maps, film, shot, seconds) {
    const [map] = maps;
    if (this.home !== `${map.spec.box}`) this.chosen = this.set = null;
    this.home = `${map.spec.box}`;
    if (this.set && `${map.box}` !== `${this.set}`) this.chosen = map.box;
    const wanted = this.chosen ?? shot ?? map.spec.box;
    const goal = film.units ? equalScales(wanted, film.units, map.view.frame.bbox) : wanted;
    const gap = this.set ? Math.max(...goal.map((edge, i) => Math.abs(edge - this.set[i]) / (goal[i | 1] - goal[i & 2]))) : 0;
    const moving = !this.chosen && seconds > 0 && gap > 0.003;
    const pull = 1 - Math.exp(-seconds / EASE_SECONDS);
    if (gap > 1e-9 || !this.set) map.box = moving ? goal.map((edge, i) => this.set[i] + pull * (edge - this.set[i])) : goal;
    this.set = map.box;

    const ours = this.backdrops.filter((backdrop) => backdrop.surface === film.surface);
    if (ours.length) this.backdrops = this.backdrops.filter((backdrop) => backdrop.surface >= film.surface);
    const misfit = (backdrop, box) => Math.abs(Math.log(widthOf(backdrop.view) / widthOf(box)));
    const score = (backdrop) => (covers(backdrop.covers, this.set) ? 0 : 100) + misfit(backdrop, moving ? this.set : wanted);
    const [best] = ours.toSorted((a, b) => score(a) - score(b));
    if (best) for (const each of maps) each.showBackdrop(best);
    const served = ours.some((backdrop) => covers(backdrop.covers, goal) && Math.min(misfit(backdrop, wanted), misfit(backdrop, goal)) < 0.35);
    return { moving, lacking: served ? null : goal };
  }
}

/** The smallest view that holds `box` and has the same scale on both axes of the frame. */
function equalScales(box, units, { width, height }) {
  const perPixel = Math.max(widthOf(box) / units[0] / width, (box[3] - box[2]) / units[1] / height);
  const [cx, cy, rx, ry] = [(box[0] + box[1]) / 2, (box[2] + box[3]) / 2, (perPixel * width * units[0]) / 2, (perPixel * height * units[1]) / 2];
  return [cx - rx, cx + rx, cy - ry, cy + ry];
}
