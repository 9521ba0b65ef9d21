package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/docker/docker/api/types/container"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"club/internal/testkit"
	"club/internal/testkit/rigtest"
)

// tool returns the path of a pinned developer tool, installing it if need be.
func tool(tb testing.TB, name string) string {
	return script(tb, "tool.sh", "--path", name)
}

// script runs one of the repository's scripts, and returns what it prints.
func script(tb testing.TB, name string, args ...string) string {
	cmd := exec.CommandContext(tb.Context(), "../scripts/"+name, args...)
	cmd.Stderr = os.Stderr
	return strings.TrimSpace(string(testkit.Must(cmd.Output())(tb)))
}

func (u *user) compose(args ...string) string {
	u.Helper()
	cmd := exec.CommandContext(u.Context(), tool(u, "docker-compose"), args...)
	cmd.Env, cmd.Dir = u.env, u.home
	output, err := cmd.CombinedOutput()
	if err != nil {
		u.Fatalf("compose %v: %v\n%s", args, err, output)
	}
	return string(output)
}

const awkwardValue = `{"a": "$HOME ${X:-y} $$ 'single' \"double\" \\ # é"}`

func TestClubAndComposeMakeTheSameContainer(t *testing.T) {
	u := newUser(t)
	u.write("extra/file", "")
	u.variant("rich", fmt.Sprintf(`
extends: a
gpus: 2
compose:
  labels: {proxy.enable: "true", proxy.rule: Host($name)}
  networks: {%s: {aliases: [llm]}}
  volumes: ["%s:/extra:ro", {type: tmpfs, target: /scratch, tmpfs: {size: 1m}}]
  ports: ["127.0.0.1:%s:9000"]
  cpuset: "0"
  cpu_shares: 512
  mem_limit: 1g
  pids_limit: 500
  dns: [127.0.0.53]
  dns_search: [example.test]
  extra_hosts: ["db=127.0.0.9"]
  hostname: engine
  working_dir: /extra
  cap_drop: [NET_RAW]
  security_opt: ["no-new-privileges:true"]
  group_add: ["44"]
  ulimits: {core: 0, nofile: {soft: 512, hard: 1024}}
  tmpfs: [/run]
  stop_signal: SIGINT
  logging: {driver: json-file, options: {max-size: 10m}}
  healthcheck: {test: [CMD, /none], interval: 1h, retries: 2}
`, u.ownNetwork(), u.path("extra"), freePort(t)))
	u.env = append(u.env, "VLLM_API_KEY=the-key")
	launch := []string{
		"rich", "--rig", u.rigFile(u.ownCards(rigtest.NVLink())),
		"--set", "chat-template-kwargs=" + awkwardValue, "--env", "AWKWARD=" + awkwardValue,
	}

	u.run(0, append([]string{"up"}, launch...)...)
	ours, ourCards := u.onlyContainer(), u.proxy.lastDeviceRequests()
	u.wantAwkwardValueWhole()
	u.write("compose.yaml", u.run(0, append([]string{"render"}, launch...)...).stdout.String())
	testkit.Contains(t, u.compose("ps")+u.compose("logs"), ours.Name[1:], "Application startup complete")
	u.compose("down")
	u.wantNothing()

	u.compose("up", "--detach")
	u.wantAwkwardValueWhole()
	if diff := cmp.Diff(whatTheFileSets(u.onlyContainer()), whatTheFileSets(ours), cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("(-compose +club):\n%s", diff)
	}
	if theirCards := u.proxy.lastDeviceRequests(); ourCards != theirCards {
		t.Errorf("club asks for %s and Compose for %s", ourCards, theirCards)
	}
	u.run(0, "verify") // club takes the container for its own
}

func (u *user) wantAwkwardValueWhole() {
	u.Helper()
	var seen struct {
		Args []string
		Env  map[string]string
	}
	u.eventually("the engine answers", func() bool {
		body, err := u.get(u.url() + "/standin/args")
		return err == nil && json.Unmarshal([]byte(body), &seen) == nil
	})
	if !slices.Contains(seen.Args, awkwardValue) || seen.Env["AWKWARD"] != awkwardValue {
		u.Errorf("the engine got %+v", seen)
	}
}

// whatTheFileSets leaves out each tool's bookkeeping, and orders what has no order.
func whatTheFileSets(c container.InspectResponse) map[string]any {
	config, host := *c.Config, *c.HostConfig
	maps.DeleteFunc(config.Labels, func(name, _ string) bool {
		const compose = "com.docker.compose."
		kept := []string{"club.slot", "club.variant", "club.identity", compose + "project", compose + "service"}
		return (strings.HasPrefix(name, "club.") || strings.HasPrefix(name, compose)) && !slices.Contains(kept, name)
	})
	config.AttachStdout, config.AttachStderr = false, false
	slices.Sort(config.Env)
	slices.SortFunc(host.Ulimits, func(a, b *container.Ulimit) int { return strings.Compare(a.Name, b.Name) })

	// Binds and Mounts are two spellings of what Docker resolves into these.
	host.Binds, host.Mounts = nil, nil
	mounts := map[string]string{}
	for _, m := range c.Mounts {
		mounts[m.Destination] = fmt.Sprint(m.Type, m.Name, m.Source, m.RW)
	}
	aliases := map[string][]string{}
	for name, endpoint := range c.NetworkSettings.Networks {
		aliases[name] = slices.DeleteFunc(slices.Sorted(slices.Values(endpoint.Aliases)), func(alias string) bool {
			return strings.HasPrefix(c.ID, alias)
		})
	}
	return map[string]any{"name": c.Name, "config": config, "host": host, "mounts": mounts, "aliases": aliases}
}
