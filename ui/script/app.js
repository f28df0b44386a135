// The loop. The script holds the place, sends it to Python with each event, and shows what comes back.
// Events are answered one at a time and in order, each with its quick stage only. Later stages and the tracks follow
// while no event waits, and are given up as soon as one does.
import * as address from "./address.js";
import * as page from "./page.js";
import * as texts from "./texts.js";
import {paintTracks} from "./tracks.js";
import {Unreachable, ask} from "./transport.js";

const FIRST_PAUSE_MS = 1000, LONGEST_PAUSE_MS = 10_000;
const REST_MS = 60;  // of a held slider, before the later stages are worth starting

let place = null, onPlace = () => {};
let waiting = [];  // {event, isHeld, reply}, oldest first. The first may be on its way
let answering = null;  // the promise of having answered them all
let held = null;  // the latest move of a slider that has not been let go
let shown = null;  // {reply, stage, wanted}
let kept = null;  // the first answer for the place, to go back to after a refusal
let followUp = new AbortController();

const isRefining = () => followUp.isBusy && !followUp.signal.aborted;
export const currentPlace = () => place;
export const isWaitingOn = name => [...waiting, held].some(entry => entry?.event.name === name);
export const settled = async () => { release(); await answering; };

export function start(pages, listener) {
  onPlace = listener;
  const arrive = () => {
    [place, waiting, held, kept] = [address.read(pages), [], null, null];
    send({action: "arrive"});
  };
  address.onBackOrForward(arrive);
  arrive();
}

export function send(event) {
  release();
  const isRepeat = event.action === "paste" && waiting.length > 1 && waiting.at(-1).event.name === event.name;
  if (!isRepeat) enqueue({event});  // a text is read when its event is sent, so one that waits is enough
}

// A move is priced from the place where the drag began, and only the last one enters the history.
export function move(event) {
  if (held?.event.name !== event.name) release();
  if (held && waiting.indexOf(held) > 0) waiting.pop();
  enqueue(held = {event, isHeld: true});
}

// The tracks give way as soon as a slider is pressed, so that Python is free by its first move.
export function grab() {
  if (!isRefining()) followUp.abort();
}

export function release() {
  const last = held;
  held = null;
  if (last) last.isHeld = false;
  if (last?.reply) {  // or else it is kept when its answer comes
    keep(last);
    if (shown.reply.sidebar !== null) page.draw(shown.reply);  // the slider was passed over while it was held
  } else if (last && !waiting.includes(last)) putBack();
  if (last && waiting[0] === last) refine({unanswered: last.event});
  else if (!isRefining()) refine();
}

function enqueue(entry) {
  waiting.push(entry);
  followUp.abort();
  page.setWaiting(true);
  answering ??= answerWaiting().finally(() => { answering = null; });
}

async function answerWaiting() {
  while (waiting.length) {
    const [entry] = waiting, isCurrent = () => waiting[0] === entry;
    entry.wanted = page.wanted();
    const query = {...pageQuery(place, entry.wanted), event: entry.event, is_dragging: Boolean(entry.isHeld)};
    entry.reply = await askUntilAnswered(query, isCurrent);
    if (!isCurrent()) continue;  // Back was pressed meanwhile
    waiting.shift();
    if (!entry.reply) {
      putBack();
      if (entry.event.action === "arrive" && Object.keys(place.memory).length) {  // as from another release
        place = {...place, memory: {}};
        waiting.unshift({event: entry.event});
      }
      continue;
    }
    page.sayTrouble("");
    if (!entry.isHeld) keep(entry);
    // The answer to a move is shown even if the slider has gone on, or a steady drag would show nothing.
    if (query.is_dragging || !waiting.length) show(entry.reply, 0, entry.wanted);
    page.moveFocus(entry.event.name, entry.reply.focus);
  }
  if (!isRefining()) refine({afterMs: held ? REST_MS : 0});
}

// After a refused query, the page and its controls go back to what the address holds.
function putBack() {
  followUp.abort();
  if (kept) show(kept.reply, 0, kept.wanted);
}

const pageQuery = ({page, link, memory}, wanted) =>
  ({ask: "page", page, link, memory, open_folds: wanted.folds, texts: texts.named(wanted.texts)});

// Resolves to nothing if the query is refused, or is no longer wanted.
async function askUntilAnswered(query, isWanted, signal) {
  for (let pause = FIRST_PAUSE_MS; isWanted(); pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
    try {
      const reply = await ask(query, signal);
      if (pause > FIRST_PAUSE_MS) page.sayTrouble("");
      return reply;
    } catch (error) {
      if (!isWanted()) return;
      if (!(error instanceof Unreachable)) return page.sayTrouble(error.message);
      page.sayTrouble(`${error.message} Your input is kept, and will be sent again in a moment.`);
      await new Promise(resolve => setTimeout(resolve, pause));
    }
  }
}

function keep(entry) {
  kept = entry;
  const {event, reply: {page, link, memory, texts: filled}} = entry;
  const isNewEntry = event.action !== "arrive" && (page !== place.page || link !== place.link);
  place = {page, link, memory};
  address.write(place, isNewEntry);
  texts.fill(filled);
  onPlace(place);
}

function show(reply, stage, wanted) {
  shown = {reply, stage, wanted};
  page.draw(reply);
  page.setWaiting(waiting.length > 0);
}

// Asks for the later stages, and again if a fold has been opened since. Then it paints the tracks.
// A drag's last move may still be `unanswered`. Its second stage is then asked for at once, and shown after the first.
export async function refine({afterMs = 0, unanswered = null} = {}) {
  if (!kept || !shown || (waiting.length && !unanswered)) return;
  followUp.abort();
  const own = followUp = new AbortController(), isWanted = () => !own.signal.aborted;
  async function showStage(from, stage, event) {
    const wanted = page.wanted();
    const reply = await askUntilAnswered({...pageQuery(from, wanted), event, stage}, isWanted, own.signal);
    await answering;
    if (reply && isWanted()) show(reply, stage, wanted);
    else own.abort();
  }
  if (afterMs) await new Promise(resolve => setTimeout(resolve, afterMs));
  own.isBusy = true;
  if (unanswered) await showStage(place, 1, unanswered);
  while (isWanted() && !(shown.reply.is_complete && page.isCoveredBy(shown.wanted))) {
    await showStage(shown.reply, shown.stage + !shown.reply.is_complete);
  }
  own.isBusy = false;
  if (isWanted() && !held) paintTracks(place, own.signal);
}
