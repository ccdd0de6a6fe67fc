import { expect, it } from "vitest"
import { Agent } from "./Agent.js"

const agent = new Agent()

it("runs a command in a terminal, and waits for its output", async () => {
  agent.install("terminal", ["xfce4-terminal", "--disable-server"], { debian13: true })
  const { target } = await agent.act({
    do: "open",
    app: "terminal",
    expect: { until: "element_appears", element: { role: "text_area", any: true } },
  })

  // The terminal echoes the command, so the output must be something that the command does not spell out.
  const { expect: waited } = await agent.act({
    do: "key",
    ...target,
    text: `printf '%s=%d\\n' "Größe Привет" $((6 * 7))`,
    keys: "enter",
    expect: { until: "text_contains", text: "Größe Привет=42" },
  })
  expect(JSON.stringify(waited.match)).toContain("Größe Привет=42")

  await agent.act({ do: "key", ...target, text: "exit", keys: "enter", expect: { until: "app_quit" } })
})
