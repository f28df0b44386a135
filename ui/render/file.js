// The HTML file's sliders. Each was priced with the others at the scenario's values, so moving one puts those back.
const {frames, pieces} = JSON.parse(document.querySelector("#frames").textContent);
const answer = document.querySelector("main"), moved = document.querySelector("#moved");

function showStop(slider) {
  for (const other of document.querySelectorAll(".cc-slider")) {
    if (other === slider) continue;
    const range = rangeOf(other);
    range.value = range.defaultValue;
    other.parentNode.querySelector(".cc-value").value = range.ariaValueText = stopOf(other);
  }
  const isMoved = Boolean(slider) && rangeOf(slider).value !== rangeOf(slider).defaultValue;
  showFrame(answer, isMoved ? frames[slider.dataset.name][stopOf(slider)] : null, pieces);
  if (moved) moved.disabled = !isMoved;
}

watchSliders({near() {}, move: showStop, release() {}});
moved?.addEventListener("click", () => showStop(null));
drawCharts();
