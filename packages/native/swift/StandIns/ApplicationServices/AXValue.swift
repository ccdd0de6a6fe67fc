public final class SimulatedValue: NSObject, TypedObject {
  public static let typeID: CFTypeID = 101

  let type: AXValueType
  let bytes: [UInt8]

  init<Content>(_ type: AXValueType, _ content: Content) {
    self.type = type
    bytes = withUnsafeBytes(of: content) { Array($0) }
  }
}

public func AXValueGetTypeID() -> CFTypeID {
  SimulatedValue.typeID
}

public func AXValueGetType(_ value: AXValue) -> AXValueType {
  (cast(value) as SimulatedValue).type
}

public func AXValueGetValue(_ value: AXValue, _ type: AXValueType, _ pointer: UnsafeMutableRawPointer) -> Bool {
  let value: SimulatedValue = cast(value)
  guard value.type == type else { return false }
  pointer.copyMemory(from: value.bytes, byteCount: value.bytes.count)
  return true
}

/// An attribute's value, from the simulator's JSON.
func attributeValue(_ json: Any?, pid: pid_t) -> AnyObject {
  if let items = json as? [Any] { return NSArray(array: items.map { attributeValue($0, pid: pid) }) }
  guard let fields = json as? [String: Any] else { return bridged(json ?? NSNull()) }
  if let token = fields["element"] as? Int {
    return SimulatedElement(pid: (fields["pid"] as? Int).map { pid_t($0) } ?? pid, token: token)
  }
  if let code = fields["error"] as? Int { return SimulatedValue(.axError, Int32(code)) }
  if let text = fields["styled"] as? String { return NSAttributedString(string: text) }
  if let x = fields["x"] as? Double, let y = fields["y"] as? Double {
    return SimulatedValue(.cgPoint, CGPoint(x: x, y: y))
  }
  return SimulatedValue(.cgSize, CGSize(width: fields["width"] as! Double, height: fields["height"] as! Double))
}
