package standin

import (
	"cmp"
	"fmt"
	"strings"
	"time"
)

// Far more than any tail that a log reader would ask for.
const fillerLines = 20000

// BootLog returns what vLLM would print while it starts, up to but not including
// the line that says it is ready.
func BootLog(config Config, now time.Time) []string {
	var lines []string
	log := func(level, source, format string, args ...any) {
		prefix := fmt.Sprintf("(EngineCore pid=1) %s %s [%s] ", level, now.Format("01-02 15:04:05"), source)
		lines = append(lines, prefix+fmt.Sprintf(format, args...))
	}
	const poolTokens = 613024
	context := cmp.Or(config.Context, defaultContext)
	device := "cuda"
	if config.Mode == onCPU {
		device = "cpu"
	}

	log("INFO", "core.py:114",
		"Initializing a V1 LLM engine (v0.25.1) with config: served_model_name=%s, max_seq_len=%d, device_config=%s",
		strings.Join(config.Models, ","), context, device)
	if config.Mode == linkContradicted {
		log("WARNING", "custom_all_reduce.py:166",
			"Custom allreduce is disabled because your platform lacks GPU P2P capability or P2P test failed. "+
				"To silence this warning, specify disable_custom_all_reduce=True explicitly.")
		for layer := range fillerLines {
			log("DEBUG", "utils.py:210", "Loaded weight model.layers.%d.mlp.down_proj.weight", layer)
		}
	}
	lines = append(lines,
		"(EngineCore pid=1) Loading safetensors checkpoint shards:  50% Completed | 1/2 [00:01<00:01,  1.00s/it]",
		"(EngineCore pid=1) Loading safetensors checkpoint shards: 100% Completed | 2/2 [00:02<00:00,  1.00s/it]")
	log("INFO", "default_loader.py:430", "Loading weights took 2.00 seconds")
	log("INFO", "monitor.py:53", "torch.compile took 1.00 s in total")
	log("INFO", "gpu_worker.py:538", "Available KV cache memory: 9.35 GiB")
	log("INFO", "kv_cache_utils.py:2146", "GPU KV cache size: %s tokens", withCommas(poolTokens))
	log("INFO", "kv_cache_utils.py:2147", "Maximum concurrency for %s tokens per request: %.2fx",
		withCommas(context), poolTokens/float64(context))
	return append(lines,
		"(EngineCore pid=1) Capturing CUDA graphs (decode, FULL): 100%|██████████| 2/2 [00:00<00:00,  9.00it/s]")
}

func withCommas(n int) string {
	if n < 1000 {
		return fmt.Sprint(n)
	}
	return fmt.Sprintf("%s,%03d", withCommas(n/1000), n%1000)
}
