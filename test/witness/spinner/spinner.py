"""Runs inside a stock app. Adds the toolkit's own spinner, with a label, to the window in front, and removes it."""

import importlib

NAME = "Busy"


def nearest(widget, children_of, is_wanted):
    """The first wanted widget on screen, breadth first, so that it is part of the window's frame and not of a row."""
    queue = [widget]
    for each in queue:
        if is_wanted(each):
            return each
        queue.extend(child for child in children_of(each) if child.get_mapped())
    raise LookupError("the window has no box to put a spinner in")


def gtk(version, text):
    import gi

    gi.require_version("Gtk", f"{version}.0")
    from gi.repository import Gtk

    def children_of(widget):
        if version == 4:
            return list(widget.observe_children())
        return widget.get_children() if isinstance(widget, Gtk.Container) else []

    windows = [each for each in Gtk.Window.list_toplevels() if each.get_mapped()]
    front = next(each for each in windows if each.is_active())
    # A libadwaita dialog is drawn inside its window, and is in front of the rest of it.
    if front.find_property("visible-dialog"):
        front = front.get_property("visible-dialog") or front
    boxes = ["GtkBox"] if version == 4 else ["GtkBox", "GtkVBox", "GtkGrid"]
    parent = nearest(front, children_of, lambda each: each.__gtype__.name in boxes)

    spinner, row = Gtk.Spinner(), Gtk.Box()
    spinner.start()
    if version == 4:
        spinner.update_property([Gtk.AccessibleProperty.LABEL], [NAME])
        row.append(spinner)
        row.append(Gtk.Label(label=text))
        parent.prepend(row)
    else:
        spinner.get_accessible().set_name(NAME)
        row.add(spinner)
        row.add(Gtk.Label(label=text))
        row.show_all()
        if isinstance(parent, Gtk.Grid):
            parent.attach_next_to(row, None, Gtk.PositionType.BOTTOM, 1, 1)
        else:
            parent.add(row)
    return lambda: parent.remove(row)


def qt_widgets(version, text):
    widgets, sip = (importlib.import_module(f"PyQt{version}.{name}") for name in ("QtWidgets", "sip"))
    row = widgets.QWidget(widgets.QApplication.activeWindow(), autoFillBackground=True)
    layout = widgets.QHBoxLayout(row)
    # Qt Widgets has no spinner. A progress bar with no range stands for one.
    layout.addWidget(widgets.QProgressBar(maximum=0, accessibleName=NAME))
    layout.addWidget(widgets.QLabel(text))
    row.show()
    return lambda: sip.delete(row)


def qt_quick(text):
    from PyQt6 import QtCore, QtGui, QtQml, QtQuick, sip

    window = sip.cast(QtGui.QGuiApplication.focusWindow(), QtQuick.QQuickWindow)
    component = QtQml.QQmlComponent(QtQml.qmlEngine(window))
    source = f"""
        import QtQuick; import QtQuick.Controls
        Row {{ z: 1e7; BusyIndicator {{ Accessible.name: "{NAME}" }} Label {{ text: "{text}" }} }}"""
    component.setData(source.encode(), QtCore.QUrl())
    row = component.create()
    if row is None:
        raise RuntimeError([error.toString() for error in component.errors()])
    row.setParentItem(window.contentItem())
    return lambda: sip.delete(row)


def show(toolkit, text):
    global remove
    remove = {
        "GTK 3": lambda: gtk(3, text),
        "GTK 4": lambda: gtk(4, text),
        "Qt 5": lambda: qt_widgets(5, text),
        "Qt 6": lambda: qt_widgets(6, text),
        "Qt Quick": lambda: qt_quick(text),
    }[toolkit]()
