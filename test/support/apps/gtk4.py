"""A scripted GTK 4 app. Its one argument is its name."""

import os
import sys

import gi

gi.require_version("Gtk", "4.0")
from gi.repository import GLib

# GTK takes the name when it is imported.
GLib.set_prgname(sys.argv[1])
GLib.set_application_name(sys.argv[1])
from gi.repository import Gtk

from staged import StagedApp, serve_in_glib

VERSION = f"{Gtk.get_major_version()}.{Gtk.get_minor_version()}"
if os.environ.get("EXPECTED_GTK", VERSION) != VERSION:
    sys.exit(f"This is GTK {VERSION}, and not {os.environ['EXPECTED_GTK']}")


def column(**properties):
    return Gtk.Box(orientation=Gtk.Orientation.VERTICAL, **properties)


def window(title, owner):
    content = column()
    if owner:
        top = Gtk.Dialog(title=title, transient_for=owner, modal=True)
        top.get_content_area().append(content)
    else:
        top = Gtk.Window(title=title, default_width=480, default_height=640, child=Gtk.ScrolledWindow(child=content))
    return top, content


def present(top):
    top.present()


def close(top):
    top.destroy()


def retitle(top, title):
    top.set_title(title)


def create(kind, _name, on_press):
    widget = {
        "button": Gtk.Button,
        "label": Gtk.Label,
        "field": Gtk.Entry,
        "password": Gtk.PasswordEntry,
        "area": lambda: Gtk.TextView(height_request=40),
        "checkbox": Gtk.CheckButton,
        "progress": Gtk.ProgressBar,
        "group": lambda: column(accessible_role=Gtk.AccessibleRole.GROUP),
    }[kind]()
    if kind == "button":
        widget.connect("clicked", on_press)
    return widget


def update(widget, kind, key, value):
    if key == "label" and kind in ("button", "label", "checkbox"):
        widget.set_label(value)
    elif key == "label":
        widget.update_property([Gtk.AccessibleProperty.LABEL], [value])
    elif key == "value" and kind == "progress":
        widget.set_fraction(float(value) / 100)
    elif key == "value":
        (widget.get_buffer() if kind == "area" else widget).set_property("text", value)
    elif key == "hidden":
        widget.set_visible(not value)
    else:
        widget.set_property({"enabled": "sensitive", "checked": "active"}[key], value)


def insert(parent, widget, index):
    if index is None:
        parent.append(widget)
        return
    previous = None
    for _ in range(index):
        previous = previous.get_next_sibling() if previous else parent.get_first_child()
    parent.insert_child_after(widget, previous)


def remove(parent, widget):
    parent.remove(widget)


if __name__ == "__main__":
    serve_in_glib(StagedApp(sys.modules[__name__]).answer)
