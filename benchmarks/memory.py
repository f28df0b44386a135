"""The server's memory over 5,000 reruns of one session, each with a new scenario. Linux only.

It speaks Streamlit's protocol directly, since a browser would take four times as long to draw each one.
"""

import json
import re
from pathlib import Path

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

from tests.browser import serve

EVERY = 500
_LINK = "model=claude-opus-5&prefix_tokens={}&calls_per_task=12&history_tokens=500&pause_share=0.1&tasks_per_day={}"


def rerun(socket, events_id="", number=0):
    """Opens a scenario as the page's script does on Back. Gives the page's markup, and the id that events go to."""
    request = BackMsg()
    if events_id:
        event = {"id": number, "action": "open", "value": _LINK.format(5000 + number, 100 + number)}
        trigger = request.rerun_script.widget_states.widgets.add(id=f"$$STREAMLIT_INTERNAL_KEY_{events_id}__events")
        trigger.json_trigger_value = json.dumps([{"event": "events", "value": [event]}])
    else:
        request.rerun_script.SetInParent()
    socket.send(request.SerializeToString())
    pages = []
    while True:
        message = ForwardMsg.FromString(socket.recv(timeout=60))
        pages.append(message.delta.new_element.html.body)
        if (component := message.delta.new_element.bidi_component.id).endswith("bridge_events"):
            events_id = component
        if (
            message.WhichOneof("type") == "script_finished"
            and message.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY
        ):
            return "".join(pages), events_id


def main(reruns=5000):
    print("| Reruns | Server memory |\n|---:|---:|")
    with serve() as server, connect(server.url.replace("http", "ws") + "_stcore/stream", proxy=None) as socket:
        _, events_id = rerun(socket)
        for number in range(1, int(reruns) + 1):
            assert f"{5000 + number:,} stable prefix" in rerun(socket, events_id, number)[0]
            if number % EVERY == 0:
                kilobytes = re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{server.pid}/status").read_text())[1]
                print(f"| {number:,} | {int(kilobytes) / 1000:.0f} MB |", flush=True)
