import ApplicationServices
import CoreGraphics
import Foundation

/// The undocumented calls. They are looked up at run time, so a system without them costs a gap and not a crash.
enum PrivateCalls {
  private typealias GetWindow = @convention(c) (UnsafeMutableRawPointer, UnsafeMutablePointer<UInt32>) -> Int32
  private typealias MainConnection = @convention(c) () -> UInt32
  private typealias CopySpaces = @convention(c) (UInt32, Int, UnsafeMutableRawPointer) -> UnsafeMutableRawPointer?
  private typealias CopyDisplays = @convention(c) (UInt32) -> UnsafeMutableRawPointer?

  private static let getWindow = load("_AXUIElementGetWindow", as: GetWindow.self)
  private static let mainConnection = load("CGSMainConnectionID", as: MainConnection.self)
  private static let copySpaces = load("CGSCopySpacesForWindows", as: CopySpaces.self)
  private static let copyDisplays = load("CGSCopyManagedDisplaySpaces", as: CopyDisplays.self)
  private static let everySpace = 7

  static var areAvailable: Bool {
    getWindow != nil && mainConnection != nil && copySpaces != nil && copyDisplays != nil
  }

  static func windowID(of element: AXUIElement, into id: inout UInt32) -> AXError {
    guard let call = getWindow else { return .notImplemented }
    defer { withExtendedLifetime(element) {} }
    return AXError(rawValue: call(Unmanaged.passUnretained(element).toOpaque(), &id)) ?? .failure
  }

  /// The Space that each display shows. Nil when that can't be known.
  static func currentSpaces() -> Set<UInt64>? {
    guard let connection = mainConnection, let call = copyDisplays, let raw = call(connection()) else { return nil }
    let displays = Array(Unmanaged<NSArray>.fromOpaque(raw).takeRetainedValue())
    let ids = displays.compactMap { (display: Any) -> UInt64? in
      let space = (display as? [String: Any])?["Current Space"] as? [String: Any]
      return (space?["id64"] as? NSNumber)?.uint64Value
    }
    return ids.isEmpty || ids.count < displays.count ? nil : Set(ids)
  }

  /// Nil when that can't be known.
  static func spaces(of window: UInt32) -> Set<UInt64>? {
    guard let connection = mainConnection, let call = copySpaces else { return nil }
    let windows = NSArray(array: [NSNumber(value: window)])
    defer { withExtendedLifetime(windows) {} }
    guard let spaces = call(connection(), everySpace, Unmanaged.passUnretained(windows).toOpaque()) else { return nil }
    let ids = Array(Unmanaged<NSArray>.fromOpaque(spaces).takeRetainedValue())
    return Set(ids.compactMap { ($0 as? NSNumber)?.uint64Value })
  }

  private static func load<Function>(_ name: String, as type: Function.Type) -> Function? {
    guard let symbol = dlsym(dlopen(nil, RTLD_LAZY), name) else { return nil }
    return unsafeBitCast(symbol, to: type)
  }
}
