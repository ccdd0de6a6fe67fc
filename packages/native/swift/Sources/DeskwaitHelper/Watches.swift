import AppKit
import Foundation

/// The topics that the client wants hints about. With none, nothing is observed and no poller runs.
enum Watches {
  private static let topics = Guarded(Set<Topic>())
  private static let announced = Guarded(Set<Topic>())
  private static let stops = Guarded([Topic: () -> Void]())

  static func isOn(_ topic: Topic) -> Bool {
    topics.with { $0.contains(topic) }
  }

  /// Sends a hint after a short delay, so that a burst of changes becomes one hint.
  static func announce(_ topic: Topic) {
    guard isOn(topic), announced.with({ $0.insert(topic).inserted }) else { return }
    DispatchQueue.main.asyncAfter(deadline: .now() + 0.005) {
      announced.with { _ = $0.remove(topic) }
      Output.send(Hint(hint: topic))
    }
  }

  /// Call this and `stop` on the main queue.
  static func start(_ topic: Topic, whenLive: @escaping () -> Void) {
    guard topics.with({ $0.insert(topic).inserted }) else { return whenLive() }
    let pid = topic.pid ?? 0
    let end: () -> Void
    switch topic.kind {
    case .desktop:
      end = watchDesktop()
      whenLive()
    case .process:
      let watch = poller(topic, every: 0.05) { (try? Kernel.entry(pid: pid))?.startedAt }
      end = { watch.stop() }
      whenLive()
    case .elements:
      guard let app = try? App.with(pid: pid) else { return whenLive() }
      end = { update(app) {} }
      update(app, then: whenLive)
    }
    stops.with { $0[topic] = end }
  }

  static func stop(_ topic: Topic) {
    topics.with { _ = $0.remove(topic) }
    let end = stops.with { $0.removeValue(forKey: topic) }
    end?()
  }

  private static func update(_ app: App, then done: @escaping () -> Void) {
    app.enqueue {
      app.watcher.update(Budget(seconds: 0.25))
      done()
    }
  }

  private static func watchDesktop() -> () -> Void {
    let center = NSWorkspace.shared.notificationCenter
    let names: [Notification.Name] = [
      NSWorkspace.didLaunchApplicationNotification, NSWorkspace.didTerminateApplicationNotification,
      NSWorkspace.didActivateApplicationNotification, NSWorkspace.activeSpaceDidChangeNotification,
    ]
    let tokens = names.map { name in
      center.addObserver(forName: name, object: nil, queue: nil) { _ in Watches.announce(Topic.desktop) }
    }
    // The workspace does not announce a new window, a locked screen or a menu-bar app, so these are polled.
    let watch = poller(Topic.desktop, every: 0.1) { () -> Int in
      var hasher = Hasher()
      hasher.combine(Session.current)
      hasher.combine(NSWorkspace.shared.runningApplications.count)
      for surface in (try? Surfaces.all(onScreenOnly: true)) ?? [] { hasher.combine(surface.id) }
      return hasher.finalize()
    }
    return {
      watch.stop()
      for token in tokens { center.removeObserver(token) }
      for app in App.all { update(app) {} }
    }
  }

  private static func poller<State: Equatable>(
    _ topic: Topic, every interval: Double, _ read: @escaping () -> State
  ) -> Poller {
    var last = read()
    return Poller(on: DispatchQueue.main, every: interval) {
      let state = read()
      if state != last { announce(topic) }
      last = state
    }
  }
}
