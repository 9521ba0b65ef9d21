package topology

import (
	"encoding/json"
	"fmt"
	"io"

	"github.com/NVIDIA/go-nvml/pkg/nvml"
)

// usagePrefix tells the child's answers from what the driver's library prints.
const usagePrefix = "usage "

type usageReply struct {
	Cards   []Usage      `json:"cards,omitempty"`
	Failure *driverError `json:"failure,omitempty"`
}

// serveUsage answers each byte from the parent with one line, until the parent
// is gone. The driver is opened once, since that is what takes time.
func serveUsage(lib nvml.Interface, questions io.Reader, answers io.Writer) {
	q := query{lib: lib}
	var gpus []gpu
	for question := make([]byte, 1); q.failure == nil; {
		if _, err := questions.Read(question); err != nil {
			return
		}
		watchdog := startWatchdog()
		if gpus == nil && q.require(lib.Init(), "open the NVIDIA driver") {
			gpus = q.gpus()
		}
		var cards []Usage
		for _, g := range gpus {
			cards = append(cards, q.usage(g))
		}
		watchdog.Stop()
		line, _ := json.Marshal(usageReply{cards, q.failure}) // numbers and strings only
		_, _ = fmt.Fprintf(answers, "\n%s%s\n", usagePrefix, line)
	}
}

// Usage is what a card is doing at one moment. What the driver does not tell is
// nil or zero in Go, and left out of the JSON.
type Usage struct {
	Index int    `json:"index"`
	UUID  string `json:"uuid,omitempty"`
	Name  string `json:"name,omitempty"`

	LoadPercent     *int  `json:"load_percent,omitempty"`
	Memory          Bytes `json:"memory_bytes,omitempty"`
	Used            Bytes `json:"used_bytes,omitempty"`
	PowerWatts      *int  `json:"power_watts,omitempty"`
	PowerLimitWatts int   `json:"power_limit_watts,omitempty"`
	Celsius         *int  `json:"celsius,omitempty"`
}

// usage asks only what changes, which takes the driver little time.
func (q *query) usage(g gpu) Usage {
	q.readMemory(&g)
	usage := Usage{Index: g.Index, UUID: g.UUID, Name: g.Name, PowerLimitWatts: g.PowerLimitWatts}
	usage.Memory, usage.Used = g.Memory, g.Used
	if rates, code := g.device.GetUtilizationRates(); q.answered(code, g) {
		usage.LoadPercent = new(int(rates.Gpu))
	}
	if milliwatts, code := g.device.GetPowerUsage(); q.answered(code, g) {
		usage.PowerWatts = new(int((milliwatts + 500) / 1000))
	}
	if celsius, code := g.device.GetTemperature(nvml.TEMPERATURE_GPU); q.answered(code, g) {
		usage.Celsius = new(int(celsius))
	}
	return usage
}
