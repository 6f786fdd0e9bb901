// Shaded triangles, drawn with a depth buffer of their own, so that a page needs no GPU. It follows `canvas.rs`.
"use strict";

// Stops of the viridis map (van der Walt and Smith), which rises evenly in lightness.
const STOPS = [[68, 1, 84], [59, 82, 139], [33, 145, 140], [94, 201, 98], [253, 231, 37]];
const PALETTE = Float32Array.from({ length: 3 * 256 }, (_, entry) => {
  const [place, channel] = [(Math.floor(entry / 3) / 256) * (STOPS.length - 1), entry % 3];
  const [from, to] = STOPS.slice(Math.floor(place));
  return from[channel] + (to[channel] - from[channel]) * (place % 1);
});

class Raster {
  constructor(width, height) {
    const count = width * height;
    Object.assign(this, { width, height, image: new ImageData(width, height) });
    // For each pixel: its nearness, and twice the nearest vertex of cloth there, plus one if its back is seen.
    [this.depth, this.vertex] = [new Float32Array(count), new Int32Array(count)];
  }

  clear() {
    this.image.data.fill(255);
    this.depth.fill(-Infinity);
    this.vertex.fill(-1);
  }

  // `at` has x, y and z of each vertex in pixels, with y down and z toward the eye. `paint(vertex, isBack)` gives a face's colour,
  // unless `levels` has each vertex's place in the palette. An obstacle keeps its sharp edges.
  draw(at, triangles, { paint, levels, wireframe, isObstacle }) {
    const { width, height, depth, vertex } = this;
    const [pixels, normals, shades] = [this.image.data, normalsOf(at, triangles), new Float32Array(3)];
    for (let first = 0; first < triangles.length; first += 3) {
      const i = triangles[first], j = triangles[first + 1], k = triangles[first + 2];
      const ax = at[3 * i], ay = at[3 * i + 1], az = at[3 * i + 2];
      const ux = at[3 * j] - ax, uy = at[3 * j + 1] - ay, uz = at[3 * j + 2] - az;
      const vx = at[3 * k] - ax, vy = at[3 * k + 1] - ay, vz = at[3 * k + 2] - az;
      const left = Math.max(0, Math.ceil(ax + Math.min(0, ux, vx))), right = Math.min(width - 1, Math.floor(ax + Math.max(0, ux, vx)));
      const top = Math.max(0, Math.ceil(ay + Math.min(0, uy, vy))), bottom = Math.min(height - 1, Math.floor(ay + Math.max(0, uy, vy)));
      const nx = uy * vz - uz * vy, ny = uz * vx - ux * vz, nz = ux * vy - uy * vx;
      if (left > right || top > bottom || nz === 0) continue;
      const isBack = nz > 0 ? 1 : 0, size = Math.sqrt(nx * nx + ny * ny + nz * nz);
      for (let corner = 0; corner < 3; corner++) {
        const place = 3 * triangles[first + corner];
        let x = normals[place], y = normals[place + 1], z = normals[place + 2];
        if (isObstacle && x * nx + y * ny + z * nz < 0.75 * size) (x = nx / size), (y = ny / size), (z = nz / size);
        const lit = (-0.4 * x - 0.6 * y + 0.7 * z) * (isBack ? 1 : -1);
        const shade = 0.3 + 0.62 * (0.5 + 0.5 * lit) ** 2 + 0.15 * Math.abs(z);
        shades[corner] = levels ? 0.5 + 0.5 * shade : shade;
      }
      const color = paint(i, isBack), rim = wireframe ? 0.6 / Math.abs(nz) : -1;
      const rimU = rim * Math.sqrt((ux - vx) ** 2 + (uy - vy) ** 2);
      const rimV = rim * Math.sqrt(vx * vx + vy * vy), rimW = rim * Math.sqrt(ux * ux + uy * uy);
      for (let y = top; y <= bottom; y++) {
        let v = ((left - ax) * vy - (y - ay) * vx) / nz, w = (ux * (y - ay) - uy * (left - ax)) / nz;
        for (let pixel = y * width + left; pixel <= y * width + right; pixel++, v += vy / nz, w -= uy / nz) {
          const u = 1 - v - w, nearness = az + v * uz + w * vz;
          if (u < -1e-6 || v < -1e-6 || w < -1e-6 || nearness <= depth[pixel]) continue;
          depth[pixel] = nearness;
          vertex[pixel] = isObstacle ? -1 : 2 * (u > v && u > w ? i : v > w ? j : k) + isBack;
          const light = (u * shades[0] + v * shades[1] + w * shades[2]) * (u < rimU || v < rimV || w < rimW ? 0.4 : 1);
          const source = levels ? PALETTE : color;
          const entry = levels ? 3 * Math.round(u * levels[i] + v * levels[j] + w * levels[k]) : 0;
          for (let channel = 0; channel < 3; channel++) pixels[4 * pixel + channel] = source[entry + channel] * light;
        }
      }
    }
  }

