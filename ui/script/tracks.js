// Paints the tracks of the sliders on show, one at a time, once the page is at rest.
import {Unreachable, ask} from "./transport.js";

const REST_MS = 400, RETRY_MS = 5000;
const pending = () => [...document.querySelectorAll(".cc-slider:not(.off) .cc-track.pending")].filter(track => track.checkVisibility());

export function markTracks(link) {
  for (const track of document.querySelectorAll(".cc-track")) track.classList.toggle("pending", track.pricedFor !== link);
}

export async function paintTracks({page, link}, signal, afterMs = REST_MS) {
  markTracks(link);
  await new Promise(resolve => setTimeout(resolve, afterMs));
  while (!signal.aborted && pending().length) {
    const track = pending().find(each => each.closest(".cc-control").matches(":hover, :focus-within")) ?? pending()[0];
    try {
      track.innerHTML = await ask({ask: "track", page, link, name: track.parentNode.dataset.name}, signal);
    } catch (error) {
      if (error instanceof Unreachable) return paintTracks({page, link}, signal, RETRY_MS);
      return;  // the tracks stay faint, and the next answer starts them again
    }
    track.pricedFor = link;
    track.classList.remove("pending");
  }
}
