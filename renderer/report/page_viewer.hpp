#pragma once

#include <string_view>

// The HTML report's viewer, which enlarges a job's pictures.
namespace ibl {

/// Shows one picture at a time, each in the same place, so that a change is seen as movement; or two, on either
/// side of a divider.
inline constexpr std::string_view page_viewer = R"html(
<dialog aria-labelledby="shown">
  <form method="dialog">
    <span class="name" id="shown"></span><span id="tabs"></span>
    <button type="button" id="wipe">Wipe</button>
    <button type="button" id="out" aria-label="Zoom out">−</button><output id="zoom"></output>
    <button type="button" id="in" aria-label="Zoom in">+</button>
    <button type="button" id="fit">Fit</button><button type="button" id="change">To the change</button>
    <button>Close</button>
  </form>
  <div id="stage" role="button" tabindex="0" autofocus>
    <div id="under"><img class="whole" alt="" draggable="false"><div class="detail"></div></div>
    <div id="over"><div class="whole"></div><div class="detail"></div></div>
    <div id="divider" role="slider" aria-label="Divider between render and golden"></div>
  </div>
  <p>Click or Space: flip · ← →: step, or move the divider · W: wipe · Wheel or + −: zoom · Drag or Shift and arrows:
    pan · 0: fit · C: to the change · Esc: close <span id="note"></span></p>
</dialog>
)html";

inline constexpr std::string_view page_script = R"js(
"use strict";
const byId = id => document.getElementById(id);
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const numbers = text => text?.split(" ").map(Number);
const viewer = document.querySelector("dialog");
const [stage, tabs, divider] = ["stage", "tabs", "divider"].map(byId);
const largestZoom = 64;
let pictures = [];
let shown = 0;
let region;        // that was reported: x, y, width and height
let wiping = false;
let split = 0.5;   // the divider's place, as a share of the stage
// Lengths on the stage are in the screen's own pixels, so that a whole zoom makes all of an image's equally large.
let view = {zoom: 1, x: 0, y: 0, fitted: true};

const stageSize = () => [stage.clientWidth * devicePixelRatio, stage.clientHeight * devicePixelRatio];
const sizeOf = picture => numbers(picture.dataset.size);
const extent = () => [0, 1].map(axis => Math.max(...(tabs.children.length ? pictures : [pictures[shown]])
                                                    .map(picture => sizeOf(picture)[axis])));
const canWipe = () => tabs.children.length > 1;

function zoomToHold([width, height]) {
  const zoom = Math.min(stageSize()[0] / width, stageSize()[1] / height, largestZoom);
  return zoom < 1 ? zoom : Math.floor(zoom);
}

function place(element, [x, y, width, height]) {
  const css = length => `${length / devicePixelRatio}px`;
  Object.assign(element.style, {left: css(view.x + x * view.zoom), top: css(view.y + y * view.zoom),
                                width: css(width * view.zoom), height: css(height * view.zoom)});
}

// A preview's pixel stands for a square of the image's. The detail is a part of the image as it is.
function arrange(layer, picture) {
  const [whole, detail] = layer.children;
  const natural = [picture.naturalWidth, picture.naturalHeight];
  const factor = Math.ceil(Math.max(...sizeOf(picture)) / Math.max(...natural));
  place(whole, [0, 0, ...natural.map(length => length * factor)]);
  detail.hidden = !picture.dataset.detail || view.zoom < 1;
  if (!detail.hidden) place(detail, numbers(picture.dataset.detailAt));
  byId("note").textContent = detail.hidden ? "" : "· Inside the dashed line, every pixel is exact.";
}

function redraw() {
  if (view.fitted) view.zoom = zoomToHold(extent());
  ["x", "y"].forEach((name, axis) => {
    const room = stageSize()[axis] - extent()[axis] * view.zoom;
    view[name] = Math.round(room >= 0 ? room / 2 : clamp(view[name], room, 0));
  });
  byId("over").hidden = divider.hidden = !wiping;
  if (wiping) arrange(byId("over"), pictures[1]);
  arrange(byId("under"), pictures[shown]);
  const left = `${Math.round(split * stage.clientWidth)}px`;
  byId("over").style.clipPath = `inset(0 0 0 ${left})`;
  divider.style.left = left;
  divider.setAttribute("aria-valuenow", Math.round(100 * split));
  byId("zoom").value = `${Math.round(100 * view.zoom)} %`;
}

function load(layer, picture) {
  const [whole, detail] = layer.children;
  const paint = (element, source) => element.style.setProperty("--picture", source ? `url("${source}")` : "none");
  if (whole.matches("img")) Object.assign(whole, {src: picture.src, alt: picture.alt});
  else paint(whole, picture.src);
  paint(detail, picture.dataset.detail);
}

function show(index, withWipe = false) {
  shown = (index + pictures.length) % pictures.length;
  wiping = withWipe;
  const picture = pictures[shown];
  load(byId("under"), picture);
  if (wiping) load(byId("over"), pictures[1]);
  byId("shown").textContent = picture.closest(".job")?.querySelector(".name").textContent ?? picture.alt;
  [...tabs.children].forEach((tab, i) => tab.setAttribute("aria-pressed", i === shown && !wiping));
  byId("wipe").setAttribute("aria-pressed", wiping);
  redraw();
}

