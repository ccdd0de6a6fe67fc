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

  init(of app: App, _ query: TreeQuery, _ budget: Budget) throws {
    try app.web.wake(mayWrite: query.enableWeb, budget)
    hasLazyWeb = app.web.isLazy
    let first = Walk(app, query, budget)
    let found = try first.run()
    guard first.missedAChild, first.stop == nil else {
      nodes = found
      return
    }
    // What left a part that the walk had yet to reach may have moved to one that it had passed.
    let second = Walk(app, query, budget)
    let confirmed = try second.run()
    if let stop = second.stop {
      var unconfirmed = found
      unconfirmed[0].cut = stop
      nodes = unconfirmed
    } else {
      nodes = confirmed
    }
  }
}
