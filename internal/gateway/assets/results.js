// The gate's checks, and past switches.

import { badge, item, placeholder, show } from "./dom.js";
import { duration, joined, moment } from "./format.js";

const tones = {
	pass: "good", verified: "good", restarted: "good",
	unverified: "warn", refused: "warn", interrupted: "warn", unfinished: "warn",
	fail: "bad", "rolled-back": "bad", "kept-failed": "bad", "not-restored": "bad",
};

const verdict = (word) => badge(word, tones[word] ?? "muted");

export function showChecks({ checks }) {
	show("checks", checks.length > 0
		? checks.map((check) => item(check.name, [check.detail], verdict(check.result)))
		: placeholder("No results yet. A variant is checked when it starts."));
}

export function showHistory({ history, status }) {
	show("history", history.length > 0
		? history.map((entry, i) => switchItem(entry, i === 0 && status.switch && entry.outcome === "unfinished"))
		: placeholder("No switches yet."));
}

function switchItem(entry, underWay) {
	const seconds = (entry.phases ?? []).reduce((sum, phase) => sum + phase.seconds, 0);
	return item(entry.from ? `${entry.from} → ${entry.variant}` : entry.variant, [
		joined(moment(entry.time), !underWay && seconds > 0 && `took ${duration(seconds)}`,
			entry.resumed && "resumed", entry.parked && `${entry.from} parked`),
		entry.not_resumed && `Not resumed: ${entry.not_resumed}`,
		entry.diagnosis?.summary ?? entry.error,
		entry.diagnosis?.remedy,
	], verdict(underWay ? "under way" : entry.outcome));
}
