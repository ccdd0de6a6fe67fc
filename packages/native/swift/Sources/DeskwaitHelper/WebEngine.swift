import AppKit
import Foundation

/// Chromium, Electron and Firefox build their web tree only when asked.
final class WebEngine {
  private let pid: Int32
  private let app: Accessible
  private var wasWoken = false
  private var wasEnabled = false

  init(pid: Int32, app: Accessible) {
    self.pid = pid
    self.app = app
  }

  /// Chromium ships as "<Product> Framework.framework", and Gecko as XUL.
  private(set) lazy var isLazy: Bool = {
    guard let bundle = NSRunningApplication(processIdentifier: self.pid)?.bundleURL?.path else { return false }
    let frameworks = (try? FileManager.default.contentsOfDirectory(atPath: bundle + "/Contents/Frameworks")) ?? []
    let isChromium = frameworks.contains { $0.hasSuffix(" Framework.framework") }
    return isChromium || FileManager.default.fileExists(atPath: bundle + "/Contents/MacOS/XUL")
  }()

  /// Asks the engine to build its tree. Reading the app's role starts a basic tree. Writing an attribute starts the
  /// full one, but puts some apps in screen-reader mode, so that needs `mayWrite`.
  func wake(mayWrite: Bool, _ budget: Budget) throws {
    guard isLazy else { return }
    if !wasWoken {
      _ = try app.read("AXRole", budget)
      wasWoken = true
    }
    // Chromium waits 2 s after the last such write, so repeating it on every look would put the tree off for ever.
    guard mayWrite, !wasEnabled else { return }
    let electron = try app.call(budget) { app.write("AXManualAccessibility", NSNumber(value: true)) }
    if electron != .success {
      _ = try app.call(budget) { app.write("AXEnhancedUserInterface", NSNumber(value: true)) }
    }
    wasEnabled = true
  }
}
