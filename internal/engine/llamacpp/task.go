package llamacpp

import (
	"cmp"
	"encoding/json"
	"strconv"

	"club/internal/engine"
	"club/internal/variant"
)

// maxBatch bounds the longest input, since the compute buffers grow with it.
const maxBatch = 8192

// taskInFlags knows both spellings of each flag.
func taskInFlags(args variant.Args) variant.Task {
	switch {
	case args.Flag("reranking", false), args.Flag("rerank", false), args.Text("pooling") == "rank":
		return variant.Rerank
	case args.Flag("embeddings", false), args.Flag("embedding", false):
		return variant.Embed
	}
	return ""
}

// placeTask adds what a variant's task needs.
func placeTask(setup *engine.Setup, v variant.Variant) {
	var flag string
	switch v.Task {
	case variant.Embed:
		flag = "embeddings"
	case variant.Rerank:
		flag = "reranking"
	default:
		return
	}
	if taskInFlags(v.Args) != v.Task {
		setup.Default(flag, true, "the task is "+string(v.Task))
	}
	r := engine.ArgReader{Variant: v}
	longest := min(cmp.Or(traits(&r).Context, maxBatch), maxBatch)
	batch := json.Number(strconv.Itoa(cmp.Or(r.Count("ubatch-size"), longest)))
	setup.Default("ubatch-size", batch, "a longer input would be refused")
	setup.Default("batch-size", batch, "it limits ubatch-size")
}
