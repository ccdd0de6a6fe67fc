public final class SimulatedObserver: NSObject {
  private static let lock = NSLock()
  private static var live: [String: () -> SimulatedObserver?] = [:]
  private static let listening: Void = Simulator.listen(to: "observers") { event in
    guard let observer = lock.withLock({ live[event["observer"] as! String] })?(), observer.source.isScheduled else {
      return
    }
    let element = SimulatedElement(pid: observer.pid, token: event["token"] as! Int)
    let context = UnsafeMutableRawPointer(bitPattern: event["context"] as! Int)
    observer.callback(cast(observer), cast(element), cast(NSString(string: event["name"] as! String)), context)
  }

  let id = UUID().uuidString
  let source = CFRunLoopSource()
  private let pid: pid_t
  private let callback: AXObserverCallback

  init(pid: pid_t, callback: @escaping AXObserverCallback) {
    self.pid = pid
    self.callback = callback
    super.init()
    SimulatedObserver.listening
    SimulatedObserver.lock.withLock { SimulatedObserver.live[id] = { [weak self] in self } }
  }
}

public func AXObserverCreate(
  _ application: pid_t, _ callback: @escaping AXObserverCallback, _ outObserver: UnsafeMutablePointer<AXObserver?>
) -> AXError {
  outObserver.pointee = cast(SimulatedObserver(pid: application, callback: callback)) as AXObserver
  return .success
}

public func AXObserverGetRunLoopSource(_ observer: AXObserver) -> CFRunLoopSource {
  (cast(observer) as SimulatedObserver).source
}

public func AXObserverAddNotification(
  _ observer: AXObserver, _ element: AXUIElement, _ notification: CFString, _ refcon: UnsafeMutableRawPointer?
) -> AXError {
  let id = (cast(observer) as SimulatedObserver).id
  return simulated(element).ask(
    "observe", ["observer": id, "names": [notification as String], "context": Int(bitPattern: refcon)])
}

public func AXObserverRemoveNotification(
  _ observer: AXObserver, _ element: AXUIElement, _ notification: CFString
) -> AXError {
  let id = (cast(observer) as SimulatedObserver).id
  return simulated(element).ask("unobserve", ["observer": id, "names": [notification as String]])
}
