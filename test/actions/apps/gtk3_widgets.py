"""The logging app's widgets in GTK 3."""

import gi

gi.require_versions({"Gtk": "3.0", "GdkX11": "3.0"})
from gi.repository import GdkX11, Gtk
from staged import serve_in_glib as serve

window = Gtk.Window()
rows = Gtk.TreeView(model=Gtk.ListStore(str), headers_visible=False, enable_search=False)
widgets = {}


def build(layout, log):
    column = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
    for name, kind in layout["widgets"].items():
        if kind in ("button", "check_box"):
            widget = (Gtk.Button if kind == "button" else Gtk.CheckButton)(label=name)
            widget.connect("clicked", lambda widget, name=name: log(name, "pressed", widget.get_label()))
        else:
            widget = Gtk.Entry(visibility=kind != "password_field")
            widget.get_accessible().set_name(name)
            widget.connect("changed", lambda widget, name=name: log(name, "edited", widget.get_text()))
        widgets[name] = widget
        column.add(widget)

    def log_selected(kind):
        """A file chooser opens the row that is selected, whichever was activated, and so does this."""
        model, row = rows.get_selection().get_selected()
        if row is not None:
            log(model[row][0], kind, model[row][0])

    rows.append_column(Gtk.TreeViewColumn("Name", Gtk.CellRendererText(), text=0))
    for name in layout["rows"]:
        rows.get_model().append([name])
    rows.get_selection().connect("changed", lambda *_: log_selected("selected"))
    rows.connect("row-activated", lambda *_: log_selected("pressed"))
    if layout["rows"]:
        column.add(rows)
    window.set_title(layout["title"])
    window.move(*layout["corner"])
    window.add(column)
    window.show_all()


def relabel(name, label):
    widgets[name].set_label(label)


def focus(name):
    widgets[name].grab_focus()


def present():
    window.present_with_time(GdkX11.x11_get_server_time(window.get_window()))


def reset():
    rows.get_selection().unselect_all()
    for widget in widgets.values():
        if isinstance(widget, Gtk.Entry):
            widget.set_text("-")
