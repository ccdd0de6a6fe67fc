import ApplicationServices
import Foundation

/// One bounded pass over a tree, depth first. Wherever it leaves children out, their parent's `cut` says why.
final class Walk {
  /// Why the walk had to stop early, if it did. Once this is set, nothing more is read.
  private(set) var stop: Node.Cut?
  /// Whether some element has lost a child since the walk before.
  private(set) var missedAChild = false
  /// Whether this is the window that the app's menus and tooltips are read with.
  private(set) var ownsPopups = false

  private static let relistings = 3
  private static let leafRoles: Set<String> = [
    "AXStaticText", "AXImage", "AXButton", "AXCheckBox", "AXRadioButton", "AXTextField", "AXTextArea",
  ]
  private static let popupRoles: Set<String> = ["AXMenu", "AXHelpTag", "AXPopover"]
  /// WebKit starts to build a page's tree at the first request for it, and has it some milliseconds later.
  private static let secondsForWebKit = 0.05

  private let app: App
  private let query: TreeQuery
  private let budget: Budget
  private let reader: NodeReader
  private var visited = Set<Accessible>()
  private var trail: [Accessible] = []
  private var ancestors = Set<Accessible>()
  private let popups: [Surface]
  /// The containers whose children had never been listed before, so that no loss could be noticed in them.
  private var newcomers: [Handle] = []

  init(_ app: App, _ query: TreeQuery, popups: [Surface], _ budget: Budget) {
    self.popups = popups
    self.app = app
    self.query = query
    self.budget = budget
    reader = NodeReader(app.handles, query, budget)
  }

  func run() throws -> [Node] {
    if let ref = query.root {
      let root = try app.handles.handle(ref: ref)
      let nodes = try visit(root, below: nil)
      guard try isPageShown(around: root) else { throw Fault(.detached) }
      return nodes
    }
    do {
      return try visitWindow(afresh: false)
    } catch let fault as Fault where fault.reason == .dead {
      return try visitWindow(afresh: true)
    }
  }

  /// Lists the children of each new container again, and says whether any list has changed. If time runs out first, it
  /// sets `stop`.
  func hasChangedSince() throws -> Bool {
    let mayBeWebView = { (handle: Handle) in
      !handle.isInWeb && handle.children == [] && ["AXGroup", "AXWebArea"].contains(handle.kind?.role ?? "")
    }
    if newcomers.contains(where: mayBeWebView) {
      Thread.sleep(forTimeInterval: min(Walk.secondsForWebKit, budget.remaining / 4))
    }
    do {
      return try newcomers.contains { try children(of: $0) != $0.children }
    } catch let fault as Fault where fault.reason == .dead || fault.reason == .failed {
      return true
    } catch let fault as Fault where fault.reason == .deadline || fault.reason == .unresponsive {
      stop = fault.reason == .deadline ? .deadline : .unresponsive
      return false
    }
  }

  private func children(of handle: Handle) throws -> [Accessible] {
    let limit = query.limits.children
    let isLong = NodeReader.longRoles.contains(handle.kind?.role ?? "")
    let slot =
      try isLong ? handle.accessible.children(upTo: limit, budget) : handle.accessible.read("AXChildren", budget)
    return Array(slot.elements.prefix(limit))
  }

  /// Whether the web page that holds `root` is in the tab in front. A background tab's page lives on, but the views
  /// that held it no longer lead to it from the window.
  private func isPageShown(around root: Handle) throws -> Bool {
    let line = sequence(first: root) { $0.parent }.prefix(query.limits.depth)
    for handle in line.drop(while: { $0.isInWeb }) where root.isInWeb || root.kind?.role == "AXWebArea" {
      guard let parent = handle.parent else { break }
      do {
        if try !children(of: parent).contains(handle.accessible) { return false }
      } catch let fault as Fault where fault.reason == .dead {
        return false
      }
    }
    return true
  }

  private func visitWindow(afresh: Bool) throws -> [Node] {
    let window = try app.windows.window(query.window, afresh: afresh, budget)
    var nodes = try visit(app.handles.handle(for: window), below: nil)
    guard query.closedMenus || query.menuBar || !popups.isEmpty, !query.rootOnly else { return nodes }
    var root = nodes[0]
    var others: [Accessible] = []
    _ = try attempt(for: &root) { (_: Node) throws -> [Node] in
      others = try partsOfApp(shownWith: window)
      return []
    }
    for other in others where !visited.contains(other) {
      nodes += try attempt(for: &root) { try visit(app.handles.handle(for: other), below: $0) }
    }
    nodes[0] = root
    return nodes
  }

  /// The menu bar and the open popups, which are children of the app and of no window.
  private func partsOfApp(shownWith window: Accessible) throws -> [Accessible] {
    let slots = try app.accessible.read(["AXMenuBar", "AXMainWindow", "AXChildren"], budget)
    if let code = slots["AXMenuBar"].errorCode { throw Fault(.failed, code: code) }
    // Menu commands act on the main window. Listed under any other window, they would act on the wrong document.
    guard (slots["AXMainWindow"].element ?? window) == window else { return [] }
    ownsPopups = true
    let isMenuOpen = popups.contains { $0.layer == Surfaces.menuLayer }
    var parts = query.closedMenus || query.menuBar || isMenuOpen ? [slots["AXMenuBar"].element].compactMap { $0 } : []
    for child in popups.isEmpty ? [] : slots["AXChildren"].elements {
      let role = try app.handles.handle(for: child).knownKind(budget).role
      // Toolkits other than AppKit make their menus and tooltips as windows.
      let id = role == "AXWindow" ? try child.windowID(budget) : nil
      if Walk.popupRoles.contains(role) || popups.contains(where: { $0.id == id }) { parts.append(child) }
    }
    return parts
  }

