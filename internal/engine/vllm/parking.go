package vllm

import (
	"context"
	"regexp"
	"strconv"

	"club/internal/engine"
	"club/internal/openai"
	"club/internal/topology"
)

var parking = engine.Parking{
	ProcessPerCard: true,
	Sleep: &engine.Sleep{
		Flag: "enable-sleep-mode",
		// A parked container gives its address up, and may come back with another.
		Env:   map[string]string{"VLLM_HOST_IP": "127.0.0.1", "GLOO_SOCKET_IFNAME": "lo", "NCCL_SOCKET_IFNAME": "lo"},
		Patch: "sleep-socket", Mends: []string{"wake-kv-cache"},
		Left: 1100 * topology.MiB, Weights: weightsOnCard,
		OpenedBy: "VLLM_SERVER_DEV_MODE", Asleep: asleep,
	},
}

var modelLoaded = regexp.MustCompile(`Model loading took ([\d.]{1,12}) ?GiB`)

func weightsOnCard(line string) topology.Bytes {
	match := modelLoaded.FindStringSubmatch(line)
	if match == nil {
		return 0
	}
	gib, _ := strconv.ParseFloat(match[1], 64)
	return topology.Bytes(gib * float64(topology.GiB))
}

func asleep(ctx context.Context, client *openai.Client) bool {
	var answer struct {
		Asleep bool `json:"is_sleeping"`
	}
	return client.GetJSON(ctx, "/is_sleeping", &answer) == nil && answer.Asleep
}
