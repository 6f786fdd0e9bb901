// The live page: it asks for one frame after another, and sends what the person does.
(() => {
  // Each slider's key, unit and range. That of a factor or a percentage is of its logarithm.
  const DIALS = [
    ["gravity", "m/s²", 0, 30], ["wind", "m/s", 0, 15], ["mass", "×", -1, 1],
    ["stiffness", "×", -2, 1], ["stiffening", "", 0, 100], ["damping", "/s", 0, 10], ["tear", "%", -2, 0.5],
  ];
  const isLogarithmic = (unit) => unit === "×" || unit === "%";
  // The extension that stands for no tearing.
  const NEVER = 100;
  // For so many milliseconds after a slider was moved here, the frames may not have its value yet.
  const ECHO = 700;
  const [PLOT_EVERY, TRIES] = [100, 3];
  // A step that has taken so many milliseconds is said to lag before it ends.
  const LONG_STEP = 1000;
  let [viewer, frame, dials, plotted, turned, stepped] = [null, { status: {} }, null, 0, 0, 0];

  // Commands go one at a time, so that they keep their order. Only the last drag or turn of those that wait is sent.
  const waiting = [];
  async function send(command) {
    const isAlike = (key) => command[key] && waiting.length > 1 && waiting.at(-1)[key];
    if (isAlike("drag")) waiting.pop();
    if (isAlike("dials")) command = { dials: { ...waiting.pop().dials, ...command.dials } };
    // What a refused save said may no longer hold.
    complain(frame.status.error);
    if (waiting.push(command) > 1) return;
    for (; waiting.length; waiting.shift()) {
      const request = { method: "POST", keepalive: true, headers: { "content-type": "application/json" }, body: JSON.stringify(waiting[0]) };
      await fetch("command", request).catch(() => {});
    }
  }

  function complain(message) {
    Object.assign(element("error"), { textContent: message ?? "", hidden: !message });
  }

  function showDials() {
    for (const [key, unit] of DIALS) {
      const value = (dials[key] ?? 0) * (unit === "%" ? 100 : 1);
      element(`${key}-value`).textContent = key === "tear" && dials.tear >= NEVER ? "never" : `${value < 1e-6 ? 0 : shown(value)} ${unit}`;
    }
  }

  function turn(key, value) {
    [dials, turned] = [{ ...dials, [key]: value }, performance.now()];
    showDials();
    send({ dials: { [key]: value } });
  }

  for (const [id, unit, min, max] of DIALS) {
    const [label, output, input] = ["label", "output", "input"].map((tag) => document.createElement(tag));
    Object.assign(input, { id, type: "range", min, max, step: "any" });
    Object.assign(label, { htmlFor: id }).append(id, Object.assign(output, { id: `${id}-value` }), input);
    element("dials").append(label);
    const value = () => (id === "tear" && input.value >= max ? NEVER : isLogarithmic(unit) ? 10 ** input.value : Number(input.value));
    input.addEventListener("input", () => dials && turn(id, value()));
  }
  ["shear", "bending"].forEach((id) => element(id).addEventListener("input", () => turn(id, element(id).checked)));

  function setStage({ scenery, moment, status }) {
    viewer ??= createViewer({ press, margin: 0.65, isLive: true });
    viewer.setStage(scenery, [moment.shot]);
    element("scene").selectedIndex = Math.max(0, [...element("scene").options].findIndex((option) => option.value === status.source));
    const [lesson, control] = status.lesson ?? [];
    element("lesson").textContent = lesson ?? "";
    if (lesson) [element("field").value, element("springs").checked] = [control === "field" ? 0 : -1, control === "springs"];
    setDials(moment);
  }

  function setDials(moment) {
    dials = moment.dials;
    for (const [key, unit, , max] of DIALS) {
      const value = isLogarithmic(unit) ? Math.min(max, Math.log10(dials[key])) : dials[key];
      element(key).parentElement.hidden = dials[key] === null;
      if (dials[key] !== null) Object.assign(element(key), { max: Math.max(max, moment.first_dials[key] * !isLogarithmic(unit)) }).value = value;
    }
    ["shear", "bending"].forEach((id) => Object.assign(element(id), { checked: dials[id], disabled: !moment.first_dials[id] }));
    element("lattice").hidden = moment.lattice === null;
    showDials();
  }

  // Takes a press on the cloth from the viewer, which would otherwise orbit.
  function press(event) {
    const picked = viewer.pick(event);
    if (!picked) return null;
    send({ grab: picked.vertex });
    return {
      move: (event) => send({ drag: picked.toward(event) }),
      end: () => send("release"),
    };
  }

  function showPlots({ series, shot, pull }) {
    const [time, kinetic, elastic, iterations] = series.map(unpack);
    plot(element("energy"), "Energy (J)", "time (s)", [["kinetic", time, kinetic], ["elastic", time, elastic]]);
    const strains = unpack(shot.fields[0]).map((strain) => 100 * strain);
    plot(element("strain"), "Strain (% of the vertices)", "extension of the yarns (%)", [["", ...histogram(strains)]], true);
    plot(element("pull"), "Force of the last pull (N)", "extension (m)", [["", ...pull.map(unpack)]]);
    plot(element("newton"), "Newton iterations in a step", "time (s)", [["", time, iterations]]);
  }

  function showPace() {
    const [{ status }, waited] = [frame, performance.now() - stepped];
    const lag = status.reached < 0.9 * status.speed ? `${Number((status.speed / status.reached).toPrecision(2))} times too slow` : "";
    const lags = !status.is_paused && (lag || (waited > LONG_STEP / status.speed && `this step has taken ${Math.round(waited / 1000)} s`));
    const pace = lags ? `lagging: ${lags}` : "keeping up";
    element("pace").textContent = status.is_preparing ? "preparing the start…" : status.is_paused ? "paused" : pace;
    element("pace").classList.toggle("lags", Boolean(lags));
    return lags;
  }

  function show(next) {
    const { status, moment } = next;
    if (next.scenery) setStage(next);
    if (status.error !== frame.status.error || next.scenery) complain(status.error);
    // A value that was refused goes back, and one that another page has set shows here too.
    const isSettled = !waiting.length && performance.now() - turned > ECHO;
    if (moment && JSON.stringify(moment.dials) !== JSON.stringify(dials) && (isSettled || (status.error && !frame.status.error))) setDials(moment);
    if (status.speed !== frame.status.speed) element("speed").value = status.speed;
    if (next.number !== frame.number) stepped = performance.now();
    frame = next;
    document.title = element("title").textContent = status.title || "selvedge";
    element("pause").textContent = status.is_paused ? "Play" : "Pause";
    const lags = showPace();
    if (!moment) return;
    element("tears").textContent = moment.tears ? `torn in ${moment.tears} ${moment.tears > 1 ? "places" : "place"}` : "";
    const lattice = element("springs").checked && moment.lattice ? indices(moment.lattice) : null;
    viewer.show(moment.shot, indices(moment.mesh), { lattice, hand: moment.hand, isMoving: !status.is_paused });
    if (status.is_paused || lags || performance.now() - plotted > PLOT_EVERY) {
      plotted = performance.now();
      showPlots(moment);
    }
  }

  async function watch() {
    for (let misses = 0; misses < TRIES; ) {
      const seen = frame.moment ? `after=${frame.number}&stage=${frame.status.stage}` : `after=${frame.number ?? 0}`;
      const next = await fetch(`frame?${seen}`).then((response) => response.json()).catch(() => null);
      misses = next ? 0 : misses + 1;
      if (next) show(next);
      await new Promise(requestAnimationFrame);
    }
    frame.status.is_paused = true;
    complain("The command has ended. Start it again, and reload this page.");
  }

  const on = (id, type, act) => element(id).addEventListener(type, act);
  on("view", "dblclick", (event) => [viewer?.pick(event)].forEach((picked) => picked && send({ pin: picked.vertex })));
  on("pause", "click", () => send({ pause: !frame.status.is_paused }));
  on("step", "click", () => send("step"));
  on("restart", "click", () => send("reset"));
  on("scene", "input", ({ target }) => send({ load: target.value }));
  on("speed", "input", ({ target }) => send({ speed: Number(target.value) }));
  on("springs", "input", () => show({ ...frame, scenery: null }));
  on("save", "click", async () => {
    const { text, error } = await fetch("scene").then((response) => response.json()).catch(() => ({ error: "The command does not answer." }));
    complain(error ?? frame.status.error);
    if (error) return;
    const href = URL.createObjectURL(new Blob([text], { type: "application/toml" }));
    Object.assign(document.createElement("a"), { href, download: "scene.toml" }).click();
  });
  // A page that is left or reloaded in mid-drag lets go.
  addEventListener("pagehide", () => frame.moment?.hand && waiting.splice(0) && send("release"));
  setInterval(showPace, LONG_STEP / 2);
  watch();
})();
