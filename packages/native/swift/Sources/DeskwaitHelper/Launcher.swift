import AppKit
import Foundation

/// Installed apps, as Launch Services knows them.
enum Launcher {
  struct Installed: Encodable {
    /// The app's bundle. Nil if there is no such app.
    let path: String?
  }

  struct Launched: Encodable {
    let pid: Int32
    let bundleId: String?
  }

  /// Finds the app with this bundle id or name. Without a name, it finds the app that opens the file.
  static func find(name: String?, file: String?) throws -> Installed {
    let workspace = NSWorkspace.shared
    guard let name = name else {
      return Installed(path: workspace.urlForApplication(toOpen: URL(fileURLWithPath: try required(file)))?.path)
    }
    // The look-up by name is deprecated, and nothing has replaced it.
    return Installed(
      path: workspace.urlForApplication(withBundleIdentifier: name)?.path ?? workspace.fullPath(forApplication: name))
  }

  /// Starts the app, or brings it forward if it runs, and answers the request once it has.
  static func launch(path: String, file: String?, answering id: Int) {
    let app = URL(fileURLWithPath: path)
    let configuration = NSWorkspace.OpenConfiguration()
    configuration.promptsUserIfNeeded = false
    let finish: @Sendable (NSRunningApplication?, Error?) -> Void = { running, _ in
      guard let running = running else {
        Output.send(Refusal(id: id, fault: Fault(.failed)))
        return
      }
      Output.send(Answer(id: id, ok: Launched(pid: running.processIdentifier, bundleId: running.bundleIdentifier)))
    }
    if let file = file {
      NSWorkspace.shared.open(
        [URL(fileURLWithPath: file)], withApplicationAt: app, configuration: configuration, completionHandler: finish)
    } else {
      NSWorkspace.shared.openApplication(at: app, configuration: configuration, completionHandler: finish)
    }
  }
}
