// What runs, how far a switch has come, and the endpoint.

import { badge, byID, html, show } from "./dom.js";
import { count, duration, gib, joined, secondsBetween } from "./format.js";

const tones = { serving: "good", starting: "warn", switching: "warn", unverified: "warn", failed: "bad" };

const links = { nvlink: "NVLink", "partial-nvlink": "NVLink in part", p2p: "PCIe, card to card", pcie: "PCIe" };

export function showStatus({ status, error, in_flight, waiting, now }) {
	const name = status.variant || "Nothing is running";
	const state = status.switch ? "switching" : status.state;
	const empty = !status.variant && !status.switch;
	document.title = joined(status.variant, state, "club");
	show("error", error && `The last change failed: ${error}`);
	show("status",
		html("div", { class: "row" }, html("h2", {}, name), badge(state, tones[state] ?? "muted")),
		!status.switch && html("p", {}, status.detail),
		!status.switch && status.next && html("p", {}, "Next: ", html("code", {}, status.next)),
		empty && html("p", {}, "Choose a variant below to start it."));
	show("progress", status.switch && progress(status.switch, now));
	show("facts",
		fact("Model", status.model),
		fact("Task", status.task !== "chat" && status.task),
		fact("Running for", status.state === "serving" && status.since && duration(secondsBetween(status.since, now))),
		fact("Link", links[status.link]),
		fact("KV cache", status.pool_tokens && count(status.pool_tokens, "token")),
		fact("Parked", status.parked?.map((parked) => `${parked.variant} (${gib(parked.host_bytes)} GiB)`).join(", ")),
		fact("Requests in flight", String(in_flight)),
		fact("Waiting for the engine", String(waiting)));
}

const fact = (name, value) => value && html("div", {}, html("dt", {}, name), html("dd", {}, value));

// Without an estimate, or past it, the bar moves but claims no share.
function progress(holder, now) {
	const step = holder.progress ?? { title: "Getting ready", since: holder.since };
	const elapsed = Math.max(0, secondsBetween(step.since, now));
	const estimate = step.estimate_seconds;
	const share = elapsed < estimate ? elapsed / estimate : null;
	return [
		html("p", {}, html("strong", {}, step.title), step.detail && ` · ${step.detail}`),
		html("progress", { value: share, "aria-label": step.title }),
		html("p", { class: "muted" }, joined(`${duration(elapsed)} so far`, estimate && `expected to take about ${duration(estimate)}`)),
	];
}

async function copyEndpoint() {
	const shownMs = 2000;
	try {
		await navigator.clipboard.writeText(byID("endpoint").textContent);
		show("copy", "Copied");
	} catch {
		// Over plain HTTP from another machine there is no clipboard object.
		getSelection().selectAllChildren(byID("endpoint"));
		show("copy", document.execCommand("copy") ? "Copied" : "Selected");
	}
	setTimeout(() => show("copy", "Copy"), shownMs);
}

show("endpoint", `${location.origin}/v1`);
byID("copy").addEventListener("click", copyEndpoint);
