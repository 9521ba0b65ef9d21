package compose

import (
	"strconv"
	"strings"

	"club/internal/engine/engines"
)

const (
	visibleDevices = "CUDA_VISIBLE_DEVICES"
	cdiKind        = "nvidia.com/gpu="
)

func (in Input) deploy() map[string]any {
	driver := "nvidia"
	var ids []any
	for _, card := range in.Placement.Cards {
		if in.CDI {
			driver, ids = "cdi", append(ids, cdiKind+card.ID())
		} else {
			ids = append(ids, card.ID())
		}
	}
	if in.CDI && in.WSL2 {
		ids = []any{commented{cdiKind + "all", "all that CDI offers under WSL2"}}
	}
	request := section{{"driver", driver}, {"device_ids", ids}, {"capabilities", []any{"gpu"}}}
	return map[string]any{"resources": map[string]any{"reservations": map[string]any{"devices": []any{request}}}}
}

// pinCards names the cards to CUDA as well as to Docker: the classic runtime
// renumbers them, and CDI ignores NVIDIA_VISIBLE_DEVICES.
func (in Input) pinCards(env map[string]any) {
	byUUID := in.Placement.Cards[0].UUID != "" && engines.Of(in.Variant).Versions.TakesUUIDs(in.Variant.Image)
	var ids, indexes []string
	for position, card := range in.Placement.Cards {
		indexes = append(indexes, strconv.Itoa(card.Index))
		switch {
		case byUUID:
			ids = append(ids, card.UUID)
		case in.WSL2: // every container sees every card
			ids = append(ids, strconv.Itoa(card.Index))
		default:
			ids = append(ids, strconv.Itoa(position))
		}
	}
	env[visibleDevices] = commented{strings.Join(ids, ","), "the host's GPU " + strings.Join(indexes, ", ")}
	if !byUUID {
		env["CUDA_DEVICE_ORDER"] = commented{"PCI_BUS_ID", "numbers cards as nvidia-smi does"}
	}
}
