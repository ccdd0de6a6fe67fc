import type { CallToolResult } from "@modelcontextprotocol/server"
import type { DesktopError } from "deskwait/port"
import type * as Results from "deskwait/tools"
import type { Entry } from "./Catalog.js"
import type { Pages } from "./Pages.js"
import * as Picture from "./Picture.js"

const asText = (value: unknown) => ({ type: "text", text: JSON.stringify(value) }) as const

const asImage = (png: Uint8Array) =>
  ({ type: "image", mimeType: "image/png", data: Buffer.from(png).toString("base64") }) as const

/** Gives the result both as structured content and as text, because some clients show a model only the text. */
export const ofAnswer = ({ image, result }: Results.Answer<object>): CallToolResult => ({
  structuredContent: { ...result },
  content: image === undefined ? [asText(result)] : [asText(result), asImage(image)],
})

/**
 * Gives a result cut to fit. Some clients drop the picture of a result that has structured content, so a tool that can
 * give a picture gives no structured content.
 */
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

/** An error has no structured content, because clients would check that against the tool's output schema. */
export const ofError = ({ message, reason }: DesktopError): CallToolResult => ({
  isError: true,
  content: [asText({ error: { code: reason, message } })],
})
