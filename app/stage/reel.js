// Reading what reel.py writes.

const ARRAYS = { float32: Float32Array, uint32: Uint32Array, uint8: Uint8Array };

function readHeader(message) {
  const length = new DataView(message).getUint32(0, true);
  return { ...JSON.parse(new TextDecoder().decode(new Uint8Array(message, 8, length))), message, body: 8 + length };
}

/** Copy a message's arrays to their places in `buffer`. */
function unload(header, buffer = new ArrayBuffer(header.size)) {
  let from = header.body;
  for (const [to, length] of header.spans) {
    new Uint8Array(buffer).set(new Uint8Array(header.message, from, length), to);
    from += length;
  }
  return buffer;
}

function withArrays(object, names, buffer) {
  for (const name of names.filter((name) => object[name])) {
    const [type, offset, length] = object[name];
    object[name] = new ARRAYS[type](buffer, offset, length);
  }
  return object;
}

function readFilm(message) {
  const film = readHeader(message);
  film.buffer = unload(film);
  film.pieces = new Set();
  for (const track of film.tracks) withArrays(track, ["xy", "first", "last", "values"], film.buffer);
  for (const mark of film.panes.flatMap((pane) => pane.marks)) {
    for (const name of ["at", "to", "origin"]) mark[name] = film.tracks[mark[name]];
  }
  return film;
}

function span(track, step) {
  const frame = Math.min(step, track.first.length - 1);
  return [track.first[frame], track.last[frame]];
}

/** A track's points at `step`, a `share` of the way there from `origin` or from the step before. */
function pointsAt(track, step, share = 1, origin = null) {
  const [first, last] = span(track, step);
  const count = last - first;
  const [x, y] = [new Float64Array(count), new Float64Array(count)];
  for (let i = 0; i < count; i++) {
    x[i] = track.xy[2 * (first + i)];
    y[i] = track.xy[2 * (first + i) + 1];
  }
  if (share < 1 && step > 0 && step < track.first.length) {
    const [was, end] = origin ? span(origin, step) : span(track, step - 1);
    const source = (origin ?? track).xy;
    const blend = (i, j) => {
      x[i] += (1 - share) * (source[2 * j] - x[i]);
      y[i] += (1 - share) * (source[2 * j + 1] - y[i]);
    };
    if (track.grows) blend(count - 1, end - 1);
    else if (end - was === count) for (let i = 0; i < count; i++) blend(i, was + i);
  }
  return { x, y, values: track.values?.subarray(first, last) };
}
