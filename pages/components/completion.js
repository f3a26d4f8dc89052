// Completes columns and functions in every box for formulas, and shows which argument of a function is being typed.
const MOST = 8

function formulaBox(event) {
  const path = event.composedPath()
  const isFormula = path.some((element) => /st-key-(formula-|box\b)/.test(element.className ?? ""))
  return isFormula && path[0].matches?.("input, textarea") ? path[0] : null
}

// The name being typed before the caret and the call that it stands in, unless the caret is in quotes.
function context(text) {
  const calls = []
  let word = null
  for (const { 0: token, index } of text.matchAll(/(['"`])(?:\\.|(?!\1)[^\\])*\1?|\{(?:\\.|[^}\\])*\}?|\$?[\p{L}\p{N}_]+\(?|./gsu)) {
    const isLast = index + token.length === text.length
    if (/[([]$/.test(token) && !/^['"`{]/.test(token)) calls.push({ name: token.slice(0, -1).toUpperCase(), argument: 0 })
    else if (token === ")" || token === "]") calls.pop()
    else if (token === "," && calls.length) calls.at(-1).argument += 1
    else if (isLast && /^(\{[^}]*|\$|\$?[\p{L}_].*)$/su.test(token)) word = token
  }
  return { word, call: calls.findLast(({ name }) => name) }
}

function matches(data, word) {
  const typed = word.replace(/^\{/, "").toLowerCase()
  const columns = data.columns.map(([name, insert, type]) => ({ name, insert, label: name, note: type }))
  const others = [
    ...data.variables.map((name) => ({ name, insert: name, label: name, note: "" })),
    ...Object.entries(data.functions).map(([name, [usage, help]]) => ({ name, insert: `${name}(`, label: usage, help })),
  ]
  const all = word.startsWith("{") ? columns : [...columns, ...others]
  const starting = all.filter(({ name }) => name.toLowerCase().startsWith(typed))
  const holding = all.filter(({ name }) => typed.length > 1 && name.toLowerCase().indexOf(typed) > 0)
  return all.some(({ insert }) => insert === word) && starting.length === 1 ? [] : [...starting, ...holding].slice(0, MOST)
}

function signature(data, call) {
  const [usage] = data.functions[call?.name] ?? []
  if (!usage) return null
  const parameters = usage.slice(call.name.length + 1, -1).split(", ")
  const marked = parameters.flatMap((parameter, at) => [at > 0 && ", ", at === call.argument ? h("b", {}, parameter) : parameter])
  return h("div", { class: "signature" }, h("code", {}, call.name, "(", marked, ")"))
}

export default function ({ data, parentElement }) {
  const root = parentElement.querySelector(".root")
  root.data = data
  if (root.popup) return
  const popup = (root.popup = h("div", { popover: "manual" }))
  const state = { box: null, options: [], chosen: 0, moved: false }
  root.append(popup)

  const close = () => {
    state.options = []
    if (popup.matches(":popover-open")) popup.hidePopover()
  }

  function accept({ insert }) {
    const { box, word } = state
    box.setSelectionRange(box.selectionStart - word.length, box.selectionStart)
    document.execCommand("insertText", false, insert) // as if typed, so that the page and Undo both know of it
  }

  function draw() {
    const { box, options, chosen, call } = state
    const rows = options.map(({ label, note }, at) =>
      Object.assign(h("div", { role: "option", "aria-selected": String(at === chosen) }, h("code", {}, label), h("span", { class: "muted" }, note)), { at }),
    )
    const help = options.length ? h("div", { class: "signature muted" }, options[chosen].help, h("kbd", {}, "Tab")) : signature(root.data, call)
    if (!help) return close()
    popup.replaceChildren(rows.length ? h("div", { role: "listbox", "aria-label": "Completions" }, rows) : "", help)
    const { left, top, bottom, width } = box.getBoundingClientRect()
    popup.style.width = `${Math.min(Math.max(width, 300), 420)}px`
    if (!popup.matches(":popover-open")) popup.showPopover()
    // A signature stays above the box, where it covers nothing that is still to be read.
    const below = options.length && bottom + popup.offsetHeight < innerHeight
    popup.style.top = `${below ? bottom + 4 : Math.max(top - popup.offsetHeight - 6, 0)}px`
    popup.style.left = `${Math.min(left, innerWidth - popup.offsetWidth - 8)}px`
  }

  function onInput(event) {
    if (!(state.box = formulaBox(event))) return close()
    const line = state.box.value.slice(0, state.box.selectionStart).split("\n").at(-1)
    const isWrangle = state.box.matches("textarea")
    if (isWrangle && !/^\s*\w+\s+\w+\s*:/.test(line)) return close()
    Object.assign(state, context(line), { chosen: 0, moved: false })
    state.options = state.word ? matches(root.data, state.word) : []
    draw()
  }

  // Enter completes only after an arrow key, since a word such as left may be meant as it is.
  function onKey(event) {
    const { options, chosen } = state
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key]
    if (!options.length) return ["Enter", "Escape"].includes(event.key) && close()
    if (step) Object.assign(state, { chosen: (chosen + step + options.length) % options.length, moved: true }), draw()
    else if (event.key === "Tab" || (event.key === "Enter" && state.moved)) accept(options[chosen])
    else if (event.key === "Escape") close()
    else return /^(Enter|Arrow|Home|End)/.test(event.key) && close()
    event.preventDefault()
    event.stopPropagation()
  }

  function onPointer(event) {
    const path = event.composedPath()
    if (!path.includes(popup)) return close()
    event.preventDefault() // the box keeps the keyboard
    event.stopPropagation()
    const row = path.find((element) => element.role === "option")
    if (row) accept(state.options[row.at])
  }

  const listeners = { input: onInput, keydown: onKey, pointerdown: onPointer, focusout: close }
  const whileShown = (listener) => (event) => (root.isConnected ? listener(event) : stop.abort())
  const stop = new AbortController()
  for (const [type, listener] of Object.entries(listeners)) addEventListener(type, whileShown(listener), { capture: true, signal: stop.signal })
}
