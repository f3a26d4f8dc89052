// One box for both: searching for a step, and typing one in Wrangle. The text lives here, so typing never waits.
const boxes = new WeakMap()

function build(root) {
  const box = { chosen: 0, open: false }
  const send = (action, more) => {
    clearTimeout(box.timer)
    box.send("event", { action, text: box.input.value.replaceAll(/\r?\n/g, " "), ...more })
  }
  const show = (open) => {
    box.open = open
    draw(box)
  }
  box.pick = (verb) => {
    show(false)
    send("pick", { verb })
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
      else if (event.key === "Escape") send("clear")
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
    ...choices.map(({ verb, title, help }, index) =>
      h(
        "div",
        { role: "option", "aria-selected": String(index === box.chosen), onclick: () => box.pick(verb) },
        h("b", {}, title),
        h("code", {}, verb),
        h("div", { class: "muted" }, help),
      ),
    ),
  )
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
}
