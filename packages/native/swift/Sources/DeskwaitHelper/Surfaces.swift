import CoreGraphics
import Foundation

/// A window as the window server has it: on any Space, but also sheets, strips and windows that were closed.
struct Surface: Encodable, Hashable {
  let id: UInt32
  let pid: Int32
  let layer: Int
  let isOnScreen: Bool
  let isTransparent: Bool
  /// x, y, width and height.
  let frame: [Double]
  /// Given only with the Screen Recording permission.
  let title: String?
  /// Asked only of those that are not on screen.
  var isOnSpace: Bool?
}

enum Surfaces {
  struct Listing: Encodable {
    let surfaces: [Surface]
    let session: Session
  }

  static func of(_ pids: Set<Int32>) throws -> Listing {
    let session = Session.current
    guard session != .missing else { throw Fault(.sessionless) }
    var surfaces = try all(onScreenOnly: false).filter { pids.contains($0.pid) }
    for index in surfaces.indices where !surfaces[index].isOnScreen {
      surfaces[index].isOnSpace = PrivateCalls.isOnSpace(surfaces[index].id)
    }
    // Only the on-screen list is documented to run from front to back.
    if surfaces.filter({ $0.isOnScreen }).count > 1 {
      var ranks: [UInt32: Int] = [:]
      for (rank, surface) in try all(onScreenOnly: true).enumerated() { ranks[surface.id] = rank }
      surfaces.sort { (ranks[$0.id] ?? Int.max) < (ranks[$1.id] ?? Int.max) }
    }
    return Listing(surfaces: surfaces, session: session)
  }

  static func all(onScreenOnly: Bool) throws -> [Surface] {
    var options: CGWindowListOption = [.excludeDesktopElements]
    if onScreenOnly { options.insert(.optionOnScreenOnly) }
    guard let list = CGWindowListCopyWindowInfo(options, kCGNullWindowID) as? [[String: Any]] else {
      throw Fault(.failed)
    }
    return list.compactMap { surface(from: $0) }
  }

  private static func surface(from facts: [String: Any]) -> Surface? {
    guard let id = facts[kCGWindowNumber as String] as? NSNumber,
      let pid = facts[kCGWindowOwnerPID as String] as? NSNumber
    else { return nil }
    let bounds = (facts[kCGWindowBounds as String] as? [String: Any]) ?? [:]
    let frame = ["X", "Y", "Width", "Height"].map { (key: String) -> Double in
      let number = (bounds[key] as? NSNumber)?.doubleValue ?? 0
      return number.isFinite ? number : 0
    }
    let layer = (facts[kCGWindowLayer as String] as? NSNumber)?.intValue ?? 0
    let isOnScreen = (facts[kCGWindowIsOnscreen as String] as? NSNumber)?.boolValue ?? false
    let alpha = (facts[kCGWindowAlpha as String] as? NSNumber)?.doubleValue ?? 1
    return Surface(
      id: id.uint32Value, pid: pid.int32Value, layer: layer, isOnScreen: isOnScreen, isTransparent: alpha == 0,
      frame: frame, title: (facts[kCGWindowName as String] as? String).map(wellFormed), isOnSpace: nil)
  }
}
