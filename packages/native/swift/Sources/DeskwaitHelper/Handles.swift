import Foundation

/// An element's role and subrole, which decide what else is asked of it.
struct Kind: Equatable {
  static let attributes = ["AXRole", "AXSubrole"]

  let role: String
  let subrole: String?
  /// A text field whose subrole could not be read may hold a password.
  let mayBeSecure: Bool

  init(_ slots: Slots) throws {
    if let code = slots["AXRole"].errorCode { throw Fault(.failed, code: code) }
    let role = slots["AXRole"].text ?? "AXUnknown"
    let subrole = slots["AXSubrole"].text
    let isUncertain = role == "AXTextField" && slots["AXSubrole"].errorCode != nil
    self.role = role
    self.subrole = subrole
    mayBeSecure = role == "AXSecureTextField" || subrole == "AXSecureTextField" || isUncertain
  }

  var names: [String] {
    subrole.map { [role, $0] } ?? [role]
  }
}

/// An element with its ref, and what earlier reads learnt of it.
final class Handle {
  let ref: String
  let accessible: Accessible
  var kind: Kind?
  var isInWeb = false
  /// The attributes that have had a value. If one of these fails later, that is a failed read and not a sign that the
  /// element lacks it.
  var answered = Set<String>()
  /// The children as last listed, or nil if they never were.
  var children: [Accessible]?
  /// The element's parent in the last walk that reached it.
  var parent: Handle?
  var mostChildren = 0
  fileprivate var lastUse = 0.0
  fileprivate var holds = 0

  fileprivate init(ref: String, accessible: Accessible) {
    self.ref = ref
    self.accessible = accessible
  }

  /// The kind as last read, which costs a call only the first time.
  func knownKind(_ budget: Budget) throws -> Kind {
    if let known = kind { return known }
    let read = try Kind(accessible.read(Kind.attributes, budget))
    kind = read
    return read
  }
}

/// Issues the refs of one app's elements, and forgets each that is neither held nor used for `lifetime` seconds.
final class Handles {
  static let lifetime = 15.0

  /// The prefix is random, so that no ref of another app or of an earlier helper can name one of these elements.
  private let prefix = String(UInt64.random(in: 0...UInt64.max), radix: 36)
  private let pid: Int32
  private var issued = 0
  private var byElement: [Accessible: Handle] = [:]
  private var byRef: [String: Handle] = [:]

  init(pid: Int32) {
    self.pid = pid
  }

  func handle(for accessible: Accessible) -> Handle {
    let handle = byElement[accessible] ?? issue(accessible)
    handle.lastUse = monotonicTime()
    return handle
  }

  func handle(ref: String) throws -> Handle {
    guard let handle = byRef[ref] else { throw Fault(.dead) }
    handle.lastUse = monotonicTime()
    return handle
  }

  /// Converts a slot into the form that is sent to the client, with a ref for each element.
  func datum(of slot: Slot) -> Datum? {
    switch slot {
    case .element(let element): return .text(handle(for: element).ref)
    case .elements(let elements): return .refs(elements.map { handle(for: $0).ref })
    default: return slot.datum
    }
  }

  func hold(_ refs: [String], by change: Int) {
    for handle in refs.compactMap({ byRef[$0] }) { handle.holds = max(0, handle.holds + change) }
  }

  func forget(_ handle: Handle) {
    if byRef.removeValue(forKey: handle.ref) != nil { byElement[handle.accessible] = nil }
  }

  /// Forgets the handles that are old and not held. Returns true if any are left that will need another sweep.
  func sweep(at time: Double) -> Bool {
    let loose = byRef.values.filter { $0.holds == 0 }
    let old = loose.filter { time - $0.lastUse > Handles.lifetime }
    for handle in old { forget(handle) }
    return old.count < loose.count
  }

  private func issue(_ accessible: Accessible) -> Handle {
    issued += 1
    let handle = Handle(ref: "\(pid).\(prefix).\(issued)", accessible: accessible)
    byElement[accessible] = handle
    byRef[handle.ref] = handle
    return handle
  }
}
