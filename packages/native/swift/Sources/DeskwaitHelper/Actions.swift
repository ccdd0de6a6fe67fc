import AppKit
import ApplicationServices
import Foundation

/// Input through Accessibility. A thrown fault means that nothing was sent. A receipt means that the input was sent
/// exactly once.
enum Actions {
  struct Receipt: Encodable {
    /// The raw AXError. Nil if the app did not return from the call, as when a button runs a modal dialog.
    let code: Int32?
  }

  /// What an attribute is set to. Exactly one of these is given.
  struct Value: Decodable {
    let text: String?
    let flag: Bool?
    let number: Double?
    let refs: [String]?
  }

  struct Description: Encodable {
    let isInWeb: Bool
    /// Whether it is a field whose value can't be changed.
    let isReadOnly: Bool
    var values: [String: Datum] = [:]
  }

  private static let patience = 1.0

  static func perform(_ action: String, on target: Accessible, _ budget: Budget) throws -> Receipt {
    let slots = try answering(target, budget)
    // A disabled menu item reports that its press succeeded.
    if slots["AXRole"].text == "AXMenuItem", case .number(let isEnabled) = slots["AXEnabled"], isEnabled == 0 {
      throw Fault(.disabled)
    }
    // Apps may answer "unsupported" even to an action that they have carried out, so the list of actions is checked
    // first to find out whether this one is offered.
    var names: CFArray?
    let listing = try target.call(budget) { AXUIElementCopyActionNames(target.raw, &names) }
    if listing == .success, let listed = names as? [String], !listed.contains(action) { throw Fault(.unsupported) }
    return try send(to: target, budget) { AXUIElementPerformAction(target.raw, action as CFString) }
  }

  static func write(_ name: String, _ value: Value, on target: Accessible, _ app: App, _ budget: Budget) throws
    -> Receipt
  {
    let object = try object(for: value, app)
    _ = try answering(target, budget)
    if try refusesWrites(to: name, target, budget) { throw Fault(.unsupported) }
    return try send(to: target, budget) { target.write(name, object) }
  }

  /// Reads a few attributes of one element, from which the client chooses how to act. An attribute whose value is an
  /// element is given as its ref.
  static func describe(_ handle: Handle, _ names: [String], _ app: App, _ budget: Budget) throws -> Description {
    let kind = try handle.knownKind(budget)
    let safe = names.filter { !kind.mayBeSecure || $0 != "AXValue" }
    let slots = try handle.accessible.read(["AXRole"] + safe, budget)
    let isField = kind.role == "AXTextField" && !kind.mayBeSecure
    let isReadOnly = try isField && refusesWrites(to: "AXValue", handle.accessible, budget)
    var description = Description(isInWeb: handle.isInWeb, isReadOnly: isReadOnly)
    for (name, slot) in slots.byName { description.values[name] = app.handles.datum(of: slot) }
    return description
  }

  /// Asks an app to quit, as the Dock's Quit does. Call this on the main queue.
  static func quit(pid: Int32) throws -> Receipt {
    guard let app = NSRunningApplication(processIdentifier: pid), app.terminate() else { throw Fault(.unsupported) }
    return Receipt(code: AXError.success.rawValue)
  }

  private static func refusesWrites(to name: String, _ target: Accessible, _ budget: Budget) throws -> Bool {
    var isSettable: DarwinBoolean = false
    let error = try target.call(budget) { AXUIElementIsAttributeSettable(target.raw, name as CFString, &isSettable) }
    return error == .attributeUnsupported || (error == .success && !isSettable.boolValue)
  }

  private static func object(for value: Value, _ app: App) throws -> AnyObject {
    if let text = value.text { return NSString(string: text) }
    if let flag = value.flag { return NSNumber(value: flag) }
    if let number = value.number { return NSNumber(value: number) }
    let elements: [Any] = try required(value.refs).map { try app.handles.handle(ref: $0).accessible.raw }
    return NSArray(array: elements)
  }

  /// Checks that the element answers, and gives its role and whether it is enabled. An action sent to a hung app would
  /// be carried out whenever the app woke.
  private static func answering(_ target: Accessible, _ budget: Budget) throws -> Slots {
    let slots = try Session.reading { try target.read(["AXRole", "AXEnabled"], budget) }
    if let code = slots["AXRole"].errorCode { throw Fault(.failed, code: code) }
    return slots
  }

  private static func send(to target: Accessible, _ budget: Budget, _ action: () -> AXError) throws -> Receipt {
    guard budget.remaining > 0 else { throw Fault(.deadline) }
    return Receipt(code: target.send(timeout: patience, action)?.rawValue)
  }
}
