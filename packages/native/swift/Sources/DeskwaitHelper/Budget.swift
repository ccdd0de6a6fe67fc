import Foundation

/// Seconds on a clock that never jumps.
func monotonicTime() -> Double {
  Double(DispatchTime.now().uptimeNanoseconds) / 1e9
}

/// The time that one request has. A cancelled budget has no time left.
final class Budget: @unchecked Sendable {
  let deadline: Double
  private let isCancelled = Guarded(false)

  init(seconds: Double) {
    deadline = monotonicTime() + seconds
  }

  var remaining: Double {
    isCancelled.with { $0 } ? 0 : max(0, deadline - monotonicTime())
  }

  func cancel() {
    isCancelled.with { $0 = true }
  }
}
