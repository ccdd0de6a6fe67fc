import Foundation

/// Makes the hints about one app. AppKit announces neither a new control nor an enabled one, so besides listening for
/// notifications, this repeats the client's cheap reads and compares their results.
final class Watcher {
  private struct Recent {
    var digest: Int
    let time: Double
  }

  private static let windowNotifications = [
    "AXWindowCreated", "AXSheetCreated", "AXTitleChanged", "AXFocusedWindowChanged", "AXWindowMiniaturized",
    "AXWindowDeminiaturized",
  ]
  private static let elementNotifications =
    windowNotifications + [
      "AXCreated", "AXUIElementDestroyed", "AXValueChanged", "AXLayoutChanged", "AXFocusedUIElementChanged",
      "AXSelectedChildrenChanged", "AXRowCountChanged", "AXElementBusyChanged", "AXMenuOpened", "AXMenuClosed",
      "AXLoadComplete", "AXLiveRegionChanged",
    ]
  /// A read that takes longer than this many seconds is not repeated.
  private static let cheap = 0.1
  /// A read is no longer repeated once the client has not asked for it for this many seconds.
  private static let memory = 3.0

  private unowned let app: App
  private var windowObserver: Observer?
  private var elementObserver: Observer?
  private var poller: Poller?
  private var recent: [TreeQuery: Recent] = [:]

  init(_ app: App) {
    self.app = app
  }

  private var topic: Topic {
    Topic(kind: .elements, pid: app.pid)
  }

  /// Observes this app's windows if the desktop is being watched. The desktop topic names no app, so it covers each app
  /// whose windows the client asks for.
  func followWindows(_ budget: Budget) {
    guard windowObserver == nil, Watches.isOn(Topic.desktop) else { return }
    let share = Budget(seconds: min(0.25, budget.remaining / 4))
    windowObserver = Observer(app, Watcher.windowNotifications, for: Topic.desktop, share)
  }

  /// Starts or stops the observers and the poller, to match the topics that are being watched.
  func update(_ budget: Budget) {
    if !Watches.isOn(Topic.desktop) { windowObserver = nil }
    guard Watches.isOn(topic) else {
      poller?.stop()
      poller = nil
      elementObserver = nil
      recent = [:]
      return
    }
    if elementObserver == nil { elementObserver = Observer(app, Watcher.elementNotifications, for: topic, budget) }
    guard poller == nil else { return }
    let owner = app
    poller = Poller(on: owner.queue, every: 0.1) { owner.watcher.check(Budget(seconds: 0.25)) }
  }

  func remember(_ query: TreeQuery, _ tree: Tree, cost: Double) {
    guard poller != nil, cost < Watcher.cheap, !query.rootOnly else { return }
    recent[query] = Recent(digest: tree.hashValue, time: monotonicTime())
  }

  private func check(_ budget: Budget) {
    update(budget)
    recent = recent.filter { monotonicTime() - $0.value.time < Watcher.memory }
    for (query, last) in recent {
      let digest = (try? Session.reading { try Tree(of: app, query, budget) })?.hashValue ?? 0
      if budget.remaining <= 0 { return }
      if digest == last.digest { continue }
      recent[query]?.digest = digest
      Watches.announce(topic)
    }
  }
}
