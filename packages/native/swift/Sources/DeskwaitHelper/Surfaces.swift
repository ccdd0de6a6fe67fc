import CoreGraphics
import Foundation

/// An entry in the window server's list. It may be a window on any Space, but also a sheet, a toolbar strip, or a
/// window that was closed.
struct Surface: Encodable, Hashable {
  enum Space: String, Encodable {
    case current, other, unassigned
  }

  let id: UInt32
  let pid: Int32
  let layer: Int
  let isOnScreen: Bool
  let isTransparent: Bool
  /// x, y, width and height.
  let frame: [Double]
  /// Given only with the Screen Recording permission.
  let title: String?
  /// Whether the surface's Space is the one in view. Nil for a surface that is on screen, and when it can't be known.
  var space: Space?
  /// The ids of the Spaces that the surface is on, which show whether two surfaces that are out of view share a Space.
  var spaceIds: [UInt64]?
}

enum Surfaces {
  struct Listing: Encodable {
    let surfaces: [Surface]
    let session: Session
    let hasStageManager: Bool
  }

  /// What decides how much of a window can be seen. Each rectangle is x, y, width and height.
  struct Cover: Encodable {
    /// The ordinary windows in front of it, of any app.
    let above: [[Double]]
    let displays: [[Double]]
  }

  static let menuLayer = 101
  /// The layers from menus up to tooltips. Status items lie below them, and screen savers and overlays above.
  private static let popupLayers = menuLayer...200

  static func of(_ pids: Set<Int32>) throws -> Listing {
    let session = Session.current
    guard session != .missing else { throw Fault(.sessionless) }
    var surfaces = try all(onScreenOnly: false).filter { pids.contains($0.pid) }
    let current = PrivateCalls.currentSpaces()
    for index in surfaces.indices where !surfaces[index].isOnScreen {
      guard let spaces = PrivateCalls.spaces(of: surfaces[index].id) else { continue }
      surfaces[index].space = space(among: spaces, current: current)
      surfaces[index].spaceIds = spaces.sorted()
    }
    // Only the on-screen list is documented to run from front to back.
    if surfaces.filter({ $0.isOnScreen }).count > 1 {
      var ranks: [UInt32: Int] = [:]
      for (rank, surface) in try all(onScreenOnly: true).enumerated() { ranks[surface.id] = rank }
      surfaces.sort { (ranks[$0.id] ?? Int.max) < (ranks[$1.id] ?? Int.max) }
    }
    return Listing(surfaces: surfaces, session: session, hasStageManager: hasStageManager)
  }

  static func popups(of pid: Int32) throws -> [Surface] {
    try all(onScreenOnly: true).filter { $0.pid == pid && popupLayers.contains($0.layer) && !$0.isTransparent }
  }

  static func cover(of window: UInt32) throws -> Cover {
    let above = try all(onScreenOnly: true).prefix { $0.id != window }.filter { $0.layer == 0 && !$0.isTransparent }
    var ids = [CGDirectDisplayID](repeating: 0, count: 32)
    var count: UInt32 = 0
    guard CGGetActiveDisplayList(32, &ids, &count) == .success else { throw Fault(.failed) }
    let displays = ids.prefix(Int(count)).map { (id: CGDirectDisplayID) -> [Double] in
      let box = CGDisplayBounds(id)
      return [box.origin.x, box.origin.y, box.size.width, box.size.height].map { Double($0) }
    }
    return Cover(above: above.map { $0.frame }, displays: displays)
  }

  private static var hasStageManager: Bool {
    let setting = CFPreferencesCopyAppValue("GloballyEnabled" as CFString, "com.apple.WindowManager" as CFString)
    return (setting as? NSNumber)?.boolValue ?? false
  }

  private static func space(among spaces: Set<UInt64>, current: Set<UInt64>?) -> Surface.Space? {
    if spaces.isEmpty { return .unassigned }
    guard let current = current else { return nil }
    return spaces.isDisjoint(with: current) ? .other : .current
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
      frame: frame, title: (facts[kCGWindowName as String] as? String).map(wellFormed), space: nil, spaceIds: nil)
  }
}
