package kube

import (
	"cmp"
	"path"
	"strings"
)

const (
	weightsDir = "/weights"
	hubDir     = weightsDir + "/hub"
)

// shared reports whether several pods, so several machines, use the claim.
func (r release) shared() bool { return r.Replicas*r.Nodes > 1 }

// claimName differs by access mode, which cannot be changed in a claim.
func (r release) claimName() string {
	if r.shared() {
		return r.name + "-shared-weights"
	}
	return r.name + "-weights"
}

func (r release) claim() object {
	mode := "ReadWriteOnce"
	if r.shared() {
		mode = "ReadWriteMany"
	}
	spec := object{"accessModes": []string{mode}, "resources": object{"requests": object{"storage": r.VolumeSize}}}
	if r.StorageClass != "" {
		spec["storageClassName"] = r.StorageClass
	}
	claim := r.resource("v1", "PersistentVolumeClaim", r.claimName())
	claim["spec"] = spec
	return claim
}

// fetcher downloads before any probe's clock starts.
func (r release) fetcher() object {
	return object{
		"name": "fetch-weights", "image": r.ClubImage, "imagePullPolicy": "IfNotPresent",
		"args": []string{"pull", "--weights", variantFile},
		"env": []object{
			{"name": "CLUB_HOME", "value": weightsDir + "/club"},
			{"name": "HF_HUB_CACHE", "value": hubDir},
			r.fromSecret("HF_TOKEN", "HF_TOKEN", true),
		},
		"volumeMounts": []object{configMount(), {"name": "weights", "mountPath": weightsDir}},
	}
}

// linker gives each download a path that is known before its commit is. It runs
// in the engine's image, which has a shell.
func (r release) linker() object {
	var args []string
	for _, w := range r.Weights {
		source, link := w.Source, w.Path()
		if source.File != "" {
			link = path.Dir(link)
		}
		repo := hubDir + "/models--" + strings.ReplaceAll(source.Repo, "/", "--")
		args = append(args, literals(repo, cmp.Or(source.Revision, "main"), source.File, link)...)
	}
	return object{
		"name": "link-weights", "image": r.Variant.Image,
		"command": []string{"sh", configDir + "/link-weights.sh"}, "args": args,
		"volumeMounts": r.weightMounts(),
	}
}

func (r release) weightMounts() []object {
	return []object{
		configMount(),
		{"name": "weights", "mountPath": weightsDir, "readOnly": true},
		{"name": "scratch", "subPath": "models", "mountPath": "/models"},
		{"name": "scratch", "subPath": "files", "mountPath": "/files"},
	}
}
