import { it } from "vitest"
import { Agent } from "./Agent.js"

const agent = new Agent()

it("enters two numbers and a formula in Calc, and reads the result", async () => {
  const o = await agent.act({
    do: "open",
    app: "LibreOffice Calc",
    expect: { until: "window_appears", title_contains: "Untitled" },
  })
  console.log(JSON.stringify(o))
  const { target } = o
  console.log(
    JSON.stringify(await agent.call("desktop_wait", { ...target, until: "dialog_appears", timeout_ms: 8000 })).slice(
      0,
      2000,
    ),
  )
  console.log(
    JSON.stringify(
      await agent.mcp.reply("desktop_act", {
        do: "key",
        ...target,
        text: "1200\n34\n=A1+A2\n",
        expect: { until: "text_contains", text: "1234", timeout_ms: 10000 },
      }),
    ).slice(0, 3000),
  )
  console.log(
    (
      await agent.mcp.reply("desktop_wait", {
        ...target,
        until: "element_appears",
        element: { role: "cell", title: "A3" },
        timeout_ms: 5000,
      })
    ).content[0].text.slice(0, 2000),
  )
})
