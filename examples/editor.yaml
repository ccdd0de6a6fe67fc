# yaml-language-server: $schema=../schema/workflow.json
#
# Starts Mousepad, checks that its status bar counts what is typed, and quits without saving.
#
#   deskwait desktop -- deskwait run examples/editor.yaml --var item=coffee --trace trace.html
version: 2
timeout_ms: 2m
vars:
  item: tea
steps:
  - { name: app, do: open, app: mousepad }

  # After a crash, Mousepad first offers to restore the last session.
  - { name: restore, until: dialog_appears, in: app, optional: true, timeout_ms: 1s }
  - { do: click, if: restore, in: restore, element: { role: button, title: "No" } }

  - { name: editor, until: window_appears, in: app, title_contains: Untitled }
  - do: type
    in: editor
    element: { role: text_area, any: true }
    text: Buy ${item}
  - { name: cursor, until: text_matches, in: editor, pattern: 'Column: ([1-9]\d*)', timeout_ms: 5s }
  - do: type
    in: editor
    element: { role: text_area, any: true }
    text: That was ${cursor.groups.1} characters.

  - { do: close, in: editor }
  - { name: unsaved, until: dialog_appears, in: app, timeout_ms: 10s }
  - { do: click, in: unsaved, element: { role: button, title: Don't Save } }
  - { until: app_quit, in: app, timeout_ms: 10s }
