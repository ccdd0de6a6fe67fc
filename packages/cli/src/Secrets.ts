/**
 * Keeps secrets out of all that a command prints or saves. A secret can come back changed: an app may wrap it, space it
 * or change its case, and a message may escape it or cut it short. So texts are compared without their spaces,
 * backslashes, accents and case, and a piece of a secret is masked just as the whole is.
 */
import * as Context from "effect/Context"
import * as Predicate from "effect/Predicate"

const maskText = "***"

/** Shorter pieces turn up in any text by chance. */
const shortestPiece = 4

const ignored = /[\s\\\p{Cc}\p{Default_Ignorable_Code_Point}\p{M}]/u
/** How a quotation that was cut short ends. */
const cutMark = /^[\s\\]*"…/
const wordCharacter = /[\p{L}\p{N}_]/u

/**
 * Reduces a text to the lower-case characters that are compared. `places` has the index of each in the original text.
 */
const skeletonOf = (text: string) => {
  let letters = ""
  const places: Array<number> = []
  for (let at = 0; at < text.length; at++) {
    const character = text.charAt(at)
    if (ignored.test(character)) continue
    letters += character.normalize("NFD").toLowerCase().charAt(0)
    places.push(at)
  }
  return { letters, places }
}

/**
 * The skeletons of the ways in which a secret may be written: as it is, escaped as in JSON, and encoded as in a URL.
 */
const spellingsOf = (secret: string) => {
  const inForm = new URLSearchParams({ secret }).toString().slice("secret=".length)
  const spellings = [secret, JSON.stringify(secret).slice(1, -1), inForm, inForm.replaceAll("+", "%20")]
  return spellings.map((each) => skeletonOf(each).letters).filter((each) => each !== "")
}

const sharedLength = (letters: string, at: number, secret: string, from: number) => {
  let length = 0
  while (from + length < secret.length && letters[at + length] === secret[from + length]) length++
  return length
}

type Span = readonly [start: number, end: number]

/**
 * Finds where a text shows a secret or a piece of one. A piece does not count if it is only a part of some other word.
 */
const spansOf = (text: string, secrets: Iterable<string>, isPublic: (piece: string) => boolean) => {
  const { letters, places } = skeletonOf(text)
  const spans: Array<Span> = []
  const spanOf = (at: number, length: number): Span => [places[at] ?? 0, (places[at + length - 1] ?? 0) + 1]
  const startsWord = (at: number) => !wordCharacter.test(text.charAt(spanOf(at, 1)[0] - 1))
  const endsWord = (at: number, length: number) => !wordCharacter.test(text.charAt(spanOf(at, length)[1]))

  /**
   * Compares the text from `at` with the secret from `from`, and gives how many characters to mask. A whole secret is
   * always masked, and so is a start of one that ends where a quotation was cut short. Any other piece must be long
   * enough, must not be public, and must lie at a word boundary wherever it stops short of the secret's own start or
   * end.
   */
  const pieceAt = (at: number, secret: string, from: number) => {
    let length = sharedLength(letters, at, secret, from)
    if (length === secret.length) return length
    // The quotation's closing mark may happen to be the secret's next character.
    const cut = [length, length - 1].find((each) => each > 0 && cutMark.test(text.slice(spanOf(at, each)[1])))
    if (from === 0 && cut !== undefined) return cut
    if (from > 0 && !startsWord(at)) return 0
    while (length >= shortestPiece && from + length < secret.length && !endsWord(at, length)) length--
    return length >= shortestPiece && !isPublic(letters.slice(at, at + length)) ? length : 0
  }

  for (const secret of secrets) {
    for (let at = 0; at < letters.length; at++) {
      let longest = letters[at] === secret[0] ? pieceAt(at, secret, 0) : 0
      const start = letters.slice(at, at + shortestPiece)
      for (let from = secret.indexOf(start, 1); from > 0 && startsWord(at); from = secret.indexOf(start, from + 1)) {
        longest = Math.max(longest, pieceAt(at, secret, from))
      }
      if (longest > 0) spans.push(spanOf(at, longest))
    }
  }
  return spans.sort(([a], [b]) => a - b)
}

/** Whether the characters of `some` are all in `all`, in that order. */
const isAmong = (some: string, all: string) =>
  all.split("").reduce((found, character) => found + Number(character === some[found]), 0) === some.length

/**
 * These fields hold deskwait's own fixed words, and are never masked. Programs switch on them, and a reader could guess
 * the masked word, which would give the secret away.
 */
const keywords = new Set(["status", "until", "do", "branch", "reason", "code", "role", "native_role", "verdict"])

export const make = () => {
  const given = new Set<string>()
  const spellings = new Set<string>()
  let publicText = ""

  const mask = (text: string) => {
    if (given.size === 0) return text
    let [masked, from] = ["", 0]
    for (const [start, end] of spansOf(text, spellings, (piece) => publicText.includes(piece))) {
      if (start >= from) masked += text.slice(from, start) + maskText
      from = Math.max(from, end)
    }
    return masked + text.slice(from)
  }

  /**
   * A pattern's groups can split a secret into pieces too short for `mask`. So if the matched text holds a secret,
   * every group that is a piece of one is masked.
   */
  const maskGroups = (groups: object, matched: unknown) => {
    const isOfSecret = typeof matched === "string" && mask(matched) !== matched
    const isPiece = (group: string) => [...spellings].some((secret) => secret.includes(skeletonOf(group).letters))
    return Object.fromEntries(
      Object.entries(groups).map(([key, group]) => [
        key,
        group && (isOfSecret && isPiece(group) ? maskText : mask(group)),
      ]),
    )
  }

  const maskAll = <A>(value: A): A => {
    if (typeof value === "string") return mask(value) as A
    if (given.size === 0 || !Predicate.isObject(value) || value instanceof Uint8Array) return value
    if (Array.isArray(value)) return value.map(maskAll) as A
    const fieldOf = (key: string, field: unknown) => {
      if (typeof field === "string" && keywords.has(key)) return field
      return key === "groups" && Predicate.isObject(field) && "text" in value
        ? maskGroups(field, value.text)
        : maskAll(field)
    }
    return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, fieldOf(key, field)])) as A
  }

  const add = (secret: string) => {
    given.add(secret)
    for (const spelling of spellingsOf(secret)) spellings.add(spelling)
  }

  /**
   * Makes a text a secret too if it looks like an altered one. A field may drop some characters of a secret that is
   * typed into it, or put its own punctuation between them, as for a phone number.
   */
  const addIfMangled = (text: string) => {
    const { letters } = skeletonOf(text)
    const isMangled = (secret: string) => isAmong(letters.replace(/[^\p{L}\p{N}]/gu, ""), secret)
    if (/[\p{L}\p{N}].*[\p{L}\p{N}]/u.test(letters) && !publicText.includes(letters) && [...spellings].some(isMangled))
      add(text)
  }

  return {
    add,
    addIfMangled,
    /**
     * Takes the workflow's source. A piece of a secret that also occurs there is not masked, so the label "Password"
     * stays readable when the password is Password1.
     */
    declarePublic: (text: string) => {
      publicText = skeletonOf(text).letters
    },
    hasAny: () => given.size > 0,
    mask,
    /** Masks every text in a result. */
    maskAll,
  }
}

/** The secrets of one command. */
export class Secrets extends Context.Reference<Secrets>()("deskwait/cli/Secrets", { defaultValue: make }) {}

export type Masker = ReturnType<typeof make>
