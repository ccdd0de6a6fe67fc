@_exported import Foundation

// The parts of Core Foundation that come with Foundation on a Mac, and not on Linux.

public typealias CFTypeRef = AnyObject
public typealias CFTypeID = UInt
public typealias CFHashCode = UInt
public typealias CFIndex = Int
public typealias CFString = NSString
public typealias CFArray = NSArray
public typealias CFDictionary = NSDictionary
public typealias CFPropertyList = CFTypeRef

/// An object of a framework's own CF type.
public protocol TypedObject: AnyObject {
  static var typeID: CFTypeID { get }
}

public func CFGetTypeID(_ object: CFTypeRef!) -> CFTypeID {
  (object as? TypedObject).map { type(of: $0).typeID } ?? 1
}

public func CFEqual(_ first: CFTypeRef!, _ second: CFTypeRef!) -> Bool {
  (first as! NSObject).isEqual(second)
}

public func CFHash(_ object: CFTypeRef!) -> CFHashCode {
  CFHashCode(truncatingIfNeeded: (object as! NSObject).hash)
}

public func CFPreferencesCopyAppValue(_ key: CFString, _ applicationID: CFString) -> CFPropertyList? {
  Simulator.ask("preference", ["names": [applicationID as String, key as String]])?["value"].map(bridged)
}

public func autoreleasepool<Result>(invoking body: () throws -> Result) rethrows -> Result {
  try body()
}

public final class CFRunLoop {
  fileprivate static let main = CFRunLoop()
}

public final class CFRunLoopSource {
  private let lock = NSLock()
  private var scheduled = false

  public init() {}

  public fileprivate(set) var isScheduled: Bool {
    get { lock.withLock { scheduled } }
    set { lock.withLock { scheduled = newValue } }
  }
}

public struct CFRunLoopMode {
  public static let defaultMode: CFRunLoopMode! = CFRunLoopMode()
}

public func CFRunLoopGetMain() -> CFRunLoop! {
  CFRunLoop.main
}

public func CFRunLoopAddSource(_ loop: CFRunLoop!, _ source: CFRunLoopSource!, _ mode: CFRunLoopMode!) {
  source.isScheduled = true
}

public func CFRunLoopRemoveSource(_ loop: CFRunLoop!, _ source: CFRunLoopSource!, _ mode: CFRunLoopMode!) {
  source.isScheduled = false
}

public func CFRunLoopWakeUp(_ loop: CFRunLoop!) {
  DispatchQueue.main.async {}
}
