import ApplicationServices
import CoreGraphics
import Foundation

/// The real pointer. It acts on whatever lies under it, so nothing is sent unless a hit test finds the target there.
enum Pointer {
  struct Gesture: Decodable {
    enum Button: String, Decodable {
      case left, right, middle
    }

    let x: Double
    let y: Double
    let button: Button
    /// With zero clicks, the pointer only moves.
    let clicks: Int
    /// Turns the wheel by so many points. Positive is up and left.
    let wheelX: Int32
    let wheelY: Int32
  }

  private static let secondsBetweenEvents = 0.015
  private static let deepest = 128

  static func send(_ gesture: Gesture, to app: App, on target: Accessible, _ budget: Budget) throws -> Actions.Receipt {
    let events = try events(for: gesture)
    guard try Session.reading({ try isUnder(gesture, target, budget) }) else { throw Fault(.covered) }
    return try Devices.post(events, pausing: secondsBetweenEvents, to: app, budget)
  }

  private static func isUnder(_ gesture: Gesture, _ target: Accessible, _ budget: Budget) throws -> Bool {
    var found: AXUIElement?
    let system = Accessible.systemWide
    let error = try system.call(budget) {
      AXUIElementCopyElementAtPosition(system.raw, Float(gesture.x), Float(gesture.y), &found)
    }
    guard error == .success, let raw = found else { throw Fault(.failed, code: error.rawValue) }
    let hit = Accessible(raw)
    var ancestor: Accessible? = hit
    for _ in 0..<deepest {
      guard let current = ancestor else { break }
      if current == target { return true }
      ancestor = try current.read("AXParent", budget).element
    }
    // A hit test on a control's own text or icon gives the control.
    let slots = try target.read(["AXRole", "AXParent"], budget)
    return ["AXStaticText", "AXImage"].contains(slots["AXRole"].text ?? "") && slots["AXParent"].element == hit
  }

  private static func events(for gesture: Gesture) throws -> [CGEvent] {
    let point = CGPoint(x: gesture.x, y: gesture.y)
    let (button, down, up) = types(of: gesture.button)
    func event(_ type: CGEventType, click: Int) throws -> CGEvent {
      guard let made = CGEvent(mouseEventSource: nil, mouseType: type, mouseCursorPosition: point, mouseButton: button)
      else { throw Fault(.failed) }
      made.setIntegerValueField(.mouseEventClickState, value: Int64(click))
      return made
    }
    var events = [try event(.mouseMoved, click: 0)]
    for click in stride(from: 1, through: gesture.clicks, by: 1) {
      events += [try event(down, click: click), try event(up, click: click)]
    }
    if gesture.wheelX != 0 || gesture.wheelY != 0 {
      guard
        let wheel = CGEvent(
          scrollWheelEvent2Source: nil, units: .pixel, wheelCount: 2, wheel1: gesture.wheelY, wheel2: gesture.wheelX,
          wheel3: 0)
      else { throw Fault(.failed) }
      wheel.location = point
      events.append(wheel)
    }
    // A new event takes on the modifiers that the user happens to hold.
    for each in events { each.flags = [] }
    return events
  }

  private static func types(of button: Gesture.Button) -> (CGMouseButton, CGEventType, CGEventType) {
    switch button {
    case .left: return (.left, .leftMouseDown, .leftMouseUp)
    case .right: return (.right, .rightMouseDown, .rightMouseUp)
    case .middle: return (.center, .otherMouseDown, .otherMouseUp)
    }
  }
}
