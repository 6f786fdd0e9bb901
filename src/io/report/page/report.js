// A report's view, which plays its shots.
(() => {
  const { stage, shots, meshes, lastFields, overlay } = JSON.parse(element("data").textContent);
  const [viewer, triangles, slider] = [createViewer(), meshes.map(indices), element("shot")];
  let timer = null;
  const show = () => viewer.show(shots[slider.value], triangles[shots[slider.value].mesh], { isMoving: Boolean(timer) });
  // Some fields, such as a garment's fit, are known at the end only.
  shots.at(-1).fields.push(...lastFields);
  shots.at(-1).overlay = overlay;
  // The start of a static solve is no state of the cloth, and need not fit.
  viewer.setStage(stage, stage.isStatic ? shots.slice(-1) : shots);
  Object.assign(slider, { max: shots.length - 1, value: shots.length - 1 }).addEventListener("input", show);
  Object.assign(element("play"), { disabled: shots.length < 2 }).addEventListener("click", () => {
    const next = () => { slider.value = (Number(slider.value) + 1) % shots.length; show(); };
    timer = timer ? clearInterval(timer) : setInterval(next, shots.length > 12 ? 50 : 700);
    element("play").textContent = timer ? "Pause" : "Play";
    show();
  });
  show();
})();
