package diagnose

// A meaning is what a line says about the engine's life, short of a cause.
type meaning uint16

const (
	connecting meaning = 1 << iota
	waiting            // printed while nothing moves
	advancing
	loading
	shard
	loaded
	ready
	answering
	traceback
	fatal   // the engine is going down, for a reason given elsewhere
	quoting // what follows is a user's or the model's text
	fromLlamaCpp
)

// marks are plain texts of at least minLiteral bytes.
var marks = []struct {
	text string
	meaning
}{
	{"vLLM is using nccl==", connecting},
	{"NCCL INFO", waiting},
	{"NCCL version", waiting},
	{"No plugin found", waiting},
	{"No available shared memory broadcast block", waiting},
	{"core engine proc(s) to", waiting},
	{"is assigned as DP rank", advancing},
	{"Loading weights took", advancing},
	{"Starting to load model", advancing | loading},
	{", in load_model", loading},
	{"Failed to load model - not enough", loading},
	{"checkpoint shards:", advancing | loading | shard},
	{"Model loading took", advancing | loaded},
	{"torch.compile t", advancing | loaded},
	{"KV cache size:", advancing | loaded},
	{"Capturing CUDA graphs", advancing | loaded},
	{"dummy requests", loaded},
	{", in execute_model", loaded},
	{"Application startup complete", advancing | loaded | ready | answering},
	{"server is listening on", advancing | loaded | ready | answering},
	{`HTTP/1.1" 200`, advancing | loaded | answering},
	{"Avg prompt throughput", advancing | loaded | answering},

	{"Traceback (most recent call last)", traceback},
	{"Engine core initialization failed", fatal},
	{"EngineCore failed to start", fatal},
	{"WorkerProc failed to start", fatal},
	{"WorkerProc initialization failed", fatal},
	{"died unexpectedly", fatal},
	{"EngineCore encountered a fatal error", fatal},
	{"EngineDeadError", fatal},
	{"Fatal Python error", fatal},
	{"Segmentation fault", fatal},
	{"terminate called after throwing", fatal},
	{"vllm serve: error:", fatal},
	{"GGML_ASSERT(", fatal},
	{"exiting due to", fatal},

	{"Received request ", quoting},
	{"details: prompt:", quoting},
	{"Generated response ", quoting},
	{"prompt: '", quoting},
	{`prompt: "`, quoting},
	{`"prompt":`, quoting},
	{`"content":`, quoting},
	{"'content':", quoting},
	{"response_body=", quoting},
	{"input with format ", quoting},

	{"system_info: n_threads", fromLlamaCpp},
	{"error: invalid argument: ", fromLlamaCpp},
	{"ggml_aligned_malloc", fromLlamaCpp},
	{"ggml_backend_", fromLlamaCpp},
}
