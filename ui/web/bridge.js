// The line to Python. An event changes the workspace, and is sent until Python has taken it, so none is lost to a slow
// link or a restart. A question asks for something that can wait, and is answered without running the page again.
const RETRY_MS = 1500;
const bridge = {
  events: [], lastId: 0, questions: [], asked: null, sentAt: 0, link: "", waiting: [],
  sendEvents: null, sendQuestion: null, onRun: () => {},
};
const app = () => document.querySelector("[data-testid=stApp]").dataset;
const isConnected = () => app().testConnectionState === "CONNECTED";

// Ids come from the clock, so that they go on rising when a reloaded tab meets its old session.
const nextId = () => bridge.lastId = Math.max(bridge.lastId + 1, Date.now());

function tell(action, name = "", value = "") {
  bridge.events.push({id: nextId(), action, name, value});
  flush();
}

// Resolves once Python has run the page on everything that was entered.
function settled() {
  tell("sync");
  return new Promise(resolve => bridge.waiting.push(resolve));
}

function ask(topic, details = {}) {
  return new Promise(resolve => {
    bridge.questions.push({question: {id: nextId(), topic, ...details}, resolve});
    if (!bridge.asked && !bridge.events.length) flush();
  });
}

function flush() {
  bridge.sentAt = performance.now();
  if (!isConnected()) return;
  if (bridge.events.length) bridge.sendEvents?.(bridge.events);
  else if (bridge.sendQuestion && (bridge.asked = bridge.questions[0])) bridge.sendQuestion(bridge.asked.question);
}

function receive({run, taken, link, answer}) {
  bridge.link = link;
  bridge.events = bridge.events.filter(({id}) => id > taken);
  if (answer && answer.id === bridge.questions[0]?.question.id) {
    bridge.asked = null;
    bridge.questions.shift().resolve(answer.value);
  }
  if (run !== bridge.run) {
    bridge.run = run;
    bridge.asked = null;  // a run of the page cuts an answer short
    bridge.onRun();
  }
  if (bridge.events.length) return;
  for (const resolve of bridge.waiting.splice(0)) resolve();
  if (!bridge.asked) flush();
}

setInterval(() => {
  const isIdle = app().testScriptState === "notRunning" && performance.now() - bridge.sentAt > RETRY_MS;
  if (isIdle && !bridge.events.length && bridge.asked) tell("sync");  // the session that was asked may be gone
  else if (isIdle) flush();
}, RETRY_MS / 3);

// A new session knows no widget until it has run once, and would ignore the first click.
new MutationObserver(() => isConnected() && tell("sync"))
  .observe(document.querySelector("[data-testid=stApp]"), {attributeFilter: ["data-test-connection-state"]});
