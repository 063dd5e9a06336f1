// Uses a report's controls as a reader would, and leaves what it saw in the title, as the bytes of JSON.
const seen = {};
const table = (name) => document.querySelector(`#${name} table`);
const texts = (cells) => [...cells].map((cell) => cell.textContent.trim());
const column = (name, index) => texts([...table(name).tBodies[0].rows].map((row) => row.cells[index]));
const sort = (name, index) => table(name).tHead.rows[0].cells[index].querySelector("button").click();

const before = column("coverage", 0).join();
for (const order of ["rising", "falling"]) {
  sort("coverage", 2);
  seen[order] = column("coverage", 2).map(Number);
}
sort("coverage", 2);
seen.restored = column("coverage", 0).join() === before;
sort("runs", 3);
seen.times = column("runs", 3).map((text) => parseFloat(text));

const domain = table("memory").tBodies[0].rows[1];
domain.querySelector("button").click();
seen.opened = table("memory").querySelectorAll(".task").length;
sort("memory", 2);
seen.firstTask = texts(domain.nextElementSibling.cells);
seen.taskLog = domain.nextElementSibling.querySelector("a").href;
domain.querySelector("button").click();
seen.closed = table("memory").querySelectorAll(".task").length;

const marks = [...document.querySelectorAll("#memory-scatter .mark")];
seen.marks = marks.length;
const mark = marks.find((each) => each.textContent.startsWith("d1:p1.pddl\n"));
mark.scrollIntoView({ block: "center" });
const { x, y, width, height } = mark.getBoundingClientRect();
const pointedAt = document.elementFromPoint(x + width / 2, y + height / 2);
pointedAt.dispatchEvent(new PointerEvent("pointerover", { bubbles: true }));
const tip = document.querySelector("[role=tooltip]");
seen.tip = tip.checkVisibility() && tip.textContent;
seen.markLog = new URL(pointedAt.closest("a").href.baseVal, location).href;

document.querySelector("#memory-scatter .key").dispatchEvent(new PointerEvent("pointerenter"));
seen.highlighted = document.querySelectorAll("#memory-scatter g[data-style]:not(.faded) .mark").length;
seen.errorLogs = table("errors").querySelectorAll("a").length;
document.title = new TextEncoder().encode(JSON.stringify(seen)).join();
