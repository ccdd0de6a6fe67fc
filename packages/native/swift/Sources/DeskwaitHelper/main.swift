import ApplicationServices
import Foundation

// Each call sets its own timeout. This replaces the default of 6 s, for any call that can't.
_ = AXUIElementSetMessagingTimeout(AXUIElementCreateSystemWide(), Float(Accessible.patience))

Output.send(Greeting(version: protocolVersion))

Thread.detachNewThread {
  while let line = readLine() {
    autoreleasepool { Server.receive(line) }
  }
  // `exit` would run handlers that wait for threads which are blocked in a hung app.
  _exit(0)
}

// NSWorkspace stays up to date only while the main run loop runs. The timer is there because a run loop with nothing in
// it returns at once.
RunLoop.main.add(Timer(timeInterval: 86_400, repeats: true) { _ in }, forMode: .default)
RunLoop.main.run()
