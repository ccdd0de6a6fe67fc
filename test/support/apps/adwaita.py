"""A scripted libadwaita app: GTK 4's, with libadwaita's windows, rows and alert dialogs. Its one argument is its name."""

import sys

import gi

import gtk4

gi.require_version("Adw", "1")
from gi.repository import Adw, Gtk

from staged import StagedApp, serve_in_glib


class BoxedRow(Gtk.ListBox):
    """libadwaita's rows have to be in a list box. Each gets its own, so that it can stand among other widgets."""

    def __init__(self, row):
        super().__init__(selection_mode=Gtk.SelectionMode.NONE, css_classes=["boxed-list"])
        self.row = row
        row.set_use_markup(False)
        self.append(row)


class AlertContent(Gtk.Box):
    """What an alert dialog shows between its body and its responses. Labels become the one, and buttons the others."""

    def __init__(self, dialog):
        super().__init__(orientation=Gtk.Orientation.VERTICAL)
        self.dialog = dialog
        dialog.set_extra_child(self)

    def add_response(self, button):
        response = str(id(button))
        self.dialog.add_response(response, button.get_label())
        self.dialog.set_response_enabled(response, button.get_sensitive())
        self.dialog.connect(f"response::{response}", lambda *_: button.emit("clicked"))


def window(title, owner):
    if owner:
        dialog = Adw.AlertDialog(heading=title)
        dialog.owner = owner
        return dialog, AlertContent(dialog)
    content = gtk4.column()
    view = Adw.ToolbarView(content=Gtk.ScrolledWindow(child=Adw.Clamp(child=content)))
    view.add_top_bar(Adw.HeaderBar())
    return Adw.Window(title=title, default_width=480, default_height=640, content=view), content


def present(top):
    if isinstance(top, Adw.AlertDialog):
        top.present(top.owner)
    else:
        top.present()


def close(top):
    if not isinstance(top, Adw.AlertDialog):
        top.destroy()
    # A response has closed it already.
    elif top.get_root():
        top.force_close()


def retitle(top, title):
    top.set_property("heading" if isinstance(top, Adw.AlertDialog) else "title", title)


def create(kind, name, on_press):
    row = {"label": Adw.ActionRow, "field": Adw.EntryRow, "password": Adw.PasswordEntryRow}.get(kind)
    return BoxedRow(row()) if row else gtk4.create(kind, name, on_press)


def update(widget, kind, key, value):
    if isinstance(widget, BoxedRow) and key in ("label", "value"):
        widget.row.set_property({"label": "title", "value": "text"}[key], value)
    else:
        gtk4.update(widget, kind, key, value)


def insert(parent, widget, index):
    if isinstance(parent, AlertContent) and isinstance(widget, Gtk.Button):
        parent.add_response(widget)
    elif isinstance(parent, AlertContent) and isinstance(getattr(widget, "row", None), Adw.ActionRow):
        parent.dialog.set_body(widget.row.get_title())
    else:
        gtk4.insert(parent, widget, index)


remove = gtk4.remove

Adw.init()
serve_in_glib(StagedApp(sys.modules[__name__]).answer)
