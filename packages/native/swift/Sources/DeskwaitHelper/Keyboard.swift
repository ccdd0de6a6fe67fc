import AppKit
import ApplicationServices
import Foundation

/// Real key events. They go to whatever has the focus, so the focus is checked before each run of them.
enum Keyboard {
  struct Stroke: Decodable {
    let code: UInt16
    let isDown: Bool
    /// The raw CGEventFlags.
    let flags: UInt64
    /// What the key types, whatever the layout.
    let text: String?
  }

  /// What one key of the main block types in the current layout.
  struct Key: Encodable {
    let code: UInt16
    let plain: String?
    let shifted: String?
    /// What the key types under Command. A layout of another script has Latin letters here, and shortcuts go by these.
    let withCommand: String?
  }

  private static let lastCharacterKey: UInt16 = 50
  private static let secondsBetweenStrokes = 0.002
  /// The start of "com.apple.appkit.xpc.openAndSavePanelService", which draws other apps' file panels.
  private static let panelService = "com.apple.appkit"

  /// Lists what each key types. Call this on the main queue, which is the only one that may use the keyboard layout.
  static func layout() -> [Key] {
    (0...lastCharacterKey).compactMap { (code: UInt16) -> Key? in
      guard let raw = CGEvent(keyboardEventSource: nil, virtualKey: code, keyDown: true),
        let event = NSEvent(cgEvent: raw)
      else { return nil }
      return Key(
        code: code, plain: event.characters(byApplyingModifiers: []),
        shifted: event.characters(byApplyingModifiers: .shift),
        withCommand: event.characters(byApplyingModifiers: .command))
    }
  }

  static func send(_ strokes: [Stroke], to app: App, window: Accessible, element: Accessible?, _ budget: Budget) throws
    -> Actions.Receipt
  {
    let events = try strokes.map { try event(for: $0) }
    try Session.reading { try requireFocus(app, window: window, element: element, budget) }
    return try Devices.post(events, pausing: secondsBetweenStrokes, to: app, budget)
  }

  private static func event(for stroke: Stroke) throws -> CGEvent {
    guard let event = CGEvent(keyboardEventSource: nil, virtualKey: stroke.code, keyDown: stroke.isDown) else {
      throw Fault(.failed)
    }
    event.flags = CGEventFlags(rawValue: stroke.flags)
    if let text = stroke.text {
      let units = Array(text.utf16)
      event.keyboardSetUnicodeString(stringLength: units.count, unicodeString: units)
    }
    return event
  }

  private static func requireFocus(_ app: App, window: Accessible, element: Accessible?, _ budget: Budget) throws {
    guard try app.windows.isInFront(window, budget), try !isKeyboardTaken(from: app, budget) else {
      throw Fault(.unfocused)
    }
    // An app with a web view names no focused element, so the element itself is asked.
    if let element = element, try !element.read("AXFocused", budget).isTrue { throw Fault(.unfocused) }
  }

  /// Whether another process has the keyboard. A panel such as Spotlight's takes it while the app in front stays in
  /// front.
  private static func isKeyboardTaken(from app: App, _ budget: Budget) throws -> Bool {
    guard let holder = try Accessible.systemWide.read("AXFocusedApplication", budget).element else { return false }
    var pid: pid_t = 0
    guard AXUIElementGetPid(holder.raw, &pid) == .success, pid != app.pid else { return false }
    return try Kernel.entry(pid: pid)?.name != panelService
  }
}
