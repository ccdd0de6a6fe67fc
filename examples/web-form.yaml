# yaml-language-server: $schema=../schema/workflow.json
#
# Submits a form whose spinner comes and goes before success or an error. Add #down to the address for the error.
#
#   ACCESSIBILITY_ENABLED=1 chromium --force-renderer-accessibility examples/web-form.html &
#   deskwait run examples/web-form.yaml
version: 1
steps:
  - { name: page, until: window_appears, app: chromium, title_contains: Newsletter }
  - { do: type, in: page, element: { role: text_field, title: Email }, text: reader@example.com }
  - { do: click, in: page, element: { role: button, title: Subscribe } }
  # Armed by the click, so a spinner that has yet to show does not count as gone.
  - { name: sent, until: element_gone, in: page, element: { role: progress_bar, title: Sending } }
  - any:
      - { name: subscribed, until: text_contains, in: page, text: Subscribed reader@example.com }
      # The scope leaves out the browser's own bars, which are alerts too.
      - name: refused
        until: element_appears
        in: page
        scope: { role: document, title: Newsletter }
        element: { role: alert, any: true }
        fail: true
