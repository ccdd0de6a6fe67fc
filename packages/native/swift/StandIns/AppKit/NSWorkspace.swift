@_exported import ApplicationServices

public enum NSApplication {
  public enum ActivationPolicy: Int {
    case regular = 0
    case accessory = 1
    case prohibited = 2
  }
}

public final class NSRunningApplication {
  public let processIdentifier: pid_t
  public let localizedName: String?
  public let bundleIdentifier: String?
  public let bundleURL: URL?
  public let executableURL: URL?
  public let activationPolicy: NSApplication.ActivationPolicy

  fileprivate init(_ facts: [String: Any]) {
    processIdentifier = pid_t(facts["pid"] as! Int)
    localizedName = facts["name"] as? String
    bundleIdentifier = facts["bundleId"] as? String
    bundleURL = (facts["bundle"] as? String).map { URL(fileURLWithPath: $0) }
    executableURL = (facts["executable"] as? String).map { URL(fileURLWithPath: "/Applications/\($0)") }
    activationPolicy = NSApplication.ActivationPolicy(rawValue: facts["policy"] as! Int)!
  }

  public convenience init?(processIdentifier pid: pid_t) {
    guard let facts = apps().first(where: { $0["pid"] as? Int == Int(pid) }) else { return nil }
    self.init(facts)
  }

  @discardableResult
  public func terminate() -> Bool {
    Simulator.ask("terminate", ["pid": Int(processIdentifier)])?["isSent"] as? Bool == true
  }
}

public final class NSWorkspace {
  public final class OpenConfiguration {
    public var promptsUserIfNeeded = true

    public init() {}
  }

  public static let shared = NSWorkspace()
  public static let didLaunchApplicationNotification = name("DidLaunchApplication")
  public static let didTerminateApplicationNotification = name("DidTerminateApplication")
  public static let didActivateApplicationNotification = name("DidActivateApplication")
  public static let activeSpaceDidChangeNotification = name("ActiveSpaceDidChange")

  public private(set) lazy var notificationCenter: NotificationCenter = {
    let center = NotificationCenter()
    Simulator.listen(to: "workspace") { center.post(name: Notification.Name($0["name"] as! String), object: nil) }
    return center
  }()

  public var runningApplications: [NSRunningApplication] {
    apps().map { NSRunningApplication($0) }
  }

  public var frontmostApplication: NSRunningApplication? {
    apps().first { $0["isFront"] as? Bool == true }.map { NSRunningApplication($0) }
  }

  public func urlForApplication(withBundleIdentifier bundleIdentifier: String) -> URL? {
    installed(["bundleId": bundleIdentifier]).map { URL(fileURLWithPath: $0) }
  }

  public func urlForApplication(toOpen url: URL) -> URL? {
    installed(["file": url.path]).map { URL(fileURLWithPath: $0) }
  }

  public func fullPath(forApplication appName: String) -> String? {
    installed(["name": appName])
  }

  public func openApplication(
    at applicationURL: URL, configuration: OpenConfiguration,
    completionHandler: (@Sendable (NSRunningApplication?, Error?) -> Void)? = nil
  ) {
    open([], withApplicationAt: applicationURL, configuration: configuration, completionHandler: completionHandler)
  }

  public func open(
    _ urls: [URL], withApplicationAt applicationURL: URL, configuration: OpenConfiguration,
    completionHandler: (@Sendable (NSRunningApplication?, Error?) -> Void)? = nil
  ) {
    DispatchQueue.global().async {
      let pid = Simulator.ask("launch", ["path": applicationURL.path, "names": urls.map { $0.path }])?["pid"] as? Int
      let running = pid.flatMap { NSRunningApplication(processIdentifier: pid_t($0)) }
      completionHandler?(running, running == nil ? CocoaError(.fileReadUnknown) : nil)
    }
  }

  private func installed(_ sought: [String: Any]) -> String? {
    Simulator.ask("installed", sought)?["path"] as? String
  }

  private static func name(_ event: String) -> Notification.Name {
    Notification.Name("NSWorkspace\(event)Notification")
  }
}

private func apps() -> [[String: Any]] {
  Simulator.ask("apps")?["apps"] as? [[String: Any]] ?? []
}
