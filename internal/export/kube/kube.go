// Package kube turns a variant into Kubernetes manifests. Rendering is a pure
// function, and links none of Kubernetes' own modules.
package kube

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"club/internal/compose"
	"club/internal/launch"
	"club/internal/remedy"
)

const maxPods = 1000

var (
	dnsName    = regexp.MustCompile(`^[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?$`)
	volumeSize = regexp.MustCompile(`^[1-9]\d{0,5}[MGT]i?$`)
	imageName  = regexp.MustCompile(`^\w[\w.:/@-]*$`)
)

// Options are what the user says about the cluster.
type Options struct {
	// Replicas is the number of servers, and Nodes the machines under each.
	Replicas, Nodes int
	// ClubImage fetches the weights and runs the gate.
	ClubImage                string
	VolumeSize, StorageClass string
	// Secret names the Secret that holds tokens and keys.
	Secret string
}

// validate refuses what the API server would, in the words of the flags.
func (o Options) validate() error {
	switch {
	case o.Replicas < 1 || o.Replicas > maxPods:
		return fmt.Errorf("--replicas must be from 1 to %d, not %d", maxPods, o.Replicas)
	case o.Nodes < 1 || o.Nodes > maxPods:
		return fmt.Errorf("--nodes must be from 1 to %d, not %d", maxPods, o.Nodes)
	case !imageName.MatchString(o.ClubImage):
		return remedy.Attach(fmt.Errorf("--club-image: %.80q is not an image's name", o.ClubImage),
			"write it as REGISTRY/club:TAG")
	case !volumeSize.MatchString(o.VolumeSize):
		return remedy.Attach(fmt.Errorf("--volume-size: %.80q is not a size that Kubernetes reads", o.VolumeSize),
			"write it as 100Gi")
	case o.StorageClass != "" && !dnsName.MatchString(o.StorageClass):
		return remedy.Attach(fmt.Errorf("--storage-class: %.80q is not a class's name", o.StorageClass),
			"see them with: kubectl get storageclass")
	case !dnsName.MatchString(o.Secret):
		return remedy.Attach(fmt.Errorf("--secret: %.80q is not a Secret's name", o.Secret),
			"use lower-case letters, digits and dashes")
	}
	return nil
}

// render returns the manifests, in the order in which they are to be applied.
func (o Options) render(l *launch.Launch, notes []string) ([]byte, error) {
	r := release{Options: o, Launch: l, name: nameOf(l.Variant.Name)}
	files, err := r.files()
	if err != nil {
		return nil, err
	}
	r.configName = r.name + "-" + digest(files)
	r.revision = digest(r.pod(leader))

	config := r.resource("v1", "ConfigMap", r.configName)
	config["immutable"], config["data"] = true, files
	workload := r.deployment
	if o.Nodes > 1 {
		workload = r.leaderWorkerSet
	}
	header := compose.Header(l.Variant, notes...)
	return encode(header, config, r.claim(), r.service(), workload(), r.gate())
}

// release is a launch with the names that its objects know each other by.
type release struct {
	Options
	*launch.Launch
	name, configName string
	// revision changes whenever the pods do.
	revision string
}

// maxName leaves room for the suffixes that club and the controllers add.
const maxName = 36

var notInName = regexp.MustCompile(`[^a-z0-9]+`)

// nameOf makes a DNS label. Two variants never share one, however they are spelled.
func nameOf(variantName string) string {
	name := "club-" + variantName
	clean := notInName.ReplaceAllString(strings.ToLower(name), "-")
	if clean == name && len(name) <= maxName && !strings.HasSuffix(name, "-") {
		return name
	}
	suffix := "-" + digest(variantName)
	return strings.TrimRight(clean[:min(len(clean), maxName-len(suffix))], "-") + suffix
}

type object = map[string]any

func encode(header string, documents ...object) ([]byte, error) {
	var out bytes.Buffer
	out.WriteString(header)
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	for _, document := range documents {
		if err := encoder.Encode(document); err != nil {
			return nil, fmt.Errorf("write the %s: %w", document["kind"], err)
		}
	}
	return out.Bytes(), nil
}

// literal keeps the kubelet from expanding $(NAME) in an argument or a variable.
func literal(text string) string { return strings.ReplaceAll(text, "$", "$$") }

func literals(words ...string) []string {
	escaped := make([]string, len(words))
	for i, word := range words {
		escaped[i] = literal(word)
	}
	return escaped
}

func digest(value any) string {
	data, _ := json.Marshal(value) // plain maps, lists and text
	return fmt.Sprintf("%.4x", sha256.Sum256(data))
}
