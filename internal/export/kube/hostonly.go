package kube

import (
	"errors"
	"maps"
	"slices"

	"club/internal/remedy"
	"club/internal/variant"
)

// shapingKeys are the Compose keys without which another engine would run than
// the variant describes.
var shapingKeys = []string{
	"command", "configs", "entrypoint", "env_file", "environment", "image",
	"post_start", "secrets", "volumes", "volumes_from",
}

// leaveHostBehind takes out of the variant, and names, what only means something
// on one Docker host. It refuses what the engine could not do without.
func leaveHostBehind(v *variant.Variant) (leftOut []string, err error) {
	var problems []error
	for _, key := range slices.Sorted(maps.Keys(v.Compose)) {
		if slices.Contains(shapingKeys, key) {
			const noForm = "compose.%s has no Kubernetes form, and the engine would differ without it"
			problems = append(problems, remedy.Attach(v.Errorf("compose."+key, noForm, key),
				"say it with args, env or files, or remove it and add it to the manifests with kustomize"))
		}
		leftOut = append(leftOut, "compose."+key)
	}
	if v.PatchSet != nil {
		err := v.Errorf("patch-set", "a pod cannot see the patch set's folder on this machine")
		problems = append(problems, remedy.Attach(err,
			"build an image that has the set applied, and name it in a variant without patch-set"))
	}
	v.Env = maps.Clone(v.Env)
	for _, name := range []string{"CUDA_VISIBLE_DEVICES", "NVIDIA_VISIBLE_DEVICES"} {
		if _, set := v.Env[name]; set {
			delete(v.Env, name)
			leftOut = append(leftOut, "env."+name)
		}
	}
	leaveOut := func(key string, set bool) {
		if set {
			leftOut = append(leftOut, key)
		}
	}
	leaveOut("gpus.cards", len(v.GPUs.Cards) > 0)
	leaveOut("gpus.pin-cpus", v.GPUs.PinCPUs)
	leaveOut("cache-dir", v.CacheDir != "")
	leaveOut("bind", v.Bind != "127.0.0.1")
	v.GPUs.Cards = nil
	slices.Sort(leftOut)
	return leftOut, errors.Join(problems...)
}
