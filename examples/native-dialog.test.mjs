// Tests code that blocks on a native dialog, by answering the dialog. Under Jest or Playwright Test, only the import of
// `expect` and `test` differs.
//
//   npx vitest run native-dialog
import { execFile } from "node:child_process"
import { promisify } from "node:util"
import { connect, Until } from "deskwait/promise"
import { expect, test } from "vitest"

/** The code under test. */
const askForArchiveName = async () => {
  const { stdout } = await promisify(execFile)("zenity", ["--entry", "--title", "Export", "--text", "Archive name:"])
  return `${stdout.trim()}.zip`
}

test("the archive gets the name that the user types", async () => {
  const desktop = await connect()
  try {
    let archive
    const [dialog] = await desktop.until(Until.dialogAppears({ app: "zenity" }), {
      timeoutMs: 30_000,
      // The wait awaits what `after` returns, and this promise settles only once the dialog is answered.
      after: () => {
        archive = askForArchiveName()
      },
    })
    expect(dialog.static_texts).toContain("Archive name:")

    await desktop.type({ ...dialog.target, element: { role: "text_field", any: true }, text: "holiday" })
    await desktop.click({ ...dialog.target, element: { role: "button", title: "OK" } })
    expect(await archive).toBe("holiday.zip")
  } finally {
    await desktop.close()
  }
}, 60_000)
