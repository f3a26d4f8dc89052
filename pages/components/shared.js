// Children are appended as nodes or as text, never as HTML, so that users' data stays text.
function h(tag, properties = {}, ...children) {
  const element = document.createElement(tag)
  for (const [name, value] of Object.entries(properties)) {
    if (name.startsWith("on")) element[name] = value
    else if (value !== null && value !== undefined && value !== false) element.setAttribute(name, value)
  }
  element.append(...children.flat().filter((child) => child || child === 0))
  return element
}

const icon = (name) => h("i", { "data-icon": name, "aria-hidden": "true" })

function iconButton(name, label, action, disabled = false) {
  const onclick = (event) => {
    event.stopPropagation()
    action()
  }
  return h("button", { class: "icon", title: label, "aria-label": label, disabled, onclick }, icon(name))
}
