import AppKit
import Foundation

/// Apps and other processes. None of this needs a permission, or an answer from the app.
enum Processes {
  struct Facts: Encodable {
    let pid: Int32
    let startedAt: String
    let name: String
    let ids: [String]
    let isActive: Bool
  }

  static func apps() throws -> [Facts] {
    guard Session.current != .missing else { throw Fault(.sessionless) }
    // A background-only process, such as osascript, counts while it shows a window.
    let showing = Set(try Surfaces.all(onScreenOnly: true).map { $0.pid })
    let front = frontmost
    var found: [Facts] = []
    for app in NSWorkspace.shared.runningApplications {
      let pid = app.processIdentifier
      guard pid > 0, app.activationPolicy != .prohibited || showing.contains(pid) else { continue }
      if let entry = try Kernel.entry(pid: pid) { found.append(facts(entry, app, front: front)) }
    }
    return found
  }

  static func with(pid: Int32) throws -> [Facts] {
    guard let entry = try Kernel.entry(pid: pid) else { return [] }
    return [facts(entry, NSRunningApplication(processIdentifier: pid), front: frontmost)]
  }

  static func with(name: String) throws -> [Facts] {
    let sought = name.lowercased()
    let clipped = String(decoding: sought.utf8.prefix(Kernel.nameLength), as: UTF8.self)
    var apps: [Int32: NSRunningApplication] = [:]
    for app in NSWorkspace.shared.runningApplications { apps[app.processIdentifier] = app }
    let front = frontmost
    var found: [Facts] = []
    for entry in try Kernel.entries() {
      let app = apps[entry.pid]
      // The kernel keeps only the start of a long name. A process whose name is that start may be the one that is
      // sought, so it is reported under the full name.
      let isNamesake = entry.name.lowercased() == clipped
      let named = Kernel.Entry(pid: entry.pid, startedAt: entry.startedAt, name: clipped == sought ? entry.name : name)
      let process = facts(isNamesake ? named : entry, app, front: front)
      let names = [process.name] + process.ids
      if names.contains(where: { $0.lowercased() == sought }) { found.append(process) }
    }
    return found
  }

  static var frontmost: Int32? {
    NSWorkspace.shared.frontmostApplication?.processIdentifier
  }

  private static func facts(_ entry: Kernel.Entry, _ app: NSRunningApplication?, front: Int32?) -> Facts {
    // The executable's name is the same in every language.
    let ids: [String?] = [app?.bundleIdentifier, app?.executableURL?.lastPathComponent ?? entry.name]
    return Facts(
      pid: entry.pid, startedAt: entry.startedAt, name: app?.localizedName ?? entry.name,
      ids: ids.compactMap { $0 }, isActive: entry.pid == front)
  }
}
