import ApplicationServices
import CoreGraphics
import Foundation

/// What the keyboard and the pointer share.
enum Devices {
  struct Turn: Encodable {
    let isHeld: Bool
  }

  private static let secondsToArrive = 0.03
  private static let lockFile = Guarded(Int32?.none)

  /// Posts the events. The budget is checked only before the first, because stopping halfway could leave a key or a
  /// button down.
  static func post(_ events: [CGEvent], pausing pause: Double, to app: App, _ budget: Budget) throws -> Actions.Receipt
  {
    guard budget.remaining > 0 else { throw Fault(.deadline) }
    for event in events {
      event.post(tap: .cghidEventTap)
      Thread.sleep(forTimeInterval: pause)
    }
    // Events and Accessibility are both served by the app's main thread, so an answer shows that it is not stuck.
    Thread.sleep(forTimeInterval: secondsToArrive)
    var role: CFTypeRef?
    let answer = app.accessible.send(timeout: 1) {
      AXUIElementCopyAttributeValue(app.accessible.raw, "AXRole" as CFString, &role)
    }
    // Any answer that comes in time counts as success, even an error, because the input may have made the app quit.
    return Actions.Receipt(code: answer == nil ? nil : AXError.success.rawValue)
  }

  /// Tries once to take the lock that keeps this user's programs from sending input at the same time, or releases it.
  /// The system releases it if this process ends.
  static func turn(isWanted: Bool) throws -> Turn {
    let path = NSTemporaryDirectory() + "/deskwait-input.lock"
    let descriptor = lockFile.with { (held: inout Int32?) -> Int32 in
      let opened = held ?? open(path, O_CREAT | O_RDWR | O_NOFOLLOW, 0o600)
      if opened >= 0 { held = opened }
      return opened
    }
    guard descriptor >= 0 else { throw Fault(.failed, code: errno) }
    let isDone = lockf(descriptor, isWanted ? F_TLOCK : F_ULOCK, 0) == 0
    return Turn(isHeld: isWanted && isDone)
  }
}
