import Foundation

public typealias CGWindowID = UInt32

public let kCGNullWindowID: CGWindowID = 0
public let kCGWindowNumber: CFString = "kCGWindowNumber"
public let kCGWindowOwnerPID: CFString = "kCGWindowOwnerPID"
public let kCGWindowLayer: CFString = "kCGWindowLayer"
public let kCGWindowBounds: CFString = "kCGWindowBounds"
public let kCGWindowAlpha: CFString = "kCGWindowAlpha"
public let kCGWindowName: CFString = "kCGWindowName"
public let kCGWindowIsOnscreen: CFString = "kCGWindowIsOnscreen"

public struct CGWindowListOption: OptionSet {
  public static let optionOnScreenOnly = CGWindowListOption(rawValue: 1 << 0)
  public static let excludeDesktopElements = CGWindowListOption(rawValue: 1 << 4)

  public let rawValue: UInt32

  public init(rawValue: UInt32) {
    self.rawValue = rawValue
  }
}

public func CGWindowListCopyWindowInfo(_ option: CGWindowListOption, _ relativeToWindow: CGWindowID) -> CFArray? {
  let answer = Simulator.ask("surfaces", ["onScreenOnly": option.contains(.optionOnScreenOnly)])
  return answer?["surfaces"].flatMap { bridged($0) as? NSArray }
}

public func CGSessionCopyCurrentDictionary() -> CFDictionary? {
  Simulator.ask("session")?["session"].flatMap { bridged($0) as? NSDictionary }
}

public func CGPreflightScreenCaptureAccess() -> Bool {
  Simulator.ask("permissions")?["canCapture"] as? Bool == true
}

public func CGRequestScreenCaptureAccess() -> Bool {
  _ = Simulator.ask("prompt", ["names": ["Screen Recording"]])
  return CGPreflightScreenCaptureAccess()
}

public typealias CGDirectDisplayID = UInt32

public enum CGError: Int32 {
  case success = 0
  case failure = 1000
}

public func CGGetActiveDisplayList(
  _ maxDisplays: UInt32, _ activeDisplays: UnsafeMutablePointer<CGDirectDisplayID>?,
  _ displayCount: UnsafeMutablePointer<UInt32>?
) -> CGError {
  activeDisplays?.pointee = 1
  displayCount?.pointee = 1
  return .success
}

public func CGDisplayBounds(_ display: CGDirectDisplayID) -> CGRect {
  let size = Simulator.ask("screen")!
  return CGRect(x: 0, y: 0, width: size["width"] as! Int, height: size["height"] as! Int)
}
