import { aButton } from "../Room.js"

export const element = aButton("Go")

/** A page that notes how far from the middle of its button each right click lands, and counts double clicks. */
export const page = `
  <button style="position: absolute; left: 200px; top: 100px; width: 80px; height: 40px">Go</button>
  <script>
    var offCentre = []
    var doubles = 0
    addEventListener("dblclick", () => doubles++)
    addEventListener("contextmenu", (event) => {
      event.preventDefault()
      offCentre.push(Math.hypot(event.clientX - 240, event.clientY - 120))
    })
  </script>`
