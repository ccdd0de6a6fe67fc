// Types into the open Mousepad, saves through Save As, answers the overwrite prompt, and checks the file on disk.
//
//   mousepad & node examples/save-as.mjs /tmp/greeting.txt
//
// Outside a checkout it needs effect@3, @effect/platform@0.97 and @effect/platform-node@0.108.
import { resolve } from "node:path"
import { FileSystem } from "@effect/platform"
import { NodeContext, NodeRuntime } from "@effect/platform-node"
import { Act, Budget, Condition, Until, wait } from "deskwait"
import * as Native from "deskwait/native"
import { Console, Effect, Option } from "effect"

const path = resolve(process.argv[2] ?? "greeting.txt")
const text = "Hello from deskwait"

const onDisk = Condition.make({
  description: `${path} holds the text`,
  check: FileSystem.FileSystem.pipe(
    Effect.flatMap((fs) => fs.readFileString(path)),
    Effect.map(Option.liftPredicate((saved) => saved.trim() === text)),
    // Only this error shows that it is not there. Any other, such as a lack of permission, fails the wait.
    Effect.catchIf(
      ({ reason }) => reason === "NotFound",
      () => Effect.succeedNone,
    ),
  ),
})

const press = (where, role, title) => Act.click({ in: where, element: { role, title } })

const program = Effect.gen(function* () {
  const [editor] = yield* wait(Until.windowAppears({ app: "mousepad" }))
  yield* Act.type({ in: editor, element: { role: "text_area", any: true } }, text)

  const [chooser] = yield* wait(Until.dialogAppears(editor), { after: press(editor, "menu_item", "Save As...") })
  yield* Act.type({ in: chooser, element: { role: "text_field", title: "Name:" } }, path)

  const outcome = yield* wait(Condition.any({ prompt: Until.dialogAppears(editor), saved: Until.dialogGone(editor) }), {
    after: press(chooser, "button", "Save"),
  })
  if (outcome.branch === "prompt") {
    yield* Console.log(`Asked: ${outcome.value[0].static_texts[0]}`)
    yield* press(outcome.value[0], "button", "Replace")
  }

  yield* wait(Condition.all([onDisk, Until.dialogGone(editor)]))
  yield* Console.log(`Saved ${path}`)
})

program.pipe(
  Budget.within("45 seconds"),
  Effect.provide(Native.layer),
  Effect.provide(NodeContext.layer),
  NodeRuntime.runMain,
)
