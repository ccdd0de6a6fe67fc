"""The part of a scripted app that every toolkit shares: one JSON command a line in, one reply a line out."""

import json
import os
import time
import traceback


def now():
    """CLOCK_MONOTONIC in milliseconds, the clock of Node's process.hrtime."""
    return time.monotonic_ns() / 1e6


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
        self.unread = b""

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

    def on_input(self, *_):
        chunk = os.read(0, 1 << 20)
        if not chunk:
            os._exit(0)
        *lines, self.unread = (self.unread + chunk).split(b"\n")
        for line in lines:
            print(json.dumps(self.answer(json.loads(line))), flush=True)
        return True

    def answer(self, request):
        at = now()
        try:
            value = getattr(self, request["command"])(*request["args"])
            return {"id": request["id"], "at": at, "doneAt": now(), "value": value}
        except Exception:
            return {"id": request["id"], "error": traceback.format_exc()}
