// error: will always succeed
import ApplicationServices

func element(_ object: AnyObject) -> AXUIElement? {
  object as? AXUIElement
}
