// Draws only the cells in sight, from a window of rows and columns that the server sends, and asks for the next one.
const ROW = 26
const GUTTER = 62
const grids = new WeakMap()

const place = (grid, index) => `left:${grid.edges[index]}px;width:${grid.edges[index + 1] - grid.edges[index]}px`
const range = (first, last) => Array.from({ length: Math.max(last - first, 0) }, (_, offset) => first + offset)
const held = (grid, index) => grid.data.window.columns[index - grid.data.window.column]
const positionOf = (grid, row) => grid.data.window.positions[row - grid.data.window.row]

function draw(grid) {
  const { scroller, data, edges } = grid
  if (grid.pressed) return // new cells would end the selection of text
  const top = Math.max(Math.floor(scroller.scrollTop / ROW) - 6, 0)
  const rows = range(top, Math.min(top + Math.ceil(scroller.clientHeight / ROW) + 10, data.rows))
  const inSight = (index) => edges[index + 1] > scroller.scrollLeft - 250 && edges[index] < scroller.scrollLeft + scroller.clientWidth + 250
  const columns = range(0, data.columns.length).filter(inSight)
  keep(grid.head, [-1, ...columns], (index) => (index < 0 ? corner() : header(grid, index)))
  keep(grid.body, rows, (row) => drawRow(grid, row))
  for (const element of grid.body.children) {
    keep(element, [-1, ...columns], (index) => (index < 0 ? drawNumber(grid, element.key) : drawCell(grid, element.key, index)))
  }
  askForMore(grid, rows.length ? rows : [0], columns)
}

// Gives the parent a child for each of the rising keys, and makes only those that it lacks.
function keep(parent, keys, make) {
  for (const child of [...parent.children]) if (!keys.includes(child.key)) child.remove()
  let next = parent.firstElementChild
  for (const key of keys) {
    if (next?.key === key) next = next.nextElementSibling
    else parent.insertBefore(Object.assign(make(key), { key }), next)
  }
}

function redraw(grid) {
  clearTimeout(grid.unanswered)
  grid.edges = [GUTTER]
  for (const { name, longest } of grid.data.columns) {
    const natural = Math.max(name.length * 7.5 + (grid.data.tools ? 76 : 56), longest * 7.6 + 22, grid.data.tools ? 140 : 118)
    grid.edges.push(grid.edges.at(-1) + (grid.widths.get(name) ?? Math.min(natural, 340)))
  }
  grid.head.style.width = grid.canvas.style.width = `${grid.edges.at(-1)}px`
  grid.canvas.style.height = `${grid.data.rows * ROW}px`
  grid.canvas.classList.toggle("none", grid.data.rows === 0)
  grid.head.replaceChildren()
  grid.body.replaceChildren()
  draw(grid)
  for (const list of grid.head.querySelectorAll(".values")) list.scrollTop = grid.scrolled.get(list.column) ?? 0
  drawCursor(grid)
}

function askForMore(grid, rows, columns) {
  const { window: has, span } = grid.data
  const lacks = (wanted, start, count, total, margin) =>
    Math.max(wanted[0] - margin, 0) < start || Math.min(wanted.at(-1) + margin, total - 1) >= start + count
  const centred = (wanted, size) => Math.max(wanted[0] - Math.floor((size - wanted.length) / 2), 0)
  clearTimeout(grid.timer)
  if (
    lacks(rows, has.row, has.numbers.length, grid.data.rows, 45) ||
    lacks(columns, has.column, has.columns.length, grid.data.columns.length, 1)
  ) {
    // Once one has been answered, or seems lost: each request would stop the server's work on the last.
    const wait = (grid.askedAt ?? -Infinity) + 400 - performance.now()
    const width = Math.max(span.columns, columns.length + 10)
    const wanted = [centred(rows, span.rows), centred(columns, width), width]
    if (`${wanted}` === `${has.row},${has.column},${has.columns.length}`) return
    grid.timer = setTimeout(() => {
      grid.askedAt = performance.now()
      grid.send("window", wanted)
    }, wait)
  }
}

function build(root) {
  const grid = { root, widths: new Map(), scrolled: new Map(), selection: {}, unwritten: [] }
  grid.act = (action, more) => grid.send("event", stamped({ action, of: grid.data.tools?.of, ...more }))
  grid.head = h("div", { class: "heads", role: "row" })
  grid.body = h("div")
  grid.cursorBox = h("div", { class: "cursor" })
  grid.canvas = h("div", { class: "canvas" }, grid.body, grid.cursorBox)
  const events = { onscroll: () => draw(grid), onkeydown: (event) => onKey(grid, event), onfocus: () => onFocus(grid) }
  grid.scroller = h("div", { class: "scroller", role: "grid", "aria-label": "Data", tabindex: 0, ...events }, grid.head, grid.canvas)
  grid.status = h("div", { class: "status", role: "status" })
  root.replaceChildren(buildTools(grid), grid.scroller, grid.status)
  watchPointer(grid)
  new ResizeObserver(() => grid.data && draw(grid)).observe(grid.scroller)
  grids.set(root, grid)
  return grid
}

function bringIntoSight(grid, index, ahead = 2) {
  const { scroller, edges } = grid
  const right = edges[Math.min(index + ahead, edges.length - 1)] - scroller.clientWidth
  scroller.scrollLeft = Math.min(Math.max(scroller.scrollLeft, right), edges[index] - GUTTER)
}

export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".root")
  const grid = grids.get(root) ?? build(root)
  const before = grid.data
  Object.assign(grid, { data, send: setTriggerValue, askedAt: null, selection: data.tools?.selection ?? {} })
  root.classList.toggle("traceable", data.traceable)
  root.classList.toggle("live", Boolean(data.tools))
  Object.assign(root.dataset, { version: data.version, of: data.tools?.of })
  grid.scroller.setAttribute("aria-rowcount", data.rows + 1)
  if (!data.tools) grid.scroller.style.height = `${Math.min(78 + Math.max(data.rows, 1) * ROW, 400)}px`
  if (grid.cursor && (grid.cursor.row >= data.rows || grid.cursor.column >= data.columns.length)) grid.cursor = null
  const look = JSON.stringify([data.version, data.rows, data.columns, data.tools])
  if (data.version && look === grid.look) {
    for (const element of root.querySelectorAll(".pending")) element.remove() // only the window has moved
    draw(grid)
  } else {
    drawTools(grid)
    redraw(grid)
    writeNext(grid)
  }
  if (data.tools?.examples && !before?.tools?.examples) setTimeout(() => document.querySelector(".st-key-side input")?.focus(), 50)
  grid.look = look
  const marked = data.columns.findIndex((column) => column.mark)
  if (before?.version !== data.version && marked >= 0) bringIntoSight(grid, marked)
  if (data.copied && data.copied.id !== before?.copied?.id) grid.deliver?.(data.copied.text)
}