  // Darkens what lies behind its surroundings, as the inside of a fold does (Luft, Colditz and Deussen, 2006).
  occlude() {
    const { width, height, depth } = this;
    const cell = Math.ceil(height / 70), columns = Math.ceil(width / cell) + 2, rows = Math.ceil(height / cell) + 2;
    let [sums, counts] = [new Float32Array(columns * rows), new Float32Array(columns * rows)];
    for (let y = 0; y < height; y++) {
      for (let x = 0, row = (Math.floor(y / cell) + 1) * columns + 1; x < width; x++) {
        const near = depth[y * width + x];
        if (near > -Infinity) (sums[row + Math.floor(x / cell)] += near), counts[row + Math.floor(x / cell)]++;
      }
    }
    for (const stride of [1, columns, 1, columns, 1, columns]) {
      [sums, counts] = [sums, counts].map((old) => old.map((value, at) => (old[at - stride] ?? 0) + value + (old[at + stride] ?? 0)));
    }
    const [means, pixels] = [sums.map((sum, at) => sum / (counts[at] || 1)), this.image.data];
    for (let y = 0; y < height; y++) {
      const down = (y + 0.5) / cell + 0.5, row = Math.floor(down), t = down - row;
      for (let x = 0; x < width; x++) {
        const pixel = y * width + x;
        if (depth[pixel] === -Infinity) continue;
        const across = (x + 0.5) / cell + 0.5, at = row * columns + Math.floor(across), s = across % 1;
        const mean = (means[at] * (1 - s) + means[at + 1] * s) * (1 - t) + (means[at + columns] * (1 - s) + means[at + columns + 1] * s) * t;
        const behind = Math.max(0, mean - depth[pixel]) / (2 * cell), light = 1 - (0.5 * behind * behind) / (1 + behind * behind);
        for (let channel = 0; channel < 3; channel++) pixels[4 * pixel + channel] *= light;
      }
    }
  }
}

// Unit normals at the vertices, weighted by area.
function normalsOf(at, triangles) {
  const normals = new Float32Array(at.length);
  for (let first = 0; first < triangles.length; first += 3) {
    const i = 3 * triangles[first], j = 3 * triangles[first + 1], k = 3 * triangles[first + 2];
    for (let axis = 0; axis < 3; axis++) {
      const a = (axis + 1) % 3, b = (axis + 2) % 3;
      const part = (at[j + a] - at[i + a]) * (at[k + b] - at[i + b]) - (at[j + b] - at[i + b]) * (at[k + a] - at[i + a]);
      (normals[i + axis] += part), (normals[j + axis] += part), (normals[k + axis] += part);
    }
  }
  for (let place = 0; place < normals.length; place += 3) {
    const size = Math.sqrt(normals[place] ** 2 + normals[place + 1] ** 2 + normals[place + 2] ** 2) || 1;
    for (let axis = 0; axis < 3; axis++) normals[place + axis] /= size;
  }
  return normals;
}
