package diagnose

import (
	"slices"
	"strings"
	"testing"

	"club/internal/testkit"
)

// A sample is a failure as a log shows it. Its first line is the telling one.
type sample struct {
	cause, log string
	// says must stand in the summary or the remedy, with no launch known.
	says string
}

var samples = []sample{
	{"kv-too-small", "ValueError: To serve at least one request with the model's max seq len (262144), (8.5 GiB KV cache is needed, which is larger than the available KV cache memory (4.6 GiB). Based on the available memory, the estimated maximum model length is 141312. Try increasing `gpu_memory_utilization`", "--max-model-len 141312"},
	{"kv-too-small", "ValueError: To serve at least one request with the models's max seq len (262144), (8.5 GiB KV cache is needed", "--max-model-len 131072"},
	{"kv-too-small", "ValueError: The model's max seq len (32768) is larger than the maximum number of tokens that can be stored in KV cache (15248).", "--max-model-len 15248"},
	{"no-kv-memory", "ValueError: No available memory for the cache blocks. Try increasing `gpu_memory_utilization`", "--gpu-memory-utilization 0.95"},
	{"vram-in-use", "ValueError: Free memory on device cuda:0 (21.3/23.56 GiB) on startup is less than desired GPU memory utilization (0.92, 21.68 GiB).", "--gpu-memory-utilization 0.90"},
	{"vram-in-use", "ValueError: Free memory on device (1.2/23.56 GiB) on startup is less than desired GPU memory utilization (0.92, 21.68 GiB).", "then start the engine again"},
	{"vram-in-use", "ValueError: Free memory on device cuda:1 (12.0/23.56 GiB) on startup is less than the engine's budget after excluding external process's weights (0.92, 14.0 GiB).", "utilization 0.50"},
	{"cuda-oom", torchOOM, "--max-num-seqs 2"},
	{"cuda-oom", "Failed to load model - not enough GPU memory. Try lowering --gpu-memory-utilization", "smaller weights"},
	{"cuda-oom", "RuntimeError: CUDA out of memory occurred when warming up sampler with 256 dummy requests.", "after the weights had loaded"},
	{"cuda-oom", "torch.AcceleratorError: CUDA error: out of memory", "--max-num-seqs"},
	{"cuda-oom", "ggml_backend_cuda_buffer_type_alloc_buffer: allocating 10240.00 MiB on device 0: cudaMalloc failed: out of memory", "--ctx-size"},
	{"cuda-oom", "alloc_tensor_range: failed to allocate CUDA0 buffer of size 17179869184\nllama_model_load: error loading model: unable to allocate CUDA0 buffer", "n-gpu-layers"},
	{"cuda-oom", "CUDA error: out of memory", "--ctx-size"},
	{"all-reduce-allocator", "Failed: Cuda error /workspace/csrc/custom_all_reduce.cuh:455 'invalid argument'", "expandable_segments"},
	{"shm-too-small", "NCCL WARN Error while creating shared memory segment /dev/shm/nccl-Xa1 (size 9637888)", "ipc: host"},
	{"shm-too-small", "NCCL WARN Call to posix_fallocate failed : No space left on device", "ipc: host"},
	{"shm-too-small", "RuntimeError: Insufficient space in /dev/shm: 160 MiB required, 64 MiB free.", "ipc: host"},
	{"no-nvidia-runtime", `could not select device driver "nvidia" with capabilities: [[gpu]]`, "nvidia-ctk runtime configure"},
	{"no-nvidia-runtime", `could not select device driver "" with capabilities: [[gpu]]`, "Container Toolkit"},
	{"no-nvidia-runtime", "unknown or invalid runtime name: nvidia", "Container Toolkit"},
	{"cdi-unresolvable", "CDI device injection failed: unresolvable CDI devices nvidia.com/gpu=all", "cdi generate"},
	{"cdi-unresolvable", `could not select device driver "cdi" with capabilities: []`, "daemon.json"},
	{"driver-mismatch", "nvidia-container-cli: initialization error: nvml error: driver/library version mismatch: unknown", "Leave a running server alone"},
	{"driver-mismatch", "Failed to initialize NVML: Driver/library version mismatch", "reboot"},
	{"driver-too-old", "nvidia-container-cli: requirement error: unsatisfied condition: cuda>=13.0, please update your driver", "CUDA 13.0 or later"},
	{"driver-too-old", "RuntimeError: Unexpected error from cudaGetDeviceCount(). Error 804: forward compatibility was attempted on non supported HW", "newer driver"},
	{"driver-too-old", "RuntimeError: The NVIDIA driver on your system is too old (found version 12040).", "older CUDA"},
	{"driver-too-old", "ggml_cuda_init: failed to initialize CUDA: CUDA driver version is insufficient for CUDA runtime version", "newer driver"},
	{"port-taken", "Bind for 0.0.0.0:8010 failed: port is already allocated", "Port 8010 "},
	{"port-taken", "failed to bind host port for 127.0.0.1:8010:172.18.0.2:8000/tcp: address already in use", "Port 8010 "},
	{"port-taken", "failed to bind host port 127.0.0.1:8010/tcp: address already in use", "Port 8010 "},
	{"port-taken", "listen tcp4 0.0.0.0:8010: bind: address already in use", "Port 8010 "},
	{"port-taken", "OSError: [Errno 98] Address already in use", "ss -ltnp"},
	{"port-taken", "srv start: couldn't bind HTTP server socket, hostname: 0.0.0.0, port: 8080", "Port 8080 "},
	{"name-taken", `Conflict. The container name "/vllm-dual" is already in use by container "0123456789abcdef0123". You have to remove (or rename) that container`, "docker inspect 0123456789ab"},
	{"gated-model", "huggingface_hub.errors.GatedRepoError: 401 Client Error.\n\nCannot access gated repo for url https://huggingface.co/google/gemma-3-27b-it/resolve/main/config.json.", "https://huggingface.co/google/gemma-3-27b-it,"},
	{"gated-model", "Cannot access gated repo for url", "HF_TOKEN"},
	{"weights-missing", "HFValidationError: Repo id must be in the form 'repo_name' or 'namespace/repo_name': '/models/qwen'. Use `repo_type` argument if needed.", "at /models/qwen."},
	{"weights-missing", "RuntimeError: Cannot find any model weights with `/models/qwen`", "at /models/qwen."},
	{"weights-missing", "Value error, Invalid repository ID or local directory specified: '/models/qwen'.", "at /models/qwen."},
	{"weights-missing", "gguf_init_from_file: failed to open GGUF file '/models/a.gguf' (No such file or directory)\nllama_model_load: error loading model: failed", "at /models/a.gguf."},
	{"weights-corrupt", "safetensors_rust.SafetensorError: Error while deserializing header: incomplete metadata, file not fully covered", "club pull"},
	{"weights-corrupt", "llama_model_load: error loading model: tensor 'blk.3.ffn_up.weight' data is not within the file bounds, model is corrupted or incomplete\nsrv load_model: failed to load model, '/models/a.gguf'", "delete /models/a.gguf,"},
	{"weights-corrupt", "gguf_init_from_file_ptr: invalid magic characters: '<!DO', expected 'GGUF'", "damaged"},
	{"weights-corrupt", "gguf_init_from_file_ptr: failed to read magic", "damaged"},
	{"model-load-failed", "llama_model_load: error loading model: unknown model architecture: 'qwen9'", "'qwen9'"},
	{"model-load-failed", "srv load_model: failed to load model, '/models/a.gguf'", "newer llama.cpp"},
	{"unknown-flag", "vllm: error: unrecognized arguments: --max-model-lne 4096", "is --max-model-len"},
	{"unknown-flag", "vllm: error: unrecognized arguments: stray", "needs quotes"},
	{"unknown-flag", "error: invalid argument: --ctx-szie", "is --ctx-size"},
	{"bad-flag-value", "vllm serve: error: argument --dtype: invalid choice: 'bfloat' (choose from 'auto', 'bfloat16', 'half')", "--dtype bfloat16"},
	{"bad-flag-value", "vllm serve: error: argument --tensor-parallel-size/-tp: invalid int value: 'two'", "without --tensor-parallel-size"},
	{"bad-flag-value", "error while handling argument \"--cache-type-k\": Unsupported cache type: q8\n\nusage:\n  allowed values: f16, q8_0, q4_0", "--cache-type-k q8_0"},
	{"context-too-long", "Value error, User-specified max_model_len (99999) is greater than the derived max_model_len (max_position_embeddings=8192.0 or model_max_length=None in model's config.json). To allow overriding this maximum, set", "--max-model-len 8192"},
	{"kv-type-unsupported", `ValueError("type fp8e4nv not supported in this architecture. The supported fp8 dtypes are ('fp8e4b15', 'fp8e5')")`, "--kv-cache-dtype auto"},
	{"kv-type-unsupported", "ValueError: fp8_e5m2 kv-cache is not supported with fp8 checkpoints.", "--kv-cache-dtype auto"},
	{"kv-type-unsupported", "ValueError: FP8 KV cache is not supported by the Triton attention backend on NVIDIA GeForce RTX 3090", "--kv-cache-dtype auto"},
	{"kv-type-unsupported", "llama_init_from_model: V cache quantization requires flash_attn", "--cache-type-v f16"},
	{"kv-type-unsupported", "quantized V cache was requested, but this requires Flash Attention", "--cache-type-v f16"},
	{"ninja-missing", "FileNotFoundError: [Errno 2] No such file or directory: 'ninja'", "ninja-build"},
	{"host-oom", kernelOOM, "MAX_JOBS=1"},
	{"host-oom", "Out of memory: Killed process 4242 (llama-server) total-vm:91234kB", "swap"},
	{"host-oom", "RuntimeError: DefaultCPUAllocator: can't allocate memory: you tried to allocate 68719476736 bytes.", "swap"},
	{"host-oom", "ggml_aligned_malloc: insufficient memory (attempted to allocate 90000.00 MB)", "--ctx-size"},
	{"host-oom", "ggml_backend_cpu_buffer_type_alloc_buffer: failed to allocate buffer of size 94371840000", "--ctx-size"},
	{"host-oom", "ValueError: Available memory on node 0 (3.1/23.54 GiB) on startup is less than desired CPU memory utilization (0.92, 21.66 GiB).", "3.1 of 23.54 GiB"},
	{"gpu-lost", fellOffTheBus, "do not retry"},
	{"gpu-lost", "NVRM: Xid (PCI:0000:01:00): 154, GPU recovery action changed from 0x0 (None) to 0x2 (Node Reboot Required)", "iommu=pt"},
	{"wsl-not-ready", "RuntimeError: CUDA driver error: device not ready", "expandable_segments:False"},
	{"lxc-cgroups", "nvidia-container-cli: mount error: failed to add device rules: bpf_prog_query(BPF_CGROUP_DEVICE) failed: operation not permitted", "no-cgroups = true"},
	{"no-kernel-image", "RuntimeError: CUDA error: no kernel image is available for execution on the device", "image built for"},
}

