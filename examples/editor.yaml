# yaml-language-server: $schema=../schema/workflow.json
#
# Starts Mousepad, types a line, takes a number from it for the next line, and quits without saving.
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
    text: Buy 12 bags of ${item}
  - { name: order, until: text_matches, in: editor, pattern: 'Buy (\d+) bags', timeout_ms: 5s }
  - do: type
    in: editor
    element: { role: text_area, any: true }
    text: Bought ${order.groups.1} bags of ${item}

  - { do: close, in: editor }
  - { name: unsaved, until: dialog_appears, in: app, timeout_ms: 10s }
  - { do: click, in: unsaved, element: { role: button, title: Don't Save } }
  - { until: app_quit, in: app, timeout_ms: 10s }
