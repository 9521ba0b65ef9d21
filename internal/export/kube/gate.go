package kube

import (
	"fmt"
	"strings"

	"club/internal/variant"
	"club/internal/verify"
)

func (r release) gate() object {
	container := object{
		"name": "gate", "image": r.ClubImage, "imagePullPolicy": "IfNotPresent",
		"args": []string{
			"verify", "--url", fmt.Sprintf("http://%s:%d", r.name, r.Variant.Port), "--wait", firstStart.String(),
			"--variant", variantFile, "--expect=" + strings.Join(r.expected(), ","),
		},
		"env":          []object{{"name": "CLUB_HOME", "value": "/tmp/club"}, r.gateKey()},
		"volumeMounts": []object{configMount()},
	}
	template := object{
		"metadata": object{"labels": r.labels(checker)},
		"spec": object{
			"restartPolicy": "Never", "enableServiceLinks": false, "automountServiceAccountToken": false,
			"containers": []object{container}, "volumes": []object{r.configVolume()},
		},
	}
	// A Job cannot be changed, so each release has its own.
	job := r.resource("batch/v1", "Job", r.name+"-gate-"+digest(template))
	job["metadata"].(object)["labels"].(object)[roleLabel] = checker
	// A second try would hide a fault that comes and goes.
	job["spec"] = object{"backoffLimit": 0, "template": template}
	return job
}

// expected names the features that the gate must find working.
func (r release) expected() (names []string) {
	features := verify.TargetOf(r.Variant).Expect
	if features.Reasoning {
		names = append(names, "reasoning")
	}
	if features.Speculative {
		names = append(names, "speculative")
	}
	if features.Tools {
		names = append(names, "tools")
	}
	return names
}

// gateKey is the engine's key, under the name that club reads.
func (r release) gateKey() object {
	for _, variable := range r.environment() {
		if variable["name"] == r.Engine().KeyVariable {
			variable["name"] = variant.APIKey
			return variable
		}
	}
	return r.fromSecret(variant.APIKey, variant.APIKey, true)
}
