// @ts-check
// Zoom and search for the picture that flame.c draws. Names are only ever read as text.
"use strict";

/**
 * @typedef {object} Box
 * @property {Element} element
 * @property {string} name
 * @property {number} x - in percent of the whole graph
 * @property {number} width - likewise
 * @property {number} y - callers have a greater one
 * @property {Box | undefined} parent
 */

/**
 * @typedef {object} Graph
 * @property {Element} element
 * @property {Element} status
 * @property {Box[]} boxes - each after its parent
 * @property {Box} zoomed
 * @property {string} found - what the search has found
 */

const NARROWEST_LABEL_PX = 24;

/** @type {(element: Element) => Graph} */
function readGraph(element) {
	/** @type {Box[]} */
	const boxes = [];
	for (const child of Array.from(element.children)) {
		/** @type {(name: string) => number} */
		const read = (name) => parseFloat(child.getAttribute(name) ?? "0");
		const y = read("y");
		let parent = boxes.at(-1);
		while (parent && parent.y <= y) parent = parent.parent;
		const name = child.querySelector("text")?.textContent ?? "";
		boxes.push({ element: child, name, x: read("x"), width: read("width"), y, parent });
	}
	const status = element.nextElementSibling ?? element;
	return { element, status, boxes, zoomed: boxes[0], found: "" };
}

/** @type {(graph: Graph, target: Box) => void} */
function zoom(graph, target) {
	const pixelsPerPercent = window.innerWidth / 100;
	/** @type {Set<Box | undefined>} */
	const inside = new Set([target]);
	/** @type {Set<Box>} */
	const callers = new Set();
	for (let box = target.parent; box; box = box.parent) callers.add(box);
	for (const box of graph.boxes) {
		if (inside.has(box.parent)) inside.add(box);
		const isInside = inside.has(box);
		const x = isInside ? (100 * (box.x - target.x)) / target.width : 0;
		const width = isInside ? (100 * box.width) / target.width : 100;
		box.element.setAttribute("x", `${x}%`);
		box.element.setAttribute("width", `${width}%`);
		box.element.classList.toggle("caller", callers.has(box));
		box.element.classList.toggle("hidden", !isInside && !callers.has(box));
		box.element.classList.toggle("narrow", width * pixelsPerPercent < NARROWEST_LABEL_PX);
	}
	graph.zoomed = target;
}

/**
 * Names such as "operator[]" and "[unknown]" are searched for as they stand.
 * @type {(text: string, graph: Graph) => (name: string) => boolean}
 */
function matcher(text, graph) {
	/** @type {(name: string) => boolean} */
	const literal = (name) => text !== "" && name.includes(text);
	if (text === "" || graph.boxes.some((box) => literal(box.name))) return literal;
	try {
		const pattern = new RegExp(text, "i");
		return (name) => pattern.test(name);
	} catch {
		return literal;
	}
}

/** @type {(graph: Graph, text: string) => void} */
function search(graph, text) {
	const matches = matcher(text, graph);
	/** @type {Set<Box | undefined>} */
	const counted = new Set();
	let share = 0;
	for (const box of graph.boxes) {
		const isMatch = box.parent !== undefined && matches(box.name);
		box.element.classList.toggle("match", isMatch);
		// A match above another is in that one's width already.
		if (isMatch && !counted.has(box.parent)) share += box.width;
		if (isMatch || counted.has(box.parent)) counted.add(box);
	}
	const bound = graph.element.classList.contains("pruned") ? "at least " : "";
	graph.found = text === "" ? "" : `Matched: ${bound}${share.toFixed(2)}%`;
	graph.status.textContent = graph.found;
}

/** @type {(graph: Graph) => void} */
function listen(graph) {
	for (const box of graph.boxes) {
		box.element.addEventListener("click", () => zoom(graph, box));
		box.element.addEventListener("mouseenter", () => {
			graph.status.textContent = box.element.querySelector("title")?.textContent ?? "";
		});
	}
	graph.element.addEventListener("mouseleave", () => (graph.status.textContent = graph.found));
	window.addEventListener("resize", () => zoom(graph, graph.zoomed));
	zoom(graph, graph.zoomed);
}

/** @type {(name: string, parent: Element) => HTMLElement} */
function addHtml(name, parent) {
	return parent.appendChild(document.createElementNS("http://www.w3.org/1999/xhtml", name));
}

/**
 * Made here, so that a still picture has no controls that do nothing.
 * @type {(bar: Element, graphs: Graph[]) => void}
 */
function addTools(bar, graphs) {
	const holder = document.createElementNS("http://www.w3.org/2000/svg", "foreignObject");
	for (const [name, value] of Object.entries({ x: "50%", width: "50%", height: "32" }))
		holder.setAttribute(name, value);
	const tools = addHtml("div", bar.appendChild(holder));
	const input = /** @type {HTMLInputElement} */ (addHtml("input", tools));
	const button = addHtml("button", tools);
	const reset = () => {
		input.value = "";
		for (const graph of graphs) {
			zoom(graph, graph.boxes[0]);
			search(graph, "");
		}
	};
	tools.className = "tools";
	input.placeholder = "Search: a name or a regular expression (/)";
	input.addEventListener("input", () => graphs.forEach((graph) => search(graph, input.value)));
	button.textContent = "Reset (Esc)";
	button.addEventListener("click", reset);
	window.addEventListener("keydown", (event) => {
		if (event.key === "Escape") reset();
		if (event.key !== "/" || event.target === input) return;
		event.preventDefault();
		input.focus();
	});
}

{
	const graphs = Array.from(document.querySelectorAll(".graph"))
		.filter((element) => element.childElementCount > 0)
		.map(readGraph);
	const bar = /** @type {Element} */ (document.getElementById("top"));
	document.documentElement.setAttribute("width", "100%");
	graphs.forEach(listen);
	addTools(bar, graphs);
	window.addEventListener("scroll", () => bar.setAttribute("transform", `translate(0 ${scrollY})`));
	// The top of a tall graph is nearly empty.
	window.addEventListener("load", () => {
		const caption = document.querySelector(".caption")?.getBoundingClientRect();
		if (caption && scrollY === 0) scrollTo(0, caption.bottom + 12 - innerHeight);
	});
}
