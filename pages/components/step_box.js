// One box for both: searching for a step, and typing one in Wrangle. The text lives here, so typing never waits.
const boxes = new WeakMap()

function build(root) {
  const box = { chosen: 0, open: false }
  const send = (action, more) => {
    clearTimeout(box.timer)
    box.send("event", stamped({ action, text: box.input.value.replaceAll(/\r?\n/g, " "), ...more }))
  }
  const show = (open) => {
    box.open = open
    draw(box)
  }
  box.pick = (chosen) => {
    show(false)
    send("enter", { text: box.data.text, chosen })
  }
  box.input = h("textarea", {
    rows: 1,
    spellcheck: "false",
    "aria-label": "Step box",
    onclick: () => show(true),
    onblur: () => show(false),
    oninput: () => {
      Object.assign(box, { chosen: 0, open: true })
      clearTimeout(box.timer)
      box.timer = setTimeout(() => send("type"), 150)
    },
    onkeydown: (event) => {
      const move = { ArrowDown: 1, ArrowUp: -1 }[event.key]
      if (event.key === "Enter") send("enter", { chosen: box.chosen })
      else if (event.key === "Escape") send("clear"), box.input.value || box.input.blur()
      else if (move && box.data.choices.length) box.chosen = (box.chosen + move + box.data.choices.length) % box.data.choices.length
      else return
      event.preventDefault()
      show(Boolean(move))
    },
  })
  box.list = h("div", { class: "choices", role: "listbox", onmousedown: (event) => event.preventDefault() })
  root.replaceChildren(h("label", {}, icon("add"), box.input), box.list)
  boxes.set(root, box)
  return box
}

function draw(box) {
  const choices = box.open ? box.data.choices : []
  box.list.replaceChildren(
    ...choices.map(({ word, title, help }, index) =>
      h(
        "div",
        { role: "option", "aria-selected": String(index === box.chosen), onclick: () => box.pick(index) },
        h("b", {}, title),
        h("code", {}, word),
        h("div", { class: "muted" }, help),
      ),
    ),
  )
  if (box.open && box.data.unknown) box.list.append(h("p", { class: "muted" }, "No step is called so. Try other words, or select something in the grid."))
  box.list.children[box.chosen]?.scrollIntoView({ block: "nearest" })
}

export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".root")
  const box = boxes.get(root) ?? build(root)
  const reset = box.data?.generation !== data.generation
  Object.assign(box, { data, send: setTriggerValue })
  box.input.placeholder = data.placeholder
  if (reset) {
    Object.assign(box, { chosen: 0, open: data.focus })
    box.input.value = data.text
    if (data.focus) box.input.focus()
  }
  draw(box)

  // Not Streamlit's shortcuts: those also fire while one is typing, where Ctrl-Z means the text.
  return onPageKeys(root, (event) => {
    const [key, control] = [event.key.toLowerCase(), event.ctrlKey || event.metaKey]
    if (control ? key === "k" : key === "/" && !isTyping(event)) box.input.focus(), box.input.click()
    else if (!control || !["z", "y"].includes(key) || (isTyping(event) && event.composedPath()[0].value)) return false
    else setTriggerValue("event", stamped({ action: key === "z" && !event.shiftKey ? "undo" : "redo" }))
    return true
  })
}
