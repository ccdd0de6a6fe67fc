"""A scripted Qt Quick app, made of Qt Quick Controls. Its one argument is its name."""

import functools
import sys

# PyQt gives windows and items their own classes only if QtQuick is loaded.
from PyQt6 import QtCore, QtGui, QtQml, QtQuick, sip

from staged import serve_in_qt

WINDOW = """ApplicationWindow {
    width: 480; height: 640
    property Item column: column
    ScrollView { anchors.fill: parent; Column { id: column } }
}"""

DIALOG = """Dialog {
    modal: true; anchors.centerIn: parent; closePolicy: Popup.NoAutoClose
    property Item column: column
    Column { id: column }
}"""

WIDGETS = {
    "button": "Button {}",
    "label": "Label { textFormat: Text.PlainText }",
    "field": "TextField { property string name; Accessible.name: name }",
    "password": "TextField { property string name; Accessible.name: name; echoMode: TextInput.Password }",
    "area": "TextArea { property string name; Accessible.name: name }",
    "checkbox": "CheckBox {}",
    "progress": "ProgressBar { property string name; Accessible.name: name; to: 100 }",
    "group": "Column { property string name; Accessible.name: name; Accessible.role: Accessible.Grouping }",
}


@functools.cache
def engine():
    return QtQml.QQmlEngine()


@functools.cache
def component(source):
    made = QtQml.QQmlComponent(engine())
    made.setData(f"import QtQuick; import QtQuick.Controls; {source}".encode(), QtCore.QUrl())
    if made.isError():
        raise ValueError([error.toString() for error in made.errors()])
    return made


def window(title, owner):
    top = component(DIALOG if owner else WINDOW).create()
    top.setProperty("title", title)
    if owner:
        top.setProperty("parent", owner.contentItem())
    return top, top.property("column")


def present(top):
    top.setProperty("visible", True)


def close(top):
    top.setProperty("visible", False)
    sip.delete(top)


def retitle(top, title):
    top.setProperty("title", title)


def create(kind, name, on_press):
    widget = component(WIDGETS[kind]).create()
    widget.setObjectName(name)
    if kind == "button":
        widget.clicked.connect(on_press)
    return widget


def update(widget, kind, key, value):
    if key == "label":
        widget.setProperty("text" if kind in ("button", "label", "checkbox") else "name", value)
    elif key == "value" and kind == "progress":
        widget.setProperty("value", float(value))
    elif key == "value":
        widget.setProperty("text", value)
    elif key == "hidden":
        widget.setVisible(not value)
    else:
        widget.setProperty(key, value)


def insert(parent, widget, index):
    siblings = parent.childItems()
    widget.setParent(parent)
    widget.setParentItem(parent)
    if index is not None and index < len(siblings):
        widget.stackBefore(siblings[index])


def remove(_parent, widget):
    sip.delete(widget)


serve_in_qt(sys.modules[__name__], QtCore, QtGui.QGuiApplication)
