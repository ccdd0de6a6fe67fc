/** The AT-SPI2 calls that only pages need. */

import * as NativeRole from "../../atspi/NativeRole.js"
import { Collection } from "../../atspi/Protocol.js"
import { method } from "../../dbus/Message.js"
import * as Types from "../../dbus/Types.js"

export const documentAttributes = method("org.a11y.atspi.Document", "GetAttributes", Types.dictionary)

/** The first descendants whose native roles are these. */
export const descendants = (natives: RegExp, atMost: number) =>
  Collection.withRoles(
    NativeRole.numbersOf((name) => natives.test(name)),
    atMost,
  )
