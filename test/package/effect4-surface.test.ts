import { expect, it } from "vitest"
import { readPackage, recordOf } from "./declarations.js"

/** After a change that is meant, `npm run surface` rewrites the record. */
it("the exports of deskwait-effect4 and their types are as recorded", async () => {
  await expect(recordOf(readPackage("packages/effect4"))).toMatchFileSnapshot("../surface/effect4.txt")
})
