"""A scripted Qt 5 app. Its one argument is its name."""

import sys

from PyQt5 import QtCore, QtWidgets, sip

from staged import StagedApp


def column(widget):
    QtWidgets.QVBoxLayout(widget).setAlignment(QtCore.Qt.AlignTop)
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


def create(kind, _name, on_press):
    widget = {
        "button": QtWidgets.QPushButton,
        "label": lambda: QtWidgets.QLabel(textFormat=QtCore.Qt.PlainText),
        "field": QtWidgets.QLineEdit,
        "password": lambda: QtWidgets.QLineEdit(echoMode=QtWidgets.QLineEdit.Password),
        "area": lambda: QtWidgets.QPlainTextEdit(maximumHeight=60),
        "checkbox": QtWidgets.QCheckBox,
        "progress": QtWidgets.QProgressBar,
        "group": lambda: column(QtWidgets.QWidget()),
    }[kind]()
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
    is_hidden = widget.testAttribute(QtCore.Qt.WA_WState_ExplicitShowHide) and widget.isHidden()
    parent.layout().insertWidget(-1 if index is None else index, widget)
    # A layout would show it only on the next turn of the main loop.
    widget.setHidden(is_hidden)


def remove(_parent, widget):
    sip.delete(widget)


application = QtWidgets.QApplication([sys.argv[1], "-name", sys.argv[1]])
application.setApplicationName(sys.argv[1])
application.setQuitOnLastWindowClosed(False)
app = StagedApp(sys.modules[__name__])
notifier = QtCore.QSocketNotifier(0, QtCore.QSocketNotifier.Read)
notifier.activated.connect(app.on_input)
application.exec_()
