"""The logging app's widgets in GTK 4."""

import gi

gi.require_version("Gtk", "4.0")
from gi.repository import Gtk
from staged import serve_in_glib as serve

Gtk.init()
window = Gtk.Window(default_width=320)
rows = Gtk.ListBox(activate_on_single_click=False)
widgets = {}


def named(widget, name):
    widget.update_property([Gtk.AccessibleProperty.LABEL], [name])
    return widget


def build(layout, log):
    column = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
    for name, kind in layout["widgets"].items():
        if kind in ("button", "check_box"):
            widget = (Gtk.Button if kind == "button" else Gtk.CheckButton)(label=name)
            signal = "clicked" if kind == "button" else "toggled"
            widget.connect(signal, lambda widget, name=name: log(name, "pressed", widget.get_label()))
        else:
            widget = named(Gtk.PasswordEntry() if kind == "password_field" else Gtk.Entry(), name)
            widget.connect("changed", lambda widget, name=name: log(name, "edited", widget.get_text()))
        widgets[name] = widget
        column.append(widget)

    def log_row(row, kind):
        if row is not None:
            log(row.get_child().get_label(), kind, row.get_child().get_label())

    for name in layout["rows"]:
        rows.append(named(Gtk.ListBoxRow(child=Gtk.Label(label=name)), name))
    rows.connect("row-selected", lambda _, row: log_row(row, "selected"))
    rows.connect("row-activated", lambda _, row: log_row(row, "pressed"))
    column.append(rows)
    window.set_title(layout["title"])
    window.set_child(column)
    window.present()


def relabel(name, label):
    widgets[name].set_label(label)


def focus(name):
    widgets[name].grab_focus()


def reset():
    rows.unselect_all()
    for widget in widgets.values():
        if isinstance(widget, Gtk.Editable):
            widget.set_text("-")
