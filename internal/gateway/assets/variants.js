// The variants, and the question that comes before a switch.

import { Refusal, requestSwitch } from "./api.js";
import { badge, byID, html, item, placeholder, show } from "./dom.js";
import { count, joined } from "./format.js";

let shown, chosen;

export function showVariants(state) {
	shown = state;
	const items = (runnable) => state.variants.filter((offer) => offer.runnable === runnable).map((offer) => offerItem(offer, state.status));
	const fit = items(true);
	show("variants", fit.length > 0 ? fit : placeholder("No variant can run here. To learn why, run: club doctor"));
	show("unfit", items(false));
}

const isParked = (offer, status) => status.parked?.some(({ variant }) => variant === offer.name);

function offerItem(offer, status) {
	const running = offer.name === status.variant && status.state === "serving";
	return item(offer.name, [
		offer.description,
		isParked(offer, status) && "Parked in host memory: back in seconds",
		joined(
			offer.engine && (offer.cards > 0 ? count(offer.cards, "card") : "CPU"),
			offer.context && `${count(offer.context, "token")} of context`,
			offer.status !== "stable" && offer.status,
			offer.runnable && !offer.has_weights && "must download its model first",
		),
		!offer.runnable && `Cannot run here: ${offer.reason}`,
	], running ? badge("running", "good") : html("button", {
		"data-variant": offer.name,
		"aria-label": `Switch to ${offer.name}`,
		disabled: offer.runnable ? null : "",
		"aria-disabled": status.switch && "true", // unlike disabled, it keeps the focus
	}, "Switch"));
}

function ask({ target }) {
	const offer = shown.variants.find(({ name }) => name === target.dataset.variant);
	if (!offer || shown.status.switch) return;
	const { variant, state } = shown.status;
	chosen = offer.name;
	show("question", `Switch to ${chosen}?`);
	show("consequence",
		!offer.has_weights && "Its model must be downloaded first, which can take long and fill many gigabytes. ",
		isParked(offer, shown.status) ? "It is parked, so this should take seconds" : "Starting it can take minutes",
		", and new requests wait meanwhile. ",
		state === "serving" && `If it fails, ${variant} is brought back.`);
	show("refusal");
	byID("confirm").showModal();
}

async function proceed() {
	byID("proceed").disabled = true;
	try {
		await requestSwitch(chosen);
		byID("confirm").close();
		scrollTo(0, 0); // to the progress bar
	} catch (error) {
		show("refusal", error instanceof Refusal ? `Not switched: ${error.message}` : "club serve did not answer.");
	}
	byID("proceed").disabled = false;
}

byID("variants").addEventListener("click", ask);
byID("proceed").addEventListener("click", proceed);
byID("cancel").addEventListener("click", () => byID("confirm").close());
