import ApplicationServices
import CoreGraphics
import Foundation

/// Routes each request: to its app's queue if it talks to an app, else to the main queue.
enum Server {
  struct Status: Encodable {
    let isTrusted: Bool
    let canCapture: Bool
    let hasPrivateCalls: Bool
    let session: Session
  }

  struct Pulse: Encodable {
    let longestCallMs: Double
  }

  struct Front: Encodable {
    let isInFront: Bool
  }

  private struct Envelope: Decodable {
    let id: Int
  }

  private static let budgets = Guarded([Int: Budget]())

  static func receive(_ line: String) {
    let data = Data(line.utf8)
    guard let request = try? JSONDecoder().decode(Request.self, from: data) else {
      let id = (try? JSONDecoder().decode(Envelope.self, from: data))?.id
      Output.send(Refusal(id: id ?? 0, fault: Fault(.malformed)))
      return
    }
    do {
      try route(request)
    } catch {
      Output.send(Refusal(id: request.id, fault: Fault(caught: error)))
    }
  }

  private static func route(_ request: Request) throws {
    switch request.op {
    case "status":
      onMain(request) { status }
    case "prompt":
      onMain(request) { () -> Status in
        let options = NSDictionary(
          object: NSNumber(value: true), forKey: NSString(string: "AXTrustedCheckOptionPrompt"))
        _ = AXIsProcessTrustedWithOptions(options as CFDictionary)
        _ = CGRequestScreenCaptureAccess()
        return status
      }
    case "pulse":
      onMain(request) { Pulse(longestCallMs: Accessible.longestCall * 1000) }
    case "apps":
      onMain(request) { try Processes.apps() }
    case "process":
      onMain(request) { try Processes.with(pid: required(request.pid)) }
    case "processes":
      onMain(request) { try Processes.with(name: required(request.name)) }
    case "surfaces":
      onMain(request) { try Surfaces.of(Set(required(request.pids))) }
    case "cover":
      onMain(request) { try Surfaces.cover(of: required(request.window)) }
    case "windows":
      let surfaces = Set(try required(request.surfaces))
      let expected = Set(try required(request.expected))
      try onApp(request) { (app: App, budget: Budget) throws -> Windows.Listing in
        app.watcher.followWindows(budget)
        return try Session.reading {
          try app.windows.list(surfaces: surfaces, expected: expected, seeksTabs: request.seeksTabs == true, budget)
        }
      }
    case "tree":
      let query = try required(request.query)
      try onApp(request) { (app: App, budget: Budget) throws -> Tree in
        let start = monotonicTime()
        let tree = try Session.reading { try Tree(of: app, query, budget) }
        app.watcher.remember(query, tree, cost: monotonicTime() - start)
        return tree
      }
    case "retain", "release":
      let refs = try required(request.refs)
      try onApp(request) { (app: App, _: Budget) -> Done in
        app.handles.hold(refs, by: request.op == "retain" ? 1 : -1)
        return Done()
      }
    case "watch":
      let topic = try required(request.topic)
      DispatchQueue.main.async { Watches.start(topic) { Output.send(Answer(id: request.id, ok: Done())) } }
    case "unwatch":
      let topic = try required(request.topic)
      onMain(request) { () -> Done in
        Watches.stop(topic)
        return Done()
      }
    case "cancel":
      let target = try required(request.target)
      budgets.with { $0[target] }?.cancel()
    default:
      try routeInput(request)
    }
  }

  private static func routeInput(_ request: Request) throws {
    switch request.op {
    case "describe":
      let names = try required(request.names)
      try onTarget(request) { try Actions.describe($1, names, $0, $2) }
    case "perform":
      let name = try required(request.name)
      try onTarget(request) { try Actions.perform(name, on: $1.accessible, $2) }
    case "write":
      let name = try required(request.name)
      let value = try required(request.value)
      try onTarget(request) { try Actions.write(name, value, on: $1.accessible, $0, $2) }
    case "front":
      try onTarget(request) { Front(isInFront: try $0.windows.isInFront($1.accessible, $2)) }
    case "keys":
      let strokes = try required(request.strokes)
      let id = try required(request.window)
      try onTarget(request) { (app: App, target: Handle, budget: Budget) throws -> Actions.Receipt in
        let window = try app.windows.window(id, afresh: false, budget)
        let element = request.ref == nil ? nil : target.accessible
        return try Keyboard.send(strokes, to: app, window: window, element: element, budget)
      }
    case "pointer":
      let gesture = try required(request.gesture)
      try onTarget(request) { try Pointer.send(gesture, to: $0, on: $1.accessible, $2) }
    case "layout":
      onMain(request) { Keyboard.layout() }
    case "quit":
      onMain(request) { try Actions.quit(pid: required(request.pid)) }
    case "turn":
      onMain(request) { try Devices.turn(isWanted: required(request.isWanted)) }
    case "findApp":
      onMain(request) { try Launcher.find(name: request.name, file: request.file) }
    case "launch":
      let path = try required(request.path)
      DispatchQueue.main.async { Launcher.launch(path: path, file: request.file, answering: request.id) }
    default:
      throw Fault(.malformed)
    }
  }

  private static var status: Status {
    Status(
      isTrusted: AXIsProcessTrusted(), canCapture: CGPreflightScreenCaptureAccess(),
      hasPrivateCalls: PrivateCalls.areAvailable, session: Session.current)
  }

  private static func onTarget<Body: Encodable>(
    _ request: Request, _ work: @escaping (App, Handle, Budget) throws -> Body
  ) throws {
    try onApp(request) { (app: App, budget: Budget) throws -> Body in
      try Session.requireOpen()
      if let ref = request.ref { return try work(app, app.handles.handle(ref: ref), budget) }
      let window = try request.window.map { try app.windows.window($0, afresh: false, budget) }
      return try work(app, app.handles.handle(for: window ?? app.accessible), budget)
    }
  }

  private static func onMain<Body: Encodable>(_ request: Request, _ work: @escaping () throws -> Body) {
    DispatchQueue.main.async { autoreleasepool { answer(request.id, work) } }
  }

  private static func onApp<Body: Encodable>(
    _ request: Request, _ work: @escaping (App, Budget) throws -> Body
  ) throws {
    let app = try App.with(pid: required(request.pid))
    let budget = Budget(seconds: request.withinMs / 1000)
    budgets.with { $0[request.id] = budget }
    app.enqueue {
      answer(request.id) { try work(app, budget) }
      budgets.with { $0[request.id] = nil }
    }
  }

  private static func answer<Body: Encodable>(_ id: Int, _ work: () throws -> Body) {
    do {
      let body = try work()
      guard Output.send(Answer(id: id, ok: body)) else { throw Fault(.failed) }
    } catch {
      Output.send(Refusal(id: id, fault: Fault(caught: error)))
    }
  }
}
