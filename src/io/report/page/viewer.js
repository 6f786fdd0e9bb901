// The view of a report and of the live page: its camera, its controls and its colours.
const element = (id) => document.getElementById(id);

function bytes(text) {
  const [letters, decoded] = [atob(text), new Uint8Array((3 * text.length) / 4)];
  for (let index = 0; index < letters.length; index++) decoded[index] = letters.charCodeAt(index);
  return decoded.buffer.slice(0, letters.length);
}
const indices = (text) => new Uint32Array(bytes(text));

const unpacked = new WeakMap();
function unpack(packed) {
  const [low, high, text] = packed;
  if (!unpacked.has(packed)) {
    unpacked.set(packed, new Float64Array(new Uint16Array(bytes(text))).map((share) => low + ((high - low) * share) / 65535));
  }
  return unpacked.get(packed);
}

function shown(value) {
  const rounded = Number(value.toPrecision(3));
  return rounded !== 0 && Math.abs(rounded) < 1e-3 ? rounded.toExponential() : rounded;
}

// `press` may take a press of the pointer for itself, by returning what to do as it moves and ends. The cloth fills this `margin` of the view.
// A view that `isLive` draws back from cloth that leaves it, until the person moves the camera.
function createViewer({ press = () => null, margin = 0.9, isLive = false } = {}) {
  const canvas = element("view");
  const [context, { width, height }] = [canvas.getContext("2d"), canvas];
  const spare = document.createElement("canvas");
  // While anything moves it is drawn with fewer pixels.
  const [sharp, quick] = [1, 0.5].map((share) => new Raster(share * width, share * height));
  const REST = [[1, 0, 0], [0, 1, 0], [0, 0, 1], [0, 0, 0]];
  // The radius of a pin's dot, in pixels.
  const PIN = 6;
  let spans, all, stage, scenery, middle, size, camera, current, raster, isBackOut, levelled;
  let [isDue, gesture] = [false, null];
  const home = () => ({ turn: stage.view[0], tilt: stage.view[1], zoom: 1, pan: [0, 0], follows: isLive });

  // The rows that take the scene's axes to right, down and toward the eye.
  function axes() {
    const [a, b, c, d] = [Math.cos(camera.turn), Math.sin(camera.turn), Math.cos(camera.tilt), Math.sin(camera.tilt)];
    const rows = [[a, 0, b], [-b * d, -c, a * d], [-b * c, d, a * c]];
    return rows.map((row) => [0, 1, 2].map((axis) => row.reduce((sum, entry, up) => sum + entry * stage.upright[up][axis], 0)));
  }

  // To this `share` of the canvas's pixels. A `placement` has the columns of a linear map, and a shift.
  function project([x, y, z], share = 1, placement = REST) {
    const [at, scale] = [new Float32Array(3 * x.length), (share * camera.zoom) / size];
    axes().forEach((row, axis) => {
      const along = (vector) => scale * (row[0] * vector[0] + row[1] * vector[1] + row[2] * vector[2]);
      const [a, b, c, shift] = placement.map(along);
      const base = shift - along(middle) + share * [width / 2 + camera.pan[0], height / 2 + camera.pan[1], 0][axis];
      for (let index = 0; index < x.length; index++) at[3 * index + axis] = base + a * x[index] + b * y[index] + c * z[index];
    });
    return at;
  }

  const byAxis = (values) => [0, 1, 2].map((axis) => values.filter((_, index) => index % 3 === axis));
  const listed = (text) => byAxis(new Float32Array(bytes(text)));
  const cloth = (shot, share) => project(shot.positions.map(unpack), share);
  function body(shot, index, share) {
    const pose = shot.poses[index];
    return project((pose ?? scenery[index].positions).map(unpack), share, pose ? REST : shot.obstacles[index]);
  }

  // Frames the cloth in all the shots, with its lines and the obstacles that are not much larger.
  function fit(shots) {
    [camera, size, middle] = [home(), 1, stage.bounds[0].map((low, axis) => (low + stage.bounds[1][axis]) / 2)];
    const scale = (camera.zoom = 1e3 / (Math.hypot(...stage.bounds[0].map((low, axis) => low - middle[axis])) || 1));
    const boxOf = (all) => [Math.min, Math.max].map((pick) =>
      [0, 1, 2].map((axis) => all.reduce((end, at) => at.reduce((end, value, i) => (i % 3 === axis ? pick(end, value) : end), end), -pick(Infinity, -Infinity))));
    const span = ([low, high]) => Math.hypot(...low.map((start, axis) => high[axis] - start));
    const ofCloth = boxOf(shots.flatMap((shot) => [cloth(shot), project(listed(shot.springs))]));
    const bodies = scenery.map((_, index) => boxOf([body(shots.at(-1), index), ...ofCloth])).filter((box) => span(box) < stage.framed * span(ofCloth));
    const [low, high] = boxOf([...ofCloth, ...bodies.flat()]);
    const centre = [width / 2, height / 2, 0].map((origin, axis) => ((low[axis] + high[axis]) / 2 - origin) / scale);
    middle = middle.map((value, axis) => axes().reduce((sum, row, index) => sum + row[axis] * centre[index], value));
    size = Math.max((high[0] - low[0]) / width, (high[1] - low[1]) / height, 1e-3) / (margin * scale);
    camera = home();
  }

  // A field's least value, and its greatest but for the top hundredth of those that are not zero, so that a peak at a pin does not take all the colours.
  function spanOf(field) {
    const sorted = unpack(field).slice().sort();
    const first = sorted[0] === 0 ? Math.max(0, sorted.findIndex((value) => value > 0)) : 0;
    return [sorted[0], sorted[first + Math.ceil(0.99 * (sorted.length - 1 - first))]];
  }

  // The colours span all the shots, so that they hold still through a motion. A live view's span only grows.
  // A field may have a fixed `most`, a scale of square roots, or `names` for its whole values.
  function levelsOf(shot) {
    const index = element("field").value;
    const field = shot.fields[index];
    element("legend").style.visibility = field ? "visible" : "hidden";
    if (!field || levelled?.field === field) return field && levelled.levels;
    const { unit, factor, most: fixed, isRooted, names } = stage.fields[index];
    if (isLive || !spans[index]) {
      const known = (isLive ? [shot] : all).filter((shown) => shown.fields[index]).map((shown) => spanOf(shown.fields[index]));
      spans[index] = [Math.min, Math.max].map((pick, end) => pick(...[...known, spans[index] ?? known[0]].map((span) => span[end])));
    }
    const [least, most] = names ? [0, names.length - 1] : fixed ? [0, fixed] : spans[index];
    const power = fixed || isRooted ? 2 : 1;
    const tick = (share) => `${shown(factor * (least + (most - least) * share ** power))} ${unit}${share === 1 ? " or more" : ""}`;
    const ticks = names ?? STOPS.map((_, stop) => tick(stop / (STOPS.length - 1)));
    element("ticks").replaceChildren(...ticks.map((textContent) => Object.assign(document.createElement("span"), { textContent })));
    const level = (value) => 254.9 * Math.min(1, Math.max(0, value - least) / (most - least)) ** (1 / power);
    levelled = { field, levels: unpack(field).map((value) => (most > least ? level(value) : 0)) };
    return levelled.levels;
  }

  function drawSurfaces({ shot, triangles, lattice }) {
    const share = raster.width / width;
    const clothOf = (vertex) => (shot.ends.length > 1 ? shot.ends.findIndex((end) => vertex < end) : 0);
    const paint = (vertex, isBack) => stage.colors[clothOf(vertex) % stage.colors.length][isBack ^ (isBackOut?.[clothOf(vertex)] > 0)];
    raster.clear();
    raster.draw(cloth(shot, share), triangles, { paint: lattice ? () => [250, 250, 250] : paint, levels: levelsOf(shot), wireframe: element("wireframe").checked });
    if (!isBackOut) {
      // Of each cloth, the face that is seen most at first gets the stronger colour.
      isBackOut = new Int32Array(shot.ends.length + 1);
      raster.vertex.forEach((vertex) => vertex >= 0 && (isBackOut[clothOf(vertex >> 1)] += vertex & 1 ? 1 : -1));
      return drawSurfaces(current);
    }
    for (const [index, { triangles }] of element("obstacles").checked ? scenery.entries() : []) {
      raster.draw(body(shot, index, share), triangles, { paint: () => stage.obstacle, isObstacle: true });
    }
    raster.occlude();
    Object.assign(spare, { width: raster.width, height: raster.height }).getContext("2d").putImageData(raster.image, 0, 0);
    context.drawImage(spare, 0, 0, width, height);
  }

  function drawLines(at, ends, strokeStyle, lineWidth) {
    Object.assign(context, { strokeStyle, lineWidth }).beginPath();
    for (let index = 0; index < (ends?.length ?? at.length / 3); index++) {
      const first = 3 * (ends?.[index] ?? index);
      context[index % 2 ? "lineTo" : "moveTo"](at[first], at[first + 1]);
    }
    context.stroke();
  }

  function drawDots(at, radius, fillStyle) {
    Object.assign(context, { fillStyle }).beginPath();
    for (let first = 0; first < at.length; first += 3) {
      context.moveTo(at[first], at[first + 1]);
      context.arc(at[first], at[first + 1], radius, 0, 2 * Math.PI);
    }
    context.fill();
  }

  // Whether nothing is drawn in front of the point that begins at this `index` of `at`, by more than so many `pixels`.
  function isSeen(at, index, pixels) {
    const share = raster.width / width;
    const [x, y] = [0, 1].map((axis) => Math.round(share * at[index + axis]));
    return !(raster.depth[y * raster.width + x] > share * (at[index + 2] + pixels));
  }

  function isBehindBody(at, index) {
    const [x, y] = [0, 1].map((axis) => Math.round((raster.width / width) * at[index + axis]));
    return !isSeen(at, index, 2 * PIN) && !(raster.vertex[y * raster.width + x] >= 0 && isSeen(at, index, 10 * PIN));
  }

  function drawOverlay({ seams, marks, numbers }) {
    const [lines, places] = [seams, marks].map((points) => project(listed(points)));
    const ends = Array.from({ length: lines.length / 3 }, (_, end) => end).filter((end) => [end, end ^ 1].every((tip) => isSeen(lines, 3 * tip, 4)));
    drawLines(lines, ends, "#28282c", 1.2);
    Object.assign(context, { font: "bold 17px sans-serif", textAlign: "center", textBaseline: "middle" });
    numbers.forEach((number, index) => {
      drawDots(places.slice(3 * index, 3 * index + 3), 12, isSeen(places, 3 * index, 12) ? "#d55e00" : "#d55e0055");
      Object.assign(context, { fillStyle: "#fff" }).fillText(number, places[3 * index], places[3 * index + 1]);
    });
  }

  function draw() {
    const { shot, triangles, lattice, hand, isMoving } = current;
    const isOutside = (value, index) => index % 3 < 2 && (value < 0 || value > [width, height][index % 3]);
    if (camera.follows && !gesture && camera.zoom > 0.45 && cloth(shot).some(isOutside)) camera.zoom *= 0.98;
    raster = isMoving || gesture?.hasMoved ? quick : sharp;
    drawSurfaces(current);
    if (triangles.length === 0) drawDots(cloth(shot), 6, `rgb(${stage.colors[0][0]})`);
    if (lattice) drawLines(cloth(shot), lattice, "#24527a", 1.2);
    drawLines(project(listed(shot.springs)), null, "#28282c", 2);
    if (element("pins").checked) drawDots(project(listed(shot.pins)).filter((_, index, at) => !isBehindBody(at, index - (index % 3))), PIN, "#d55e00");
    if (shot.overlay) drawOverlay(shot.overlay);
    if (hand) drawLines(project(byAxis(hand.flat())), null, "#009e73", 3);
    if (hand) drawDots(project(byAxis(hand[0])), 8, "#009e73");
    element("label").textContent = shot.label;
  }

  function redraw() {
    if (!isDue && current) requestAnimationFrame(() => { isDue = false; draw(); });
    isDue = Boolean(current);
  }

  function orbit(right, down) {
    camera.turn += right;
    camera.tilt = Math.max(-Math.PI / 2, Math.min(Math.PI / 2, camera.tilt + down));
    redraw();
  }

  const pixelOf = (event) => [event.offsetX, event.offsetY].map((offset) => (offset * width) / canvas.clientWidth);

  // The vertex under the pointer, or near it; and where a later pointer would take that, in the plane of the view.
  function pick(event) {
    const [{ shot }, [x, y]] = [current, pixelOf(event)];
    const [at, share] = [cloth(shot), raster.width / width];
    let [vertex, least] = [raster.vertex[Math.floor(y * share) * raster.width + Math.floor(x * share)] >> 1, 20];
    for (let first = 0, isOff = vertex < 0 || 3 * vertex >= at.length; isOff && first < at.length; first += 3) {
      const distance = Math.hypot(at[first] - x, at[first + 1] - y);
      if (distance < least) [vertex, least] = [first / 3, distance];
    }
    // A pin's dot stands for its own vertex, whichever lies under the pointer.
    const pins = element("pins").checked ? project(listed(shot.pins)) : [];
    const nearest = (points, place) => {
      const distances = Array.from({ length: points.length / 3 }, (_, pin) => Math.hypot(...place.map((to, axis) => points[3 * pin + axis] - to)));
      const index = distances.reduce((best, distance, other) => (distance < distances[best] ? other : best), 0);
      return [index, distances[index]];
    };
    const [pin, away] = nearest(pins, [x, y]);
    if (away < 2 * PIN) [vertex] = nearest(at, [...pins.slice(3 * pin, 3 * pin + 3)]);
    if (vertex < 0 || 3 * vertex >= at.length) return null;
    const [from, [right, down], step] = [shot.positions.map((packed) => unpack(packed)[vertex]), axes(), size / camera.zoom];
    const toward = (later) => from.map((start, axis) => start + step * (right[axis] * (pixelOf(later)[0] - x) + down[axis] * (pixelOf(later)[1] - y)));
    return { vertex, toward };
  }

  function turnOrPan({ shiftKey, movementX, movementY }) {
    [gesture.hasMoved, camera.follows] = [true, false];
    if (!shiftKey) return orbit(movementX / 150, movementY / 150);
    camera.pan = [movementX, movementY].map((movement, axis) => camera.pan[axis] + (movement * width) / canvas.clientWidth);
    redraw();
  }

  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    gesture = (!event.shiftKey && press(event)) || { move: turnOrPan, end: redraw };
  });
  canvas.addEventListener("pointermove", (event) => gesture?.move(event));
  for (const type of ["pointerup", "pointercancel"]) {
    canvas.addEventListener(type, () => { gesture?.end(); gesture = null; });
  }
  canvas.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: [-0.1, 0], ArrowRight: [0.1, 0], ArrowUp: [0, -0.1], ArrowDown: [0, 0.1] }[event.key];
    if (!step) return;
    event.preventDefault();
    orbit(...step);
  });
  canvas.addEventListener("wheel", (event) => {
    // A report scrolls past its view, unless that has been clicked.
    if (!isLive && document.activeElement !== canvas) return;
    event.preventDefault();
    camera.follows = false;
    camera.zoom = Math.max(0.1, Math.min(100, camera.zoom * Math.exp(-Math.sign(event.deltaY) / 8)));
    redraw();
  }, { passive: false });
  element("reset").addEventListener("click", () => { camera = home(); redraw(); });
  element("colors").style.background = `linear-gradient(to right, ${STOPS.map((stop) => `rgb(${stop})`)})`;
  ["field", "wireframe", "obstacles", "pins"].forEach((id) => element(id).addEventListener("input", redraw));

  return {
    pick,
    setStage(next, shots) {
      [stage, isBackOut, current, all, spans] = [next, null, null, shots, []];
      scenery = stage.scenery.map((part) => ({ ...part, triangles: indices(part.triangles) }));
      const names = stage.fields.map((field, index) => new Option(field.name, index));
      if (element("field").length === 1) element("field").append(...names);
      fit(shots);
    },
    // It may also be given a `lattice` of springs, a `hand`, and whether it `isMoving`.
    show(shot, triangles, more = {}) {
      current = { shot, triangles, ...more };
      draw();
    },
  };
}
