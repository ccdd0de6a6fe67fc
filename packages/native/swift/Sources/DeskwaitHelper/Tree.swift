import Foundation

/// One element, as it was read. A tree is a flat list of these, parents first.
struct Node: Encodable, Hashable {
  /// Why some of its children are missing.
  enum Cut: String, Encodable {
    case children, count, cycle, deadline, depth, failed, torn, unresponsive
  }

  let ref: String
  let depth: Int
  let role: String
  let subrole: String?
  let isInWeb: Bool
  let isInClosedMenu: Bool
  var values: [String: Datum] = [:]
  /// Raw AXErrors by attribute, apart from those that mean "absent".
  var errors: [String: Int32]?
  /// Those of `errors` that had a value in an earlier read.
  var lost: [String]?
  /// Attributes whose text was cut short.
  var clipped: [String]?
  var cut: Cut?
  /// Set on a root that once had more children, which tells an emptied window from one that publishes nothing.
  var wasFuller: Bool?
}

struct Tree: Encodable, Hashable {
  let nodes: [Node]
  let hasLazyWeb: Bool
  /// The app's open menus and tooltips as the window server has them, which the nodes should account for.
  let popups: [Surface]

  init(of app: App, _ query: TreeQuery, _ budget: Budget) throws {
    try app.web.wake(mayWrite: query.enableWeb, budget)
    hasLazyWeb = app.web.isLazy
    let isWhole = query.root == nil && !query.rootOnly
    let open = isWhole ? try Surfaces.popups(of: app.pid).filter { !query.listed.contains($0.id) } : []
    let first = Walk(app, query, popups: open, budget)
    var found = try first.run()
    var stop = first.stop
    popups = first.ownsPopups ? open : []
    // An element can move from a part that the walk has yet to reach to a part that it has passed, and so be missed. If
    // there is any sign of that, the tree is walked a second time.
    if stop == nil, try first.missedAChild || first.hasChangedSince() {
      let second = Walk(app, query, popups: open, budget)
      let confirmed = try second.run()
      stop = second.stop
      if stop == nil { found = confirmed } else { found[0].cut = stop }
    } else if stop == nil, let late = first.stop {
      found[0].cut = late
    }
    nodes = found
  }
}
