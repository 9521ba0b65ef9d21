package docker

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/compose-spec/compose-go/v2/types"
	"github.com/docker/docker/api/types/container"
)

func containerConfig(s *types.ServiceConfig) container.Config {
	c := container.Config{
		Image:       take(&s.Image),
		Cmd:         []string(take(&s.Command)),
		Entrypoint:  []string(take(&s.Entrypoint)),
		Labels:      map[string]string{},
		Hostname:    take(&s.Hostname),
		Domainname:  take(&s.DomainName),
		User:        take(&s.User),
		WorkingDir:  take(&s.WorkingDir),
		Tty:         take(&s.Tty),
		OpenStdin:   take(&s.StdinOpen),
		StopSignal:  take(&s.StopSignal),
		Healthcheck: healthcheck(s.HealthCheck),
	}
	maps.Copy(c.Labels, take(&s.Labels))
	for name, value := range take(&s.Environment) {
		if value != nil {
			c.Env = append(c.Env, name+"="+*value)
		}
	}
	slices.Sort(c.Env)
	if grace := take(&s.StopGracePeriod); grace != nil {
		c.StopTimeout = new(int(duration(grace).Seconds()))
	}
	if s.PullPolicy == types.PullPolicyMissing || s.PullPolicy == types.PullPolicyIfNotPresent {
		s.PullPolicy = "" // what club does anyway
	}
	return c
}

func healthcheck(h *types.HealthCheckConfig) *container.HealthConfig {
	if h == nil {
		return nil
	}
	config := &container.HealthConfig{
		Test:          take(&h.Test),
		Interval:      duration(take(&h.Interval)),
		Timeout:       duration(take(&h.Timeout)),
		StartPeriod:   duration(take(&h.StartPeriod)),
		StartInterval: duration(take(&h.StartInterval)),
	}
	if retries := take(&h.Retries); retries != nil {
		config.Retries = int(*retries)
	}
	if take(&h.Disable) {
		config.Test = []string{"NONE"}
	}
	return config
}

func duration(d *types.Duration) time.Duration {
	if d == nil {
		return 0
	}
	return time.Duration(*d)
}

func hostConfig(s *types.ServiceConfig) container.HostConfig {
	host := container.HostConfig{
		CapAdd:         take(&s.CapAdd),
		CapDrop:        take(&s.CapDrop),
		CgroupnsMode:   container.CgroupnsMode(take(&s.Cgroup)),
		DNS:            take(&s.DNS),
		DNSOptions:     take(&s.DNSOpts),
		DNSSearch:      take(&s.DNSSearch),
		ExtraHosts:     slices.Sorted(slices.Values(take(&s.ExtraHosts).AsList(":"))),
		GroupAdd:       take(&s.GroupAdd),
		Init:           take(&s.Init),
		IpcMode:        container.IpcMode(take(&s.Ipc)),
		NetworkMode:    container.NetworkMode(take(&s.NetworkMode)),
		OomScoreAdj:    int(take(&s.OomScoreAdj)),
		PidMode:        container.PidMode(take(&s.Pid)),
		Privileged:     take(&s.Privileged),
		ReadonlyRootfs: take(&s.ReadOnly),
		Runtime:        take(&s.Runtime),
		SecurityOpt:    take(&s.SecurityOpt),
		ShmSize:        int64(take(&s.ShmSize)),
		Sysctls:        take(&s.Sysctls),
		UsernsMode:     container.UsernsMode(take(&s.UserNSMode)),
		UTSMode:        container.UTSMode(take(&s.Uts)),
		Resources:      resources(s),
	}
	if logging := s.Logging; logging != nil {
		host.LogConfig = container.LogConfig{Type: take(&logging.Driver), Config: take(&logging.Options)}
	}
	for _, tmpfs := range take(&s.Tmpfs) {
		if host.Tmpfs == nil {
			host.Tmpfs = map[string]string{}
		}
		path, options, _ := strings.Cut(tmpfs, ":")
		host.Tmpfs[path] = options
	}
	return host
}

func resources(s *types.ServiceConfig) container.Resources {
	limits, reservations := &types.Resource{}, &types.Resource{}
	if s.Deploy != nil {
		limits = cmp.Or(s.Deploy.Resources.Limits, limits)
		reservations = cmp.Or(s.Deploy.Resources.Reservations, reservations)
	}
	r := container.Resources{
		CgroupParent:      take(&s.CgroupParent),
		CPUPeriod:         take(&s.CPUPeriod),
		CPUQuota:          take(&s.CPUQuota),
		CPUShares:         take(&s.CPUShares),
		CpusetCpus:        take(&s.CPUSet),
		NanoCPUs:          int64(cmp.Or(float32(take(&limits.NanoCPUs)), take(&s.CPUS)) * 1e9),
		Memory:            int64(cmp.Or(take(&limits.MemoryBytes), take(&s.MemLimit))),
		MemoryReservation: int64(cmp.Or(take(&reservations.MemoryBytes), take(&s.MemReservation))),
		MemorySwap:        int64(take(&s.MemSwapLimit)),
		DeviceCgroupRules: take(&s.DeviceCgroupRules),
	}
	if pids := cmp.Or(take(&limits.Pids), take(&s.PidsLimit)); pids != 0 {
		r.PidsLimit = &pids
	}
	ulimits := take(&s.Ulimits)
	for _, name := range slices.Sorted(maps.Keys(ulimits)) {
		u := ulimits[name]
		soft, hard := cmp.Or(u.Soft, u.Single), cmp.Or(u.Hard, u.Single)
		r.Ulimits = append(r.Ulimits, &container.Ulimit{Name: name, Soft: int64(soft), Hard: int64(hard)})
	}
	for _, d := range take(&s.Devices) {
		if isCDIName := !strings.HasPrefix(d.Source, "/") && strings.Contains(d.Source, "="); isCDIName {
			request := container.DeviceRequest{Driver: "cdi", DeviceIDs: []string{d.Source}}
			r.DeviceRequests = append(r.DeviceRequests, request)
			continue
		}
		r.Devices = append(r.Devices, container.DeviceMapping{
			PathOnHost: d.Source, PathInContainer: d.Target, CgroupPermissions: d.Permissions,
		})
	}
	for _, d := range take(&reservations.Devices) {
		r.DeviceRequests = append(r.DeviceRequests, container.DeviceRequest{
			Driver: d.Driver, Count: int(d.Count), DeviceIDs: d.IDs,
			Capabilities: [][]string{d.Capabilities}, Options: d.Options,
		})
	}
	return r
}
