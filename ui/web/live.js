// Keeps the answer in step with a moving slider, and paints the tracks.
const REST_MS = 200;  // a slider that rests this long counts as set, and what is slow to work out catches up
const TRACKS_AFTER_MS = 400;
let nearSlider = null, moving = null, restTimer, tracksTimer, isFetching = false, areTracksDue = false;
let reel = {};  // the frames of one slider, for as long as the other inputs stay the same

const liveRoot = () => document.querySelector(".st-key-live");
const reelOf = slider => reel.basis === slider.dataset.basis && reel.path === location.pathname ? reel : null;

function paint() {
  const root = liveRoot(), frame = moving && reelOf(moving)?.frames[stopOf(moving)];
  if (root && (frame || !moving)) showFrame(root, frame, reel.pieces);
  else drawCharts();
}

function commitSlider() {
  clearTimeout(restTimer);
  if (restTimer && moving) tell("slide", moving.dataset.name, stopOf(moving));
  restTimer = null;
}

// Once Python has drawn the slider's value itself, its frame gives way.
function endMove() {
  if (!restTimer && !bridge.events.length) moving = null;
  paint();
}

function missingStops(slider) {
  const here = rangeOf(slider).value, frames = reelOf(slider)?.frames ?? {};
  const stops = stopsOf(slider).map((stop, position) => ({stop, distance: Math.abs(position - here)}));
  return stops.filter(({stop}) => !(stop in frames)).sort((a, b) => a.distance - b.distance).map(({stop}) => stop);
}

async function fetchFrames(slider) {
  const path = location.pathname;
  const {basis, frames, pieces} = await ask("frames", {name: slider.dataset.name, stops: missingStops(slider)}) ?? {};
  if (basis !== slider.dataset.basis) return void (nearSlider = null);
  if (!reelOf(slider)) reel = {basis, path, frames: {}, pieces: {}};
  Object.assign(reel.frames, frames);
  Object.assign(reel.pieces, pieces);
  if (moving) paint();
}

const trackOf = slider => slider.querySelector(".cc-track");
const trackBasis = slider => slider.dataset.basis + slider.dataset.stops;
const lacksTrack = slider => trackOf(slider).dataset.priced !== trackBasis(slider) && slider.checkVisibility();

async function fetchTrack(slider) {
  const basis = trackBasis(slider), track = await ask("track", {name: slider.dataset.name, stops: stopsOf(slider)});
  if (track?.isUnfinished || basis !== trackBasis(slider)) return;
  trackOf(slider).innerHTML = track?.html ?? "";
  trackOf(slider).dataset.priced = basis;
  slider.classList.remove("pending");
}

// One short job at a time, the most wanted first, so that the slider under the pointer never waits long.
async function fetchWanted() {
  if (isFetching) return;
  isFetching = true;
  try {
    for (;;) {
      const unpainted = areTracksDue && [nearSlider, ...document.querySelectorAll(".cc-slider:not(.off)")]
        .find(slider => slider?.isConnected && lacksTrack(slider));
      if (nearSlider?.isConnected && liveRoot() && missingStops(nearSlider).length) await fetchFrames(nearSlider);
      else if (unpainted) await fetchTrack(unpainted);
      else break;
    }
  } finally {
    isFetching = false;
  }
}

function scheduleTracks() {
  areTracksDue = false;
  for (const slider of document.querySelectorAll(".cc-slider")) {
    slider.classList.toggle("pending", trackOf(slider).dataset.priced !== trackBasis(slider));
  }
  clearTimeout(tracksTimer);
  tracksTimer = setTimeout(() => {
    areTracksDue = true;
    fetchWanted();
  }, TRACKS_AFTER_MS);
}

watchSliders({
  near(slider) {
    nearSlider = slider;
    fetchWanted();
  },
  move(slider) {
    if (slider !== moving) commitSlider();
    moving = nearSlider = slider;
    clearTimeout(restTimer);
    restTimer = setTimeout(commitSlider, REST_MS);
    paint();
    fetchWanted();
  },
  release() {
    commitSlider();
    if (!bridge.events.length) redrawControls();
  },
});
addEventListener("toggle", scheduleTracks, true);

// Streamlit replaces a part's markup whole. This runs before the browser paints, so a chart never blinks.
let isFetchingVega = false;
new MutationObserver(changes => {
  const isNewPart = node => node.querySelector?.("[data-part]");
  if (!changes.some(({addedNodes}) => [...addedNodes].some(isNewPart))) return;
  paint();
  fetchVega();
}).observe(document.body, {childList: true, subtree: true});

async function fetchVega() {
  if (isFetchingVega || !document.querySelector(".cc-chart")) return;
  isFetchingVega = true;
  await import(URL.createObjectURL(new Blob([await ask("vega")], {type: "text/javascript"})));
  drawCharts();
}
