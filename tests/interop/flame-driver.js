// @ts-check
// Uses a flame graph as a person would, and leaves what it sees in the page, for flame.bats.
"use strict";

/** @type {(name: string) => Element} */
function frameNamed(name) {
	const frames = Array.from(document.querySelectorAll(".graph > svg"));
	const frame = frames.find((each) => each.querySelector("text")?.textContent === name);
	if (!frame) throw new Error(`no frame ${name}`);
	return frame;
}

/** @type {(name: string) => DOMRect} */
function placeOf(name) {
	return /** @type {Element} */ (frameNamed(name).querySelector("rect")).getBoundingClientRect();
}

/** @type {(name: string) => number} */
function percentWide(name) {
	return Math.round((100 * placeOf(name).width) / placeOf("all").width);
}

/** @type {(name: string) => void} */
function click(name) {
	const { x, y, width, height } = placeOf(name);
	const hit = document.elementFromPoint(x + width / 2, y + height / 2);
	hit?.dispatchEvent(new MouseEvent("click", { bubbles: true }));
}

/** @type {() => string} */
function statusLine() {
	return document.querySelector(".status")?.textContent ?? "";
}

/** @type {(text: string) => string} */
function searchFor(text) {
	const input = /** @type {HTMLInputElement} */ (document.activeElement);
	input.value = text;
	input.dispatchEvent(new Event("input"));
	return `${document.querySelectorAll(".match").length} frames, ${statusLine()}`;
}

/** @type {(key: string) => void} */
function press(key) {
	window.dispatchEvent(new KeyboardEvent("keydown", { key }));
}

/** @type {(what: string, ...seen: (string | number)[]) => void} */
function record(what, ...seen) {
	document.documentElement.append(`\nsaw ${what}: ${seen.join(" ")}\n`);
}

window.addEventListener("load", () => {
	const widths = () => ["main", "work", "tiny", "script"].map(percentWide);
	const fills = ["work", "sys_read", "script", "tiny"].map((name) =>
		frameNamed(name).querySelector("rect")?.getAttribute("fill")?.match(/\d+/)?.[0],
	);
	record("hues", new Set(fills.map((hue) => Math.floor(Number(hue) / 30))).size);
	record("start", ...widths());
	click("work");
	record("zoom", ...widths());
	frameNamed("sys_read").dispatchEvent(new MouseEvent("mouseenter"));
	record("hover", statusLine());
	press("/");
	record("recursion", searchFor("script"));
	record("pattern", searchFor("^(tiny|read)$"));
	record("brackets", searchFor("[truncated]"));
	record("bad pattern", searchFor("(("));
	press("Escape");
	record("reset", ...widths(), document.querySelectorAll(".match").length);
	record("markup", document.querySelectorAll("script").length);
});
