description: As dual, but refuses to start without an NVLink bridge
status: stable
extends: dual
container: vllm-qwen36-27b-dual-nvlink
port: 8014
gpus: {link: nvlink}
measured:
  - rig: two RTX 3090s with NVLink
    engine: a vLLM build of May 2026
    by: club-3090
    note: fp8_e5m2 KV cache
    figures: {prose-tps: 109, code-tps: 139}
  - rig: another two RTX 3090s with NVLink
    engine: vLLM v0.24.0
    by: club-3090
    figures: {prose-tps: 73, code-tps: 93}
