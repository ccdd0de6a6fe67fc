"""Measures floors with bare D-Bus calls, and CPU with the kernel's clocks. It shares no code with any contender.

Its one argument is the accessibility bus's address. It takes one JSON command a line, as the scripted apps do.
"""

import json
import sys
import time

from gi.repository import Gio, GLib

REGISTRY = "org.a11y.atspi.Registry"
ROOT = "/org/a11y/atspi/accessible/root"
EVENT = "object:children-changed"
PUSH_BUTTON = 43
MATCH_ALL, MATCH_ANY, CANONICAL_ORDER = 1, 2, 1

flags = Gio.DBusConnectionFlags.AUTHENTICATION_CLIENT | Gio.DBusConnectionFlags.MESSAGE_BUS_CONNECTION
bus = Gio.DBusConnection.new_for_address_sync(sys.argv[1], flags, None, None)
heard = []


def now():
    return time.monotonic_ns() / 1e6


def call(name, path, method, signature=None, *args):
    interface, member = method.rsplit(".", 1)
    body = GLib.Variant(signature, args) if signature else None
    return bus.call_sync(name, path, interface, member, body, None, 0, 120_000, None)


def ask_bus(member, argument):
    return call("org.freedesktop.DBus", "/org/freedesktop/DBus", f"org.freedesktop.DBus.{member}", "(s)", argument)


def name_of(pid):
    apps = call(REGISTRY, ROOT, "org.a11y.atspi.Accessible.GetChildren")[0]
    return next(name for name, _ in apps if ask_bus("GetConnectionUnixProcessID", name)[0] == pid)


def note_event(_bus, message, is_incoming):
    if is_incoming and message.get_member() == "ChildrenChanged":
        heard.append(now())
    return message


class Commands:
    rule = "type='signal',member='ChildrenChanged'"

    def listen(self):
        self.filter = bus.add_filter(note_event)
        ask_bus("AddMatch", self.rule)
        call(REGISTRY, "/org/a11y/atspi/registry", f"{REGISTRY}.RegisterEvent", "(sass)", EVENT, [], "")

    def stopListening(self):
        call(REGISTRY, "/org/a11y/atspi/registry", f"{REGISTRY}.DeregisterEvent", "(s)", EVENT)
        ask_bus("RemoveMatch", self.rule)
        bus.remove_filter(self.filter)

    def firstEventAfter(self, moment):
        return next((at for at in heard if at >= moment), None)

    def roundTrip(self, pid):
        name = name_of(pid)
        began = now()
        call(name, ROOT, "org.a11y.atspi.Accessible.GetRole")
        return now() - began

    def search(self, pid, only_buttons):
        """Has a browser search its own tree, in one call."""
        name = name_of(pid)
        roles = [0, 1 << (PUSH_BUTTON - 32), 0, 0] if only_buttons else []
        rule = ([], MATCH_ALL, {}, MATCH_ALL, roles, MATCH_ANY if roles else MATCH_ALL, [], MATCH_ALL, False)
        method, signature = "org.a11y.atspi.Collection.GetMatches", "((aiia{ss}iaiiasib)uib)"
        began = now()
        found = call(name, ROOT, method, signature, rule, CANONICAL_ORDER, 0, True)
        return {"ms": now() - began, "count": found.get_child_value(0).n_children()}

    def cpu(self, pids):
        """Milliseconds by pid, with threads that have ended. /proc counts those only in ticks of 10 ms."""
        used = {}
        for pid in pids:
            try:
                # The id that clock_getcpuclockid(3) gives on Linux.
                used[pid] = time.clock_gettime_ns(~pid << 3 | 2) / 1e6
            except OSError:
                pass
        return used


commands = Commands()
for line in sys.stdin:
    request = json.loads(line)
    try:
        reply = {"value": getattr(commands, request["command"])(*request["args"])}
    except Exception as error:
        reply = {"error": f"{request['command']}: {error!r}"}
    print(json.dumps({"id": request["id"], **reply}), flush=True)
