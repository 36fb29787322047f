// The gaps between the panes can be dragged, or moved by the arrow keys.

import { byId } from "page/dom.js";
import { read, write } from "page/storage.js";

const [LEAST, MOST, STEP] = [15, 80, 5]; // per cent of the room

export function startDividers() {
  for (const divider of document.querySelectorAll(".divider")) {
    const pane = byId(divider.getAttribute("aria-controls"));
    const isUpright = divider.getAttribute("aria-orientation") === "vertical";
    let share;
    const move = (to) => {
      share = Math.round(Math.min(Math.max(to, LEAST), MOST));
      pane.style.setProperty("--share", `${share}%`);
      divider.setAttribute("aria-valuenow", share);
    };
    move(Number(read(pane.id) ?? getComputedStyle(pane).getPropertyValue("--share").replace("%", "")));
    divider.onpointerdown = (event) => {
      event.preventDefault();
      divider.setPointerCapture(event.pointerId);
    };
    divider.onpointermove = ({ pointerId, clientX, clientY }) => {
      if (!divider.hasPointerCapture(pointerId)) return;
      const { left, top, width, height } = divider.parentElement.getBoundingClientRect();
      move(100 * (isUpright ? (clientX - left) / width : (clientY - top) / height));
    };
    divider.onkeydown = ({ key }) => {
      move(share + STEP * ({ ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[key] ?? 0));
    };
    divider.onpointerup = divider.onkeyup = () => write(pane.id, share);
  }
}
