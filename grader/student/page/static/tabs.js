// The lesson and the panels beside it. A panel's script is started when its tab is first shown.

import { byId, data } from "page/dom.js";

export function startTabs(lab) {
  const tabs = [...byId("tabs").children];
  const started = new Set(["lesson"]);

  async function select(chosen) {
    for (const tab of tabs) {
      tab.setAttribute("aria-selected", tab === chosen);
      tab.tabIndex = tab === chosen ? 0 : -1;
      byId(tab.getAttribute("aria-controls")).hidden = tab !== chosen;
    }
    const { panel } = chosen.dataset;
    if (started.has(panel)) return;
    started.add(panel);
    const { start } = await import(`page/${panel}.js`);
    start(byId(`panel-${panel}`), data.panels[panel], lab);
  }

  for (const [index, tab] of tabs.entries()) {
    tab.onclick = () => select(tab);
    tab.onkeydown = (event) => {
      const next = { ArrowLeft: index - 1, ArrowRight: (index + 1) % tabs.length, Home: 0, End: -1 }[event.key];
      if (next === undefined) return;
      event.preventDefault();
      tabs.at(next).focus();
      select(tabs.at(next));
    };
  }
  if (tabs.length) select(tabs[0]);
}
