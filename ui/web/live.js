// Keeps the answer in step with a moving slider, and paints the tracks.
const REST_MS = 200;  // a slider that rests this long counts as set, and what is slow to work out catches up
const TRACKS_AFTER_MS = 400;
let nearSlider = null, moving = null, movedTo = "", restTimer, tracksTimer, isFetching = false, areTracksDue = false;
let reel = {};  // the frames of one slider, for as long as the other inputs stay the same

const sliderInHand = () => grip?.slider ?? (restTimer ? moving : null);
const liveRoot = () => document.querySelector(".st-key-live");
const basisOf = slider => bridge.bases[slider.dataset.name];
const reelOf = slider => reel.frames && reel.basis === basisOf(slider) && reel.path === location.pathname ? reel : null;

function paint() {
  const root = liveRoot(), frame = moving && reelOf(moving)?.frames[movedTo];
  if (root && (frame || !moving)) showFrame(root, frame, reel.pieces);
  else drawCharts();
}

function commitSlider() {
  clearTimeout(restTimer);
  if (restTimer && moving) tell("slide", moving.dataset.name, movedTo);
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
  const path = location.pathname, response = await ask("frames", {name: slider.dataset.name, stops: missingStops(slider)});
  const {basis, frames, pieces} = await response.json();
  if (basis !== basisOf(slider)) return false;
  if (!reelOf(slider)) reel = {basis, path, frames: {}, pieces: {}};
  Object.assign(reel.frames, frames);
  Object.assign(reel.pieces, pieces);
  if (moving) paint();
  return true;
}

const trackOf = slider => slider.querySelector(".cc-track");
const trackBasis = slider => basisOf(slider) + slider.dataset.stops;
const lacksTrack = slider => trackOf(slider).dataset.priced !== trackBasis(slider) && slider.checkVisibility();

async function fetchTrack(slider) {
  const asked = trackBasis(slider), response = await ask("track", {name: slider.dataset.name, stops: stopsOf(slider)});
  const {basis, html} = await response.json();
  if (basis !== basisOf(slider) || asked !== trackBasis(slider)) return false;
  if (html) {
    trackOf(slider).innerHTML = html;
    trackOf(slider).dataset.priced = asked;
    trackOf(slider).classList.remove("pending");
  }
  return true;
}

// Resolves to whether there may be more to do. The slider under the pointer comes first.
async function fetchMostWanted() {
  if (bridge.events.length && !sliderInHand()) return false;  // the page's own run comes first
  const near = nearSlider?.isConnected ? [nearSlider] : [];
  if (near.length && liveRoot() && missingStops(nearSlider).length) return fetchFrames(nearSlider);
  const unpainted = areTracksDue && !grip && [...near, ...document.querySelectorAll(".cc-slider:not(.off)")].find(lacksTrack);
  return Boolean(unpainted) && fetchTrack(unpainted);
}

// One short job at a time. An answer for other inputs, or none, ends it; each run of the page starts it again.
async function fetchWanted() {
  if (isFetching) return;
  isFetching = true;
  while (await fetchMostWanted().catch(() => false));
  isFetching = false;
}

function scheduleTracks() {
  areTracksDue = false;
  for (const slider of document.querySelectorAll(".cc-slider")) {
    trackOf(slider).classList.toggle("pending", trackOf(slider).dataset.priced !== trackBasis(slider));
  }
  clearTimeout(tracksTimer);
  tracksTimer = setTimeout(() => {
    areTracksDue = true;
    fetchWanted();
  }, TRACKS_AFTER_MS);
}

function afterRun() {
  redrawControls();
  endMove();
  scheduleTracks();
  fetchWanted();
}

watchSliders({
  near(slider) {
    nearSlider = slider;
    fetchWanted();
  },
  move(slider) {
    if (slider !== moving) commitSlider();
    moving = nearSlider = slider;
    movedTo = stopOf(slider);
    clearTimeout(restTimer);
    restTimer = setTimeout(commitSlider, REST_MS);
    paint();
    fetchWanted();
  },
  release() {
    commitSlider();
    if (!bridge.events.length) afterRun();
  },
});
addEventListener("toggle", scheduleTracks, true);

// Streamlit replaces a part's markup whole. This runs before the browser paints, so a chart never blinks.
new MutationObserver(changes => {
  const hasParts = node => node.querySelector?.("[data-part]");
  if (changes.some(({addedNodes}) => [...addedNodes].some(hasParts))) paint();
}).observe(document.body, {childList: true, subtree: true});

const loadVega = () => window.vegaEmbed ?? import(new URL("cachecost-vega.js", location.href)).then(drawCharts);
