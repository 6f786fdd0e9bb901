// Draws the shots with a depth buffer of its own, so that it needs no GPU.
"use strict";
(() => {
  const element = (id) => document.getElementById(id);
  const data = JSON.parse(element("data").textContent);
  const canvas = element("view");
  const context = canvas.getContext("2d");
  const { width, height } = canvas;
  const image = context.createImageData(width, height);
  const nearest = new Float32Array(width * height);

  // Stops of the viridis map (van der Walt and Smith), which rises evenly in lightness.
  const STOPS = [[68, 1, 84], [59, 82, 139], [33, 145, 140], [94, 201, 98], [253, 231, 37]];
  const CLOTH = [84, 142, 201];
  const OBSTACLE = [208, 206, 200];
  const LIGHT = [-0.4, 0.6, 0.7];
  const palette = Array.from({ length: 256 }, (_, level) => {
    const place = (level / 256) * (STOPS.length - 1);
    const [from, to] = STOPS.slice(Math.floor(place));
    return from.map((channel, index) => channel + (to[index] - channel) * (place % 1));
  });

  const bytes = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0)).buffer;
  const unpacked = new Map();
  function unpack(packed) {
    const [low, high, text] = packed;
    if (!unpacked.has(packed)) {
      unpacked.set(packed, Float64Array.from(new Uint16Array(bytes(text)), (share) => low + ((high - low) * share) / 65535));
    }
    return unpacked.get(packed);
  }
  // Some fields, such as a garment's fit, are known at the end only.
  data.shots.at(-1)?.fields.push(...data.lastFields);
  const meshes = data.meshes.map((text) => new Uint32Array(bytes(text)));
  const scenery = data.scenery.map((body) => ({ ...body, triangles: new Uint32Array(bytes(body.triangles)) }));

  const [low, high] = data.bounds;
  const middle = low.map((value, axis) => (value + high[axis]) / 2);
  const size = Math.hypot(...low.map((value, axis) => high[axis] - value)) || 1;
  const home = () => ({ turn: data.view[0], tilt: data.view[1], zoom: 1, pan: [0, 0] });
  let camera = home();

  // To pixels, with y up and z toward the eye.
  function project(point) {
    const [u, v, w] = point.map((value, axis) => ((value - middle[axis]) * camera.zoom * 1.1 * height) / size);
    const [x, y, z] = data.upright.map((row) => row[0] * u + row[1] * v + row[2] * w);
    const ahead = z * Math.cos(camera.turn) - x * Math.sin(camera.turn);
    return [
      x * Math.cos(camera.turn) + z * Math.sin(camera.turn) + width / 2 + camera.pan[0],
      y * Math.cos(camera.tilt) - ahead * Math.sin(camera.tilt) + height / 2 + camera.pan[1],
      y * Math.sin(camera.tilt) + ahead * Math.cos(camera.tilt),
    ];
  }

  function points(positions, [a, b, c, shift] = [[1, 0, 0], [0, 1, 0], [0, 0, 1], [0, 0, 0]]) {
    const [x, y, z] = positions.map(unpack);
    return Array.from(x, (_, i) => project(shift.map((value, k) => value + a[k] * x[i] + b[k] * y[i] + c[k] * z[i])));
  }

  function normal(a, b, c) {
    const [u, v] = [b, c].map((corner) => [corner[0] - a[0], corner[1] - a[1], corner[2] - a[2]]);
    return [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]];
  }

  // `levels` has each vertex's place in the palette; without them the mesh is of one `color`.
  function drawMesh(at, triangles, color, levels, wireframe) {
    for (let first = 0; first < triangles.length; first += 3) {
      const [i, j, k] = triangles.subarray(first, first + 3);
      const [a, b, c] = [at[i], at[j], at[k]];
      const face = normal(a, b, c);
      const lit = ((face[0] * LIGHT[0] + face[1] * LIGHT[1] + face[2] * LIGHT[2]) * Math.sign(face[2])) / Math.hypot(...face);
      const shade = levels ? 0.72 + 0.3 * lit : 0.5 + 0.55 * Math.max(lit, -0.2);
      const rims = [[b, c], [c, a], [a, b]].map(([p, q]) => (0.6 * Math.hypot(p[0] - q[0], p[1] - q[1])) / Math.abs(face[2]));
      const [left, right] = [Math.max(0, Math.ceil(Math.min(a[0], b[0], c[0]))), Math.min(width - 1, Math.max(a[0], b[0], c[0]))];
      const top = Math.min(height - 1, Math.max(a[1], b[1], c[1]));
      for (let y = Math.max(0, Math.ceil(Math.min(a[1], b[1], c[1]))); y <= top; y++) {
        for (let x = left; x <= right; x++) {
          const u = ((b[0] - x) * (c[1] - y) - (b[1] - y) * (c[0] - x)) / face[2];
          const v = ((c[0] - x) * (a[1] - y) - (c[1] - y) * (a[0] - x)) / face[2];
          const w = 1 - u - v;
          const pixel = (height - 1 - y) * width + x;
          const nearness = u * a[2] + v * b[2] + w * c[2];
          if (!(u >= -1e-9 && v >= -1e-9 && w >= -1e-9 && nearness > nearest[pixel])) continue;
          nearest[pixel] = nearness;
          const own = levels ? palette[Math.round(u * levels[i] + v * levels[j] + w * levels[k])] : color;
          const light = wireframe && (u < rims[0] || v < rims[1] || w < rims[2]) ? 0.4 * shade : shade;
          for (let channel = 0; channel < 3; channel++) image.data[4 * pixel + channel] = own[channel] * light;
        }
      }
    }
  }

  function dots(places, radius, color) {
    context.fillStyle = color;
    for (const [x, y] of places) {
      context.beginPath();
      context.arc(x, height - y, radius, 0, 2 * Math.PI);
      context.fill();
    }
  }

  function placed(text) {
    const values = Array.from(new Float32Array(bytes(text)));
    return Array.from({ length: values.length / 3 }, (_, index) => project(values.slice(3 * index, 3 * index + 3)));
  }

  function shown(value) {
    const rounded = Number(value.toPrecision(3));
    return rounded !== 0 && Math.abs(rounded) < 1e-3 ? rounded.toExponential() : rounded;
  }

  // The colours span the shot but for its top hundredth, so that a peak at a pin does not take them all.
  function levelsOf(shot) {
    const [index, legend] = [Number(element("field").value), element("legend")];
    legend.style.visibility = shot.fields[index] ? "visible" : "hidden";
    if (!shot.fields[index]) return null;
    const [{ unit, factor }, values] = [data.fields[index], unpack(shot.fields[index])];
    const sorted = values.slice().sort();
    const [least, peak, usual] = [sorted[0], sorted.at(-1), sorted[Math.ceil(0.99 * (sorted.length - 1))]];
    const most = usual > least ? usual : peak;
    element("ticks").replaceChildren(...STOPS.map((_, stop) => {
      const share = stop / (STOPS.length - 1);
      const beyond = share === 1 && peak > most ? ` to ${shown(factor * peak)}` : "";
      const textContent = `${shown(factor * (least + (most - least) * share))}${beyond} ${unit}`;
      return Object.assign(document.createElement("span"), { textContent });
    }));
    return values.map((value) => (most > least ? 254.9 * Math.min(1, (value - least) / (most - least)) : 0));
  }

  function draw() {
    const shot = data.shots[element("shot").value];
    const at = points(shot.positions);
    image.data.fill(255);
    nearest.fill(-Infinity);
    drawMesh(at, meshes[shot.mesh], CLOTH, levelsOf(shot), element("wireframe").checked);
    if (element("obstacles").checked) {
      const placed = (body, index) => (shot.poses[index] ? points(shot.poses[index]) : points(body.positions, shot.obstacles[index]));
      scenery.forEach((body, index) => drawMesh(placed(body, index), body.triangles, OBSTACLE));
    }
    context.putImageData(image, 0, 0);
    if (meshes[shot.mesh].length === 0) dots(at, 6, `rgb(${CLOTH})`);
    context.beginPath();
    placed(shot.springs).forEach(([x, y], end) => (end % 2 ? context.lineTo(x, height - y) : context.moveTo(x, height - y)));
    context.stroke();
    if (element("pins").checked) dots(placed(shot.pins), 4, "#d55e00");
    element("label").textContent = shot.label;
  }

  let isDue = false;
  function redraw() {
    if (!isDue) requestAnimationFrame(() => { isDue = false; draw(); });
    isDue = true;
  }

  function orbit(right, down) {
    camera.turn += right;
    camera.tilt = Math.max(-Math.PI / 2, Math.min(Math.PI / 2, camera.tilt + down));
    redraw();
  }

  canvas.addEventListener("pointerdown", (event) => canvas.setPointerCapture(event.pointerId));
  canvas.addEventListener("pointermove", ({ pointerId, shiftKey, movementX, movementY }) => {
    if (!canvas.hasPointerCapture(pointerId)) return;
    if (!shiftKey) return orbit(movementX / 150, movementY / 150);
    const scale = width / canvas.clientWidth;
    camera.pan = [camera.pan[0] + movementX * scale, camera.pan[1] - movementY * scale];
    redraw();
  });
  canvas.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: [-0.1, 0], ArrowRight: [0.1, 0], ArrowUp: [0, -0.1], ArrowDown: [0, 0.1] }[event.key];
    if (!step) return;
    event.preventDefault();
    orbit(...step);
  });
  canvas.addEventListener("wheel", (event) => {
    if (document.activeElement !== canvas) return;
    event.preventDefault();
    camera.zoom = Math.max(0.1, Math.min(100, camera.zoom * Math.exp(-Math.sign(event.deltaY) / 8)));
    redraw();
  }, { passive: false });
  element("reset").addEventListener("click", () => { camera = home(); redraw(); });

  let timer = null;
  element("play").addEventListener("click", () => {
    const next = () => { element("shot").value = (Number(element("shot").value) + 1) % data.shots.length; redraw(); };
    timer = timer ? clearInterval(timer) : setInterval(next, data.shots.length > 12 ? 50 : 700);
    element("play").textContent = timer ? "Pause" : "Play";
  });

  data.fields.forEach((field, index) => element("field").add(new Option(field.name, index)));
  element("colors").style.background = `linear-gradient(to right, ${STOPS.map((stop) => `rgb(${stop})`)})`;
  Object.assign(element("shot"), { max: data.shots.length - 1, value: data.shots.length - 1 });
  element("play").disabled = data.shots.length < 2;
  ["field", "wireframe", "obstacles", "pins", "shot"].forEach((id) => element(id).addEventListener("input", redraw));
  draw();
})();
