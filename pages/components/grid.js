// Draws only the cells in sight, from a window of rows and columns that the server sends, and asks for the next one.
const ROW = 26
const HEAD = 70
const GUTTER = 62
const KINDS = { String: "ABC", Integer: "123", Float: "#", Bool: "T/F", Array: "[ ]", Map: "{ }", Emailaddress: "@", Url: "URL", Ipaddress: "IP", Zipcode: "ZIP", State: "US", SSN: "SSN", Gender: "M/F", Httpcodes: "404" }
const KIND_ICONS = { Datetime: "calendar_today", Phone: "call", Creditcard: "credit_card" }
const grids = new WeakMap()

function percent(count, rows) {
  const share = (100 * count) / rows
  return share > 0 && share < 1 ? "<1%" : share > 99 && share < 100 ? ">99%" : `${Math.round(share)}%`
}

function header(grid, index) {
  const { rows, editable } = grid.data
  const column = grid.data.columns[index]
  const parts = ["valid", "mismatched", "missing"].filter((part) => column[part])
  const kind = h(
    "button",
    {
      class: "kind",
      title: column.type + (editable ? ". Click to change." : ""),
      "aria-label": `Type of ${column.name}: ${column.type}`,
      disabled: !editable,
      onclick: () => grid.send("retype", column.name),
    },
    KINDS[column.kind] ?? icon(KIND_ICONS[column.kind]),
  )
  const problems = parts.filter((part) => part !== "valid")
  return h(
    "div",
    { class: `head ${column.mark ?? ""}`, role: "columnheader", style: place(grid, index) },
    h("div", { class: "title" }, kind, h("b", { title: column.name }, column.name), column.doubt && icon("help")),
    h(
      "div",
      { class: "bar", title: parts.map((part) => `${column[part].toLocaleString("en")} ${part}`).join(", ") },
      parts.map((part) => h("span", { class: part, style: `flex-grow:${column[part]}` })),
    ),
    h(
      "div",
      { class: "shares" },
      (problems.length ? problems : parts).map((part) => h("span", { class: part }, `${percent(column[part], rows)} ${part}`)),
    ),
  )
}

const place = (grid, index) => `left:${grid.edges[index]}px;width:${grid.edges[index + 1] - grid.edges[index]}px`

function cell(grid, row, index) {
  const { window: held, columns } = grid.data
  const [r, c] = [row - held.row, index - held.column]
  const text = held.cells[c]?.[r]
  const classes = ["cell", columns[index].mark, ["Float", "Integer"].includes(columns[index].kind) && "number"]
  const mismatched = grid.mismatched[c]?.has(r)
  classes.push(text === null && "empty", mismatched && "bad", grid.changed[c]?.has(r) && "changed")
  const title = mismatched ? `${text} (not a valid ${columns[index].type})` : text
  // Spaces at the ends would be invisible, and they are often the trouble.
  const [, before, middle, after] = /^(\s*)(.*?)(\s*)$/s.exec(text ?? "")
  const spaces = (run) => run && h("span", { class: "spaces" }, run)
  const properties = { class: classes.filter(Boolean).join(" "), role: "gridcell", style: place(grid, index), title }
  return h("div", properties, spaces(before), middle.replaceAll(/\r?\n/g, " ↵ "), spaces(after))
}

function range(first, last) {
  return Array.from({ length: Math.max(last - first, 0) }, (_, offset) => first + offset)
}

function draw(grid) {
  const { scroller, data, edges } = grid
  const top = Math.max(Math.floor(scroller.scrollTop / ROW) - 4, 0)
  const rows = range(top, Math.min(top + Math.ceil(scroller.clientHeight / ROW) + 8, data.rows))
  const inSight = (index) =>
    edges[index + 1] > scroller.scrollLeft - 200 && edges[index] < scroller.scrollLeft + scroller.clientWidth + 200
  const columns = range(0, data.columns.length).filter(inSight)
  const drawn = `${grid.received} ${top} ${rows.length} ${columns}`
  if (drawn === grid.drawn) return
  grid.drawn = drawn
  const corner = h("div", { class: "gutter", title: "Row number in the source" }, "Row")
  grid.head.replaceChildren(corner, ...columns.map((index) => header(grid, index)))
  grid.body.replaceChildren(
    ...rows.map((row) =>
      h(
        "div",
        { class: "row", role: "row", style: `top:${row * ROW}px` },
        h("div", { class: "gutter" }, data.window.numbers[row - data.window.row]),
        columns.map((index) => cell(grid, row, index)),
      ),
    ),
  )
  if (rows.length) askForMore(grid, rows, columns)
}

function askForMore(grid, rows, columns) {
  const { window: held, span } = grid.data
  const lacks = (wanted, start, count, total, margin) =>
    Math.max(wanted[0] - margin, 0) < start || Math.min(wanted.at(-1) + margin, total - 1) >= start + count
  const centred = (wanted, size) => Math.max(wanted[0] - Math.floor((size - wanted.length) / 2), 0)
  clearTimeout(grid.timer)
  if (
    lacks(rows, held.row, held.numbers.length, grid.data.rows, 25) ||
    lacks(columns, held.column, held.cells.length, grid.data.columns.length, 0)
  ) {
    const wanted = [centred(rows, span.rows), centred(columns, span.columns)]
    if (`${wanted}` !== `${held.row},${held.column}`) grid.timer = setTimeout(() => grid.send("window", wanted), 20)
  }
}

function build(root) {
  const grid = { head: h("div", { class: "heads", role: "row" }), body: h("div", { class: "body" }), received: 0 }
  grid.scroller = h("div", { class: "scroller", role: "grid", tabindex: 0, onscroll: () => draw(grid) }, grid.head, grid.body)
  root.replaceChildren(grid.scroller)
  new ResizeObserver(() => draw(grid)).observe(grid.scroller)
  grids.set(root, grid)
  return grid
}

function bringIntoSight(grid, index) {
  const { scroller, edges } = grid
  const right = edges[Math.min(index + 2, edges.length - 1)] - scroller.clientWidth
  scroller.scrollLeft = Math.min(Math.max(scroller.scrollLeft, right), edges[index] - GUTTER)
}

export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".root")
  const grid = grids.get(root) ?? build(root)
  const newData = grid.data?.version !== data.version
  Object.assign(grid, { data, send: setTriggerValue, received: grid.received + 1, edges: [GUTTER] })
  grid.mismatched = data.window.mismatched.map((rows) => new Set(rows))
  grid.changed = data.window.changed.map((rows) => new Set(rows))
  for (const column of data.columns) {
    const shares = column.mismatched && column.missing ? 190 : 0
    grid.edges.push(grid.edges.at(-1) + Math.min(Math.max(column.name.length * 7.5 + 56, column.longest * 7.6 + 22, shares, 118), 340))
  }
  grid.scroller.style.height = data.height ?? `${Math.min(HEAD + Math.max(data.rows, 1) * ROW + 16, 400)}px`
  grid.head.style.width = grid.body.style.width = `${grid.edges.at(-1)}px`
  grid.body.style.height = `${data.rows * ROW}px`
  grid.body.classList.toggle("none", data.rows === 0)
  const marked = data.columns.findIndex((column) => column.mark)
  if (newData && marked >= 0) bringIntoSight(grid, marked)
  draw(grid)
}
