"""The logging app's widgets in Qt 6."""

import sys

from PyQt6 import QtCore, QtWidgets
from staged import reader

application = QtWidgets.QApplication(sys.argv)
window = QtWidgets.QWidget()
rows = QtWidgets.QListWidget()
widgets = {}


def serve(on_request):
    notifier = QtCore.QSocketNotifier(0, QtCore.QSocketNotifier.Type.Read)
    notifier.activated.connect(reader(on_request))
    application.exec()


def build(layout, log):
    column = QtWidgets.QVBoxLayout(window)
    for name, kind in layout["widgets"].items():
        if kind in ("button", "check_box"):
            widget = (QtWidgets.QPushButton if kind == "button" else QtWidgets.QCheckBox)(name)
            signal = widget.clicked if kind == "button" else widget.toggled
            signal.connect(lambda _, name=name: log(name, "pressed", widgets[name].text()))
        else:
            widget = QtWidgets.QLineEdit(accessibleName=name)
            if kind == "password_field":
                widget.setEchoMode(QtWidgets.QLineEdit.EchoMode.Password)
            widget.textChanged.connect(lambda text, name=name: log(name, "edited", text))
        widgets[name] = widget
        column.addWidget(widget)

    rows.addItems(layout["rows"])
    rows.itemSelectionChanged.connect(lambda: [log(row.text(), "selected", row.text()) for row in rows.selectedItems()])
    rows.itemActivated.connect(lambda row: log(row.text(), "pressed", row.text()))
    column.addWidget(rows)
    window.setWindowTitle(layout["title"])
    window.move(*layout["corner"])
    window.show()


def relabel(name, label):
    widgets[name].setText(label)


def focus(name):
    widgets[name].setFocus()


def reset():
    rows.clearSelection()
    for widget in widgets.values():
        if isinstance(widget, QtWidgets.QLineEdit):
            widget.setText("-")
