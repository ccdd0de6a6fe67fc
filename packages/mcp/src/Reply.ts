import type { CallToolResult } from "@modelcontextprotocol/server"
import type { DesktopError } from "deskwait/port"
import type * as Results from "deskwait/tools"

const asText = (value: unknown) => ({ type: "text", text: JSON.stringify(value) }) as const

const asImage = (png: Uint8Array) =>
  ({ type: "image", mimeType: "image/png", data: Buffer.from(png).toString("base64") }) as const

/** The result twice, because some clients show a model only the text. */
export const ofAnswer = ({ image, result }: Results.Answer<object>): CallToolResult => ({
  structuredContent: { ...result },
  content: image === undefined ? [asText(result)] : [asText(result), asImage(image)],
})

/** No structured content: clients check that against the output schema, even on an error. */
export const ofError = ({ message, reason }: DesktopError): CallToolResult => ({
  isError: true,
  content: [asText({ error: { code: reason, message } })],
})
