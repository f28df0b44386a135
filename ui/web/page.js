// Mends three habits of Streamlit's page, and is the entry of the component.

// One gesture makes at most one entry in the history. Streamlit would add one for each change of address, even for
// spelling out the link that was just opened, and Back would then seem dead.
let mayPush = false;
const pushState = history.pushState.bind(history);
history.pushState = (...entry) => {
  if (mayPush) pushState(...entry);
  else history.replaceState(...entry);
  mayPush = false;
};
for (const type of ["pointerdown", "keydown", "change"]) {
  addEventListener(type, ({repeat}) => { mayPush ||= !repeat; }, true);
}
addEventListener("popstate", () => {
  mayPush = false;
  tell("open", "", location.search);
});

// The second click of a double click is not meant for a control that has since moved under the pointer.
let clicked = {};
addEventListener("click", event => {
  const control = event.target.closest("button, a, summary, label, input[type=checkbox], input[type=radio]");
  if (event.detail < 2) clicked = {control, label: control?.textContent};
  else if (control && (control !== clicked.control || control.textContent !== clicked.label)) {
    event.preventDefault();
    event.stopImmediatePropagation();
  }
}, true);

// The way to the sidebar is a bare arrow. style.css writes its name beside it.
const nameSidebarButton = () => document.querySelector("[data-testid=stExpandSidebarButton]")?.setAttribute("aria-label", "Inputs");
addEventListener("focusin", nameSidebarButton);

bridge.onRun = () => {
  afterRun();
  nameSidebarButton();
  loadVega();
  // The first run leaves the address alone, as this script may not be there yet to keep it out of the history.
  if (!bridge.lastId) history.replaceState(history.state, "", `?${bridge.link}`);
};

// Every mount shares this module. `role` says whether it begins a run, ends one, or is a region of controls.
export default function ({data, parentElement, setTriggerValue}) {
  if (data.role === "events") {
    bridge.send = events => setTriggerValue("events", events);
  } else if (data.role === "end") {
    receive(data);
  } else {
    const region = parentElement.querySelector(".cc-region") ?? parentElement.appendChild(document.createElement("div"));
    region.className = "cc-region";
    regions.set(region, data.html);
    drawRegion(region);
  }
}
