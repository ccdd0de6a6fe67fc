import AppKit
import Foundation

/// Repeats a check for changes that nobody announces. Between checks it rests for `interval`, or for twenty times as
/// long as the check took if that is longer.
final class Poller: @unchecked Sendable {
  private let queue: DispatchQueue
  private let interval: Double
  private let check: () -> Void
  private let isStopped = Guarded(false)

  init(on queue: DispatchQueue, every interval: Double, _ check: @escaping () -> Void) {
    self.queue = queue
    self.interval = interval
    self.check = check
    schedule(after: interval)
  }

  func stop() {
    isStopped.with { $0 = true }
  }

  private func schedule(after delay: Double) {
    queue.asyncAfter(deadline: .now() + delay) {
      if self.isStopped.with({ $0 }) { return }
      let start = monotonicTime()
      autoreleasepool { self.check() }
      self.schedule(after: max(self.interval, (monotonicTime() - start) * 20))
    }
  }
}
