import AppKit
import Foundation

/// The process table. NSWorkspace lags behind it, and knows only apps.
enum Kernel {
  struct Entry {
    let pid: Int32
    let startedAt: String
    /// The executable's name, cut to `nameLength` bytes.
    let name: String
  }

  static let nameLength = 16

  /// Nil if there is no such process, or only its zombie.
  static func entry(pid: Int32) throws -> Entry? {
    try entries([CTL_KERN, KERN_PROC, KERN_PROC_PID, pid], capacity: 1).first
  }

  static func entries() throws -> [Entry] {
    var selector: [Int32] = [CTL_KERN, KERN_PROC, KERN_PROC_ALL, 0]
    var size = 0
    guard sysctl(&selector, 4, nil, &size, nil, 0) == 0 else { throw Fault(.failed, code: errno) }
    // The spare capacity is for processes that start between the two calls.
    return try entries(selector, capacity: size / MemoryLayout<kinfo_proc>.stride + 64)
  }

  private static func entries(_ name: [Int32], capacity: Int) throws -> [Entry] {
    var selector = name
    var records = [kinfo_proc](repeating: kinfo_proc(), count: capacity)
    var size = capacity * MemoryLayout<kinfo_proc>.stride
    guard sysctl(&selector, 4, &records, &size, nil, 0) == 0 else { throw Fault(.failed, code: errno) }
    return records.prefix(size / MemoryLayout<kinfo_proc>.stride).compactMap { entry(from: $0) }
  }

  private static func entry(from record: kinfo_proc) -> Entry? {
    guard Int32(record.kp_proc.p_stat) != SZOMB else { return nil }
    let start = record.kp_proc.p_un.__p_starttime
    let bytes: [UInt8] = withUnsafeBytes(of: record.kp_proc.p_comm) { Array($0) }
    let name = String(decoding: bytes.prefix(while: { $0 != 0 }), as: UTF8.self)
    return Entry(pid: record.kp_proc.p_pid, startedAt: "\(start.tv_sec):\(start.tv_usec)", name: name)
  }
}
