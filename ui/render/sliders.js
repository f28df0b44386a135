// Sliders. The range input serves the keyboard and screen readers. Pointers are handled here, because a browser's own
// slider takes a finger that only means to scroll.
const SWIPE_PIXELS = 6;
let grip = null;

const sliderOf = target => target.closest?.(".cc-slider:not(.off)");
const rangeOf = slider => slider.querySelector("input[type=range]");
const stopsOf = slider => JSON.parse(slider.dataset.stops);
const stopOf = slider => stopsOf(slider)[rangeOf(slider).value];

function positionAt(slider, x) {
  const {left, width} = slider.querySelector(".cc-track").getBoundingClientRect();
  return Math.round(Math.min(1, Math.max(0, (x - left) / width)) * rangeOf(slider).max);
}

// Says what the track shows at one stop.
function caption(slider, position) {
  slider.querySelector("output").textContent = slider.querySelector(".cc-track").children[position]?.dataset.says ?? "";
}

// `near` comes before a likely move, `move` with each new stop, and `release` when a pointer lets go.
function watchSliders({near, move, release}) {
  function follow({clientX}) {
    const range = rangeOf(grip.slider), position = positionAt(grip.slider, clientX);
    if (position === Number(range.value)) return;
    range.value = position;
    range.dispatchEvent(new Event("input", {bubbles: true}));
  }
  function hold(event) {
    grip.isHeld = true;
    grip.slider.setPointerCapture(event.pointerId);
    rangeOf(grip.slider).focus({preventScroll: true});
    follow(event);
  }
  function letGo() {
    const ended = grip;
    grip = null;
    if (ended?.isHeld) release(ended.slider);
  }
  addEventListener("pointerdown", event => {
    const slider = sliderOf(event.target);
    if (!slider || event.button) return;
    grip = {slider, x: event.clientX, y: event.clientY};
    near(slider);
    if (event.pointerType === "mouse") hold(event);
  });
  addEventListener("mousedown", event => sliderOf(event.target) && event.preventDefault());  // keeps the focus
  addEventListener("pointermove", event => {
    const slider = sliderOf(event.target);
    if (grip?.isHeld) follow(event);
    else if (grip && Math.abs(event.clientX - grip.x) > SWIPE_PIXELS + Math.abs(event.clientY - grip.y)) hold(event);
    else if (slider) caption(slider, positionAt(slider, event.clientX));
  });
  addEventListener("pointerup", letGo);
  addEventListener("pointercancel", letGo);
  for (const type of ["pointerover", "focusin"]) {
    addEventListener(type, ({target}) => {
      const slider = target.closest?.(".cc-control")?.querySelector(".cc-slider:not(.off)");
      if (slider && !grip) near(slider);
    });
  }
  addEventListener("input", ({target}) => {
    const slider = sliderOf(target);
    if (!slider) return;
    slider.parentNode.querySelector(".cc-value").value = target.ariaValueText = stopOf(slider);
    caption(slider, target.value);
    move(slider);
  });
}