  /// Reads the element and everything below it. It throws only if the element itself can't be read.
  private func visit(_ handle: Handle, below parent: Node?) throws -> [Node] {
    let mark = trail.count
    do {
      return try descend(into: handle, reader.read(handle, below: parent))
    } catch let fault as Fault where fault.reason == .dead {
      // What was read below a dead element is thrown away, and may live on under the one that replaces it.
      visited.subtract(trail[mark...])
      trail.removeSubrange(mark...)
      app.handles.forget(handle)
      throw fault
    }
  }

  private func descend(into handle: Handle, _ reading: NodeReader.Reading) throws -> [Node] {
    var node = reading.node
    visited.insert(handle.accessible)
    trail.append(handle.accessible)
    if node.isInClosedMenu && !query.closedMenus {
      if node.depth == 0 { throw Fault(.unreachable) }
      return []
    }
    guard reading.wantsChildren else { return [node] }
    ancestors.insert(handle.accessible)
    defer { ancestors.remove(handle.accessible) }
    let below = try visitChildren(of: handle, &node, listed: reading.children)
    return [node] + below
  }

  /// Reads each child's subtree. A child that dies before it is read may have been rebuilt, so the children are then
  /// listed again, up to `relistings` times, and the new ones are read.
  private func visitChildren(of handle: Handle, _ node: inout Node, listed: Slot?) throws -> [Node] {
    var subtrees: [Accessible: [Node]] = [:]
    var children: [Accessible] = []
    for round in 0...Walk.relistings {
      if node.cut == .torn { node.cut = nil }
      guard let current = try list(handle, &node, listed: round == 0 ? listed : nil) else { break }
      children = current
      var isTorn = false
      for child in children where subtrees[child] == nil {
        if ancestors.contains(child) { node.cut = .cycle }
        // A table lists each cell under its row and again under its column.
        if visited.contains(child) { continue }
        let below = app.handles.handle(for: child)
        below.parent = handle
        let found = try attempt(for: &node) { try visit(below, below: $0) }
        if found.isEmpty && node.cut == .torn { isTorn = true }
        if !found.isEmpty { subtrees[child] = found }
        if stop != nil && found.isEmpty { break }
      }
      if !isTorn || stop != nil { break }
    }
    return children.flatMap { subtrees.removeValue(forKey: $0) ?? [] }
  }

  private func list(_ handle: Handle, _ node: inout Node, listed: Slot?) throws -> [Accessible]? {
    let limit = query.limits.children
    let slot: Slot
    do {
      slot = try listed ?? handle.accessible.children(upTo: limit + 1, budget)
    } catch let fault as Fault where fault.reason != .dead {
      try note(fault, on: &node)
      return nil
    }
    if let code = slot.errorCode {
      if code == AXError.invalidUIElement.rawValue { throw Fault(.dead) }
      reader.record(code, of: "AXChildren", handle, on: &node)
      return nil
    }
    // The first menu of every app is skipped, because it is the system's, with "Restart…" and "Log Out".
    let children = Array(slot.elements.dropFirst(node.role == "AXMenuBar" && !node.isInWeb ? 1 : 0).prefix(limit))
    if let before = handle.children {
      if children != before && !Set(before).isSubset(of: Set(children)) { missedAChild = true }
    } else if !Walk.leafRoles.contains(node.role) && !node.isInClosedMenu && node.role != "AXMenuBar" {
      newcomers.append(handle)
    }
    handle.children = children
    handle.mostChildren = max(handle.mostChildren, children.count)
    if node.depth == 0 && children.count < handle.mostChildren { node.wasFuller = true }
    if children.isEmpty { return [] }
    handle.answered.insert("AXChildren")
    if slot.elements.count > limit { node.cut = .children }
    guard node.depth < query.limits.depth else {
      node.cut = .depth
      return nil
    }
    return children
  }

  /// Reads something below `node`, or notes on it why that could not be done.
  private func attempt(for node: inout Node, _ read: (Node) throws -> [Node]) throws -> [Node] {
    if stop == nil && trail.count >= query.limits.elements { stop = .count }
    if let reason = stop {
      node.cut = reason
      return []
    }
    do {
      return try read(node)
    } catch let fault as Fault {
      try note(fault, on: &node)
      return []
    }
  }

  private func note(_ fault: Fault, on node: inout Node) throws {
    switch fault.reason {
    case .dead: node.cut = node.cut ?? .torn
    case .failed: node.cut = .failed
    case .deadline: stop = .deadline
    case .unresponsive: stop = .unresponsive
    default: throw fault
    }
    if let reason = stop { node.cut = reason }
  }
}
