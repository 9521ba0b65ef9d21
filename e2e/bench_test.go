package e2e

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/docker/docker/api/types/container"
	"github.com/docker/go-connections/nat"

	"club/internal/testkit"
	"club/internal/testkit/rigtest"
)

func median(times []time.Duration) float64 { return middle(times).Seconds() }

func middle[T time.Duration | float64](values []T) T {
	return slices.Sorted(slices.Values(values))[len(values)/2]
}

func timed(run func()) time.Duration {
	start := time.Now()
	run()
	return time.Since(start)
}

// BenchmarkRender holds "club render" against "docker compose config" on its output.
func BenchmarkRender(b *testing.B) {
	u := newDirectUser(b)
	args := []string{"render", "dual", "--rig", u.rigFile(rigtest.NVLink())}
	file, compose := u.write("compose.yaml", u.run(0, args...).stdout.String()), tool(b, "docker-compose")

	var ours, theirs []time.Duration
	for range 40 * b.N {
		ours = append(ours, timed(func() { u.run(0, args...) }))
		theirs = append(theirs, timed(func() {
			u.check(exec.CommandContext(b.Context(), compose, "-f", file, "config").Run())
		}))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(ours)*1000, "ms/render")
	b.ReportMetric(median(ours)/median(theirs), "render/compose")
	b.ReportMetric(u.peakMegabytes(0, args...), "peak-MB")
}

// peakMegabytes watches the kernel's high-water mark of a run. The figure that
// wait gives would count this process's memory too.
func (u *user) peakMegabytes(exit int, args ...string) (peak float64) {
	c := u.command(args...).start()
	for {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", c.Process.Pid))
		_, mark, alive := strings.Cut(string(status), "VmHWM:")
		if !alive {
			c.exits(exit)
			return peak
		}
		peak = testkit.Must(strconv.ParseFloat(strings.Fields(mark)[0], 64))(u) * 1024 / 1e6
	}
}

// BenchmarkDiagnose gives the memory of "club diagnose" on a log of 200 MB.
func BenchmarkDiagnose(b *testing.B) {
	const line = "(APIServer pid=1) INFO 05-02 12:00:59 [loggers.py:271] Engine 000: " +
		"Avg prompt throughput: 0.0 tokens/s, Running: 2 reqs\n"
	u := newDirectUser(b)
	log := u.write("big.log", strings.Repeat(line, 200e6/len(line))+"torch.OutOfMemoryError: CUDA out of memory.\n")
	for b.Loop() {
		b.ReportMetric(u.peakMegabytes(1, "diagnose", log), "peak-MB")
	}
}

// BenchmarkExitNoticed is the time from an engine's end to club's saying so.
func BenchmarkExitNoticed(b *testing.B) {
	u := newDirectUser(b)
	var delays []time.Duration
	for range 5 * b.N {
		c := u.getStuck(stuckInBoot)
		pid := u.onlyContainer().State.Pid
		delays = append(delays, timed(func() {
			u.check(syscall.Kill(pid, syscall.SIGKILL))
			c.reaches("✗ Starting b")
		}))
		c.exits(1)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(slices.Max(delays).Seconds(), "worst-s")
}

// BenchmarkSwitch holds a switch against the floor: a bare stop and start of
// ready-made containers. The engine boots in two seconds.
func BenchmarkSwitch(b *testing.B) {
	const boot = "STANDIN_BOOT=2s"
	u, bare := newDirectUser(b), newDirectUser(b)
	u.run(0, "up", "a", "--no-verify")
	network := bare.ownNetwork()
	from, to := bare.readyMade(network, boot), bare.readyMade(network, boot)
	bare.check(engine.ContainerStart(b.Context(), from, container.StartOptions{}))
	bare.eventually("the first answers", bare.answers)

	var gap, whole, floorGap, floorWhole []time.Duration
	for round := range 11 * b.N {
		g, w := u.outage(func() { u.run(0, "up", []string{"b", "a"}[round%2], "--no-verify", "--env", boot) })
		gap, whole = append(gap, g), append(whole, w)
		g, w = bare.outage(func() {
			bare.check(engine.ContainerStop(b.Context(), from, container.StopOptions{}))
			bare.check(engine.ContainerStart(b.Context(), to, container.StartOptions{}))
		})
		floorGap, floorWhole, from, to = append(floorGap, g), append(floorWhole, w), to, from
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(floorWhole), "s/floor")
	b.ReportMetric(median(gap)/median(floorGap), "outage/floor")
	b.ReportMetric(median(whole)/median(floorWhole), "command/floor")
}

func (u *user) readyMade(network, env string) string {
	id := testkit.Must(engine.ContainerCreate(u.Context(),
		&container.Config{Image: standinImage, Env: []string{env}, ExposedPorts: nat.PortSet{"8000/tcp": {}}},
		&container.HostConfig{
			NetworkMode: container.NetworkMode(network), IpcMode: container.IPCModeHost,
			PortBindings: nat.PortMap{"8000/tcp": {{HostIP: "127.0.0.1", HostPort: u.port}}},
		}, nil, nil, ""))(u).ID
	u.Cleanup(func() {
		u.check(engine.ContainerRemove(context.Background(), id, container.RemoveOptions{Force: true}))
	})
	return id
}

func (u *user) answers() bool {
	_, err := u.get(u.url() + "/health")
	return err == nil
}

// outage polls every 5 ms through a change. It returns the time with no server,
// and that until the change has returned and the server answers.
func (u *user) outage(change func()) (gap, whole time.Duration) {
	gaps := make(chan time.Duration)
	go func() {
		awaitAnswer := func(want bool) {
			for u.answers() != want && u.Context().Err() == nil {
				time.Sleep(5 * time.Millisecond)
			}
		}
		awaitAnswer(false)
		gaps <- timed(func() { awaitAnswer(true) })
	}()
	whole = timed(func() {
		change()
		gap = <-gaps
	})
	return gap, whole
}
