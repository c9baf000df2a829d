// Measures the engine in Chromium beside Z3's wasm, and checks every answer. `make bench` builds the
// site, installs the peer, and leaves the programs in dist/bench. Name some measures to take only those.

import { download, firstVerdict, warm } from "./beside-z3.js";
import { course } from "./course.js";
import { editing } from "./editing.js";
import { features } from "./features.js";
import { Stage } from "./stage.js";

const MEASURES = { warm, firstVerdict, download, editing, course, features };

const asked = process.argv.slice(2);
if (!process.env.PROVISO_BROWSER || asked.some((name) => !Object.hasOwn(MEASURES, name))) {
  console.error(`usage: PROVISO_BROWSER=chromium-path node main.js [${Object.keys(MEASURES).join("] [")}]`);
  process.exit(2);
}

const stage = await Stage.start(process.env.PROVISO_BROWSER);
try {
  const table = [[`measure, in Chromium ${stage.version}`, "proviso", "peer", "ratio", "target"]];
  for (const name of asked.length > 0 ? asked : Object.keys(MEASURES)) {
    for (const { measure, ours, peer = "", ratio = "", target, met } of await MEASURES[name](stage)) {
      table.push([measure, ours, peer, ratio, met ? target : `${target}: MISSED`]);
    }
  }
  const width = (column) => Math.max(...table.map((row) => row[column].length)) + 2;
  for (const row of table) console.log(row.reduce((line, cell, i) => line + cell.padEnd(width(i)), "").trimEnd());
} finally {
  await stage.close();
}