func TestEverySample(t *testing.T) {
	for _, s := range samples {
		t.Run(s.cause, func(t *testing.T) {
			got := diagnose(t, Case{}, s.log, lastWords)
			telling, _, _ := strings.Cut(s.log, "\n")
			if got.Cause != s.cause || got.LineNumber != 1 || got.Line == "" || !strings.HasPrefix(telling, got.Line) {
				t.Fatalf("%s\ngot %+v", s.log, got)
			}
			if !strings.Contains(got.Summary+" "+got.Remedy, s.says) {
				t.Errorf("%s\nwant %q in %+v", s.log, s.says, got)
			}
			if launched := diagnose(t, dualCase(), s.log); launched.Cause != s.cause || launched.Remedy == "" {
				t.Errorf("with a launch: %+v", launched)
			}
			if refused := diagnose(t, Case{DockerError: telling}); refused.Cause != s.cause || refused.LineNumber != 0 {
				t.Errorf("as Docker's error: %+v", refused)
			}
		})
	}
}

func TestEveryPatternHasASample(t *testing.T) {
	catalog, err := builtIn()
	if err != nil {
		t.Fatal(err)
	}
	for _, trigger := range catalog.triggers {
		if !slices.ContainsFunc(samples, func(s sample) bool {
			telling, _, _ := strings.Cut(s.log, "\n")
			return s.cause == trigger.signature.Cause && trigger.MatchString(telling)
		}) {
			t.Errorf("%s: add a sample for %s", trigger.signature.Cause, trigger.pattern)
		}
	}
}

func TestEveryCauseHasItsPrecedence(t *testing.T) {
	var causes []string
	for _, s := range testkit.Must(builtIn())(t).signatures {
		causes = append(causes, s.Cause)
	}
	// Those of a further engine may come before them.
	causes = slices.Compact(causes)
	testkit.Equal(t, precedence, causes[max(0, len(causes)-len(precedence)):])
}

func TestBadSignaturesAreRefused(t *testing.T) {
	for file, want := range map[string]string{
		"- {cause: a, summary: b}":                                     "needs a cause",
		"- {cause: a, summary: b, remedy: c, pattern: [some words]}":   "pattern not found",
		"- {cause: a, summary: b, remedy: c, patterns: ['(unclosed']}": "line 1",
		"- {cause: a, summary: b, remedy: c, patterns: [error: this]}": "in quotes",
		"- {cause: a, summary: b, remedy: c, patterns: ['Xid .*']}":    "8 plain characters",
		"- {cause: a, summary: b, remedy: '{{if}}'}":                   "line 1",
	} {
		if _, err := parseCatalog(file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", file, err, want)
		}
	}
}
