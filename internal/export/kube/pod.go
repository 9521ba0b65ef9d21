package kube

import (
	"maps"
	"slices"
	"strings"
	"time"

	"club/internal/patch"
	"club/internal/variant"
)

const (
	probePeriod = 10 * time.Second
	// bootTimeout is about three times a seven-minute boot.
	bootTimeout = 20 * time.Minute
	// firstStart adds the time to pull the image and download the weights.
	firstStart = 2 * time.Hour
	// A long prefill can keep a sound server from answering for a while.
	livenessTimeout = 3 * time.Minute
)

func (r release) pod(of role) object {
	volumes := []object{
		r.configVolume(),
		{"name": "weights", "persistentVolumeClaim": object{"claimName": r.claimName()}},
		{"name": "scratch", "emptyDir": object{}},
	}
	if r.Engine().SharedMemory {
		volumes = append(volumes, object{"name": "shm", "emptyDir": object{"medium": "Memory", "sizeLimit": "16Gi"}})
	}
	pod := object{
		// A Service named vllm would set VLLM_PORT to an address, which stops the boot.
		"enableServiceLinks":           false,
		"automountServiceAccountToken": false,
		"initContainers":               []object{r.fetcher(), r.linker()},
		"containers":                   []object{r.server(of)},
		"volumes":                      volumes,
		// Whichever user club's image runs as can then write to the claim.
		"securityContext": object{"fsGroup": 65532, "fsGroupChangePolicy": "OnRootMismatch"},
	}
	if r.Variant.GPUs.Count > 0 {
		pod["tolerations"] = []object{{"key": "nvidia.com/gpu", "operator": "Exists", "effect": "NoSchedule"}}
	}
	return pod
}

func (r release) server(of role) object {
	container := object{
		"name": "engine", "image": r.Variant.Image, "args": r.args(of),
		"env": r.environment(), "volumeMounts": r.serverMounts(),
	}
	if len(r.Patching.Patches) > 0 {
		patcher := []string{"python3", configDir + "/apply_edits.py", configDir + "/edits.json"}
		container["command"] = append(patcher, r.Engine().Program...)
	}
	if cards := r.Variant.GPUs.Count / r.Nodes; cards > 0 {
		container["resources"] = object{"limits": object{"nvidia.com/gpu": cards}}
	}
	if of == worker {
		return container // it serves no HTTP, and its exit restarts the group
	}
	timeout := bootTimeout
	if r.Nodes > 1 {
		timeout = firstStart // a worker may still be pulling its image
	}
	container["ports"] = []object{{"name": "http", "containerPort": r.Engine().Port}}
	container["startupProbe"] = probe(timeout)
	container["readinessProbe"] = probe(time.Minute)
	container["livenessProbe"] = probe(livenessTimeout)
	return container
}

// probe asks /health, which no engine wants a key for.
func probe(timeout time.Duration) object {
	period := int(probePeriod.Seconds())
	return object{
		"httpGet":       object{"path": "/health", "port": "http"},
		"periodSeconds": period, "timeoutSeconds": period, "failureThreshold": int(timeout / probePeriod),
	}
}

func (r release) args(of role) []string {
	args := r.Setup.ArgsAt("0.0.0.0", r.Engine().Port)
	words := literals(r.Engine().Command(r.Weights[0].Path(), r.Variant.ServedNames, args)...)
	if r.Nodes > 1 {
		words = append(words, r.Engine().Nodes.Words(r.Nodes, "$(LWS_WORKER_INDEX)", "$(LWS_LEADER_ADDRESS)")...)
	}
	if of == worker {
		words = append(words, r.Engine().Nodes.WorkerWords...)
	}
	return words
}

func (r release) environment() []object {
	var env []object
	values := r.Engine().CacheEnv(r.Variant)
	maps.Copy(values, r.Setup.Env)
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if value := values[name]; variant.IsSecretReference(name, value) {
			key, _, _ := strings.Cut(strings.Trim(value, "${}"), ":")
			env = append(env, r.fromSecret(name, key, false))
		} else {
			env = append(env, object{"name": name, "value": literal(value)})
		}
	}
	if _, set := r.Setup.Env[r.Engine().KeyVariable]; !set {
		env = append(env, r.fromSecret(r.Engine().KeyVariable, variant.APIKey, true))
	}
	if r.Nodes > 1 {
		name, podIP := r.Engine().Nodes.AddressVariable, object{"fieldPath": "status.podIP"}
		if _, set := r.Setup.Env[name]; !set {
			env = append(env, object{"name": name, "valueFrom": object{"fieldRef": podIP}})
		}
	}
	return env
}

func (r release) fromSecret(name, key string, optional bool) object {
	reference := object{"name": r.Secret, "key": key, "optional": optional}
	return object{"name": name, "valueFrom": object{"secretKeyRef": reference}}
}

func (r release) serverMounts() []object {
	mounts := r.weightMounts()
	if r.Engine().SharedMemory {
		mounts = append(mounts, object{"name": "shm", "mountPath": "/dev/shm"})
	}
	volume := "weights"
	if r.shared() {
		volume = "scratch" // pods that compile at once would write over each other
	}
	// Kernels compiled from one image, or from unpatched code, are wrong for another.
	folder := "cache/" + digest([]string{r.Variant.Image, patch.Digest(r.Patching.Patches)}) + "/"
	for _, cache := range r.Engine().CachesOf(r.Variant) {
		mounts = append(mounts, object{"name": volume, "subPath": folder + cache.Name, "mountPath": cache.Path})
	}
	return mounts
}
