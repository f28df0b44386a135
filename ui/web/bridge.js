// The line to Python. An event changes the workspace, and is sent until Python has taken it, so none is lost to a slow
// link or a restart. A question asks for something that can wait, and is answered without running the page again.
const RETRY_MS = 1500;
const bridge = {events: [], lastId: 0, sentAt: 0, link: "", desk: "", bases: {}, waiting: [], send: null, onRun: () => {}};
const app = document.querySelector("[data-testid=stApp]");
const isConnected = () => app.dataset.testConnectionState === "CONNECTED";
const isRunning = () => app.dataset.testScriptState !== "notRunning";

function tell(action, name = "", value = "") {
  // Ids come from the clock, so that they go on rising when a reloaded tab meets its old session.
  bridge.lastId = Math.max(bridge.lastId + 1, Date.now());
  bridge.events.push({id: bridge.lastId, action, name, value});
  flush();
}

function flush() {
  bridge.sentAt = performance.now();
  if (isConnected() && bridge.events.length) bridge.send?.(bridge.events);
}

// Resolves when a run of the page ends with no event left over.
const nextRest = () => new Promise(resolve => bridge.waiting.push(resolve));

function receive({taken, link, desk, bases}) {
  Object.assign(bridge, {link, desk, bases, events: bridge.events.filter(({id}) => id > taken)});
  bridge.onRun();
  if (!bridge.events.length) for (const resolve of bridge.waiting.splice(0)) resolve();
}

// It waits for events that bear on the answer. A slider's own moves have no bearing on its frames.
async function ask(topic, details) {
  const bears = ({action, name}) => topic !== "frames" || action !== "slide" || name !== details.name;
  for (;;) {
    if (bridge.events.some(bears) || !bridge.desk) await nextRest();
    const {desk} = bridge, body = JSON.stringify({desk, topic, ...details});
    const response = await fetch("cachecost-answer", {method: "POST", body});
    if (!response.ok) throw new Error(await response.text() || `The server answered ${response.status}.`);
    if (response.status !== 204) return response;
    if (desk !== bridge.desk) continue;
    if (!isRunning() && !bridge.events.length) tell("sync");  // the session is gone
    await nextRest();
  }
}

setInterval(() => !isRunning() && performance.now() - bridge.sentAt > RETRY_MS && flush(), RETRY_MS / 3);

// A new session knows no widget until it has run once, and would ignore the first click.
new MutationObserver(() => isConnected() && tell("sync")).observe(app, {attributeFilter: ["data-test-connection-state"]});
