@_exported import CoreGraphics

// Off a Mac, the helper runs with Swift classes in place of the CF types. With CF_TYPES it is type-checked once more
// against real CF types from a C header, to which the compiler applies a Mac's rules: they allow no `as?` and no
// capturing callback, and are not Sendable.
#if CF_TYPES
  @_exported import CFTypes

  public typealias AXObserverCallback = @convention(c) (AXObserver, AXUIElement, CFName, UnsafeMutableRawPointer?) ->
    Void
#else
  public typealias AXUIElement = SimulatedElement
  public typealias AXValue = SimulatedValue
  public typealias AXObserver = SimulatedObserver
  public typealias AXObserverCallback = (AXObserver, AXUIElement, CFString, UnsafeMutableRawPointer?) -> Void
#endif

/// Converts between a public type and the class behind it. The two differ only with CF_TYPES, and that build is never
/// run.
func cast<From, To>(_ object: From) -> To {
  unsafeBitCast(object, to: To.self)
}

public enum AXError: Int32 {
  case success = 0
  case failure = -25200
  case illegalArgument = -25201
  case invalidUIElement = -25202
  case invalidUIElementObserver = -25203
  case cannotComplete = -25204
  case attributeUnsupported = -25205
  case actionUnsupported = -25206
  case notificationUnsupported = -25207
  case notImplemented = -25208
  case notificationAlreadyRegistered = -25209
  case notificationNotRegistered = -25210
  case apiDisabled = -25211
  case noValue = -25212
  case parameterizedAttributeUnsupported = -25213
  case notEnoughPrecision = -25214
}

public enum AXValueType: UInt32 {
  case illegal = 0
  case cgPoint = 1
  case cgSize = 2
  case cgRect = 3
  case cfRange = 4
  case axError = 5
}

public struct AXCopyMultipleAttributeOptions: OptionSet {
  public let rawValue: UInt32

  public init(rawValue: UInt32) {
    self.rawValue = rawValue
  }
}
