// error: closure that captures context
import ApplicationServices

func callback(_ pid: pid_t) -> AXObserverCallback {
  { _, _, _, _ in print(pid) }
}
