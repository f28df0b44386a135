// Shows Python's markup in three regions: the page, the sidebar and a dialog. The host gives each a place.
import {drawCharts} from "./charts.js";
import {morph} from "./morph.js";
import {sliderInHand} from "./sliders.js";
import * as texts from "./texts.js";
import {markTracks} from "./tracks.js";
import {HOME, urlOf} from "./urls.js";

const PAINT_MS = 4, NEXT_STAGE_MS = 50, DIM_AFTER_MS = 80;
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
const trouble = element("div", {className: "cc-trouble", role: "alert"}), content = element("div"), inDialog = element("div");
export const dialog = element("dialog", {className: "cc-dialog"});
export const regions = {main: element("div", {className: "cc-region"}), sidebar: element("div", {className: "cc-region"})};
dialog.setAttribute("aria-labelledby", "dialog-title");
dialog.append(inDialog);
regions.main.append(trouble, content, dialog);

let drawnPage = "", isInUse = () => false;

// What Python says that a control holds wins, unless `test` says that the person has moved on since.
export const leaveAloneIf = test => { isInUse = test; };

export function sayTrouble(text) {
  if (trouble.textContent === text) return;
  (dialog.open ? dialog : regions.main).prepend(trouble);
  trouble.textContent = text;
}

// The class is set late, so that an answer that follows at once does not flicker. A delayed CSS transition would give
// each part a layer of its own, and slow down every frame of a drag.
function dimmer(className) {
  let timer = null;
  return isOutOfDate => {
    if (isOutOfDate) return timer ??= setTimeout(() => content.classList.add(className), DIM_AFTER_MS);
    clearTimeout(timer);
    timer = null;
    content.classList.remove(className);
  };
}
const dimAll = dimmer("cc-waiting"), dimStale = dimmer("cc-partial");

export function setWaiting(isWaiting) {
  dimAll(isWaiting);
  if (isWaiting) content.ariaBusy = "true";
}

// Python works out nothing for a closed fold, and gets no text whose box is not on show.
export const wanted = () => ({
  folds: [...content.querySelectorAll(".cc-fold[open]")].map(fold => fold.dataset.key),
  texts: [...regions.main.querySelectorAll(".cc-paste")].map(box => box.dataset.name).filter(texts.has),
});
export const isCoveredBy = asked => Object.entries(wanted()).every(([kind, names]) => names.every(name => asked[kind].includes(name)));

export function draw(reply) {
  const focused = document.activeElement;
  if (reply.page !== drawnPage) content.replaceChildren();
  drawnPage = reply.page;
  // While a slider is held no part shrinks, or the table would hop each time a sentence took a line less.
  const heights = sliderInHand() ? [...content.querySelectorAll("div[data-part]")].map(part => [part, part.offsetHeight]) : [];
  update(content, reply.main, !reply.is_complete);
  for (const [part, height] of heights) part.style.minHeight = `${height}px`;
  content.ariaBusy = String(!reply.is_complete);
  dimStale(!reply.is_complete);
  update(inDialog, reply.dialog);
  if (reply.dialog && !dialog.open && dialog.isConnected) {
    dialog.showModal();
    dialog.querySelector("textarea").focus();
  } else if (!reply.dialog && dialog.open) dialog.close();
  if (reply.sidebar !== null) update(regions.sidebar, reply.sidebar);
  for (const anchor of content.querySelectorAll("a[data-link]")) anchor.href = urlOf(HOME, anchor.dataset.link);
  texts.showIn(regions.main);
  const drawTheRest = () => { markTracks(reply.link); drawCharts(); };
  if (reply.is_complete) drawTheRest();
  // A chart takes longer than all the rest, so that is painted first. After a drag, the next stage is about to redraw it.
  else requestAnimationFrame(() => setTimeout(drawTheRest, sliderInHand() ? PAINT_MS : NEXT_STAGE_MS));
  if (!focused.isConnected && focused.id) document.getElementById(focused.id)?.focus();
}

function update(region, html, isPartial = false) {
  morph(region, html, {isPartial, skipped: sliderInHand()});
  for (const control of region.querySelectorAll("input:not([type=file]), select")) {
    if (isInUse(control) || control.closest(".cc-stale")) continue;
    const [property, value] = control.options ? ["selectedIndex", [...control.options].findIndex(option => option.defaultSelected)]
      : ["radio", "checkbox"].includes(control.type) ? ["checked", control.defaultChecked] : ["value", control.defaultValue];
    if (control[property] !== value) control[property] = value;
  }
}

// Only if the focus has not gone elsewhere meanwhile. A control on the page comes before its twin in the sidebar.
export function moveFocus(from, to) {
  const focused = document.activeElement;
  const rowOf = (name = "") => name.split(".")[0];  // Tab from a block's place stays in its row
  if (!to || !(focused === document.body || rowOf(focused.closest("[data-name]")?.dataset.name) === rowOf(from))) return;
  const named = `[data-name="${CSS.escape(to)}"]`, control = content.querySelector(named) ?? regions.sidebar.querySelector(named);
  control?.closest(".cc-group")?.scrollIntoView({block: "nearest"});
  // A finger's focus would raise the keyboard over the sidebar.
  if (!control?.matches(".cc-control")) control?.focus();
  else if (!matchMedia("(pointer: coarse)").matches) control.querySelector("input, select").focus({preventScroll: true});
}
