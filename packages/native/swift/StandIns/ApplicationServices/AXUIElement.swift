/// Each read makes new objects, as on a Mac: only `CFEqual` says whether two are one element.
public final class SimulatedElement: NSObject, TypedObject {
  public static let typeID: CFTypeID = 100
  static var globalTimeout: Float = 6

  let pid: pid_t
  /// Zero for the app itself.
  let token: Int
  var timeout: Float = 0

  init(pid: pid_t, token: Int) {
    self.pid = pid
    self.token = token
  }

  public override var hash: Int { token }

  public override func isEqual(_ other: Any?) -> Bool {
    (other as? SimulatedElement).map { $0.pid == pid && $0.token == token } ?? false
  }

  /// Sends one message to the simulated app, and passes the answer to `take` if it is a success.
  func ask(_ call: String, _ arguments: [String: Any] = [:], take: (AnyObject) -> Void = { _ in }) -> AXError {
    let message = arguments.merging(["pid": Int(pid), "token": token]) { $1 }
    let seconds = Double(timeout > 0 ? timeout : SimulatedElement.globalTimeout)
    guard let answer = Simulator.ask(call, message, timeout: seconds) else { return .cannotComplete }
    if let code = answer["error"] as? Int { return AXError(rawValue: Int32(code))! }
    take(attributeValue(answer["value"], pid: pid))
    return .success
  }
}

func simulated(_ element: AXUIElement) -> SimulatedElement {
  cast(element)
}

public func AXIsProcessTrusted() -> Bool {
  Simulator.ask("permissions", ["helper": Int(getpid())])?["isTrusted"] as? Bool == true
}

public func AXIsProcessTrustedWithOptions(_ options: CFDictionary?) -> Bool {
  if (options?["AXTrustedCheckOptionPrompt"] as? NSNumber)?.boolValue == true {
    _ = Simulator.ask("prompt", ["names": ["Accessibility"]])
  }
  return AXIsProcessTrusted()
}

public func AXUIElementGetTypeID() -> CFTypeID {
  SimulatedElement.typeID
}

public func AXUIElementCreateApplication(_ pid: pid_t) -> AXUIElement {
  cast(SimulatedElement(pid: pid, token: 0))
}

public func AXUIElementCreateSystemWide() -> AXUIElement {
  cast(SimulatedElement(pid: 0, token: 0))
}

public func AXUIElementSetMessagingTimeout(_ element: AXUIElement, _ timeoutInSeconds: Float) -> AXError {
  guard timeoutInSeconds >= 0 else { return .illegalArgument }
  if simulated(element).pid == 0 { SimulatedElement.globalTimeout = timeoutInSeconds }
  simulated(element).timeout = timeoutInSeconds
  return .success
}

public func AXUIElementCopyAttributeValue(
  _ element: AXUIElement, _ attribute: CFString, _ value: UnsafeMutablePointer<CFTypeRef?>
) -> AXError {
  simulated(element).ask("read", ["names": [attribute as String]]) { value.pointee = $0 }
}

public func AXUIElementCopyMultipleAttributeValues(
  _ element: AXUIElement, _ attributes: CFArray, _ options: AXCopyMultipleAttributeOptions,
  _ values: UnsafeMutablePointer<CFArray?>
) -> AXError {
  simulated(element).ask("readMany", ["names": attributes.map { $0 as! String }]) { values.pointee = $0 as? NSArray }
}

public func AXUIElementGetAttributeValueCount(
  _ element: AXUIElement, _ attribute: CFString, _ count: UnsafeMutablePointer<CFIndex>
) -> AXError {
  simulated(element).ask("count", ["names": [attribute as String]]) { count.pointee = ($0 as! NSNumber).intValue }
}

public func AXUIElementCopyAttributeValues(
  _ element: AXUIElement, _ attribute: CFString, _ index: CFIndex, _ maxValues: CFIndex,
  _ values: UnsafeMutablePointer<CFArray?>
) -> AXError {
  simulated(element).ask("range", ["names": [attribute as String], "index": index, "count": maxValues]) {
    values.pointee = $0 as? NSArray
  }
}

public func AXUIElementSetAttributeValue(_ element: AXUIElement, _ attribute: CFString, _ value: CFTypeRef) -> AXError {
  var json: Any = value
  if let text = value as? String { json = text }
  if let elements = value as? NSArray { json = elements.map { ["element": ($0 as! SimulatedElement).token] } }
  return simulated(element).ask("write", ["names": [attribute as String], "value": json])
}

public func AXUIElementPerformAction(_ element: AXUIElement, _ action: CFString) -> AXError {
  simulated(element).ask("perform", ["names": [action as String]])
}

public func AXUIElementCopyActionNames(_ element: AXUIElement, _ names: UnsafeMutablePointer<CFArray?>) -> AXError {
  simulated(element).ask("actions") { names.pointee = $0 as? NSArray }
}

public func AXUIElementIsAttributeSettable(
  _ element: AXUIElement, _ attribute: CFString, _ settable: UnsafeMutablePointer<DarwinBoolean>
) -> AXError {
  simulated(element).ask("settable", ["names": [attribute as String]]) {
    settable.pointee = DarwinBoolean(($0 as! NSNumber).boolValue)
  }
}

public func AXUIElementCopyElementAtPosition(
  _ application: AXUIElement, _ x: Float, _ y: Float, _ element: UnsafeMutablePointer<AXUIElement?>
) -> AXError {
  simulated(application).ask("hit", ["x": Double(x), "y": Double(y)]) {
    element.pointee = cast($0 as! SimulatedElement) as AXUIElement
  }
}

public func AXUIElementGetPid(_ element: AXUIElement, _ pid: UnsafeMutablePointer<pid_t>) -> AXError {
  pid.pointee = simulated(element).pid
  return .success
}
