description: Qwen3.6-27B in four bits
extends: base/qwen
model: Lorbus/Qwen3.6-27B-int4-AutoRound
model-dir: qwen3.6-27b-autoround-int4
served-name: [qwen3.6-27b-autoround, qwen3.6-27b]
