import ApplicationServices
import Foundation

/// One app's accessible windows. AXWindows omits other Spaces, so each window's element is kept once it has been seen.
final class Windows {
  struct Facts: Encodable {
    let id: UInt32
    let role: String
    let subrole: String?
    /// Nil if it could not be read.
    let title: String?
    let identifier: String?
    /// Whether AXWindows lists the window now. One that is only remembered from earlier may be on another Space, or
    /// closed.
    let isListed: Bool
    let isMinimized: Bool
    let isModal: Bool
    let isFocused: Bool
    /// Whether the window has buttons besides those of the title bar. Its children are searched only if its subrole
    /// calls it a dialog.
    let hasButtons: Bool
    let hasCancelButton: Bool
    let isFullScreen: Bool
    /// The size that Accessibility gives. It stays the same when Stage Manager shrinks the window's surface to a tile.
    let size: Datum?
    /// The titles of the tabs that are not in front. They are read only when the client asks for them.
    let backgroundTabs: [String]
    /// Raw AXErrors by attribute. A flag that could not be read is given as false.
    let errors: [String: Int32]?
  }

  /// A sheet, drawer or popover: a surface of its own, but a child of its window.
  struct Attachment: Encodable {
    let id: UInt32?
    /// The id of its window.
    let owner: UInt32
    let position: Datum?
    let size: Datum?
  }

  struct Listing: Encodable {
    var windows: [Facts] = []
    var attachments: [Attachment] = []
    /// Windows that are listed but gave no id, or could not be read.
    var unidentified = 0
    var isHidden = false
    /// Windows whose element has died since the last list, and that have no new one.
    var died: [UInt32] = []
    /// Raw AXErrors by attribute of the app.
    var errors: [String: Int32]?
  }

  private static let attributes =
    Kind.attributes + [
      "AXTitle", "AXIdentifier", "AXMinimized", "AXModal", "AXDefaultButton", "AXCancelButton", "AXFullScreen",
      "AXSize",
    ]
  private static let attachedRoles: Set<String> = ["AXSheet", "AXDrawer", "AXPopover"]
  private static let titleBarButtons: Set<String> = [
    "AXCloseButton", "AXMinimizeButton", "AXZoomButton", "AXFullScreenButton", "AXToolbarButton",
  ]

  private let app: Accessible
  private let handles: Handles
  private var kept: [UInt32: Accessible] = [:]

  init(app: Accessible, handles: Handles) {
    self.app = app
    self.handles = handles
  }

  func list(surfaces: Set<UInt32>, expected: Set<UInt32>, seeksTabs: Bool, _ budget: Budget) throws -> Listing {
    let slots = try app.read(["AXWindows", "AXFocusedWindow", "AXMainWindow", "AXHidden"], budget)
    if let code = slots["AXWindows"].errorCode { throw Fault(.failed, code: code) }
    let listed = slots["AXWindows"].elements
    kept = kept.filter { surfaces.contains($0.key) || listed.contains($0.value) }

    var listing = Listing()
    listing.isHidden = slots["AXHidden"].isTrue
    listing.errors = slots.errorCodes
    listing.unidentified = try keep(listed, budget)
    // While a sheet is open, AXFocusedWindow is the sheet, so the main window is the second choice.
    let candidates = [slots["AXFocusedWindow"].element, slots["AXMainWindow"].element].compactMap { $0 }
    let focused = candidates.first { listed.contains($0) }
    for (id, window) in kept.sorted(by: { $0.key < $1.key }) {
      do {
        listing.windows.append(try facts(id, window, listed: listed, focused: focused, seeksTabs, budget))
      } catch let fault as Fault where fault.reason == .dead {
        kept[id] = nil
        // The app may have built a new element for it since the list was read.
        if listed.contains(window) { listing.unidentified += 1 } else { listing.died.append(id) }
      } catch let fault as Fault where fault.reason == .failed {
        listing.unidentified += 1
      }
    }
    if !expected.isSubset(of: Set(kept.keys)) {
      for (id, window) in kept { listing.attachments += try attachments(of: window, owner: id, depth: 0, budget) }
    }
    return listing
  }

  /// Gives the element of a window. Pass `afresh` when the kept element has proved dead, because an app may build a new
  /// element for a window that is still open.
  func window(_ id: UInt32, afresh: Bool, _ budget: Budget) throws -> Accessible {
    if afresh { kept[id] = nil }
    if kept[id] == nil { _ = try keep(app.read("AXWindows", budget).elements, budget) }
    guard let window = kept[id] else { throw Fault(afresh ? .dead : .unreachable) }
    return window
  }

