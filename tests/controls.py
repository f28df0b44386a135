"""Our own controls, from AppTest: the events that the script would send, and the markup that it would show."""

import itertools
import json
from html.parser import HTMLParser

_IDS = itertools.count(1)


def act(app, action, value="", name=""):
    mount = next(each for each in app.get("bidi_component") if each.proto.id.endswith("bridge_events"))
    event = {"id": next(_IDS), "action": action, "name": name, "value": value}
    states = app._tree.get_widget_states()
    trigger = states.widgets.add(id=f"$$STREAMLIT_INTERNAL_KEY_{mount.proto.id}__events")
    trigger.json_trigger_value = json.dumps([{"event": "events", "value": [event]}])
    app._run(states)
    assert not app.exception
    return app


def enter(app, **values):
    for name, value in values.items():
        act(app, "set", str(value), name)
    return app


class Controls(HTMLParser):
    """`values` and `disabled` are by input name. `text` is all the words."""

    def __init__(self, app):
        super().__init__()
        self.values, self.disabled, self.text, self._name = {}, set(), "", ""
        self.feed("".join(json.loads(each.proto.json).get("html", "") for each in app.get("bidi_component")))

    def handle_starttag(self, tag, attributes):
        found = dict(attributes)
        self._name = found.get("data-name", self._name)
        if found.get("type") == "checkbox":
            self.values[self._name] = "checked" in found
        elif found.get("type") == "text" or found.keys() & {"checked", "selected"}:
            self.values[self._name] = found["value"]
        if tag == "input" and "disabled" in found:
            self.disabled.add(self._name)

    def handle_data(self, data):
        self.text = " ".join([*self.text.split(), *data.split()])
