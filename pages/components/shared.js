// Children are appended as nodes or as text, never as HTML, so that users' data stays text.
function h(tag, properties = {}, ...children) {
  const element = document.createElement(tag)
  for (const [name, value] of Object.entries(properties)) {
    if (name.startsWith("on")) element[name] = value
    else if (value !== null && value !== undefined && value !== false) element.setAttribute(name, value)
  }
  element.append(...children.flat(3).filter((child) => child || child === 0))
  return element
}

const icon = (name) => h("i", { "data-icon": name, "aria-hidden": "true" })

function iconButton(name, label, action, disabled = false) {
  const onclick = (event) => {
    event.stopPropagation()
    action(event)
  }
  return h("button", { class: "icon", title: label, "aria-label": label, disabled, onclick }, icon(name))
}

const classNames = (wanted) => Object.keys(wanted).filter((name) => wanted[name]).join(" ")

function moveFocus(list, event, selector = "input, button") {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key]
  if (!step) return
  event.preventDefault()
  const items = [...list.querySelectorAll(selector)]
  items.at((items.indexOf(event.target) + step) % items.length).focus()
}

const isTyping = (event) => event.composedPath()[0].matches?.("input, textarea, [contenteditable]")

// For keys that work anywhere on the page, but not under a dialog. Returns what a component's cleanup needs.
function onPageKeys(root, handle) {
  document.removeEventListener("keydown", root.onKey)
  const onKey = (event) => event.defaultPrevented || document.querySelector("[role=dialog]") || (handle(event) && event.preventDefault())
  document.addEventListener("keydown", (root.onKey = onKey))
  return () => document.removeEventListener("keydown", onKey)
}

const stamped = (event) => ({ ...event, stamp: Math.random() }) // see `once`
