// The test report's pose scrubber, which works without a script.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { eventually, folder, root, run, visit } from "./support.js";

test("the skeletons start at the worst frame, and follow the pointer and the arrow keys", async (context) => {
  const drill = join(root, "examples/soldier/cases/drill");
  const [{ cases }] = run("soldier", "test", drill, "--set", "blend_seconds=0.9", "--out", "report");
  const { diff, columns } = cases[0].poses[0];
  const page = await visit(context, pathToFileURL(join(folder, "report/index.html")).href);
  const shown = () => page.locator(".columns span:visible").allTextContents();
  await eventually(shown, [`tick ${diff.worst.tick}, the worst`]);

  const column = page.locator(".columns label").nth(70);
  await column.hover();
  await eventually(shown, [`tick ${columns[70].tick}`]);
  await column.click();
  await page.mouse.move(0, 0);
  await page.keyboard.press("ArrowRight");
  await eventually(shown, [`tick ${columns[71].tick}`]);

  await page.getByText("Model space: what").click();
  assert.match(await page.locator(".scrubber img:visible").getAttribute("src"), /model\.png$/);
});
