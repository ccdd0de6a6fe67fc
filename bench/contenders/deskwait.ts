import { Connection } from "../../packages/native/src/linux/dbus/Connection.js"
import { layer } from "../../packages/native/src/linux/index.js"
import { asking } from "../../test/support/ask.js"
import { serve } from "./serve.js"
import type { Question } from "./Waiter.js"

const requestFor = ({ until, title }: Question) =>
  ({
    button_appears: { until: "element_appears", element: { role: "button", title }, inspect: false },
    button_gone: { until: "element_gone", element: { role: "button", title } },
    window_appears: { until: "window_appears", title },
    dialog_appears: { until: "dialog_appears" },
  })[until]

/** Calls on a direct connection pass no bus that could count them, so they are counted where they are sent. */
const countCalls = () => {
  const { send } = Connection.prototype
  let calls = 0
  Connection.prototype.send = function (...args) {
    calls++
    return send.apply(this, args)
  }
  return async () => calls
}

const { ask } = asking(layer({ hints: !process.argv.includes("--no-hints") }))

serve({
  attach: (pid) => ask("desktop_wait", { until: "app_running", pid }),
  async wait(question) {
    const { pid, timeoutMs } = question
    const result = await ask("desktop_wait", { pid, timeout_ms: timeoutMs, ...requestFor(question) })
    return result.status === "matched"
  },
  calls: countCalls(),
})
