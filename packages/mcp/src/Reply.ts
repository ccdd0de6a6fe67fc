import type { CallToolResult } from "@modelcontextprotocol/server"
import type { DesktopError } from "deskwait/port"
import type * as Results from "deskwait/tools"
import type { Entry } from "./Catalog.js"
import type { Pages } from "./Pages.js"
import * as Picture from "./Picture.js"

const asText = (value: unknown) => ({ type: "text", text: JSON.stringify(value) }) as const

const asImage = (png: Uint8Array) =>
  ({ type: "image", mimeType: "image/png", data: Buffer.from(png).toString("base64") }) as const

/** The result twice, because some clients show a model only the text. */
export const ofAnswer = ({ image, result }: Results.Answer<object>): CallToolResult => ({
  structuredContent: { ...result },
  content: image === undefined ? [asText(result)] : [asText(result), asImage(image)],
})

/** Some clients drop the picture of a result that has structured content, so a tool that can give one has none. */
export const compact = async (
  { image, result }: Results.Answer<object>,
  pages: Pages,
  { pictures }: Pick<Entry, "pictures">,
): Promise<CallToolResult> => {
  const picture = image && (await Picture.fitted(image))
  const page = { ...pages.first({ ...result }), ...(picture && { scale: picture.scale }) }
  const reply = ofAnswer({ result: page, image: picture?.png })
  return pictures ? { content: reply.content } : reply
}

/** No structured content: clients check that against the output schema, even on an error. */
export const ofError = ({ message, reason }: DesktopError): CallToolResult => ({
  isError: true,
  content: [asText({ error: { code: reason, message } })],
})
