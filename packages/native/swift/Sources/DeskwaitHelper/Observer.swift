import ApplicationServices
import Foundation

/// Turns an app's notifications into hints, for as long as this object lives.
final class Observer {
  private let raw: AXObserver
  private let app: Accessible
  private var names: [String] = []

  /// Nil if the app can't be observed yet, as while it starts.
  init?(_ app: App, _ wanted: [String], for topic: Topic, _ budget: Budget) {
    // A C callback can capture nothing, so the topic's pid is passed as the context pointer. Zero means the desktop.
    let callback: AXObserverCallback = { _, _, _, context in
      let pid = Int32(truncatingIfNeeded: Int(bitPattern: context))
      Watches.announce(pid == 0 ? Topic.desktop : Topic(kind: .elements, pid: pid))
    }
    var created: AXObserver?
    guard AXObserverCreate(app.pid, callback, &created) == .success, let observer = created else { return nil }
    let target = app.accessible
    raw = observer
    self.app = target
    CFRunLoopAddSource(CFRunLoopGetMain(), AXObserverGetRunLoopSource(observer), .defaultMode)
    CFRunLoopWakeUp(CFRunLoopGetMain())

    let context = UnsafeMutableRawPointer(bitPattern: Int(topic.pid ?? 0))
    for name in wanted {
      let error = try? target.call(budget) {
        AXObserverAddNotification(observer, target.raw, name as CFString, context)
      }
      if error == nil || error == AXError.cannotComplete { return nil }
      if error == AXError.success { names.append(name) }
    }
  }

  deinit {
    CFRunLoopRemoveSource(CFRunLoopGetMain(), AXObserverGetRunLoopSource(raw), .defaultMode)
    let budget = Budget(seconds: 0.25)
    let observer = raw
    let target = app
    for name in names {
      _ = try? target.call(budget) { AXObserverRemoveNotification(observer, target.raw, name as CFString) }
    }
    // The main thread may be inside the callback just now, so the last reference to the observer is released there.
    DispatchQueue.main.async { withExtendedLifetime(observer) {} }
  }
}
