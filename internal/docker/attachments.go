package docker

import (
	"fmt"
	"maps"
	"os"
	"strings"

	"github.com/compose-spec/compose-go/v2/types"
	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/mount"
	"github.com/docker/docker/api/types/network"
	"github.com/docker/go-connections/nat"
)

// resource is a volume or a network. Club creates it unless it is external.
type resource struct {
	name     string
	external bool
	labels   map[string]string
	endpoint *network.EndpointSettings // only for a network
}

func (spec *Spec) translatePorts(s *types.ServiceConfig) {
	spec.config.ExposedPorts, spec.host.PortBindings = nat.PortSet{}, nat.PortMap{}
	for _, exposed := range take(&s.Expose) {
		protocol, port := nat.SplitProtoPort(exposed)
		spec.config.ExposedPorts[nat.Port(port+"/"+protocol)] = struct{}{}
	}
	// What else a port can hold only describes it, or is for Swarm.
	for _, p := range take(&s.Ports) {
		inner := nat.Port(fmt.Sprintf("%d/%s", p.Target, p.Protocol))
		spec.config.ExposedPorts[inner] = struct{}{}
		binding := nat.PortBinding{HostIP: p.HostIP, HostPort: p.Published}
		spec.host.PortBindings[inner] = append(spec.host.PortBindings[inner], binding)
	}
}

func (spec *Spec) translateMounts(project *types.Project, s *types.ServiceConfig) {
	for i := range s.Volumes {
		v := &s.Volumes[i]
		m := mount.Mount{Source: take(&v.Source), Target: take(&v.Target), ReadOnly: take(&v.ReadOnly)}
		m.Type = mount.Type(take(&v.Type))
		if declared, ok := project.Volumes[m.Source]; ok && m.Type == mount.TypeVolume {
			labels := map[string]string{projectLabel: project.Name, volumeLabel: m.Source}
			maps.Copy(labels, declared.Labels)
			spec.volumes = append(spec.volumes, resource{declared.Name, bool(declared.External), labels, nil})
			m.Source = declared.Name
		}
		if v.Volume != nil && take(&v.Volume.NoCopy) {
			m.VolumeOptions = &mount.VolumeOptions{NoCopy: true}
		}
		if tmpfs := take(&v.Tmpfs); tmpfs != nil {
			m.TmpfsOptions = &mount.TmpfsOptions{SizeBytes: int64(tmpfs.Size), Mode: os.FileMode(tmpfs.Mode)}
		}
		spec.addMount(m, v)
	}
}

func (spec *Spec) addMount(m mount.Mount, v *types.ServiceVolumeConfig) {
	if v.Bind == nil || v.Bind.Recursive != "" {
		spec.host.Mounts = append(spec.host.Mounts, m)
		return
	}
	bind := take(&v.Bind)
	if !bool(bind.CreateHostPath) && bind.SELinux == "" {
		m.BindOptions = &mount.BindOptions{Propagation: mount.Propagation(bind.Propagation)}
		spec.host.Mounts = append(spec.host.Mounts, m)
		return
	}
	// Only the older form creates a missing folder and relabels for SELinux.
	options := []string{"rw"}
	if m.ReadOnly {
		options[0] = "ro"
	}
	for _, option := range []string{bind.SELinux, bind.Propagation} {
		if option != "" {
			options = append(options, option)
		}
	}
	spec.host.Binds = append(spec.host.Binds, m.Source+":"+m.Target+":"+strings.Join(options, ","))
}

func (spec *Spec) translateNetworks(project *types.Project, s *types.ServiceConfig) {
	for _, key := range s.NetworksByPriority() {
		endpoint := &network.EndpointSettings{Aliases: []string{spec.Name, s.Name}}
		if joined := s.Networks[key]; joined != nil {
			joined.Priority = 0 // it has set the order
			endpoint.Aliases = append(endpoint.Aliases, take(&joined.Aliases)...)
			if v4, v6 := take(&joined.Ipv4Address), take(&joined.Ipv6Address); v4 != "" || v6 != "" {
				endpoint.IPAMConfig = &network.EndpointIPAMConfig{IPv4Address: v4, IPv6Address: v6}
			}
		}
		declared := project.Networks[key]
		labels := map[string]string{projectLabel: project.Name, networkLabel: key}
		spec.networks = append(spec.networks, resource{declared.Name, bool(declared.External), labels, endpoint})
	}
	if len(spec.networks) > 0 {
		spec.host.NetworkMode = container.NetworkMode(spec.networks[0].name)
	}
}
