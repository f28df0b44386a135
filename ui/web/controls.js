// Controls that Python describes as markup. One with `data-name` sets that input; one with `data-action` asks for that.
const regions = new Map();  // element → its latest markup
const typedIn = new Set();

function isBusy(control) {
  const {name} = control.closest("[data-name]").dataset;
  return typedIn.has(control) || bridge.events.some(event => event.name === name) || sliderInHand()?.dataset.name === name;
}

// What Python says a control holds wins, unless the person has moved on since.
function drawRegion(region) {
  const html = regions.get(region);
  if (html !== region.drawn) morph(region, html);
  region.drawn = sliderInHand() ? null : html;  // a held slider was passed over
  for (const control of region.querySelectorAll("input, select")) {
    if (isBusy(control)) continue;
    if (control.options) control.selectedIndex = [...control.options].findIndex(option => option.defaultSelected);
    else if (["radio", "checkbox"].includes(control.type)) control.checked = control.defaultChecked;
    else if (control.value !== control.defaultValue) control.value = control.defaultValue;
  }
}

function redrawControls() {
  for (const region of regions.keys()) {
    if (region.isConnected) drawRegion(region);
    else regions.delete(region);
  }
}

function commit(control) {
  typedIn.delete(control);
  const {action = "set", name = ""} = control.closest("[data-name]").dataset;
  tell(action, name, control.type === "checkbox" ? String(control.checked) : control.value);
}

function commitAll() {
  typedIn.forEach(commit);
  commitSlider();
  tell("sync");  // which also brings in whatever was typed in one of Streamlit's own boxes
  return nextRest();
}

const isOurs = target => target.closest?.(".cc-region") && target.type !== "range";
addEventListener("input", ({target}) => isOurs(target) && target.type === "text" && typedIn.add(target));
addEventListener("change", ({target}) => isOurs(target) && (target.type !== "text" || typedIn.has(target)) && commit(target));
addEventListener("focusout", ({target}) => typedIn.has(target) && commit(target));
addEventListener("keydown", ({target, key, isComposing}) => {
  if (key === "Enter" && !isComposing && typedIn.has(target)) commit(target);
  if (key === "Escape") closeMenus();
});

// Leaving a box would run the page, which could move the button away before the press ends. The click commits instead.
const isPressable = target => target.closest(".cc-region :is(button, .cc-segments, [role=switch])");
addEventListener("mousedown", event => typedIn.size && isPressable(event.target) && event.preventDefault());

addEventListener("click", async ({target}) => {
  if (isPressable(target)) typedIn.forEach(commit);
  closeMenus(target.closest("button") ? null : target.closest(".cc-menu"));
  const button = target.closest(".cc-region button");
  if (!button || button.ariaBusy) return;
  const {action, name, value, copy, file} = button.dataset;
  if (action) return tell(action, name, value);
  button.ariaBusy = "true";
  const done = copy ? copyText(copy === "link" ? currentLink() : fileText(copy)) : saveFile(file);
  const failure = await done.then(() => "", error => error.message);
  button.ariaBusy = null;
  announce(button, failure || (copy ? "Copied" : "Saved"));
});

addEventListener("toggle", ({target}) => {
  if (target.matches(".cc-menu[open]")) target.lastElementChild.scrollIntoView({block: "nearest"});
}, true);

function closeMenus(except) {
  for (const menu of document.querySelectorAll(".cc-menu[open]")) if (menu !== except) menu.open = false;
}

function announce(button, text) {
  const status = button.closest(".cc-toolbar").querySelector("[role=status]");
  status.textContent = text;
  clearTimeout(status.timer);
  status.timer = setTimeout(() => { status.textContent = ""; }, 1500 + 60 * text.length);
}

async function currentLink() {
  await commitAll();
  return `${location.origin}${location.pathname}?${bridge.link}`;
}

async function fetchFile(suffix) {
  await commitAll();
  const response = await ask("file", {name: suffix}), name = response.headers.get("File-Name");
  if (!name) throw new Error("There is nothing to export.");
  return {name, blob: await response.blob()};
}

const fileText = async suffix => (await fetchFile(suffix)).blob.text();

async function saveFile(suffix) {
  const {name, blob} = await fetchFile(suffix), href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), {href, download: name}).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// The clipboard is claimed during the click and filled when the text comes, as Safari demands. Browsers offer that on
// localhost and HTTPS only; a team's plain-HTTP server needs the older command.
async function copyText(promised) {
  if (navigator.clipboard) {
    const blob = promised.then(text => new Blob([text], {type: "text/plain"}));
    return navigator.clipboard.write([new ClipboardItem({"text/plain": blob})]);
  }
  const box = Object.assign(document.createElement("textarea"), {value: await promised}), focused = document.activeElement;
  document.body.append(box);
  box.select();
  const isCopied = document.execCommand("copy");
  box.remove();
  focused.focus();
  if (!isCopied) throw new Error("The browser refused to copy. Try again.");
}
