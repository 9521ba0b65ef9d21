package e2e

import (
	"context"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/docker/docker/api/types/container"
	"github.com/docker/go-connections/nat"

	"club/internal/testkit"
	"club/internal/testkit/hubtest"
	"club/internal/testkit/rigtest"
)

func TestARefusalLeavesTheServerAlone(t *testing.T) {
	u := newUser(t)
	u.run(0, "up", "a")
	taken := freePort(t)
	listener := testkit.Must(new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:"+taken))(t)
	defer listener.Close()
	for name, content := range hubtest.Model() {
		if filepath.Ext(name) == ".safetensors" {
			content = content[:len(content)-1]
		}
		u.write("cut/"+name, string(content))
	}
	u.variant("cut", "extends: a\nmodel: "+u.path("cut")+"\ncompose: {networks: [no-such-network]}")
	u.variant("odd", "extends: a\ncompose:\n  blkio_config: {weight: 300}")
	u.variant("bridged", "extends: a\ngpus: {count: 2, link: nvlink}")
	u.variant("new-cuda", "extends: a\ngpus: 1\nimage: "+u.ownImage("ENV NVIDIA_REQUIRE_CUDA=cuda>=99.0"))
	rig := u.rigFile(u.ownCards(rigtest.PCIe()))

	u.run(2, "up", "new-cuda", "--rig", rig) // asks the image for its flags, in a throwaway container
	u.proxy.claim("Runtimes", nil)
	u.proxy.set(func(w http.ResponseWriter, r *http.Request, docker http.Handler) {
		if what := change(r); what != "" {
			t.Errorf("a refused switch tried to %s", what)
		}
		docker.ServeHTTP(w, r)
	})
	u.run(2, "up", "bridge").says(`did you mean "bridged"`)
	u.run(2, "up", "odd").says("odd.yaml:3", "blkio_config")
	u.run(2, "up", "bridged", "--rig", rig).says("NVLink")
	u.run(2, "up", "bridged", "--rig", rig, "--gpus", "0,7").says("7")
	u.run(2, "up", "new-cuda", "--rig", rig).says("needs CUDA 99.0")
	cdi := u.write("cdi.env", "CLUB_GPU_RUNTIME=cdi")
	u.run(2, "up", "new-cuda", "--rig", rig, "--env", "X=1", "--allow", "driver-too-old", "--env-file", cdi).
		says("nvidia-ctk cdi generate")
	u.run(2, "up", "a", "--set", `speculative-config={"model":"/drafts/small","num_speculative_tokens":3}`).
		says("/drafts/small")
	// All at once, so that mending one does not uncover the next.
	u.run(2, "up", "cut", "--port", taken).
		says("00001-of-00002", "00002-of-00002", "port "+taken+" is taken by e2e.test", "no-such-network")
	u.proxy.set(nil)
	u.wantServing("a")
}

func TestDockerOutOfReachIsARefusal(t *testing.T) {
	u := newUser(t)
	u.env = append(u.env, "DOCKER_HOST=unix://"+u.path("none.sock"))
	u.run(2, "up", "a").says("cannot reach Docker")
	u.run(2, "status").says("cannot reach Docker")
	u.run(1, "doctor").says("fail  docker")
	u.run(0, "list").says("dual-nvlink")
	u.run(0, "render", "dual", "--rig", u.rigFile(rigtest.NVLink())).says("NCCL_P2P_LEVEL: NVL")
}

func TestCardsAreRequestedByUUID(t *testing.T) {
	u := newUser(t)
	u.variant("pair", "extends: a\ngpus: 2")
	rig := u.ownCards(rigtest.CrossedPairs())
	first, second := rig.Cards[0].UUID, rig.Cards[2].UUID

	u.run(0, "up", "pair", "--rig", u.rigFile(rig))
	testkit.Contains(t, u.proxy.lastDeviceRequests(), `"DeviceIDs":["`+first+`","`+second+`"],"Driver":"nvidia"`)
	u.write("cdi/nvidia.yaml", "kind: nvidia.com/gpu")
	u.proxy.claim("CDISpecDirs", []string{u.path("cdi")})
	u.env = append(u.env, "CLUB_GPU_RUNTIME=cdi")
	u.run(0, "up", "pair", "--rig", u.rigFile(rig))
	testkit.Contains(t, u.proxy.lastDeviceRequests(),
		`"DeviceIDs":["nvidia.com/gpu=`+first+`","nvidia.com/gpu=`+second+`"],"Driver":"cdi"`)

	beside := newDirectUser(t)
	beside.useProxy(u.proxy)
	beside.variant("pair", "extends: a\ngpus: 2")
	beside.run(0, "up", "pair", "--rig", beside.rigFile(rig)).says("cards 1, 3")
}

func TestWeightsAreDownloadedBeforeTheOldVariantStops(t *testing.T) {
	u := newUser(t)
	u.addGatedVariant()
	u.run(0, "up", "a")
	u.run(2, "up", "hub").says("HF_TOKEN", "or set MODEL_DIR")
	u.wantServing("a")

	u.write(".env", "\ufeffexport HF_TOKEN='"+hubtest.Token+"' # mine\r\n")
	before, _, _ := strings.Cut(u.run(0, "up", "hub").says("Stopping a").String(), "Stopping a")
	if !strings.Contains(before, "✓ Downloading org/model") {
		t.Errorf("before the stop: %s", before)
	}
	u.check(os.RemoveAll(u.path("hf")))
	u.run(0, "pull", "hub").says(u.path("hf/hub/models--org--model/snapshots"))
}

func TestAnotherToolsContainerIsReplacedOnlyWhenAdopted(t *testing.T) {
	u := newUser(t)
	name := "club-a-" + u.slot
	foreign := testkit.Must(engine.ContainerCreate(t.Context(),
		&container.Config{Image: standinImage, Cmd: []string{"theirs"}, ExposedPorts: nat.PortSet{"8000/tcp": {}}},
		&container.HostConfig{
			NetworkMode:   container.NetworkMode(u.ownNetwork()),
			RestartPolicy: container.RestartPolicy{Name: "always"},
			PortBindings:  nat.PortMap{"8000/tcp": {{HostIP: "127.0.0.1", HostPort: u.port}}},
		}, nil, nil, name))(t).ID
	t.Cleanup(func() {
		_ = engine.ContainerRemove(context.Background(), foreign, container.RemoveOptions{Force: true})
	})
	u.check(engine.ContainerStart(t.Context(), foreign, container.StartOptions{}))
	wantForeignAsItWas := func() {
		t.Helper()
		if c := u.inspect(name); c.ID != foreign || !c.State.Running || c.HostConfig.RestartPolicy.Name != "always" {
			t.Fatalf("the container is now %+v", c.ContainerJSONBase)
		}
		u.wantNothing()
	}

	u.run(2, "up", "a").says(name, "--adopt")
	u.run(0, "down")
	wantForeignAsItWas()
	u.run(1, "up", "a", "--adopt", "--env", "STANDIN_EXIT=1")
	wantForeignAsItWas()
	u.run(0, "up", "a", "--adopt")
	u.wantServing("a")
	if _, err := engine.ContainerInspect(t.Context(), foreign); err == nil {
		t.Error("the adopted container is still there")
	}
}

func TestAServerWhoseWeightsAreGoneIsNotStopped(t *testing.T) {
	u := newUser(t)
	u.run(0, "up", "a")
	u.check(os.Rename(u.path("model"), u.path("moved")))
	u.run(2, "up", "b", "--set", "model="+u.path("moved")).says("could not be started again", "--allow no-way-back")
	u.run(0, "up", "b", "--set", "model="+u.path("moved"), "--allow", "no-way-back")
}

func TestAKeyIsNotDroppedInSilence(t *testing.T) {
	u := newUser(t)
	u.run(0, "up", "a", "--env", "VLLM_API_KEY=the-key")
	u.run(2, "up", "b", "--bind", "0.0.0.0", "--dry-run").says("--allow no-api-key")
	u.run(0, "up", "b").says("its replacement would not")
}

func TestAnotherToolsContainerOnTheHostsNetworkCanBeAdopted(t *testing.T) {
	u := newUser(t)
	foreign := testkit.Must(engine.ContainerCreate(t.Context(),
		&container.Config{Image: standinImage, Cmd: []string{"theirs", "--host", "127.0.0.1", "--port", u.port}},
		&container.HostConfig{NetworkMode: "host"}, nil, nil, "club-a-"+u.slot))(t).ID
	t.Cleanup(func() {
		_ = engine.ContainerRemove(context.Background(), foreign, container.RemoveOptions{Force: true})
	})
	u.check(engine.ContainerStart(t.Context(), foreign, container.StartOptions{}))
	u.eventually("it answers", u.answers)
	u.run(0, "up", "a", "--adopt")
	u.wantServing("a")
}
