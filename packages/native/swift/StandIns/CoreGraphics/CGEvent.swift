import Foundation

public typealias CGKeyCode = UInt16
public typealias UniChar = UInt16

public final class CGEventSource {}

public enum CGEventTapLocation: UInt32 {
  case cghidEventTap = 0
}

public enum CGEventType: UInt32 {
  case leftMouseDown = 1
  case leftMouseUp = 2
  case rightMouseDown = 3
  case rightMouseUp = 4
  case mouseMoved = 5
  case keyDown = 10
  case keyUp = 11
  case scrollWheel = 22
  case otherMouseDown = 25
  case otherMouseUp = 26
}

public enum CGMouseButton: UInt32 {
  case left = 0
  case right = 1
  case center = 2
}

public enum CGScrollEventUnit: UInt32 {
  case pixel = 0
  case line = 1
}

public enum CGEventField: UInt32 {
  case mouseEventClickState = 1
  case keyboardEventKeycode = 9
}

public struct CGEventFlags: OptionSet {
  public let rawValue: UInt64

  public init(rawValue: UInt64) {
    self.rawValue = rawValue
  }
}

public final class CGEvent {
  public var flags: CGEventFlags = []
  public var location = CGPoint(x: 0, y: 0)

  private var facts: [String: Any]

  public init?(keyboardEventSource source: CGEventSource?, virtualKey: CGKeyCode, keyDown: Bool) {
    facts = ["type": "\(keyDown ? CGEventType.keyDown : .keyUp)", "keyboardEventKeycode": Int(virtualKey)]
  }

  public init?(
    mouseEventSource source: CGEventSource?, mouseType: CGEventType, mouseCursorPosition: CGPoint,
    mouseButton: CGMouseButton
  ) {
    facts = ["type": "\(mouseType)", "button": "\(mouseButton)"]
    location = mouseCursorPosition
  }

  public init?(
    scrollWheelEvent2Source source: CGEventSource?, units: CGScrollEventUnit, wheelCount: UInt32, wheel1: Int32,
    wheel2: Int32, wheel3: Int32
  ) {
    precondition(units == .pixel)
    facts = [
      "type": "\(CGEventType.scrollWheel)", "wheel": [wheel1, wheel2, wheel3].prefix(Int(wheelCount)).map { Int($0) },
    ]
  }

  public func keyboardSetUnicodeString(stringLength: Int, unicodeString: UnsafePointer<UniChar>?) {
    facts["text"] = String(decoding: UnsafeBufferPointer(start: unicodeString, count: stringLength), as: UTF16.self)
  }

  public func getIntegerValueField(_ field: CGEventField) -> Int64 {
    Int64(facts["\(field)"] as? Int ?? 0)
  }

  public func setIntegerValueField(_ field: CGEventField, value: Int64) {
    facts["\(field)"] = Int(value)
  }

  public func post(tap: CGEventTapLocation) {
    let place: [String: Any] = ["x": Double(location.x), "y": Double(location.y), "flags": Int(flags.rawValue)]
    _ = Simulator.ask("post", ["event": facts.merging(place) { $1 }])
  }
}
