/** A stranger's program with no Effect, which install.test.ts compiles and runs as an ES module and as CommonJS. */
import { Condition, connect, type Desktop, DesktopError, scripted, Until } from "deskwait/promise"

const typed = async (desktop: Desktop) => {
  // @ts-expect-error: this condition needs `text`.
  await desktop.wait({ until: "text_contains", app: "editor" })
  // @ts-expect-error: and this one has no use for it.
  await desktop.wait({ until: "app_quit", app: "editor", text: "Saved" })
  // @ts-expect-error: only a wait can be armed.
  await desktop.read({ app: "editor" }, { after: () => {} })
  // @ts-expect-error: were the declarations to resolve to `any`, this would pass.
  const wrong: number = (await desktop.getAppState({ app: "editor" })).state

  const text = Until.text({ app: "editor" })
  const won = await desktop.until(Condition.any({ length: text.map(({ length }) => length), edit: text.changed() }))
  // @ts-expect-error: the value's type depends on the branch.
  won.value.toFixed()
  return won.branch === "length" ? won.value.toFixed(wrong) : won.value.after.trim()
}

const main = async () => {
  await using desktop = await connect()
  const [window] = await desktop.until(Until.windowAppears({ pid: Number(process.argv[2]) }), { timeoutMs: 40_000 })
  await using script = await scripted()
  const isRefused = await typed(script).catch((error) => error instanceof DesktopError)
  console.log(JSON.stringify({ title: window.window_title, isRefused }))
}

void main()
