@_exported import ApplicationServices

public final class NSEvent {
  public struct ModifierFlags: OptionSet {
    public static let shift = ModifierFlags(rawValue: 1 << 17)
    public static let command = ModifierFlags(rawValue: 1 << 20)

    public let rawValue: UInt

    public init(rawValue: UInt) {
      self.rawValue = rawValue
    }
  }

  private let layers: [String]

  public init?(cgEvent: CGEvent) {
    let code = Int(cgEvent.getIntegerValueField(.keyboardEventKeycode))
    layers = Simulator.ask("key", ["index": code])?["layers"] as? [String] ?? []
  }

  public func characters(byApplyingModifiers modifiers: ModifierFlags) -> String? {
    precondition(Thread.isMainThread, "a Mac traps when the layout is used off the main thread")
    return layers.isEmpty ? nil : layers[modifiers == .shift ? 1 : modifiers == .command ? 2 : 0]
  }
}
