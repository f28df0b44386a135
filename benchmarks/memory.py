"""The server's memory over 5,000 reruns of one session, each with a new scenario. Linux only.

It speaks Streamlit's protocol directly, since a browser would take four times as long to draw each one.
"""

import re
from pathlib import Path

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

from tests.browser import serve

EVERY = 500
_LINK = "model=claude-opus-5&prefix_tokens={}&calls_per_task=12&history_tokens=500&pause_share=0.1&tasks_per_day={}"


def rerun(socket, query):
    request = BackMsg()
    request.rerun_script.query_string = query
    socket.send(request.SerializeToString())
    pages = []
    while True:
        message = ForwardMsg.FromString(socket.recv(timeout=60))
        pages.append(message.delta.new_element.html.body)
        if (
            message.WhichOneof("type") == "script_finished"
            and message.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY
        ):
            return "".join(pages)


def main(reruns=5000):
    print("| Reruns | Server memory |\n|---:|---:|")
    with serve() as server, connect(server.url.replace("http", "ws") + "_stcore/stream", proxy=None) as socket:
        for number in range(1, int(reruns) + 1):
            assert f"{5000 + number:,} prefix" in rerun(socket, _LINK.format(5000 + number, 100 + number))
            if number % EVERY == 0:
                kilobytes = re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{server.pid}/status").read_text())[1]
                print(f"| {number:,} | {int(kilobytes) / 1000:.0f} MB |", flush=True)
