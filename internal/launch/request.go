// Package launch works out everything about starting a variant on a rig: its
// cards, its weights, its Compose file and the container that file describes.
package launch

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"club/internal/host"
	"club/internal/patch"
	"club/internal/remedy"
	"club/internal/topology"
	"club/internal/variant"
)

// Request is a launch as the user asked for it.
type Request struct {
	// Variant is a name or the path of a file.
	Variant string `json:"variant"`
	variant.Overrides
	// Allow names the refusals that are waived.
	Allow []string `json:"allow,omitempty"`
	// Park holds for one command, and so is not stored.
	Park Parking `json:"-"`
	// Model is what was typed in place of a variant that is not saved yet, and so cannot be named.
	Model string `json:"-"`
}

// Words returns the request as the arguments of "club up".
func (r Request) Words() []string {
	words := append([]string{cmp.Or(r.Model, r.Variant)}, r.Flags()...)
	for _, rule := range r.Allow {
		words = append(words, "--allow", rule)
	}
	return words
}

// Reference names v, which the request resolves to, as a launch remembers it: by its whole path, or with no alias.
func (r Request) Reference(v variant.Variant) string {
	if !variant.IsPath(r.Variant) {
		return v.Name
	}
	path, _ := filepath.Abs(host.AbsPath(r.Variant, ".")) // it has resolved
	return path
}

// With lays settings over the request. Each is written as for --set, or is link=MODE.
func (r Request) With(settings ...string) Request {
	for _, setting := range settings {
		change := variant.Overrides{Set: []string{setting}}
		if mode, isLink := strings.CutPrefix(setting, "link="); isLink {
			change = variant.Overrides{Link: mode}
		}
		r.Set = slices.DeleteFunc(slices.Clone(r.Set), func(earlier string) bool { return replaces(setting, earlier) })
		r.Overrides = r.Then(change)
	}
	return r
}

// replaces reports whether a setting leaves nothing of an earlier one. A map is merged with what is there.
func replaces(setting, earlier string) bool {
	name, value, _ := strings.Cut(setting, "=")
	return strings.HasPrefix(earlier, name+"=") && !strings.HasPrefix(value, "{")
}

// Command returns the shell command that makes this request in a slot.
func (r Request) Command(slot Slot) string {
	words := slices.Concat([]string{"club", "up"}, r.Words(), slot.Flags())
	if remembered := r.Settings(); remembered != nil {
		words = slices.Concat([]string{"env"}, remembered, words)
	}
	return shellescape.QuoteCommand(words)
}

// Slot is a place for one running variant.
type Slot string

// DefaultSlot is used unless --slot names another.
const DefaultSlot Slot = "default"

var slotName = regexp.MustCompile(variant.SlotPattern)

// ParseSlot checks the value of --slot.
func ParseSlot(name string) (Slot, error) {
	if !slotName.MatchString(name) {
		return "", remedy.Attach(fmt.Errorf("%.60q cannot be a slot's name", name),
			"use up to 40 lower-case letters, digits and dashes")
	}
	return Slot(name), nil
}

// Project is the slot's Compose project.
func (s Slot) Project() string { return s.qualify("club") }

// Flags are the words that point a command at the slot.
func (s Slot) Flags() []string {
	if s == DefaultSlot {
		return nil
	}
	return []string{"--slot", string(s)}
}

// Command returns a club command for the slot, as it is to be typed.
func (s Slot) Command(words ...string) string {
	return shellescape.QuoteCommand(slices.Concat([]string{"club"}, words, s.Flags()))
}

func (s Slot) qualify(name string) string {
	if s == DefaultSlot {
		return name
	}
	return name + "-" + string(s)
}

// The labels of a rendered file.
const (
	SlotLabel     = variant.LabelPrefix + "slot"
	VariantLabel  = variant.LabelPrefix + "variant"
	IdentityLabel = variant.LabelPrefix + "identity"
)

const identityFormat = 1

// Identity is what a container says of itself in its labels, which cannot
// change. It is enough to gate the container and to launch it again.
type Identity struct {
	Format  int             `json:"format"`
	Request Request         `json:"request"`
	Variant variant.Variant `json:"variant"`

	Cards           []string      `json:"cards,omitempty"`
	Link            topology.Link `json:"link,omitempty"`
	CustomAllReduce bool          `json:"custom_all_reduce,omitempty"`
	// AllReduceUnsure is whether the engine may find at boot that it has to do without.
	AllReduceUnsure bool `json:"all_reduce_unsure,omitempty"`
	Claim
	PatchedFiles []patch.File `json:"patched_files,omitempty"`
	// PredictedPool is the KV pool that the plan expects, in tokens, or 0.
	PredictedPool int `json:"predicted_pool,omitempty"`
	// Sleeps is whether the engine was set up so that club can put it to sleep.
	Sleeps bool `json:"sleeps,omitempty"`
}

// Identify reads a container's identity. It reports false for a container that
// club did not make, or whose label it cannot read. Its engine may be one that
// this build lacks: see engines.Of.
func Identify(labels map[string]string) (Identity, bool) {
	var identity Identity
	if err := variant.DecodeJSON([]byte(labels[IdentityLabel]), &identity); err != nil || identity.Format < 1 {
		return Identity{}, false
	}
	identity.Variant.Engine = cmp.Or(identity.Variant.Engine, variant.DefaultEngine())
	return identity, true
}

func (id Identity) labels(slot Slot) (map[string]string, error) {
	id.Variant.Description, id.Variant.Measured = "", nil
	data, err := json.Marshal(id)
	return map[string]string{SlotLabel: string(slot), VariantLabel: id.Variant.Name, IdentityLabel: string(data)}, err
}
