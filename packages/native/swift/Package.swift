// swift-tools-version:5.9
import PackageDescription

// Off a Mac, modules with the frameworks' names stand in for them. The helper's sources are the same on both.
#if os(macOS)
  let standIns: [Target] = []
#else
  let standIns: [Target] = [
    .target(name: "CoreGraphics", path: "StandIns/CoreGraphics"),
    .target(name: "ApplicationServices", dependencies: ["CoreGraphics"], path: "StandIns/ApplicationServices"),
    .target(name: "AppKit", dependencies: ["ApplicationServices"], path: "StandIns/AppKit"),
  ]
#endif

let package = Package(
  name: "DeskwaitHelper",
  platforms: [.macOS(.v12)],
  targets: standIns + [
    .executableTarget(name: "DeskwaitHelper", dependencies: standIns.map { .target(name: $0.name) }),
    .testTarget(name: "DeskwaitHelperTests", dependencies: ["DeskwaitHelper"]),
  ]
)
