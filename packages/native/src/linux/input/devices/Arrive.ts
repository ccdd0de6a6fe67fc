/** Brings the pointer to a spot, unless one of the app's own popups would take a click there. */
import type { Deadline } from "../../io/Deadline.js"
import { holds } from "../Point.js"
import { type Obstacle, type Pointer, type Seat, type Spot, underPopup } from "./Seat.js"

const goesWithinMs = 1_000
const retryMs = 15

const besideMenu = "a menu or a popup is open and would take the pointer (Escape closes it)"

/** The open menu that the spot is not meant to be in, or is not in. A click at the spot would only close it. */
const menuBeside = async (seat: Seat, spot: Spot) => {
  const menu = await seat.openMenu()
  return spot.inPopup && menu?.boxes.some((box) => holds(box, spot)) ? undefined : menu
}

/** A tooltip, or any other popup that holds no grab, is given time to go once the pointer has left its element. */
export const arrive = async (seat: Seat, pointer: Pointer, spot: Spot, deadline: Deadline): Promise<Obstacle> => {
  if ((await menuBeside(seat, spot))?.hasGrab) return besideMenu
  const patience = deadline.atMost(goesWithinMs)
  const move = async () => (await pointer.move(spot)) ?? ((await menuBeside(seat, spot)) && besideMenu)
  let obstacle = await move()
  if (obstacle === underPopup) await pointer.move({ ...spot, isPassing: true })
  while ((obstacle === underPopup || obstacle === besideMenu) && (await patience.pause(retryMs)))
    obstacle = await move()
  return obstacle
}
