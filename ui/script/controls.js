// Turns what is done to a control into an event. Its markup says which: `data-action`, `data-name` and `data-value`.
import {grab, isWaitingOn, move, refine, release, send} from "./app.js";
import {dialog, leaveAloneIf, sayTrouble} from "./page.js";
import {share} from "./share.js";
import {watchSliders} from "./sliders.js";
import * as texts from "./texts.js";

const typedIn = new Set();
const isOurs = target => target.closest?.(".cc-region") && target.type !== "range";
const about = control => control.closest("[data-name]").dataset;

leaveAloneIf(control => typedIn.has(control) || isWaitingOn(about(control).name));
watchSliders({grab, move: (name, value) => move({action: "slide", name, value}), release});

function commit(control) {
  typedIn.delete(control);
  const {action, name} = about(control);
  send({action, name, value: control.type === "checkbox" ? String(control.checked) : control.value});
}

function paste(name, text) {
  texts.fill({[name]: text});
  send({action: "paste", name});
}

async function openFile(picker) {
  const [file] = picker.files, {action, name} = about(picker);
  try {
    const value = await texts.readFile(file, Number(picker.dataset.mostBytes));
    if (action === "paste") paste(name, value);
    else send({action, name: file.name, value});
  } catch (error) {
    sayTrouble(error.message);
  }
  picker.value = "";  // so that the same file can be opened again
}

addEventListener("input", ({target}) => {
  if (!isOurs(target)) return;
  if (target.type === "text") typedIn.add(target);
  if (target.type === "textarea") paste(about(target).name, target.value);
});
addEventListener("change", ({target}) => {
  if (!isOurs(target) || target.type === "textarea") return;
  if (target.type === "file") openFile(target);
  else if (target.type !== "text" || typedIn.has(target)) commit(target);
});
addEventListener("focusout", ({target}) => typedIn.has(target) && commit(target));
addEventListener("keydown", ({target, key, isComposing}) => {
  if (key === "Enter" && !isComposing && typedIn.has(target)) commit(target);
  if (key === "Escape") closeMenus();
});
addEventListener("popstate", event => event.isTrusted && typedIn.clear(), true);  // it was typed for the place that is left
dialog.addEventListener("cancel", () => dialog.querySelector("header button").click());

// Leaving a box would redraw the page, which could move the button away before the press ends. The click commits instead.
const isPressable = target => target.closest(".cc-region :is(button, .cc-segments, [role=switch])");
addEventListener("mousedown", event => typedIn.size && isPressable(event.target) && event.preventDefault());

// The second click of a double click does not press a button again, nor a control that has since come under the pointer.
let clicked = null;
addEventListener("click", event => {
  const control = event.target.closest("button, a, summary, label, input[type=checkbox], input[type=radio]");
  if (event.detail < 2) clicked = control;
  else if (control && (control !== clicked || control.matches("[data-action]:not([data-repeats])"))) {
    event.preventDefault();
    event.stopImmediatePropagation();
  }
}, true);

addEventListener("click", ({target}) => {
  if (isPressable(target)) typedIn.forEach(commit);
  closeMenus(target.closest("button") ? null : target.closest(".cc-menu"));
  const button = target.closest(".cc-region button");
  if (!button) return;
  const {action, name, value} = button.dataset;
  if (action) send({action, name, value});
  else share(button);
});

addEventListener("toggle", ({target}) => {
  if (!isOurs(target) || !target.open) return;
  if (target.matches(".cc-menu")) target.lastElementChild.scrollIntoView({block: "nearest"});
  else if (target.matches("details")) refine();
}, true);

function closeMenus(except) {
  for (const menu of document.querySelectorAll(".cc-menu[open]")) {
    if (menu === except) continue;
    if (menu.contains(document.activeElement)) menu.querySelector("summary").focus();
    menu.open = false;
  }
}
