"""A scripted Qt Widgets app. Its arguments are its name and Qt's major version."""

import importlib
import sys

from staged import serve_in_qt

QtCore, QtWidgets, sip = (importlib.import_module(f"PyQt{sys.argv[2]}.{name}") for name in ("QtCore", "QtWidgets", "sip"))


def column(widget):
    QtWidgets.QVBoxLayout(widget).setAlignment(QtCore.Qt.AlignmentFlag.AlignTop)
    return widget


def window(title, owner):
    if owner:
        top = content = column(QtWidgets.QDialog(owner, modal=True))
    else:
        top, content = QtWidgets.QMainWindow(), column(QtWidgets.QWidget())
        scroller = QtWidgets.QScrollArea(widgetResizable=True)
        scroller.setWidget(content)
        top.setCentralWidget(scroller)
        top.resize(480, 640)
    top.setWindowTitle(title)
    return top, content


def present(top):
    top.show()


def close(top):
    top.close()
    sip.delete(top)


def retitle(top, title):
    top.setWindowTitle(title)


def create(kind, name, on_press):
    widget = {
        "button": QtWidgets.QPushButton,
        "label": lambda: QtWidgets.QLabel(textFormat=QtCore.Qt.TextFormat.PlainText),
        "field": QtWidgets.QLineEdit,
        "password": lambda: QtWidgets.QLineEdit(echoMode=QtWidgets.QLineEdit.EchoMode.Password),
        "area": lambda: QtWidgets.QPlainTextEdit(maximumHeight=60),
        "checkbox": QtWidgets.QCheckBox,
        "progress": QtWidgets.QProgressBar,
        "group": lambda: column(QtWidgets.QWidget()),
    }[kind]()
    widget.setObjectName(name)
    if kind == "button":
        widget.clicked.connect(on_press)
    return widget


def update(widget, kind, key, value):
    if key == "label":
        (widget.setText if kind in ("button", "label", "checkbox") else widget.setAccessibleName)(value)
    elif key == "value" and kind == "progress":
        widget.setValue(int(value))
    elif key == "value":
        (widget.setPlainText if kind == "area" else widget.setText)(value)
    elif key == "hidden":
        # Showing a widget that has no parent yet would make it a window.
        if value or widget.parent():
            widget.setHidden(value)
    else:
        widget.setProperty(key, value)


def insert(parent, widget, index):
    is_hidden = widget.testAttribute(QtCore.Qt.WidgetAttribute.WA_WState_ExplicitShowHide) and widget.isHidden()
    parent.layout().insertWidget(-1 if index is None else index, widget)
    # A layout would show it only on the next turn of the main loop.
    widget.setHidden(is_hidden)


def remove(_parent, widget):
    sip.delete(widget)


serve_in_qt(sys.modules[__name__], QtCore, QtWidgets.QApplication)
