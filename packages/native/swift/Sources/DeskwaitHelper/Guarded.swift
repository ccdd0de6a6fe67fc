import Foundation

/// State that several threads share.
final class Guarded<State>: @unchecked Sendable {
  private let lock = NSLock()
  private var state: State

  init(_ state: State) {
    self.state = state
  }

  @discardableResult
  func with<Outcome>(_ body: (inout State) -> Outcome) -> Outcome {
    lock.lock()
    defer { lock.unlock() }
    return body(&state)
  }
}
