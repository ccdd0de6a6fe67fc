import ApplicationServices
import Foundation

/// Reads one element, usually in one call. An element seen for the first time takes a second call if its kind turns out
/// to need more attributes.
final class NodeReader {
  struct Reading {
    let node: Node
    let wantsChildren: Bool
    /// Nil if the children were not fetched with the other attributes, as for a long list, whose children are counted
    /// first.
    let children: Slot?
  }

  static let longRoles: Set<String> = ["AXTable", "AXOutline", "AXList", "AXGrid"]
  private static let menuRoles: Set<String> = ["AXMenu", "AXMenuItem"]

  private let handles: Handles
  private let query: TreeQuery
  private let budget: Budget
  private var textBytesLeft: Int

  init(_ handles: Handles, _ query: TreeQuery, _ budget: Budget) {
    self.handles = handles
    self.query = query
    self.budget = budget
    textBytesLeft = query.limits.textBytes
  }

  func read(_ handle: Handle, below parent: Node?) throws -> Reading {
    if let parent = parent { handle.isInWeb = parent.isInWeb || parent.role == "AXWebArea" }
    let asked = handle.kind.map { batch(for: $0, handle, isRoot: parent == nil) } ?? guess(for: handle, below: parent)
    var slots = try handle.accessible.read(Kind.attributes + asked, budget)
    if let code = slots["AXSubrole"].errorCode, handle.kind?.subrole != nil { throw Fault(.failed, code: code) }
    let kind = try Kind(slots)
    handle.kind = kind

    let needed = batch(for: kind, handle, isRoot: parent == nil)
    let rest = needed.filter { !asked.contains($0) }
    if !rest.isEmpty {
      let more = try handle.accessible.read(Kind.attributes + rest, budget)
      guard try Kind(more) == kind else { throw Fault(.failed) }
      for name in rest { slots.byName[name] = more[name] }
    }
    // For most elements, AXTitleUIElement is replaced by the text of that label. A window has a title of its own, so
    // the client gets the label's ref, to recognize it as part of the title bar.
    if kind.role != "AXWindow", needed.contains("AXTitleUIElement"), let label = slots["AXTitleUIElement"].element {
      let hasName = !(slots["AXTitle"].text ?? "").isEmpty
      slots.byName["AXTitleUIElement"] = hasName ? Slot.absent : try text(ofLabel: label)
    }

    var node = Node(
      ref: handle.ref, depth: parent.map { $0.depth + 1 } ?? 0, role: kind.role, subrole: kind.subrole,
      isInWeb: handle.isInWeb, isInClosedMenu: parent?.isInClosedMenu == true || isClosedMenu(kind, slots))
    for name in needed where name != "AXChildren" { store(slots[name], as: name, handle, on: &node) }
    if kind.mayBeSecure, let code = slots["AXSubrole"].errorCode { record(code, of: "AXValue", handle, on: &node) }
    // The Services menu is the system's, and listing it makes the app ask every other app what it offers.
    let isServices = node.isInClosedMenu && kind.role == "AXMenuItem" && slots["AXTitle"].text == "Services"
    let isEntered = wantsChildren(kind, handle) && !isServices
    return Reading(node: node, wantsChildren: isEntered, children: slots.byName["AXChildren"])
  }

  func record(_ code: Int32, of name: String, _ handle: Handle, on node: inout Node) {
    var errors = node.errors ?? [:]
    errors[name] = code
    node.errors = errors
    if handle.answered.contains(name) { node.lost = (node.lost ?? []) + [name] }
  }

  /// The attributes to request from an element whose kind is not known yet. AXValue is left out in case it is a
  /// password. AXChildren is left out in a scroll area or a browser, where the element may be a long table.
  private func guess(for handle: Handle, below parent: Node?) -> [String] {
    let mayBeLong = parent?.role == "AXScrollArea" || parent?.role == "AXBrowser"
    var names = Set(query.attributes + (handle.isInWeb ? [] : query.outsidePages))
    names.remove("AXValue")
    if !mayBeLong && !query.rootOnly { names.insert("AXChildren") }
    return names.sorted()
  }

  /// The attributes to request from an element of a known kind.
  private func batch(for kind: Kind, _ handle: Handle, isRoot: Bool) -> [String] {
    let isSought = isRoot || !(query.sought?.isDisjoint(with: kind.names) ?? false)
    var names = Set(isSought ? query.attributes : [])
    for name in kind.names { names.formUnion(query.extras[name] ?? []) }
    if !handle.isInWeb { names.formUnion(query.outsidePages) }
    if NodeReader.menuRoles.contains(kind.role) { names.formUnion(["AXSize", "AXTitle"]) }
    if wantsChildren(kind, handle) && !NodeReader.longRoles.contains(kind.role) { names.insert("AXChildren") }
    // Whatever the client asks, a password never leaves its app.
    if kind.mayBeSecure { names.remove("AXValue") }
    return names.sorted()
  }

  /// A column's children are skipped, because the same cells are read under the rows.
  private func wantsChildren(_ kind: Kind, _ handle: Handle) -> Bool {
    let isSkipped = kind.role == "AXColumn" || (!handle.isInWeb && query.skipBelow.contains(kind.role))
    return !isSkipped && !kind.mayBeSecure && !query.rootOnly
  }

  /// A closed menu stays in the tree, with no size.
  private func isClosedMenu(_ kind: Kind, _ slots: Slots) -> Bool {
    guard NodeReader.menuRoles.contains(kind.role), case .pair(let width, let height) = slots["AXSize"] else {
      return false
    }
    return width == 0 || height == 0
  }

  private func text(ofLabel label: Accessible) throws -> Slot {
    do {
      let kind = try handles.handle(for: label).knownKind(budget)
      return try label.read(kind.role == "AXStaticText" ? "AXValue" : "AXTitle", budget)
    } catch let fault as Fault where fault.reason == .dead || fault.reason == .failed {
      return .failed(fault.code ?? AXError.invalidUIElement.rawValue)
    }
  }

  private func store(_ slot: Slot, as name: String, _ handle: Handle, on node: inout Node) {
    switch slot {
    case .absent:
      return
    case .failed(let code):
      record(code, of: name, handle, on: &node)
      return
    case .element, .elements:
      // An AXValue that is an element, such as a tab group's, is left out so that its ref is not mistaken for text.
      if name != "AXValue" { node.values[name] = handles.datum(of: slot) }
    case .text(let text) where text.utf8.count > textBytesLeft:
      node.values[name] = .text(String(decoding: text.utf8.prefix(textBytesLeft), as: UTF8.self))
      node.clipped = (node.clipped ?? []) + [name]
      textBytesLeft = 0
    case .text, .number, .pair:
      node.values[name] = slot.datum
      textBytesLeft -= slot.text?.utf8.count ?? 0
    }
    handle.answered.insert(name)
  }
}
