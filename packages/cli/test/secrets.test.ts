import { quote } from "deskwait/tools"
import * as fc from "effect/FastCheck"
import { describe, expect, it } from "vitest"
import * as Secrets from "../src/Secrets.js"

const keeping = (secret, publicText = "") => {
  const secrets = Secrets.make()
  secrets.add(secret)
  secrets.declarePublic(publicText)
  return secrets
}

describe("a secret is masked", () => {
  it.each([
    ["inside a word", "hunter2", "xhunter2y and hunter2", "x***y and ***"],
    ["in another case", "hunter2", "Hello, HUNTER2.", "Hello, ***."],
    ["when it is spaced or wrapped", "4111111111111111", "Card 4111 1111\n1111 1111.", "Card ***."],
    ["in a quotation", 'a"b\\c\nd', quote('is a"b\\c\nd'), '"is ***"'],
    ["in a quoted pattern", "a.b+c", quote("^a\\.b\\+c$"), '"^***$"'],
    ["in an address", "p@ss wörd", "?pw=p%40ss+w%C3%B6rd&x=p%40ss%20w%C3%B6rd", "?pw=***&x=***"],
    ["with its accents apart", "café9", "cafe\u03019", "***"],
    ["when a message cuts it short", "hunter2", quote("abc hunter2", 6), '"abc ***"…'],
    ["when a field is too short for it", "correct-horse", "value: correct-h", "value: ***"],
    ["when only its end is shown", "4111222233334444", "ending in 4444", "ending in ***"],
    ["line by line", "first-line\nsecond-line", "got second-line", "got ***"],
    ["however short", "7", "1 7 77", "1 *** ******"],
  ])("%s", (_, secret, text, masked) => expect(keeping(secret).mask(text)).toBe(masked))

  it("wherever a quotation is cut", () => {
    const secret = fc.stringMatching(/^[xyz"\\é ]{0,20}$/).map((rest) => `x${rest}z`)
    const isHidden = (secret, most) => !/[xyz]/.test(keeping(secret).mask(quote(`It is ${secret}.`, most)))
    fc.assert(fc.property(secret, fc.nat(30), isHidden), { seed: 1, numRuns: 200 })
  })

  it("when a field has reformatted it, or dropped some of it", () => {
    const secrets = keeping("a555b123c4567")
    for (const text of ["(555) 123-4567", "Phone"]) secrets.addIfMangled(text)
    expect(secrets.mask("Phone: (555) 123-4567")).toBe("Phone: ***")
  })

  it("in the groups that a pattern made of it", () => {
    const match = { text: "hunter2 has 35", groups: { 1: "hu", code: "hunter2", 3: "35", 4: null } }
    expect(keeping("hunter2").maskAll(match)).toEqual({
      text: "*** has 35",
      groups: { 1: "***", code: "***", 3: "35", 4: null },
    })
  })
})

describe("what only resembles a secret is left", () => {
  it("a part of another word", () =>
    expect(keeping("correct horse").mask("corrupt racehorse")).toBe("corrupt racehorse"))

  it("a word of the workflow's own", () => {
    expect(keeping("Password1", "title: Password").mask("Password: Password1")).toBe("Password: ***")
  })

  it("a field that programs switch on", () => {
    expect(keeping("match").maskAll({ status: "matched", note: "No match" })).toEqual({
      status: "matched",
      note: "No ***",
    })
  })
})
