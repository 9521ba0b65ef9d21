package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/docker/docker/api/types/container"

	"club/internal/testkit"
	"club/internal/testkit/hubtest"
	"club/internal/testkit/rigtest"
)

var inspectPath = regexp.MustCompile(`/containers/[^/]+/json$`)

// onInspect changes what Docker says of a container.
func onInspect(change func(*container.InspectResponse)) interceptor {
	return func(w http.ResponseWriter, r *http.Request, docker http.Handler) {
		if !inspectPath.MatchString(r.URL.Path) {
			docker.ServeHTTP(w, r)
			return
		}
		reply := httptest.NewRecorder()
		docker.ServeHTTP(reply, r)
		var c container.InspectResponse
		err := json.Unmarshal(reply.Body.Bytes(), &c)
		if err == nil && reply.Code == http.StatusOK {
			change(&c)
		}
		w.WriteHeader(reply.Code)
		_ = json.NewEncoder(w).Encode(c) // fails only if club has gone
	}
}

// asDockerDesktop shows each bind's source as a path in Desktop's virtual machine, and the real one in labels.
func asDockerDesktop(c *container.InspectResponse) {
	for i, m := range c.Mounts {
		if m.Name == "" {
			label := fmt.Sprintf("desktop.docker.io/mounts/%d/", i)
			c.Config.Labels[label+"Source"], c.Config.Labels[label+"Target"] = m.Source, m.Destination
			c.Mounts[i].Source = "/run/desktop/mnt/host/wsl/docker-desktop-bind-mounts/Ubuntu/4d9e3941"
		}
	}
}

func TestSwitchesUnderDockerDesktop(t *testing.T) {
	u := newUser(t)
	u.proxy.set(onInspect(asDockerDesktop))
	u.run(0, "up", "a")
	u.run(0, "up", "b")
	u.check(os.Rename(u.path("model"), u.path("moved")))
	u.run(2, "up", "a", "--set", "model="+u.path("moved")).says(u.path("model") + " is gone")
}

func TestAStaleCDISpecLeavesTheServerAlone(t *testing.T) {
	u := newUser(t)
	u.variant("single", "extends: a\ngpus: 1")
	rig := u.ownCards(rigtest.OneCard())
	library := u.write("libcuda.so.580.95.05", "")
	spec := u.write("cdi/nvidia.yaml", fmt.Sprintf(
		"{kind: nvidia.com/gpu, devices: [{name: %s}], containerEdits: {mounts: [{hostPath: %s}]}}",
		rig.Cards[0].UUID, library))
	u.proxy.claim("CDISpecDirs", []string{u.path("cdi")})
	u.proxy.claim("ServerVersion", "29.2.0")
	u.run(0, "up", "single", "--rig", u.rigFile(rig))

	u.check(os.Remove(library))
	u.run(2, "up", "single", "--rig", u.rigFile(rig), "--env", "X=1").says(library, "cdi generate --output="+spec)
	u.wantServing("single")
}

func TestAServerThatDockerCouldNotStartAgainIsDiagnosed(t *testing.T) {
	u := newUser(t)
	u.run(0, "up", "a")
	u.check(engine.ContainerStop(t.Context(), "club-a-"+u.slot, container.StopOptions{}))
	u.proxy.set(onInspect(func(c *container.InspectResponse) {
		c.State.ExitCode = 127
		c.State.Error = "failed to fulfil mount request: open /usr/lib/libcuda.so.550.67: no such file or directory"
	}))
	u.run(1, "diagnose").says("cdi-stale", "nvidia-ctk cdi generate")
}

func TestTheEngineMayDeclineCustomAllReduceWherePeerAccessIsUnknown(t *testing.T) {
	u := newUser(t)
	u.variant("pair", "extends: a\ngpus: 2\nenv: {STANDIN_MODE: link-contradicted}")
	rig := u.ownCards(rigtest.NVLink())
	u.run(1, "up", "pair", "--rig", u.rigFile(rig)).says("contradicts the link")

	rig.WSL2, rig.Pairs[0].PeerAccess = new(true), nil
	u.run(0, "up", "pair", "--rig", u.rigFile(rig))
	u.run(0, "verify")
}

func TestTheTokenOfALoginIsUsedAndNeverShown(t *testing.T) {
	u := newUser(t)
	u.addGatedVariant()
	u.write("hf/token", hubtest.Token+"\n")

	shown := u.run(0, "up", "hub", "--debug").String() + u.run(0, "render", "hub").String()
	shown += string(testkit.Must(json.Marshal(u.inspect("club-hub-" + u.slot)))(t))
	// Only a user can put it where a report looks.
	u.variant("careless", "extends: a\nserved-name: my-"+hubtest.Token)
	u.run(0, "up", "careless")
	shown += u.run(0, "report").says(`my-\[hidden\]`).String()
	if strings.Contains(shown, hubtest.Token) {
		t.Errorf("the token is in:\n%s", shown)
	}
}

func TestAContainersOwnVisibleDevicesAreNotTheUsersChoice(t *testing.T) {
	u := newUser(t)
	u.variant("single", "extends: a\ngpus: 1")
	for _, inherited := range []string{"all", "void"} {
		u.env = append(u.env, "NVIDIA_VISIBLE_DEVICES="+inherited)
		shown := u.run(0, "render", "single", "--rig", "nvlink").String()
		if strings.Contains(shown, "NVIDIA_VISIBLE_DEVICES") {
			t.Errorf("%s is remembered in:\n%s", inherited, shown)
		}
	}
}
