import AppKit
import ApplicationServices
import Foundation

/// One process. It has its own queue, so that when it hangs it holds up no other app. Its handles, windows and watcher
/// may be used only on that queue.
final class App: @unchecked Sendable {
  let pid: Int32
  let accessible: Accessible
  let handles: Handles
  let windows: Windows
  let web: WebEngine
  let queue: DispatchQueue
  private(set) lazy var watcher = Watcher(self)

  private static let known = Guarded([Int32: App]())
  private let startedAt: String
  private var isSweepDue = false

  private init(_ entry: Kernel.Entry) {
    let accessible = Accessible(AXUIElementCreateApplication(entry.pid))
    let handles = Handles(pid: entry.pid)
    self.accessible = accessible
    self.handles = handles
    pid = entry.pid
    startedAt = entry.startedAt
    windows = Windows(app: accessible, handles: handles)
    web = WebEngine(pid: entry.pid, app: accessible)
    queue = DispatchQueue(label: "app \(entry.pid)", qos: .userInitiated)
  }

  static var all: [App] {
    known.with { Array($0.values) }
  }

  /// Gives the App for a pid. A pid that a new process has reused gets a new App, which knows none of the old refs.
  static func with(pid: Int32) throws -> App {
    guard let entry = try Kernel.entry(pid: pid) else { throw Fault(.dead) }
    if let app = known.with({ $0[pid] }), app.startedAt == entry.startedAt { return app }
    for app in all where try Kernel.entry(pid: app.pid)?.startedAt != app.startedAt {
      known.with { $0[app.pid] = nil }
    }
    return known.with { (apps: inout [Int32: App]) -> App in
      let app = apps[pid] ?? App(entry)
      apps[pid] = app
      return app
    }
  }

  func enqueue(_ job: @escaping () -> Void) {
    queue.async {
      autoreleasepool { job() }
      self.sweepLater()
    }
  }

  /// Schedules a sweep of the unused handles. The timer stops once there is nothing to sweep, so an idle helper never
  /// wakes.
  private func sweepLater() {
    guard !isSweepDue else { return }
    isSweepDue = true
    queue.asyncAfter(deadline: .now() + Handles.lifetime) {
      self.isSweepDue = false
      if self.handles.sweep(at: monotonicTime()) { self.sweepLater() }
    }
  }
}