// A job flips between its first two pictures; a contact sheet has nothing to flip to, and moves on.
function flip() {
  show(tabs.children.length ? Number(shown === 0) : shown + 1);
}

function toggleWipe() {
  if (canWipe()) show(0, !wiping);
}

function moveDivider(share) {
  split = clamp(share, 0, 1);
  redraw();
}

function fit() {
  view.fitted = true;
  redraw();
}

function pan(right, down) {
  view = {...view, x: view.x + right, y: view.y + down};
  redraw();
}

// To the next power of two, up or down. What lies under `point` stays there.
function zoomBy(direction, point = stageSize().map(length => length / 2)) {
  const level = Math.log2(view.zoom);
  const zoom = Math.min(2 ** (direction > 0 ? Math.floor(level) + 1 : Math.ceil(level) - 1), largestZoom);
  const [x, y] = [view.x, view.y].map((corner, axis) => point[axis] - (point[axis] - corner) * zoom / view.zoom);
  view = {zoom, x, y, fitted: direction < 0 && zoom <= Math.min(zoomToHold(extent()), 1)};
  redraw();
}

function zoomToChange() {
  if (!region) return;
  const [left, top, width, height] = region;
  const zoom = Math.max(zoomToHold([width + 32, height + 32]), zoomToHold(extent()));
  const [x, y] = [left + width / 2, top + height / 2].map((middle, axis) => stageSize()[axis] / 2 - middle * zoom);
  view = {zoom, x, y, fitted: false};
  redraw();
}

function onPress(button, action) {
  button.addEventListener("click", () => {
    action();
    stage.focus();
  });
  return button;
}

function makeTab(picture, index) {
  const tab = Object.assign(document.createElement("button"), {type: "button", textContent: picture.alt});
  return onPress(tab, () => show(index));
}

function enlarge(picture) {
  const group = picture.closest(".pictures, .sheet, .gallery");
  pictures = [...group.querySelectorAll("img")];
  region = numbers(group.dataset.region);
  tabs.replaceChildren(...(group.matches(".pictures") ? pictures.map(makeTab) : []));
  byId("wipe").hidden = !canWipe();
  byId("change").hidden = !region;
  view.fitted = true;
  split = 0.5;
  viewer.showModal();
  show(pictures.indexOf(picture));
}

function onActivateKey(element, action) {
  element.addEventListener("keydown", event => {
    if (event.key !== " " && event.key !== "Enter") return;
    event.preventDefault();
    action();
  });
}

function pointOf(event) {
  const corner = stage.getBoundingClientRect();
  return [(event.clientX - corner.left) * devicePixelRatio, (event.clientY - corner.top) * devicePixelRatio];
}

// A press that hardly moves is a click. One that moves drags the divider if it began there, and else the picture.
let press = null;
stage.addEventListener("pointerdown", event => {
  if (event.button !== 0) return;
  press = {point: pointOf(event), onDivider: event.target === divider, moved: false};
  stage.setPointerCapture(event.pointerId);
});
stage.addEventListener("pointermove", event => {
  if (!press) return;
  const point = pointOf(event);
  const way = point.map((now, axis) => now - press.point[axis]);
  if (!press.moved && Math.hypot(...way) < 4 * devicePixelRatio) return;
  press = {...press, point, moved: true};
  if (press.onDivider) moveDivider(point[0] / stageSize()[0]);
  else pan(...way);
});
stage.addEventListener("pointerup", event => {
  if (press && !press.moved) {
    if (wiping) moveDivider(pointOf(event)[0] / stageSize()[0]);
    else flip();
  }
  press = null;
});
stage.addEventListener("pointercancel", () => { press = null; });

// A touchpad sends many small turns for one notch of a wheel.
let turned = 0;
stage.addEventListener("wheel", event => {
  event.preventDefault();
  turned += event.deltaY;
  if (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL && Math.abs(turned) < 50) return;
  if (turned !== 0) zoomBy(-turned, pointOf(event));
  turned = 0;
}, {passive: false});

const arrows = {ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1]};
const keys = {w: toggleWipe, c: zoomToChange, 0: fit, "+": () => zoomBy(1), "=": () => zoomBy(1), "-": () => zoomBy(-1)};

function onArrow([right, down], withShift) {
  const stride = stageSize()[1] / 8;
  if (withShift || down !== 0) pan(-right * stride, -down * stride);
  else if (wiping) moveDivider(split + right / 50);
  else show(shown + right);
}

viewer.addEventListener("keydown", event => {
  const [arrow, action] = [arrows[event.key], keys[event.key.toLowerCase()]];
  if (event.ctrlKey || event.metaKey || event.altKey || !(arrow || action)) return;
  event.preventDefault();
  if (arrow) onArrow(arrow, event.shiftKey);
  else action();
});
onActivateKey(stage, flip);
for (const [id, key] of Object.entries({wipe: "w", change: "c", fit: "0", in: "+", out: "-"})) onPress(byId(id), keys[key]);
new ResizeObserver(() => viewer.open && redraw()).observe(stage);

for (const picture of document.querySelectorAll("main img")) {
  picture.tabIndex = 0;
  picture.setAttribute("role", "button");
  picture.addEventListener("click", () => enlarge(picture));
  onActivateKey(picture, () => enlarge(picture));
}
)js";

}  // namespace ibl
