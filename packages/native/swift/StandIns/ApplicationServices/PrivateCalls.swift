private let getWindow: @convention(c) (UnsafeMutableRawPointer, UnsafeMutablePointer<CGWindowID>) -> Int32 = {
  element, id in
  Unmanaged<SimulatedElement>.fromOpaque(element).takeUnretainedValue()
    .ask("windowId") { id.pointee = ($0 as! NSNumber).uint32Value }.rawValue
}

private let mainConnection: @convention(c) () -> UInt32 = { 42 }

private let copySpaces: @convention(c) (UInt32, Int, UnsafeMutableRawPointer) -> UnsafeMutableRawPointer? = {
  connection, mask, windows in
  precondition(connection == mainConnection() && mask == 7)
  let ids = Unmanaged<NSArray>.fromOpaque(windows).takeUnretainedValue().map { ($0 as! NSNumber).intValue }
  return Simulator.ask("spaces", ["ids": ids])?["spaces"].map { Unmanaged.passRetained(bridged($0)).toOpaque() }
}

private let copyDisplays: @convention(c) (UInt32) -> UnsafeMutableRawPointer? = { connection in
  precondition(connection == mainConnection())
  return Simulator.ask("displays")?["displays"].map { Unmanaged.passRetained(bridged($0)).toOpaque() }
}

/// Shadows the C library's `dlsym`: the compiler prefers this one, because it takes a String. This lets a test take the
/// private calls away.
public func dlsym(_ handle: UnsafeMutableRawPointer!, _ name: String) -> UnsafeMutableRawPointer! {
  guard Simulator.ask("symbol", ["name": name])?["exists"] as? Bool == true else { return nil }
  switch name {
  case "_AXUIElementGetWindow": return cast(getWindow) as UnsafeMutableRawPointer
  case "CGSMainConnectionID": return cast(mainConnection) as UnsafeMutableRawPointer
  case "CGSCopySpacesForWindows": return cast(copySpaces) as UnsafeMutableRawPointer
  case "CGSCopyManagedDisplaySpaces": return cast(copyDisplays) as UnsafeMutableRawPointer
  default: return nil
  }
}
