// Sliders. The range input serves the keyboard and screen readers. Pointers are handled here, because a browser's own
// slider takes a finger that only means to scroll.
const SWIPE_PIXELS = 6, MOVING_KEY = /^(Arrow|Page|Home|End)/;
let grip = null, keyed = null;  // the pointer's hold on a slider, and the slider on which a key is down

export const sliderInHand = () => grip?.isHeld ? grip.slider : keyed;

const sliderOf = target => target.closest?.(".cc-slider:not(.off)");
export const rangeOf = slider => slider.querySelector("input[type=range]");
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

// `grab` comes when a pointer takes hold, `move` with each new stop, and `release` when the pointer or the key lets go.
export function watchSliders({grab, move, release}) {
  function follow({clientX}) {
    const range = rangeOf(grip.slider), position = positionAt(grip.slider, clientX);
    if (position === Number(range.value)) return;
    range.value = position;
    range.dispatchEvent(new Event("input", {bubbles: true}));
  }
  function hold(event) {
    grip.isHeld = true;
    grab?.();
    grip.slider.setPointerCapture(event.pointerId);
    rangeOf(grip.slider).focus({preventScroll: true});
    follow(event);
  }
  function letGo() {
    const wasHeld = sliderInHand();
    grip = keyed = null;
    if (wasHeld) release();
  }
  addEventListener("pointerdown", event => {
    const slider = sliderOf(event.target);
    if (!slider || event.button) return;
    grip = {slider, x: event.clientX, y: event.clientY};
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
  addEventListener("popstate", event => event.isTrusted && (grip = keyed = null), true);
  addEventListener("keydown", event => {
    if (!sliderOf(event.target) || !MOVING_KEY.test(event.key)) return;
    const steps = (event.altKey || event.metaKey) && {ArrowLeft: -1, ArrowRight: 1}[event.key];
    if (!steps) return keyed = sliderOf(event.target);
    event.preventDefault();  // a range input would take the shortcut for Back as a move
    history.go(steps);
  });
  for (const type of ["keyup", "focusout"]) addEventListener(type, () => keyed && letGo());
  addEventListener("input", ({target}) => {
    const slider = sliderOf(target);
    if (!slider) return;
    slider.parentNode.querySelector(".cc-value").value = target.ariaValueText = stopOf(slider);
    caption(slider, target.value);
    move(slider.dataset.name, stopOf(slider), slider);
    if (!sliderInHand()) release();  // as from a screen reader
  });
}
