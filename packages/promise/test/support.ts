import { scripted } from "deskwait/promise"
import { onTestFinished } from "vitest"

export const editor = { app: "editor" }
export const saveButton = { role: "button", title: "Save" }
export const statusLabel = { role: "static_text", identifier: "status" }

/** A scripted desktop for one test, with an editor whose Save button changes its status. */
export const openEditor = async (options?) => {
  const desktop = await scripted(options)
  onTestFinished(desktop.close)
  const children = [
    { id: "name", role: "text_field", title: "Name" },
    { id: "status", role: "static_text", title: "Ready" },
    { id: "save", role: "button", title: "Save", onPress: () => app.set("status", { title: "Saved" }) },
  ] as const
  const app = await desktop.launch({ name: "editor", windows: [{ id: "main", title: "Notes", children }] })
  return { app, desktop }
}

export const rejection = (promise) =>
  promise.then(
    (value) => Promise.reject(new Error(`It gave ${JSON.stringify(value)}`)),
    (error) => error,
  )
