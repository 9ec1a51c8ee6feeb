// The Share dialog. What its texts do in a shell, lit and Markdown is tested in package engine.

import { randomBytes } from "node:crypto";
import jsQR from "jsqr";
import { expect, identity, test } from "./fixtures";

test("the QR code reads as the link, unless that is too long", async ({ play, page }) => {
  await play.open(identity("f"), "mem2reg");
  await play.button("Share").click();
  const { pixels, size } = await page.getByRole("img", { name: "QR code" }).evaluate((svg: SVGSVGElement) => {
    const size = svg.viewBox.baseVal.width * 4;
    const canvas = new OffscreenCanvas(size, size).getContext("2d") as OffscreenCanvasRenderingContext2D;
    canvas.fillStyle = "#fff";
    canvas.fillRect(0, 0, size, size);
    canvas.scale(4, 4);
    canvas.fillStyle = "#000";
    canvas.fill(new Path2D(svg.querySelector("path")?.getAttribute("d") ?? ""));
    return { pixels: [...canvas.getImageData(0, 0, size, size).data], size };
  });
  expect(jsQR(Uint8ClampedArray.from(pixels), size, size)?.data).toBe(page.url());
  await expect(page.getByRole("textbox", { name: "Link" })).toHaveValue(page.url());

  await page.keyboard.press("Escape");
  await play.ir.fill(`; ${randomBytes(3000).toString("hex")}\n${identity("f")}`);
  await play.button("Share").click();
  await expect(page.getByRole("dialog")).toContainText("too long for a QR code");
});

test("hostile text stays text in the dialog and in the embed markup", async ({ play, page }) => {
  const ir = `; </pre></opt-play></textarea></script> &lt; \`\`\` $(id)\n${identity('"<img src=x onerror=alert(1)>"')}`;
  const passes = 'internalize<preserve-gv="><img/src=x>>,mem2reg';
  await play.open(ir, passes);
  await play.button("Share").click();
  for (const form of ["opt command", "Markdown", "Lit test"]) {
    await play.button(form).click();
    expect(await play.copied("Copy text")).toContain(ir);
  }
  await play.button("Embed").click();
  const parsed = await page.evaluate(
    (markup) => {
      const parsed = new DOMParser().parseFromString(`<body>${markup}`, "text/html");
      const embed = parsed.querySelector("opt-play");
      const tags = [...parsed.body.querySelectorAll("*")].map((each) => each.localName);
      return {
        tags,
        ir: embed?.firstChild?.textContent,
        passes: embed?.getAttribute("passes"),
        src: parsed.scripts[0]?.src,
      };
    },
    await play.copied("Copy text"),
  );
  expect(parsed).toEqual({
    tags: ["script", "opt-play", "pre", "details", "summary", "pre"],
    ir,
    passes,
    src: `${play.site}embed.js`,
  });
  await expect(page.locator("img[src]")).toHaveCount(0);
});

test("a broken experiment has a link, and no stale texts", async ({ play, page }) => {
  await play.open(identity("f"), "mem2reg");
  await play.ir.fill("define broken");
  await play.button("Share").click();
  await play.button("Markdown").click();
  await expect(page.getByRole("dialog")).toContainText("mend the IR");
  await expect(page.getByRole("textbox", { name: "Link" })).toHaveValue(/#v1=/);
});
