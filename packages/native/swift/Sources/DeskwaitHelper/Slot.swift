import ApplicationServices
import Foundation

/// Replaces any half of a surrogate pair, which an NSString can hold and JSON can't.
func wellFormed(_ text: String) -> String {
  String(decoding: Array(text.utf8), as: UTF8.self)
}

/// What reading one attribute gave.
enum Slot {
  case absent
  case failed(Int32)
  case text(String)
  case number(Double)
  case pair(Double, Double)
  case element(Accessible)
  case elements([Accessible])

  init(code: Int32) {
    let isAbsent = code == AXError.noValue.rawValue || code == AXError.attributeUnsupported.rawValue
    self = isAbsent ? .absent : .failed(code)
  }

  // `as?` to a CF type does not compile, because it would always succeed. So this checks the type id, and then uses
  // `as!`.
  init(_ object: AnyObject) {
    let type = CFGetTypeID(object)
    if type == AXUIElementGetTypeID() {
      self = .element(Accessible(object as! AXUIElement))
    } else if type == AXValueGetTypeID() {
      self = Slot.unpack(object as! AXValue)
    } else if let text = object as? String {
      self = .text(wellFormed(text))
    } else if let styled = object as? NSAttributedString {
      self = .text(wellFormed(styled.string))
    } else if let number = object as? NSNumber {
      self = number.doubleValue.isFinite ? .number(number.doubleValue) : .absent
    } else if let date = object as? Date {
      self = .text(ISO8601DateFormatter().string(from: date))
    } else if let objects = object as? [AnyObject] {
      self = .elements(objects.compactMap { Slot($0).element })
    } else {
      self = .absent
    }
  }

  private static func unpack(_ value: AXValue) -> Slot {
    switch AXValueGetType(value) {
    case .axError:
      // The value is read into an Int32, because an AXError is four bytes in C and a Swift enum need not be.
      var code: Int32 = AXError.failure.rawValue
      _ = AXValueGetValue(value, .axError, &code)
      return Slot(code: code)
    case .cgPoint:
      var point = CGPoint(x: 0, y: 0)
      return AXValueGetValue(value, .cgPoint, &point) ? finite(Double(point.x), Double(point.y)) : .absent
    case .cgSize:
      var size = CGSize(width: 0, height: 0)
      return AXValueGetValue(value, .cgSize, &size) ? finite(Double(size.width), Double(size.height)) : .absent
    default:
      return .absent
    }
  }

  private static func finite(_ first: Double, _ second: Double) -> Slot {
    first.isFinite && second.isFinite ? .pair(first, second) : .absent
  }

  var text: String? {
    if case .text(let text) = self { return text }
    return nil
  }

  var isTrue: Bool {
    if case .number(let number) = self { return number != 0 }
    return false
  }

  var element: Accessible? {
    if case .element(let element) = self { return element }
    return nil
  }

  var elements: [Accessible] {
    if case .elements(let elements) = self { return elements }
    return []
  }

  var errorCode: Int32? {
    if case .failed(let code) = self { return code }
    return nil
  }

  /// The slot in the form that is sent to the client, if it holds plain data.
  var datum: Datum? {
    switch self {
    case .text(let text): return .text(text)
    case .number(let number): return .number(number)
    case .pair(let first, let second): return .pair([first, second])
    case .absent, .failed, .element, .elements: return nil
    }
  }
}

/// Several attributes of one element. One that was not asked for is absent.
struct Slots {
  var byName: [String: Slot] = [:]

  subscript(name: String) -> Slot {
    byName[name] ?? .absent
  }

  /// Nil if none of them failed.
  var errorCodes: [String: Int32]? {
    let codes = byName.compactMapValues { $0.errorCode }
    return codes.isEmpty ? nil : codes
  }
}

enum Datum: Encodable, Hashable {
  case text(String)
  case number(Double)
  case pair([Double])
  case refs([String])

  func encode(to encoder: Encoder) throws {
    var container = encoder.singleValueContainer()
    switch self {
    case .text(let text): try container.encode(text)
    case .number(let number): try container.encode(number)
    case .pair(let pair): try container.encode(pair)
    case .refs(let refs): try container.encode(["refs": refs])
    }
  }
}
