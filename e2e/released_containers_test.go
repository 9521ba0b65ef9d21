package e2e

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/network"
	"github.com/docker/docker/api/types/volume"

	"club/internal/testkit"
)

// storedContainer is a container as the first release made it.
type storedContainer struct {
	Name   string
	Labels map[string]string
	// Spec is what the label club.digest is the hash of. It holds this test's port and paths, so it is hashed anew.
	Spec json.RawMessage
}

// recreate makes a container of containers.txt, and returns its ID. A trial is given the ID of the one it replaces.
func (u *user) recreate(name, replaces string, restart container.RestartPolicyMode) string {
	u.Helper()
	text := u.released("containers.txt", name)
	var stored storedContainer
	u.check(json.Unmarshal([]byte(strings.ReplaceAll(text, "{{replaced}}", replaces)), &stored))

	var spec bytes.Buffer
	u.check(json.Compact(&spec, stored.Spec))
	stored.Labels["club.digest"] = fmt.Sprintf("%x", sha256.Sum256(spec.Bytes()))

	var config container.Config
	var host container.HostConfig
	u.check(json.Unmarshal(stored.Spec, &[]any{nil, nil, &config, &host}))
	config.Labels, host.RestartPolicy.Name = stored.Labels, restart
	host.DeviceRequests = nil // its cards are only in rig.json
	return testkit.Must(engine.ContainerCreate(u.Context(), &config, &host, nil, nil, stored.Name))(u).ID
}

// recreateVerified makes the container of "pair" with its network and its gate record, and does not start it.
func (u *user) recreateVerified(restart container.RestartPolicyMode) string {
	u.Helper()
	var net network.CreateRequest
	u.check(json.Unmarshal([]byte(u.released("containers.txt", "network")), &net))
	testkit.Must(engine.NetworkCreate(u.Context(), net.Name, net.CreateOptions))(u)
	var caches []volume.CreateOptions
	u.check(json.Unmarshal([]byte(u.released("containers.txt", "volumes")), &caches))
	for _, cache := range caches {
		testkit.Must(engine.VolumeCreate(u.Context(), cache))(u)
	}

	id := u.recreate("committed", "", restart)
	u.write("state/gates/"+id+".json", u.released("containers.txt", "gate record"))
	return id
}

func (u *user) startContainer(id string) {
	u.Helper()
	u.check(engine.ContainerStart(u.Context(), id, container.StartOptions{}))
	u.eventually("the engine answers", u.answers)
}

func (u *user) wantOnly(id string) {
	u.Helper()
	c := u.onlyContainer()
	if c.ID != id || !c.State.Running || !c.HostConfig.RestartPolicy.IsUnlessStopped() {
		u.Errorf("want the released container running as before, got %s, %s, with the restart policy %q",
			c.Name, c.State.Status, c.HostConfig.RestartPolicy.Name)
	}
}

func TestReleasedContainerKeepsServing(t *testing.T) {
	u := newReleasedUser(t)
	id := u.recreateVerified(container.RestartPolicyUnlessStopped)
	u.startContainer(id)
	u.wantAsShown("status", "status")

	u.wantValues("up", u.printed(0, "up", "--rig", "rig.json"), `{"outcome": "unchanged", "variant": "pair"}`)
	u.wantOnly(id)
	u.wantAsShown("switch -", "switch", "-", "--rig", "rig.json")
}

func TestReleasedUnfinishedSwitchIsUndone(t *testing.T) {
	u := newReleasedUser(t)
	old := u.recreateVerified(container.RestartPolicyDisabled)
	u.startContainer(u.recreate("trial", old, container.RestartPolicyDisabled))
	u.wantAsShown("status in mid-switch", "status")

	u.wantValues("recover", u.printed(0, "recover"), `{"outcome": "rolled-back", "variant": "pair"}`)
	u.wantOnly(old)
	u.wantAsShown("status", "status")
	u.wantValues("history", u.printed(0, "history"), `[{"variant": "agents", "outcome": "interrupted"}]`)
}
