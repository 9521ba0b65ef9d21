package topology

import "github.com/NVIDIA/go-nvml/pkg/nvml"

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
	usage := Usage{Index: g.Index, UUID: g.UUID, Name: g.Name, Memory: g.Memory, Used: g.Used, PowerLimitWatts: g.PowerLimitWatts}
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