  /// Whether keys would go to this window, or to a sheet on it.
  func isInFront(_ window: Accessible, _ budget: Budget) throws -> Bool {
    let slots = try app.read(["AXFrontmost", "AXFocusedWindow", "AXMainWindow"], budget)
    guard slots["AXFrontmost"].isTrue else { return false }
    guard var focused = slots["AXFocusedWindow"].element else { return slots["AXMainWindow"].element == window }
    for _ in 0..<4 where try focused != window && handles.handle(for: focused).knownKind(budget).role == "AXSheet" {
      focused = try focused.read("AXParent", budget).element ?? focused
    }
    return focused == window
  }

  /// Keeps each of these windows under its id, and returns how many gave no id.
  private func keep(_ listed: [Accessible], _ budget: Budget) throws -> Int {
    var unidentified = 0
    for window in listed where !kept.values.contains(window) {
      do {
        if let id = try window.windowID(budget) {
          kept[id] = window
        } else if try handles.handle(for: window).knownKind(budget).role == "AXWindow" {
          // Finder also lists its desktop, which is a scroll area with no id.
          unidentified += 1
        }
      } catch let fault as Fault where fault.reason == .dead || fault.reason == .failed {
        unidentified += 1
      }
    }
    return unidentified
  }

  private func facts(
    _ id: UInt32, _ window: Accessible, listed: [Accessible], focused: Accessible?, _ seeksTabs: Bool, _ budget: Budget
  ) throws -> Facts {
    let slots = try window.read(Windows.attributes, budget)
    let kind = try Kind(slots)
    handles.handle(for: window).kind = kind
    let hasCancelButton = slots["AXCancelButton"].element != nil
    var hasButtons = slots["AXDefaultButton"].element != nil || hasCancelButton
    let mayBeDialog = kind.subrole == "AXDialog" || kind.subrole == "AXSystemDialog"
    if mayBeDialog && !hasButtons && !slots["AXModal"].isTrue {
      hasButtons = try children(of: window, budget).contains { (child: (Accessible, Kind)) -> Bool in
        child.1.role == "AXButton" && !Windows.titleBarButtons.contains(child.1.subrole ?? "")
      }
    }
    let title: String? = slots["AXTitle"].errorCode == nil ? (slots["AXTitle"].text ?? "") : nil
    return Facts(
      id: id, role: kind.role, subrole: kind.subrole, title: title, identifier: slots["AXIdentifier"].text,
      isListed: listed.contains(window), isMinimized: slots["AXMinimized"].isTrue, isModal: slots["AXModal"].isTrue,
      isFocused: window == focused, hasButtons: hasButtons, hasCancelButton: hasCancelButton,
      isFullScreen: slots["AXFullScreen"].isTrue, size: slots["AXSize"].datum,
      backgroundTabs: seeksTabs ? try backgroundTabs(of: window, budget) : [], errors: slots.errorCodes)
  }

  private func backgroundTabs(of window: Accessible, _ budget: Budget) throws -> [String] {
    var titles: [String] = []
    for (bar, kind) in try children(of: window, budget) where kind.role == "AXTabGroup" {
      for (tab, kind) in try children(of: bar, budget) where kind.subrole == "AXTabButton" {
        let slots = try unlessLost { try tab.read(["AXTitle", "AXValue"], budget) } ?? Slots()
        if !slots["AXValue"].isTrue { titles.append(slots["AXTitle"].text ?? "") }
      }
    }
    return titles
  }

  /// A sheet can have a sheet, as when a save panel asks before it replaces a file.
  private func attachments(of parent: Accessible, owner: UInt32, depth: Int, _ budget: Budget) throws -> [Attachment] {
    var found: [Attachment] = []
    for (child, kind) in try children(of: parent, budget) where Windows.attachedRoles.contains(kind.role) {
      guard let slots = try unlessLost({ try child.read(["AXPosition", "AXSize"], budget) }) else { continue }
      let id = try unlessLost { try child.windowID(budget) }
      found.append(Attachment(id: id, owner: owner, position: slots["AXPosition"].datum, size: slots["AXSize"].datum))
      if depth < 3 { found += try attachments(of: child, owner: owner, depth: depth + 1, budget) }
    }
    return found
  }

  private func children(of parent: Accessible, _ budget: Budget) throws -> [(Accessible, Kind)] {
    var found: [(Accessible, Kind)] = []
    let slot = try unlessLost { try parent.read("AXChildren", budget) }
    for child in slot?.elements ?? [] {
      guard let kind = try unlessLost({ try handles.handle(for: child).knownKind(budget) }) else { continue }
      found.append((child, kind))
    }
    return found
  }

  /// Gives nil if the element has died or the read fails. That is safe, because it leaves a surface unexplained, which
  /// the client reports as a window that it can't reach.
  private func unlessLost<Body>(_ read: () throws -> Body?) throws -> Body? {
    do {
      return try read()
    } catch let fault as Fault where fault.reason == .dead || fault.reason == .failed {
      return nil
    }
  }
}
