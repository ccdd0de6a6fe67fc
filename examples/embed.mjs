// Embeds deskwait in an Effect app: opens Mousepad, and follows what is typed until it is a valid order.
//
//   node examples/embed.mjs        then type {"item": "tea", "count": 3}
//
// Outside a checkout it needs effect@3, @effect/platform-node@0.108 and @effect/schema.
import { spawn } from "node:child_process"
import { NodeRuntime } from "@effect/platform-node"
import * as Schema from "@effect/schema/Schema"
import { Budget, Condition, Until, wait } from "deskwait"
import * as Native from "deskwait/native"
import { Console, Effect } from "effect"

// This schema is from the stand-alone package. One from effect/Schema goes straight into Condition.decode.
const Order = Schema.parseJson(Schema.Struct({ item: Schema.String, count: Schema.Positive }))

const startEditor = Effect.sync(() => spawn("mousepad", [], { stdio: "ignore", detached: true }).unref())

const program = Effect.gen(function* () {
  // Armed, so a Mousepad window that was already open is not mistaken for the new one.
  const [editor] = yield* wait(Until.windowAppears({ app: "mousepad" }), { after: startEditor })
  yield* Console.log(`Type an order into "${editor.window_title}".`)

  const order = Until.text(editor, { role: "text_area", any: true }).pipe(
    Condition.filterMap(Schema.decodeUnknownOption(Order)),
  )
  const { branch, value } = yield* wait(Condition.any({ order, closed: Until.windowGone(editor) }))
  yield* Console.log(branch === "order" ? `Ordered ${value.count} × ${value.item}.` : "The editor was closed.")
})

program.pipe(
  Budget.within("45 seconds"),
  Effect.catchTag("WaitTimeout", ({ message }) => Console.log(message)),
  Effect.provide(Native.layer),
  NodeRuntime.runMain,
)
