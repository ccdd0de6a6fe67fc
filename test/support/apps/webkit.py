"""A small browser of WebKitGTK and GTK 4, which passes its commands on to page.js. Its one argument is its name."""

import json
import pathlib
import sys

import gi

gi.require_version("Gtk", "4.0")
gi.require_version("WebKit", "6.0")
from gi.repository import GLib

# GTK takes the name when it is imported.
GLib.set_prgname(sys.argv[1])
GLib.set_application_name(sys.argv[1])
from gi.repository import Gtk, WebKit

from staged import now, reply, serve_in_glib


def in_window(view):
    window = Gtk.Window(child=view, default_width=640, default_height=640)
    view.connect("notify::title", lambda *_: window.set_title(f"{view.get_title()} - WebKitGTK"))
    view.connect("create", lambda *_: in_window(WebKit.WebView(related_view=view)))
    view.connect("close", lambda *_: window.destroy())
    window.present()
    return view


def pass_on(request):
    """The change is made in another process, at some moment between the two times that the reply gives."""
    at = now()

    def on_answer(_view, result):
        answer = json.loads(page.evaluate_javascript_finish(result).to_json(0))
        reply({**answer, "at": at, "doneAt": now()})

    page.evaluate_javascript(f"answer({json.dumps(request)})", -1, None, None, None, on_answer)


page = in_window(WebKit.WebView(settings=WebKit.Settings(javascript_can_open_windows_automatically=True)))
page.load_uri(pathlib.Path(__file__).with_name("page.html").as_uri())
while page.is_loading():
    GLib.MainContext.default().iteration(True)
serve_in_glib(pass_on)
