// Each column's header: its type and name, its quality bar, and its histogram or top values.
const KINDS = { String: "ABC", Integer: "123", Float: "#", Bool: "T/F", Array: "[ ]", Map: "{ }", Emailaddress: "@", Url: "URL", Ipaddress: "IP", Zipcode: "ZIP", State: "US", SSN: "SSN", Gender: "M/F", Httpcodes: "404" }
const KIND_ICONS = { Datetime: "calendar_today", Phone: "call", Creditcard: "credit_card" }
const number = (count) => count.toLocaleString("en")
const kindSign = (kind) => KINDS[kind] ?? icon(KIND_ICONS[kind])

function percent(count, rows) {
  const share = (100 * count) / rows
  return share > 0 && share < 1 ? "<1%" : share > 99 && share < 100 ? ">99%" : `${Math.round(share)}%`
}

const corner = () => h("div", { class: "gutter", title: "Row number in the source" }, "Row")

function header(grid, index) {
  const [column, cells] = [grid.data.columns[index], held(grid, index)]
  const active = isActive(grid, index)
  const selected = isWholeColumns(grid) && grid.selection.columns.includes(column.name)
  const typeButton = {
    class: "kind",
    title: column.type + (active ? ". Click to change." : ""),
    "aria-label": `Type of ${column.name}: ${column.type}`,
    disabled: !active,
    onclick: () => grid.act("menu", { item: "retype", columns: [column.name] }),
  }
  const onclick = (event) => (event.detail === 2 ? renameInPlace(grid, index) : selectColumn(grid, index, event))
  const title = h(
    "div",
    { class: "title", ...(active && draggable(grid, index)) },
    h("button", typeButton, kindSign(column.kind)),
    h("b", { title: column.name, onclick: active ? onclick : null }, column.name),
    column.doubt && icon("help"),
    active && iconButton("expand_more", `Menu of ${column.name}`, () => openMenu(grid, index)),
  )
  return h(
    "div",
    {
      class: classNames({ head: true, pending: !cells, [column.mark]: column.mark, selected, active }),
      role: "columnheader",
      style: place(grid, index),
      oncontextmenu: (event) => active && (event.preventDefault(), openMenu(grid, index)),
      ...(active && dropTarget(grid, index)),
    },
    title,
    cells && quality(grid, index),
    cells?.chart && chart(grid, index),
    h("div", { class: "handle", title: "Drag to resize", onpointerdown: (event) => resize(grid, index, event) }),
  )
}

function quality(grid, index) {
  const [{ name }, cells] = [grid.data.columns[index], held(grid, index)]
  const parts = ["valid", "mismatched", "missing"].filter((part) => cells[part])
  const problems = parts.filter((part) => part !== "valid")
  const button = (part) => ({
    class: classNames({ [part]: true, chosen: grid.selection.columns?.[0] === name && grid.selection.part === part }),
    title: `${number(cells[part])} ${part}`,
    tabindex: -1,
    disabled: !isActive(grid, index),
    onclick: () => select(grid, grid.selection.part === part && grid.selection.columns[0] === name ? {} : { columns: [name], part }),
  })
  const rows = cells.valid + cells.mismatched + cells.missing
  const segment = (part) => h("button", { ...button(part), "aria-label": `${name}: ${part}`, style: `flex-grow:${cells[part]}` })
  const share = (part) => h("button", button(part), `${percent(cells[part], rows)} ${part}`)
  return [h("div", { class: "bar" }, parts.map(segment)), h("div", { class: "shares" }, (problems.length ? problems : parts).map(share))]
}

function chart(grid, index) {
  const [{ name }, cells] = [grid.data.columns[index], held(grid, index)]
  const { labels, counts, shares, is_histogram: upright, lowest, highest, distinct } = cells.chart
  const [tallest, side] = [Math.max(...counts), upright ? "height" : "width"]
  const chosen = (grid.selection.columns?.[0] === name && grid.selection.bars) || []
  const fill = (kind, count) => count > 0 && h("span", { class: kind, style: `${side}:max(${(100 * count) / tallest}%, 2px)` })
  const bars = labels.map((label, bar) =>
    h(
      "button",
      {
        class: chosen.includes(bar) && "chosen",
        title: `${label}: ${number(counts[bar])} ${counts[bar] === 1 ? "row" : "rows"}` + (shares ? `, ${number(shares[bar])} highlighted` : ""),
        "aria-label": `${name}: ${label}`,
        tabindex: -1,
        disabled: !isActive(grid, index) || !counts[bar],
        onclick: (event) => selectBar(grid, name, bar, event),
      },
      fill("all", counts[bar]),
      shares && fill("share", shares[bar]),
      !upright && [h("span", { class: "label" }, written(label)), h("span", { class: "count" }, number((shares ?? counts)[bar]))],
    ),
  )
  if (upright) {
    const ends = h("div", { class: "ends" }, h("span", {}, lowest), h("span", {}, highest))
    return h("div", { class: classNames({ chart: true, shared: shares }) }, h("div", { class: "histogram" }, bars), ends)
  }
  const rest = distinct > labels.length && h("div", { class: "ends" }, `and ${number(distinct - labels.length)} more`)
  const onscroll = (event) => grid.scrolled.set(name, event.target.scrollTop)
  return Object.assign(h("div", { class: classNames({ chart: true, values: true, shared: shares }), tabindex: -1, onscroll }, bars, rest), { column: name })
}

function resize(grid, index, event) {
  event.preventDefault()
  const [start, width] = [event.clientX, grid.edges[index + 1] - grid.edges[index]]
  const move = ({ clientX }) => {
    grid.widths.set(grid.data.columns[index].name, Math.max(width + clientX - start, 70))
    redraw(grid)
  }
  addEventListener("pointermove", move)
  addEventListener("pointerup", () => removeEventListener("pointermove", move), { once: true })
}

const draggable = (grid, index) => ({
  draggable: "true",
  ondragstart: (event) => {
    event.dataTransfer.setData("text/plain", "")
    grid.dragged = columnsFor(grid, index)
  },
  ondragend: () => (grid.dragged = null),
})

function dropTarget(grid, index) {
  const { name } = grid.data.columns[index]
  const side = ({ clientX, currentTarget: head }) => (clientX < head.getBoundingClientRect().left + head.offsetWidth / 2 ? "before" : "after")
  return {
    ondragover: (event) => {
      if (!grid.dragged || grid.dragged.includes(name)) return
      event.preventDefault()
      event.currentTarget.dataset.drop = side(event)
    },
    ondragleave: (event) => delete event.currentTarget.dataset.drop,
    ondrop: (event) => {
      event.preventDefault()
      delete event.currentTarget.dataset.drop
      const beside = grid.data.columns[index + (side(event) === "before" ? -1 : 1)]?.name
      if (`${grid.dragged}` !== beside) grid.act("move", { columns: grid.dragged, [side(event)]: name })
    },
  }
}
