"""An app that logs the input it receives. Its one argument is its toolkit."""

import importlib
import os
import sys

sys.path.append(os.path.join(os.path.dirname(__file__), "../../support/apps"))
from staged import now, reply


class LoggingApp:
    """`toolkit` builds the widgets, and calls `log` whenever one of them gets input."""

    def __init__(self, toolkit):
        self.toolkit = toolkit
        self.events = []
        self.is_resetting = False

    def log(self, widget, kind, text):
        if not self.is_resetting:
            self.events.append({"widget": widget, "kind": kind, "text": text, "at": now()})

    def open(self, layout):
        self.toolkit.build(layout, self.log)

    def relabel(self, widget, label):
        self.toolkit.relabel(widget, label)

    def focus(self, widget):
        self.toolkit.focus(widget)

    def present(self):
        self.toolkit.present()

    def reset(self):
        self.is_resetting = True
        self.toolkit.reset()
        self.is_resetting = False

    def drain(self):
        events, self.events = self.events, []
        return [{**event, "ago": now() - event["at"]} for event in events]

    def answer(self, request):
        at = now()
        value = getattr(self, request["command"])(*request["args"])
        reply({"id": request["id"], "at": at, "doneAt": now(), "value": value})


toolkit = importlib.import_module(f"{sys.argv[1]}_widgets")
toolkit.serve(LoggingApp(toolkit).answer)
