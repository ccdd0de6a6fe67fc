import ApplicationServices
import XCTest

@testable import DeskwaitHelper

/// What needs no desktop. The rest is tested through the protocol, from `test/macos`.
final class HelperTests: XCTestCase {
  private func element(_ pid: pid_t) -> Accessible {
    Accessible(AXUIElementCreateApplication(pid))
  }

  private func kind(_ role: Slot, _ subrole: Slot) throws -> Kind {
    try Kind(Slots(byName: ["AXRole": role, "AXSubrole": subrole]))
  }

  func testEqualElementsShareARef() {
    let handles = Handles(pid: 1)
    XCTAssertEqual(handles.handle(for: element(1)).ref, handles.handle(for: element(1)).ref)
    XCTAssertNotEqual(handles.handle(for: element(1)).ref, handles.handle(for: element(2)).ref)
  }

  func testARefLivesFifteenSecondsAndIsNeverReused() {
    let handles = Handles(pid: 1)
    let ref = handles.handle(for: element(1)).ref
    XCTAssertTrue(handles.sweep(at: monotonicTime() + 10))
    XCTAssertNoThrow(try handles.handle(ref: ref))
    XCTAssertFalse(handles.sweep(at: monotonicTime() + 16))
    XCTAssertThrowsError(try handles.handle(ref: ref))
    XCTAssertNotEqual(handles.handle(for: element(1)).ref, ref)
  }

  func testARefLivesUntilItsLastHoldIsReleased() {
    let handles = Handles(pid: 1)
    let ref = handles.handle(for: element(1)).ref
    for change in [1, 1, -1] { handles.hold([ref], by: change) }
    XCTAssertFalse(handles.sweep(at: monotonicTime() + 600))
    XCTAssertNoThrow(try handles.handle(ref: ref))
    handles.hold([ref], by: -1)
    _ = handles.sweep(at: monotonicTime() + 600)
    XCTAssertThrowsError(try handles.handle(ref: ref))
  }

  func testOnlyTwoErrorsMeanAbsent() {
    let absent = (Int32(-25214)...Int32(-25200)).filter { Slot(code: $0).errorCode == nil }
    XCTAssertEqual(absent, [AXError.noValue.rawValue, AXError.attributeUnsupported.rawValue])
  }

  func testWhatJSONCannotHoldIsAbsent() {
    XCTAssertNil(Slot(NSNumber(value: Double.nan)).datum)
    XCTAssertNil(Slot(NSNull()).datum)
    XCTAssertEqual(Slot(NSNumber(value: true)).datum, .number(1))
    XCTAssertEqual(Slot(NSAttributedString(string: "Total")).datum, .text("Total"))
  }

  func testAFieldOfUnknownSubroleMayBeSecure() throws {
    XCTAssertTrue(try kind(.text("AXTextField"), .text("AXSecureTextField")).mayBeSecure)
    XCTAssertTrue(try kind(.text("AXSecureTextField"), .absent).mayBeSecure)
    XCTAssertTrue(try kind(.text("AXTextField"), .failed(-25200)).mayBeSecure)
    XCTAssertFalse(try kind(.text("AXTextField"), .absent).mayBeSecure)
  }

  func testACancelledBudgetMakesNoCall() {
    let budget = Budget(seconds: 60)
    budget.cancel()
    XCTAssertThrowsError(try element(1).call(budget) { .success }) { XCTAssertEqual($0 as? Fault, Fault(.deadline)) }
  }
}
