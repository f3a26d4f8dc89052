// Steps on offer: the suggestions for a selection, or the fixes for what looks wrong. A click previews one.
export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".root")
  const send = (action, more) => setTriggerValue("event", stamped({ action, of: data.of, ...more }))
  const button = (classes, label, name, action, index) => {
    const onclick = (event) => (event.stopPropagation(), event.detail <= 1 && send(action, { index }))
    return h("button", { class: `small ${classes}`, "aria-label": `${label}: ${name}`, onclick }, label)
  }

  function card({ title, detail, extent }, index) {
    const chosen = index === data.chosen
    const outcome = chosen && [
      h("div", { class: "outcome" }, icon("visibility"), data.outcome),
      data.warnings.map((warning) => h("div", { class: "outcome warning" }, icon("warning"), warning)),
      h("div", { class: "choices" }, button("primary", "Add step", title, "add", index), button("", "Edit", title, "edit", index)),
    ]
    const label = h("button", { class: "label", "aria-pressed": String(chosen) }, h("b", {}, title), h("span", { class: "detail" }, detail))
    const aside = data.fixes ? !chosen && button("", "Fix", title, "add", index) : h("span", { class: "extent" }, extent)
    return h("li", { class: chosen && "chosen", onclick: () => send("preview", { index }) }, h("div", { class: "top" }, label, aside), outcome)
  }

  const focused = [...root.querySelectorAll(".label")].indexOf(parentElement.activeElement)
  const scrolled = root.dataset.heading === data.heading ? root.querySelector("ol")?.scrollTop : 0
  const list = h("ol", { "aria-label": data.fixes ? "Fixes" : "Suggestions", onkeydown: (event) => moveFocus(list, event, ".label") }, data.cards.map(card))
  const fold = () => {
    sessionStorage.foldedFixes = root.classList.toggle("folded") || ""
  }
  const heading = data.fixes
    ? h("header", { onclick: fold }, icon("healing"), h("h4", {}, data.heading), iconButton("expand_less", "Fold or unfold the fixes", fold))
    : h("header", {}, h("h4", { title: data.heading }, data.heading), iconButton("close", "Clear the selection", () => send("select")))
  const extra = (sign, label, action, more) => h("button", { class: "quiet", onclick: () => send(action, more) }, icon(sign), label)
  const footer = !data.fixes && h(
    "footer",
    {},
    data.more && extra("expand_more", "More", "more"),
    data.columns.length > 0 && extra("auto_fix_high", "By example", "menu", { item: "example", columns: data.columns }),
    data.columns.length === 1 && extra("bar_chart", "Column details", "menu", { item: "details", columns: data.columns }),
    data.hint && h("p", { class: "muted" }, data.hint),
  )
  root.className = classNames({ root: true, fixes: data.fixes, folded: data.fixes && sessionStorage.foldedFixes })
  root.dataset.heading = data.heading
  root.replaceChildren(heading, list, footer || "")
  list.scrollTop = scrolled
  list.querySelector(".chosen")?.scrollIntoView({ block: "nearest" })
  list.querySelectorAll(".label")[focused]?.focus()

  return onPageKeys(root, (event) => {
    if (isTyping(event) || event.composedPath().some((element) => element.popover)) return false
    const control = event.ctrlKey || event.metaKey
    if (event.key === "Escape") send("clear")
    else if (event.key === "Enter" && control && data.chosen !== null) send("add", { index: data.chosen })
    else if (!control && !event.altKey && /^[1-9]$/.test(event.key) && data.cards[event.key - 1]) send("preview", { index: event.key - 1 })
    else return false
    return true
  })
}
