/** `--trace`, from a real run to the page in a real browser. */
import { existsSync, readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { beforeAll, describe, expect, it } from "vitest"
import { openInChromium } from "../../scripts/lib/private-desktop.mjs"
import { connect, deskwait, patience, usingDesktop } from "./Product.js"

const stage = usingDesktop()
const inHome = (name: string) => join(stage.desktop.home, name)

const secret = "Zq7<kumquat>&41"
const hostile = {
  title: "</title><script>document.title='ran'</script>",
  button: `"><img src=x onerror="document.title='ran'">`,
  printed: "</pre><iframe src=outside.html></iframe>",
}

/** The form's program prints markup and the secret, and its field shows the secret back. */
const script = `echo "$1 $PASSWORD"; exec zenity --entry --title "$2" --ok-label "$3"`
const workflow = {
  version: 2,
  steps: [
    { name: "form", do: "open", command: ["sh", "-c", script, "sh", hostile.printed, hostile.title, hostile.button] },
    { do: "type", in: "form", element: { role: "text_field", any: true }, text: `\${env.PASSWORD}` },
    { do: "click", in: "form", element: { role: "button", title: "Cancle" }, timeout_ms: 300 },
    { until: "app_quit", in: "form" },
  ],
}

describe("the trace of a failed run", () => {
  let [page, printed] = ["", ""]

  beforeAll(async () => {
    writeFileSync(inHome("form.json"), JSON.stringify(workflow))
    const env = { ...stage.desktop.env, PASSWORD: secret }
    const { code, stderr, stdout } = await deskwait(
      env,
      "run form.json --trace run.html --screenshot run.png --verbose",
    )
    printed = stdout + stderr
    expect(code, printed).toBe(1)
    page = readFileSync(inHome("run.html"), "utf8")
  })

  it("has the secret neither as text nor in a picture", () => {
    expect(page + printed).not.toMatch(/kumquat|Zq7/i)
    expect(page).toContain("There is no picture, since the window shows a secret.")
    // The one picture is of the first step, when the field was still empty.
    expect(page.match(/<image /g)).toHaveLength(1)
    expect(existsSync(inHome("run.png"))).toBe(false)
  })

  it("names nothing outside itself", () => {
    const tags = page.match(/<[a-z][^>]*>/gi) ?? []
    const addresses = tags.flatMap((tag) => tag.match(/\s(?:href|src|srcset|action|data)="[^"]{0,22}/g) ?? [])
    expect(addresses.filter((each) => !/="(#|data:image\/png;base64,)/.test(each))).toEqual([])
    expect(page).not.toMatch(/<(script|img|iframe|link|a)\b|url\(|@import|https?:/i)
  })

  it("opens in a browser at the step that failed, with the app's markup as text", async ({ onTestFinished }) => {
    const browser = openInChromium(stage.desktop, inHome("run.html"), { args: ["--window-size=1280,1000"] })
    const mcp = await connect(stage.desktop.env, ["--allow-actions"])
    onTestFinished(mcp.close)
    const tab = { pid: browser.pid, title_contains: "✗ deskwait run form.json" }
    const heading = (title: string) => ({ ...tab, until: "element_appears", element: { role: "heading", title } })

    await mcp.matches(heading('Failed at step 3 · click button "Cancle"'))
    await mcp.matches(heading('3. click button "Cancle"'))
    for (const text of ['button "Cancel" a close spelling', hostile.title, `${hostile.printed} ***`, "<img src=x"])
      await mcp.matches({ ...tab, until: "text_contains", text })

    const step = { role: "radio_button", title_contains: "2. type" }
    await mcp.call("desktop_click", { ...tab, element: step, timeout_ms: patience })
    await mcp.matches({ ...tab, until: "text_contains", text: 'text: "***"' })
  })
})

it("a mistake in the workflow has a page too", async () => {
  writeFileSync(inHome("bad.yaml"), "version: 2\nsteps:\n  - until: <b>soon</b>\n")
  expect((await deskwait(stage.desktop.env, "run bad.yaml --trace bad.html")).code).toBe(2)
  expect(readFileSync(inHome("bad.html"), "utf8")).toMatch(/<h1>Nothing was run<\/h1>\s*<p>line 3: .*&#60;b&#62;soon/)
})
