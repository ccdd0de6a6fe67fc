/** KDE's portal does not start without a GPU, so only what KWin's scripts do is tested. */
import { expect, it } from "vitest"
import { Room } from "../../packages/native/test/linux/Room.js"
import { act, failureOf, usingReceivers, windows } from "./everywhere.js"

const room = new Room({ display: "kwin" })
const apps = usingReceivers(room)

it("without consent, the error says how to give it", async () => {
  expect(await failureOf(act(room, "key", apps.old, { text: "x" }))).toContain("doctor --grant")
})

windows(room, apps)
