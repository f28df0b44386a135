// Brings markup up to date in place, so that focus, typing and open folds survive a run.
const BROWSER_ATTRIBUTES = new Set(["open", "aria-busy"]);

function morph(target, html) {
  const wanted = document.createElement("template");
  wanted.innerHTML = html;
  morphChildren(target, wanted.content);
}

const identity = node => node.nodeName + (node.dataset?.key ?? "");

function morphChildren(target, wanted) {
  let next = target.firstChild;
  const keys = new Set([...wanted.childNodes].map(identity));
  for (const node of [...wanted.childNodes]) {
    while (next && !keys.has(identity(next))) next = removed(next);
    if (next && identity(next) === identity(node)) {
      morphNode(next, node);
      next = next.nextSibling;
    } else {
      target.insertBefore(node, next);
    }
  }
  while (next) next = removed(next);
}

function removed(node) {
  const next = node.nextSibling;
  node.remove();
  return next;
}

function morphNode(node, wanted) {
  if (node.isEqualNode(wanted) || node.hasAttribute?.("data-filled-later")) return;
  if (node === sliderInHand()) return;  // it keeps its stops until it rests
  if (node.nodeType !== Node.ELEMENT_NODE) {
    node.nodeValue = wanted.nodeValue;
    return;
  }
  for (const name of node.getAttributeNames()) {
    if (!wanted.hasAttribute(name) && !BROWSER_ATTRIBUTES.has(name)) node.removeAttribute(name);
  }
  for (const {name, value} of wanted.attributes) {
    if (node.getAttribute(name) !== value && !BROWSER_ATTRIBUTES.has(name)) node.setAttribute(name, value);
  }
  morphChildren(node, wanted);
}
