// The cards, and the links between them.

import { latestSample } from "./charts.js";
import { badge, item, placeholder, show } from "./dom.js";
import { count, gib, joined } from "./format.js";

export function showCards(state) {
	const { cards, pairs, notes } = state.rig;
	const usage = latestSample(state).cards ?? [];
	show("cards",
		cards?.length
			? cards.map((card) => cardItem(card, usage.find(({ index }) => index === card.index)))
			: placeholder("No NVIDIA card was found."),
		pairs?.map(pairItem),
		notes?.map(placeholder));
}

function cardItem(card, usage) {
	const { memory_bytes, used_bytes = 0, power_watts, celsius } = usage ?? card;
	return item(joined(`Card ${card.index}`, card.name), [joined(
		memory_bytes && `${gib(used_bytes)} of ${gib(memory_bytes)} GiB used`,
		power_watts != null && `${power_watts} W`,
		celsius != null && `${celsius} °C`,
		card.pcie?.width && `PCIe x${card.pcie.width}`,
	)]);
}

function pairItem(pair) {
	const title = `Cards ${pair.a} and ${pair.b}`;
	return pair.nvlinks > 0
		? item(title, [joined(count(pair.nvlinks, "link"), pair.nvswitch && "through an NVSwitch")], badge("NVLink", "good"))
		: item(title, [pair.peer_access && "The driver allows direct transfers."], badge("PCIe", "muted"));
}
