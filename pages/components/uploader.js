// Sends each file to the upload route as a stream, and tells the page the tokens of those that have arrived.
const uploaders = new WeakMap()

function send(uploader, file) {
  const upload = { name: file.name, share: 0, request: new XMLHttpRequest() }
  const { request } = upload
  request.upload.onprogress = ({ loaded, total }) => {
    upload.share = loaded / total
    draw(uploader)
  }
  request.onloadend = () => {
    if (request.status === 200) upload.token = request.responseText
    else upload.error = request.responseText || "The upload was broken off."
    report(uploader)
  }
  request.open("PUT", `/upload?${new URLSearchParams({ name: file.name })}`)
  request.send(file)
  uploader.uploads.push(upload)
}

function report(uploader) {
  draw(uploader)
  if (uploader.uploads.some(({ token, error }) => !token && !error)) return // all or none, so that none is left out
  uploader.setStateValue("tokens", uploader.uploads.map(({ token }) => token).filter(Boolean))
}

function draw(uploader) {
  const remove = (upload) => {
    uploader.uploads = uploader.uploads.filter((other) => other !== upload)
    upload.request?.abort()
    report(uploader)
  }
  uploader.list.replaceChildren(
    ...uploader.uploads.map((upload) =>
      h(
        "li",
        {},
        icon(upload.error ? "error" : "description"),
        h("span", {}, upload.name, upload.error && h("div", { class: "error", role: "alert" }, upload.error)),
        !upload.token && !upload.error && h("progress", { value: upload.share }),
        iconButton("close", `Remove ${upload.name}`, () => remove(upload)),
      ),
    ),
  )
}

function build(root, received) {
  const uploader = { uploads: received, list: h("ul") }
  const add = (files) => {
    for (const file of files) send(uploader, file)
    draw(uploader)
  }
  const onchange = ({ target }) => {
    add(target.files)
    target.value = ""
  }
  const ondrop = (event) => {
    event.preventDefault()
    add(event.dataTransfer.files)
  }
  const zone = h(
    "label",
    { ondrop, ondragover: (event) => event.preventDefault() },
    h("input", { type: "file", multiple: true, onchange }),
    icon("upload"),
    h("b", {}, "Choose files, or drop them here"),
    h("span", { class: "muted" }, "CSV, Excel, JSON, Parquet, zip or gzip"),
  )
  root.replaceChildren(zone, uploader.list)
  uploaders.set(root, uploader)
  draw(uploader)
  return uploader
}

export default function ({ data, parentElement, setStateValue }) {
  const root = parentElement.querySelector(".root")
  Object.assign(uploaders.get(root) ?? build(root, data.received), { setStateValue })
}
