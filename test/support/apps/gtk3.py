"""A scripted GTK 3 app. Its one argument is its name."""

import sys

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import GLib

# GTK takes the name when it is imported.
GLib.set_prgname(sys.argv[1])
from gi.repository import Gtk

from staged import StagedApp, serve_in_glib


def column():
    return Gtk.Box(orientation=Gtk.Orientation.VERTICAL, visible=True)


def window(title, owner):
    content = column()
    if owner:
        top = Gtk.Dialog(title=title, transient_for=owner, modal=True)
        top.get_content_area().add(content)
    else:
        top = Gtk.Window(title=title, default_width=480, default_height=640)
        scroller = Gtk.ScrolledWindow(visible=True)
        scroller.add(content)
        top.add(scroller)
    return top, content


def present(top):
    top.show()


def close(top):
    top.destroy()


def retitle(top, title):
    top.set_title(title)


def create(kind, name, on_press):
    widget = {
        "button": Gtk.Button,
        "label": Gtk.Label,
        "field": Gtk.Entry,
        "password": lambda: Gtk.Entry(visibility=False),
        "area": lambda: Gtk.TextView(height_request=40),
        "checkbox": Gtk.CheckButton,
        "progress": Gtk.ProgressBar,
        "group": column,
    }[kind]()
    widget.get_accessible().set_accessible_id(name)
    if kind == "button":
        widget.connect("clicked", on_press)
    widget.show()
    return widget


def update(widget, kind, key, value):
    if key == "label" and kind in ("button", "label", "checkbox"):
        widget.set_label(value)
    elif key == "label":
        widget.get_accessible().set_name(value)
    elif key == "value" and kind == "progress":
        widget.set_fraction(float(value) / 100)
    elif key == "value":
        (widget.get_buffer() if kind == "area" else widget).set_text(value)
    elif key == "hidden":
        widget.set_visible(not value)
    else:
        widget.set_property({"enabled": "sensitive", "checked": "active"}[key], value)


def insert(parent, widget, index):
    parent.add(widget)
    if index is not None:
        parent.reorder_child(widget, index)


def remove(_parent, widget):
    widget.destroy()


serve_in_glib(StagedApp(sys.modules[__name__]).answer)
