export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".root")
  const send = (action, index, to) => setTriggerValue("event", stamped({ action, index, to }))
  const only = (...message) => (event) => {
    event.preventDefault()
    event.stopPropagation()
    send(...message)
  }
  const last = data.steps.length - 1

  function row(index, classes, label, ...rest) {
    const shown = index + 1 === data.shown
    const properties = {
      class: [...classes, shown && "shown", index + 1 > data.shown && "later"].filter(Boolean).join(" "),
      "aria-current": shown && "step",
      draggable: index >= 0 && "true",
      // The second click of two may land on a step that has only just come here.
      onclick: ({ detail }) => {
        if (detail <= 1) send("show", index + 1)
        else if (index >= 0 && root.clicked === index) send("edit", index)
        root.clicked = detail <= 1 ? index : null
        clearTimeout(root.forget)
        root.forget = setTimeout(() => (root.clicked = null), 700)
      },
      ondragstart: (event) => event.dataTransfer.setData("step", index),
      ondragover: (event) => event.preventDefault(),
      ondrop: (event) => event.dataTransfer.getData("step") && send("move", +event.dataTransfer.getData("step"), index),
    }
    return h("li", properties, h("span", { class: "number" }, index < 0 ? icon("description") : index + 1), label, ...rest)
  }

  function taskNote({ condition, why, publish, review, target, link }, index) {
    return h(
      "div",
      { class: "task" },
      h("span", { class: `condition ${condition.toLowerCase().replaceAll(" ", "-")}` }, condition),
      publish && h("button", { class: "publish", onclick: only("publish", index) }, publish),
      review && h("a", { href: review, onclick: only("review", index) }, "Review"),
      link && h("a", { href: link, onclick: only("open", index) }, `Open ${target}`),
      why && h("div", { class: "error" }, why),
    )
  }

  function step({ summary, text, enabled, error, trash, warnings, task }, index) {
    const n = index + 1
    const notes = [
      error && h("div", { class: "error" }, error),
      task && taskNote(task, index),
      trash && h("div", { class: "task" }, h("a", { href: "trash", onclick: only("trash", index) }, "Restore its dataset from the Trash")),
      warnings.map(([warning, hasRows], place) => {
        const link = hasRows && h("a", { href: "#", onclick: only("rows", index, place) }, "Show rows")
        return h("div", { class: "warning" }, icon("warning"), h("span", {}, warning, " ", link))
      }),
    ]
    const actions = h(
      "span",
      { class: "actions" },
      iconButton("edit", `Edit step ${n}`, () => send("edit", index)),
      iconButton("add", `Insert a step before step ${n}`, () => send("insert", index)),
      iconButton("arrow_upward", `Move step ${n} up`, () => send("move", index, index - 1), index === 0),
      iconButton("arrow_downward", `Move step ${n} down`, () => send("move", index, index + 1), index === last),
      iconButton(enabled ? "block" : "check_circle", `${enabled ? "Disable" : "Enable"} step ${n}`, () =>
        send(enabled ? "disable" : "enable", index),
      ),
      iconButton("delete", `Delete step ${n}`, ({ detail }) => detail <= 1 && send("delete", index)),
    )
    const label = h("div", { class: "label" }, h("button", { class: "summary", title: text }, summary), notes.flat())
    return row(index, [!enabled && "disabled", error && "broken"], label, actions)
  }

  const source = h("div", { class: "label" }, h("button", { class: "summary" }, data.source))
  const empty = !data.steps.length && h("p", { class: "muted" }, "No steps yet. Select a column, a bar, or text in a cell to get suggestions, or search above.")
  const tool = (sign, label, action) => h("button", { class: "quiet", onclick: () => send(action) }, icon(sign), label)
  const heading = h("header", {}, h("h4", {}, "Recipe"), tool("history", "History", "history"), tool("code", "As text", "text"))
  const list = h("ol", { "aria-label": "Recipe", onkeydown: (event) => moveFocus(list, event, ".summary") }, row(-1, [], source), data.steps.map(step))
  const [scrolled, focused] = [root.querySelector("ol")?.scrollTop, [...root.querySelectorAll(".summary")].indexOf(parentElement.activeElement)]
  root.replaceChildren(heading, list, empty || "")
  list.scrollTop = scrolled
  list.querySelectorAll(".summary")[focused]?.focus()
  if (root.shown !== data.shown) requestAnimationFrame(() => list.querySelector(".shown")?.scrollIntoView({ block: "nearest" }))
  root.shown = data.shown
}
