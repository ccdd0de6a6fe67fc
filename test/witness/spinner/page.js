// Puts a spinner into the witness test's page and takes it out again. The page has no network, so its orders come in a
// script beside it, which is loaded again and again.
const spinner = document.createElement("div")
spinner.style = "position: fixed; bottom: 0; left: 30%; background: white"

window.showSpinner = (name) => {
  if (spinner.isConnected) return
  spinner.replaceChildren(document.createElement("progress"), name)
  spinner.firstChild.ariaLabel = "Busy"
  const parent = document.querySelector("dialog[open]") ?? document.body
  parent.append(spinner)
}

window.removeSpinner = () => spinner.remove()

const takeOrders = () => {
  const script = Object.assign(document.createElement("script"), { src: `orders.js?${Date.now()}` })
  script.onload = script.onerror = () => {
    script.remove()
    setTimeout(takeOrders, 200)
  }
  document.head.append(script)
}
takeOrders()
