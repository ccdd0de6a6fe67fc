"""The part of a scripted app that every toolkit shares: one JSON command a line in, one reply a line out."""

import json
import os
import sys
import time
import traceback


def now():
    """CLOCK_MONOTONIC in milliseconds, the clock of Node's process.hrtime."""
    return time.monotonic_ns() / 1e6


def reply(answer):
    print(json.dumps(answer), flush=True)


def reader(on_request):
    """The function for a main loop to call whenever stdin is readable. The app ends with its input."""
    unread = b""

    def on_input(*_):
        nonlocal unread
        chunk = os.read(0, 1 << 20)
        if not chunk:
            os._exit(0)
        *lines, unread = (unread + chunk).split(b"\n")
        for line in lines:
            on_request(json.loads(line))
        return True

    return on_input


def serve_in_glib(on_request):
    from gi.repository import GLib

    GLib.io_add_watch(0, GLib.PRIORITY_DEFAULT, GLib.IO_IN | GLib.IO_HUP, reader(on_request))
    GLib.MainLoop().run()


def serve_in_qt(toolkit, core, application_class):
    name = sys.argv[1]
    application = application_class([name, "-name", name])
    application.setApplicationName(name)
    application.setQuitOnLastWindowClosed(False)
    notifier = core.QSocketNotifier(0, core.QSocketNotifier.Type.Read)
    notifier.activated.connect(reader(StagedApp(toolkit).answer))
    application.exec()


class StagedApp:
    """Carries out commands through `toolkit`, a module of widget primitives. Each runs in one turn of the main loop."""

    def __init__(self, toolkit):
        self.toolkit = toolkit
        self.windows = {}
        self.widgets = {}
        self.specs = {}
        self.parents = {}
        self.children = {}
        self.pressed = []

    def open(self, spec, owner=None):
        window, content = self.toolkit.window(spec["title"], self.windows[owner] if owner else None)
        self.windows[spec["id"]] = window
        self.widgets[spec["id"]] = content
        self.children[spec["id"]] = []
        for child in spec["widgets"]:
            self.add(spec["id"], child)
        self.toolkit.present(window)

    def openDialog(self, owner, spec):
        self.open(spec, owner)

    def close(self, name):
        self.toolkit.close(self.windows.pop(name))
        self.forget(name)

    def retitle(self, name, title):
        self.toolkit.retitle(self.windows[name], title)

    def add(self, parent, spec, index=None):
        name = spec["id"]
        if name in self.widgets:
            raise ValueError(f"there is already a widget {name}")
        siblings = self.children[parent]
        self.widgets[name] = self.toolkit.create(spec["kind"], name, lambda *_: self.pressed.append(name))
        self.specs[name] = {"id": name, "kind": spec["kind"]}
        self.parents[name] = parent
        self.children[name] = []
        self.set(name, {key: value for key, value in spec.items() if key not in ("id", "kind", "children")})
        for child in spec.get("children", []):
            self.add(name, child)
        self.toolkit.insert(self.widgets[parent], self.widgets[name], index)
        siblings.insert(len(siblings) if index is None else index, name)

    def remove(self, name):
        parent = self.parents[name]
        self.toolkit.remove(self.widgets[parent], self.widgets[name])
        self.children[parent].remove(name)
        self.forget(name)

    def set(self, name, change):
        for key, value in change.items():
            self.toolkit.update(self.widgets[name], self.specs[name]["kind"], key, value)
        self.specs[name].update(change)

    def rebuild(self, name, index=None):
        parent, spec = self.parents[name], self.describe(name)
        index = self.children[parent].index(name) if index is None else index
        self.remove(name)
        self.add(parent, spec, min(index, len(self.children[parent])))

    def presses(self):
        return self.pressed

    def describe(self, name):
        return {**self.specs[name], "children": [self.describe(child) for child in self.children[name]]}

    def forget(self, name):
        for child in self.children.pop(name):
            self.forget(child)
        for table in (self.widgets, self.specs, self.parents):
            table.pop(name, None)

    def answer(self, request):
        at = now()
        try:
            value = getattr(self, request["command"])(*request["args"])
            reply({"id": request["id"], "at": at, "doneAt": now(), "value": value})
        except Exception:
            reply({"id": request["id"], "error": traceback.format_exc()})
