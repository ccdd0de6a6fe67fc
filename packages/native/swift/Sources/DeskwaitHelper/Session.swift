import ApplicationServices
import CoreGraphics
import Foundation

/// The login session. Behind a locked screen, trees read as empty and no call fails.
enum Session: String, Encodable {
  case open, locked, missing

  static var current: Session {
    guard let facts = CGSessionCopyCurrentDictionary() as? [String: Any] else { return .missing }
    let isLocked = (facts["CGSSessionScreenIsLocked"] as? NSNumber)?.boolValue ?? false
    // A session that is not on the console has given the screen to another user.
    let isOnConsole = (facts["kCGSSessionOnConsoleKey"] as? NSNumber)?.boolValue ?? true
    return isLocked || !isOnConsole ? .locked : .open
  }

  static func requireOpen() throws {
    switch current {
    case .open: return
    case .locked: throw Fault(.locked)
    case .missing: throw Fault(.sessionless)
    }
  }

  /// Runs a read, and passes on its result or its fault only if the session was open both before and after it.
  static func reading<Body>(_ read: () throws -> Body) throws -> Body {
    try requireOpen()
    guard AXIsProcessTrusted() else { throw Fault(.denied) }
    let outcome = Result<Body, Error>(catching: read)
    try requireOpen()
    return try outcome.get()
  }
}
