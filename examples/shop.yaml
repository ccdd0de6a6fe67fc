# yaml-language-server: $schema=../schema/workflow.json
#
# Starts a browser, signs in with a secret, fills a basket, and checks the order against the total that was shown.
#
#   cd examples
#   SHOP_PASSWORD=anything deskwait run shop.yaml --var count=2 --trace trace.html
version: 2
timeout_ms: 2m
vars:
  browser: chromium
  buyer: Ann
  count: 3
steps:
  - name: browser
    do: open
    command: ["${browser}", --force-renderer-accessibility, shop.html]
  - { name: shop, until: window_appears, in: browser, title_contains: Tea shop }
  - { do: type, in: shop, element: { role: text_field, title: Name }, text: "${buyer}" }
  - { do: type, in: shop, element: { role: password_field, title: Password }, text: "${env.SHOP_PASSWORD}" }
  - { do: click, in: shop, element: { role: button, title: Sign in } }

  # Only some buyers are asked.
  - { name: asked, until: text_contains, in: shop, text: our newsletter, optional: true, timeout_ms: 3s }
  - { do: click, if: asked, in: shop, element: { role: button, title: No thanks } }

  - repeat:
      steps:
        - { do: click, in: shop, element: { role: button, title: Add to basket } }
        - { until: text_changes, in: shop, timeout_ms: 10s }
      until: { until: text_matches, in: shop, pattern: "^${count} in your basket", timeout_ms: 0 }
      max: 10
  - { name: total, until: text_matches, in: shop, pattern: 'Total: \$(\d+\.\d\d)' }

  - { do: click, in: shop, element: { role: button, title: Place order } }
  - { name: order, until: text_matches, in: shop, pattern: 'order is number (\d+)', timeout_ms: 10s }
  - name: listed
    until: text_contains
    in: shop
    text: "Order ${order.groups.1}: $${total.groups.1}"
    timeout_ms: 5s
