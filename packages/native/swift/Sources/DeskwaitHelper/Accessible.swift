import ApplicationServices
import Foundation

/// An AXUIElement whose every call is bounded by a budget. Attribute names are literals, as many have no constant.
struct Accessible: Hashable {
  /// The longest that one call may block its app's queue, in seconds.
  static let patience = 2.0
  private static let callStarts = Guarded([Double]())

  let raw: AXUIElement

  static var systemWide: Accessible {
    Accessible(AXUIElementCreateSystemWide())
  }

  init(_ raw: AXUIElement) {
    self.raw = raw
  }

  static func == (left: Accessible, right: Accessible) -> Bool {
    CFEqual(left.raw, right.raw)
  }

  func hash(into hasher: inout Hasher) {
    hasher.combine(CFHash(raw))
  }

  /// How many seconds the oldest running call has taken so far. The client's watchdog uses this to notice a call that
  /// ignores its timeout.
  static var longestCall: Double {
    callStarts.with { $0.min() }.map { monotonicTime() - $0 } ?? 0
  }

  /// Makes one call with this timeout, and gives its result, or nil if it timed out.
  func send(timeout: Double, _ body: () -> AXError) -> AXError? {
    // On the system-wide element this changes the default timeout. That is harmless, because every call sets its own.
    _ = AXUIElementSetMessagingTimeout(raw, Float(timeout))
    let start = monotonicTime()
    Accessible.callStarts.with { $0.append(start) }
    let error = body()
    Accessible.callStarts.with { (starts: inout [Double]) -> Void in
      if let index = starts.firstIndex(of: start) { starts.remove(at: index) }
    }
    // `cannotComplete` means a timeout only if it took a while. It also comes at once, from an app that is starting or
    // from an element whose own process has gone.
    return error == .cannotComplete && monotonicTime() - start > timeout / 2 ? nil : error
  }

  /// Makes one call within the budget. It throws if time runs out, the element is dead or access is denied, and returns
  /// any other error.
  func call(_ budget: Budget, _ body: () -> AXError) throws -> AXError {
    let timeout = min(budget.remaining, Accessible.patience)
    // A timeout of zero would select the default timeout.
    guard timeout > 0.001 else { throw Fault(.deadline) }
    guard let error = send(timeout: timeout, body) else { throw Fault(timeout < 0.5 ? .deadline : .unresponsive) }
    if error == .invalidUIElement { throw Fault(.dead) }
    if error == .apiDisabled { throw Fault(.denied) }
    return error
  }

  func read(_ name: String, _ budget: Budget) throws -> Slot {
    var value: CFTypeRef?
    let error = try call(budget) { AXUIElementCopyAttributeValue(raw, name as CFString, &value) }
    guard error == .success else { return Slot(code: error.rawValue) }
    guard let object = value else { return .absent }
    return Slot(object)
  }

  /// Reads several attributes in one call, or one by one if the app does not support that.
  func read(_ names: [String], _ budget: Budget) throws -> Slots {
    var values: CFArray?
    let error = try call(budget) {
      AXUIElementCopyMultipleAttributeValues(
        raw, names as CFArray, AXCopyMultipleAttributeOptions(rawValue: 0), &values)
    }
    if error == .cannotComplete { throw Fault(.failed, code: error.rawValue) }
    var slots = Slots()
    if error == .success, let objects = values as? [AnyObject], objects.count == names.count {
      for (name, object) in zip(names, objects) { slots.byName[name] = Slot(object) }
    } else {
      for name in names { slots.byName[name] = try read(name, budget) }
    }
    let codes = slots.byName.values.compactMap { $0.errorCode }
    if codes.contains(AXError.apiDisabled.rawValue) { throw Fault(.denied) }
    if slots[names[0]].errorCode == AXError.invalidUIElement.rawValue { throw Fault(.dead) }
    return slots
  }

  /// Reads at most `limit` children. Asking a long table for all of its children makes the app build every row.
  func children(upTo limit: Int, _ budget: Budget) throws -> Slot {
    var count: CFIndex = 0
    let counted = try call(budget) { AXUIElementGetAttributeValueCount(raw, "AXChildren" as CFString, &count) }
    guard counted == .success else { return Slot(code: counted.rawValue) }
    // Asking for a range of an empty list is an illegal argument.
    guard count > 0 else { return .elements([]) }
    var values: CFArray?
    let wanted = min(count, limit)
    let error = try call(budget) { AXUIElementCopyAttributeValues(raw, "AXChildren" as CFString, 0, wanted, &values) }
    guard error == .success, let array = values else { return .failed(error.rawValue) }
    return Slot(array)
  }

  func windowID(_ budget: Budget) throws -> UInt32? {
    var id: UInt32 = 0
    let error = try call(budget) { PrivateCalls.windowID(of: raw, into: &id) }
    return error == .success && id != 0 ? id : nil
  }

  func write(_ name: String, _ value: AnyObject) -> AXError {
    AXUIElementSetAttributeValue(raw, name as CFString, value)
  }
}
