"""Gives headless GNOME Shell a keyboard, without which no window is ever active.

It leaves the overview that the shell starts in, prints "ready", and then presses each chord, such as Super_L+h, that
is written to the pipe ~/keyboard.
"""

import os
import time

import gi

gi.require_version("Gdk", "4.0")
from gi.repository import Gdk, Gio, GLib

bus = Gio.bus_get_sync(Gio.BusType.SESSION)
MUTTER = "org.gnome.Mutter.RemoteDesktop"


def call(name, path, interface, method, arguments=None):
    return bus.call_sync(name, path, interface, method, arguments, None, 0, 60_000).unpack()


def overview(method, signature, *value):
    arguments = GLib.Variant(signature, ("org.gnome.Shell", "OverviewActive", *value))
    return call("org.gnome.Shell", "/org/gnome/Shell", "org.freedesktop.DBus.Properties", method, arguments)


def press(chord):
    keys = [Gdk.keyval_from_name(name) for name in chord.split("+")]
    for key, is_down in [(key, True) for key in keys] + [(key, False) for key in reversed(keys)]:
        call(MUTTER, session, f"{MUTTER}.Session", "NotifyKeyboardKeysym", GLib.Variant("(ub)", (key, is_down)))


# The shell says when it has finished starting only in its log.
while "GNOME Shell started" not in open(os.path.expanduser("~/compositor.log")).read():
    time.sleep(0.05)

(session,) = call(MUTTER, "/org/gnome/Mutter/RemoteDesktop", MUTTER, "CreateSession")
call(MUTTER, session, f"{MUTTER}.Session", "Start")
press("Shift_L")
while overview("Get", "(ss)")[0]:
    overview("Set", "(ssv)", GLib.Variant("b", False))
    time.sleep(0.05)

pipe = os.path.expanduser("~/keyboard")
os.mkfifo(pipe)
chords = os.fdopen(os.open(pipe, os.O_RDWR))
print("ready", flush=True)
for line in chords:
    press(line.strip())
