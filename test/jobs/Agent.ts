/** An agent with the MCP tools and nothing else, on a private desktop of its own. */
import { mkdirSync, writeFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { afterAll, beforeAll, expect } from "vitest"
import { inDebian13 } from "../../scripts/lib/debian13.mjs"
import { startPrivateDesktop } from "../../scripts/lib/private-desktop.mjs"
import { connect, patience, type Session } from "../e2e/Product.js"
import type { Json } from "../support/ask.js"
import type { PrivateDesktop } from "../support/linux-apps.js"

const quoted = (word: string) =>
  `"${word.replace(/["`$\\]/g, "\\$&")}"`.replace(/[\\%]/g, "$&$&").replaceAll("\n", "\\n")

/** One desktop and one server for a file. Its methods fail the test on an error, or on a wait that times out. */
export class Agent {
  desktop!: PrivateDesktop & { home: string }
  mcp!: Session

  constructor(options: Parameters<typeof startPrivateDesktop>[0] = {}) {
    beforeAll(async () => {
      this.desktop = await startPrivateDesktop(options)
      this.mcp = await connect(this.desktop.env, ["--allow-actions"])
    })
    afterAll(async () => {
      await this.mcp?.close()
      await this.desktop?.stop()
    })
  }

  /** Puts a file in the user's home before the job begins, and gives its path. */
  write(name: string, content: string) {
    const path = join(this.desktop.home, name)
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, content)
    return path
  }

  /** Makes a command an installed app, which `open` starts by `id` and gives any file as its last argument. */
  install(id: string, [program = "", ...args]: ReadonlyArray<string>, { debian13 = false } = {}) {
    const command = debian13 ? inDebian13(program, args).flat() : [program, ...args]
    const lines = ["[Desktop Entry]", "Type=Application", `Name=${id}`, `StartupWMClass=${program}`]
    this.write(
      `.local/share/applications/${id}.desktop`,
      `${lines.join("\n")}\nExec=${command.map(quoted).join(" ")} %F\n`,
    )
  }

  call(tool: string, request?: object): Promise<Json> {
    return this.mcp.call(tool, request)
  }

  wait(request: object): Promise<Json> {
    return this.mcp.matches(request)
  }

  /** Takes `desktop_act`'s arguments, with `do: "click"` and `do: "type"` too. Any `expect` must match. */
  async act({ do: verb, ...request }: { do: string; expect?: object; [field: string]: unknown }): Promise<Json> {
    const patient = { ...request, ...(request.expect && { expect: { timeout_ms: patience / 2, ...request.expect } }) }
    const result = await (verb === "click" || verb === "type"
      ? this.call(`desktop_${verb}`, { timeout_ms: patience / 2, ...patient })
      : this.call("desktop_act", { do: verb, timeout_ms: patience / 2, ...patient }))
    if (request.expect) expect(result.expect.status, JSON.stringify(result)).toBe("matched")
    return result
  }
}
