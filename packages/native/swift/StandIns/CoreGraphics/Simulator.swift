import Foundation

/// The connection to the simulated desktop, which a test serves on the socket in DESKWAIT_SIMULATOR
/// (`test/macos/support`). The stand-ins keep none of the desktop's state, so the simulated desktop outlives the
/// helper, as a real one does.
public enum Simulator {
  private static let lock = NSLock()
  private static var idle: [Int32] = []

  /// Blocks, as the real calls do. Nil if there is no answer in time.
  public static func ask(_ call: String, _ arguments: [String: Any] = [:], timeout: Double = 600) -> [String: Any]? {
    let line = lock.withLock { idle.popLast() } ?? open()
    send(arguments.merging(["call": call]) { $1 }, on: line)
    guard let answer = receive(on: line, timeout: timeout).first else {
      close(line)
      return nil
    }
    lock.withLock { idle.append(line) }
    return answer
  }

  /// Delivers a channel's events on the main queue, which is served only while the main run loop runs.
  public static func listen(to channel: String, _ deliver: @escaping ([String: Any]) -> Void) {
    let line = open()
    send(["call": "listen", "channel": channel], on: line)
    _ = receive(on: line, timeout: 600)
    send(["call": "listening", "channel": channel], on: line)
    Thread.detachNewThread {
      while true {
        for event in receive(on: line, timeout: 600) { DispatchQueue.main.async { deliver(event) } }
      }
    }
  }

  private static func open() -> Int32 {
    let path = Array((ProcessInfo.processInfo.environment["DESKWAIT_SIMULATOR"] ?? "").utf8)
    let line = socket(AF_UNIX, Int32(SOCK_STREAM.rawValue), 0)
    var address = sockaddr_un()
    address.sun_family = sa_family_t(AF_UNIX)
    withUnsafeMutableBytes(of: &address.sun_path) { $0.copyBytes(from: path) }
    let status = withUnsafeBytes(of: &address) {
      connect(line, $0.baseAddress!.assumingMemoryBound(to: sockaddr.self), socklen_t($0.count))
    }
    if status != 0 { quit("this build runs on stand-in frameworks, and DESKWAIT_SIMULATOR names no simulator") }
    return line
  }

  private static func send(_ message: [String: Any], on line: Int32) {
    let data = try! JSONSerialization.data(withJSONObject: message) + [10]
    FileHandle(fileDescriptor: line).write(data)
  }

  private static func receive(on line: Int32, timeout: Double) -> [[String: Any]] {
    var data = Data()
    var buffer = [UInt8](repeating: 0, count: 16_384)
    while data.last != 10 {
      var waiting = pollfd(fd: line, events: Int16(POLLIN), revents: 0)
      guard poll(&waiting, 1, Int32((timeout * 1000).rounded(.up))) > 0 else { return [] }
      let count = read(line, &buffer, buffer.count)
      if count <= 0 { quit("the simulator has gone") }
      data.append(buffer, count: count)
    }
    return data.split(separator: 10).map { try! JSONSerialization.jsonObject(with: $0) as! [String: Any] }
  }

  private static func quit(_ reason: String) -> Never {
    FileHandle.standardError.write(Data("\(reason)\n".utf8))
    _exit(1)
  }
}

/// Converts JSON into Foundation objects, as a CF container would hold them.
public func bridged(_ json: Any) -> AnyObject {
  switch json {
  case let fields as [String: Any]:
    return NSDictionary(objects: fields.values.map(bridged), forKeys: fields.keys.map { NSString(string: $0) })
  case let items as [Any]: return NSArray(array: items.map(bridged))
  case let text as String: return NSString(string: text)
  case let number as NSNumber: return number
  default: return NSNull()
  }
}
