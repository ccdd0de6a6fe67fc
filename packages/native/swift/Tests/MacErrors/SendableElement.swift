// error: non-
import ApplicationServices

struct Shared: Sendable {
  let element: AXUIElement
}
