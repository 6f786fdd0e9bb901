// Small live plots.
const INKS = ["#0072b2", "#d55e00"];

// About four round numbers that span the values.
function ticksOf(low, high) {
  const span = high - low > 1e-9 * Math.abs(high) ? high - low : Math.abs(high) || 1;
  const decade = 10 ** Math.floor(Math.log10(span / 3));
  const step = decade * [1, 2, 5, 10].find((multiple) => multiple * decade >= span / 4);
  const first = Math.floor(low / step);
  return Array.from({ length: Math.max(1, Math.ceil(high / step) - first) + 1 }, (_, index) => (first + index) * step);
}

// Each of the `lines` has a name, its x and its y. With `hasBars`, the first is a histogram.
function plot(canvas, title, across, lines, hasBars = false) {
  const [width, height, context] = [canvas.clientWidth, canvas.clientHeight, canvas.getContext("2d")];
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  context.scale(devicePixelRatio, devicePixelRatio);
  Object.assign(context, { font: "12px system-ui, sans-serif", textBaseline: "middle" });
  const [xs, ys] = [1, 2].map((part) => lines.flatMap((line) => Array.from(line[part])));
  const [xTicks, yTicks] = [xs.length ? xs : [0], [0, ...ys]].map((all) => ticksOf(Math.min(...all), Math.max(...all)));
  const scale = (ticks, from, to) => (value) => from + ((to - from) * (value - ticks[0])) / (ticks.at(-1) - ticks[0]);
  const [x, y] = [scale(xTicks, 50, width - 16), scale(yTicks, height - 36, 24)];
  const write = (text, left, top, textAlign, fillStyle = "#5b6773") =>
    Object.assign(context, { textAlign, fillStyle }).fillText(text, left, top);
  write(title, 0, 8, "left", "#1d2733");
  write(across, (width + 34) / 2, height - 8, "center");
  xTicks.forEach((tick) => write(shown(tick), x(tick), height - 25, "center"));
  for (const tick of yTicks) {
    write(shown(tick), 45, y(tick), "right");
    Object.assign(context, { fillStyle: "#e6eaee" }).fillRect(50, y(tick), width - 66, 1);
  }
  lines.forEach(([name, along, up], index) => {
    write(name, width - 16 - 54 * (lines.length - 1 - index), 8, "right", INKS[index]);
    Object.assign(context, { strokeStyle: INKS[index], lineWidth: 1.5, lineJoin: "round" }).beginPath();
    along.forEach((at, place) => {
      if (!hasBars) context.lineTo(x(at), y(up[place]));
      else if (place < up.length) context.fillRect(x(at), y(0), x(along[place + 1]) - x(at) - 0.5, y(up[place]) - y(0));
    });
    context.stroke();
  });
}

// The edges of the bins, and the percentage of the values in each.
function histogram(values, bins = 24) {
  const [low, high] = [Math.min, Math.max].map((pick) => values.reduce((a, b) => pick(a, b), 0));
  const [width, shares] = [(high - low || 1e-3) / bins, new Float64Array(bins)];
  values.forEach((value) => (shares[Math.min(bins - 1, Math.floor((value - low) / width))] += 100 / values.length));
  return [Array.from({ length: bins + 1 }, (_, edge) => low + edge * width), shares];
}
