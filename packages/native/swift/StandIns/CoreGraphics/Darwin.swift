import Foundation

public struct DarwinBoolean: ExpressibleByBooleanLiteral {
  public let boolValue: Bool

  public init(_ value: Bool) {
    boolValue = value
  }

  public init(booleanLiteral value: Bool) {
    boolValue = value
  }
}

// The process table of <sys/sysctl.h> and <sys/proc.h>, with only the fields that the helper reads.

public let CTL_KERN: Int32 = 1
public let KERN_PROC: Int32 = 14
public let KERN_PROC_ALL: Int32 = 0
public let KERN_PROC_PID: Int32 = 1
public let SZOMB: Int32 = 5

public struct extern_proc {
  public struct Union {
    public var __p_starttime = timeval()
  }

  public var p_un = Union()
  public var p_stat: CChar = 0
  public var p_pid: pid_t = 0
  /// Seventeen `CChar`s on a Mac. The helper reads it only as bytes.
  public var p_comm: (UInt64, UInt64, CChar) = (0, 0, 0)
}

public struct kinfo_proc {
  public var kp_proc = extern_proc()

  public init() {}
}

public func sysctl(
  _ name: UnsafeMutablePointer<Int32>!, _ length: UInt32, _ old: UnsafeMutableRawPointer!,
  _ oldSize: UnsafeMutablePointer<Int>!, _ new: UnsafeMutableRawPointer!, _ newSize: Int
) -> Int32 {
  precondition(length == 4 && name[0] == CTL_KERN && name[1] == KERN_PROC)
  let answer = Simulator.ask("processes", name[2] == KERN_PROC_PID ? ["pid": Int(name[3])] : [:])
  guard let processes = answer?["processes"] as? [[String: Any]] else {
    errno = EPERM
    return -1
  }
  let size = processes.count * MemoryLayout<kinfo_proc>.stride
  defer { oldSize.pointee = size }
  guard let records = old?.assumingMemoryBound(to: kinfo_proc.self) else { return 0 }
  guard size <= oldSize.pointee else {
    errno = ENOMEM
    return -1
  }
  for (index, process) in processes.enumerated() {
    var record = kinfo_proc()
    record.kp_proc.p_pid = pid_t(process["pid"] as! Int)
    record.kp_proc.p_stat = process["isZombie"] as! Bool ? CChar(SZOMB) : 2
    record.kp_proc.p_un.__p_starttime.tv_sec = process["startedAt"] as! Int
    let name = (process["executable"] as! String).utf8.prefix(16)
    withUnsafeMutableBytes(of: &record.kp_proc.p_comm) { $0.copyBytes(from: name) }
    records[index] = record
  }
  return 0
}
