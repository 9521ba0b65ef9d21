description: As dual-turbo, but refuses to start without an NVLink bridge
extends: dual-turbo
container: vllm-qwen36-27b-dual-nvlink-turbo
port: 8017
gpus: {link: nvlink}
