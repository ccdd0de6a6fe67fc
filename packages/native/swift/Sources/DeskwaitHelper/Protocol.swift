import Foundation

/// The client and the helper exchange JSON objects, one a line. `src/macos/Protocol.ts` is the other side.
let protocolVersion = 2

struct Request: Decodable {
  let id: Int
  let op: String
  let withinMs: Double
  let pid: Int32?
  let pids: [Int32]?
  let name: String?
  /// For `windows`: every CG window of the app, and those among them that should have an accessible window.
  let surfaces: [UInt32]?
  let expected: [UInt32]?
  /// For `windows`: whether some surface may be a window in a background tab.
  let seeksTabs: Bool?
  let query: TreeQuery?
  /// What is acted on: the element with this ref, or without a ref this window, or without either the app.
  let ref: String?
  let window: UInt32?
  let refs: [String]?
  let names: [String]?
  let value: Actions.Value?
  let strokes: [Keyboard.Stroke]?
  let gesture: Pointer.Gesture?
  let isWanted: Bool?
  let path: String?
  let file: String?
  let topic: Topic?
  /// For `cancel`: the request to give up.
  let target: Int?
}

struct TreeQuery: Decodable, Hashable {
  struct Limits: Decodable, Hashable {
    let elements: Int
    let depth: Int
    let children: Int
    let textBytes: Int
  }

  let window: UInt32
  let root: String?
  /// The roles and subroles to read `attributes` of; nil for all.
  let sought: Set<String>?
  let attributes: [String]
  /// More attributes, for every element that is not in a web page.
  let outsidePages: [String]
  /// More attributes, by role or subrole, whether or not that role is sought. AXValue belongs here, so that it is
  /// requested only once an element is known not to hold a password.
  let extras: [String: [String]]
  /// Roles whose children are not wanted, outside web content.
  let skipBelow: Set<String>
  let rootOnly: Bool
  let closedMenus: Bool
  /// Adds the app's menu bar, which is otherwise read only for closed menus or while a menu is open.
  let menuBar: Bool
  /// The surfaces that the client lists as the app's windows, which must not be taken for popups.
  let listed: [UInt32]
  let enableWeb: Bool
  let limits: Limits
}

struct Topic: Codable, Hashable {
  enum Kind: String, Codable {
    case desktop, process, elements
  }

  static let desktop = Topic(kind: .desktop, pid: nil)

  let kind: Kind
  let pid: Int32?
}

/// Why there is no answer. `code` is the raw AXError or errno.
struct Fault: Error, Encodable, Hashable {
  enum Reason: String, Encodable {
    case covered, dead, deadline, denied, detached, disabled, failed, locked, malformed, sessionless, unfocused
    case unreachable, unresponsive, unsupported
  }

  let reason: Reason
  let code: Int32?

  init(_ reason: Reason, code: Int32? = nil) {
    self.reason = reason
    self.code = code
  }

  init(caught error: Error) {
    self = (error as? Fault) ?? Fault(.failed)
  }
}

func required<Wrapped>(_ argument: Wrapped?) throws -> Wrapped {
  guard let argument = argument else { throw Fault(.malformed) }
  return argument
}

struct Greeting: Encodable {
  let version: Int
}

struct Answer<Body: Encodable>: Encodable {
  let id: Int
  let ok: Body
}

struct Refusal: Encodable {
  let id: Int
  let fault: Fault
}

struct Hint: Encodable {
  let hint: Topic
}

struct Done: Encodable {
  let done = true
}

enum Output {
  private static let lock = NSLock()

  /// False if the message could not be encoded.
  @discardableResult
  static func send<Message: Encodable>(_ message: Message) -> Bool {
    guard var line = try? JSONEncoder().encode(message) else { return false }
    line.append(UInt8(10))
    lock.lock()
    defer { lock.unlock() }
    FileHandle.standardOutput.write(line)
    return true
  }
}
