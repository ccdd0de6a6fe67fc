import ApplicationServices
import Foundation

/// The only input. A thrown fault means that nothing was sent; a receipt, that it was sent once.
enum Actions {
  struct Receipt: Encodable {
    /// The raw AXError. Nil if the app did not return from the call, as when a button runs a modal dialog.
    let code: Int32?
  }

  private static let patience = 1.0

  static func press(_ handle: Handle, _ budget: Budget) throws -> Receipt {
    try send(to: handle.accessible, budget) { AXUIElementPerformAction(handle.accessible.raw, "AXPress" as CFString) }
  }

  static func setValue(_ handle: Handle, _ text: String, _ budget: Budget) throws -> Receipt {
    try send(to: handle.accessible, budget) { handle.accessible.write("AXValue", NSString(string: text)) }
  }

  private static func send(to target: Accessible, _ budget: Budget, _ action: () -> AXError) throws -> Receipt {
    // An action sent to a hung app would be carried out whenever it woke, so it must answer first.
    let role = try Session.reading { try target.read("AXRole", budget) }
    if let code = role.errorCode { throw Fault(.failed, code: code) }
    guard budget.remaining > 0 else { throw Fault(.deadline) }
    return Receipt(code: target.send(timeout: patience, action)?.rawValue)
  }
}
