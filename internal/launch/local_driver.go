package launch

import (
	"errors"
	"fmt"
	"regexp"
	"slices"

	"club/internal/docker"
	"club/internal/remedy"
)

// GPURuntimeProblem says why Docker cannot hand cards to a container, or is nil.
func GPURuntimeProblem(info docker.Info, cdi bool) error {
	switch {
	case cdi && !info.CDIGPUs:
		return remedy.Attach(errors.New("no CDI spec offers NVIDIA cards to Docker"),
			"run: sudo nvidia-ctk cdi generate --output=/etc/cdi/nvidia.yaml "+
				"(CDI needs Docker 25 or later, and turning on before 28.2)")
	case !cdi && !info.ClassicGPUs:
		return remedy.Attach(errors.New("the NVIDIA container toolkit is not set up, so Docker cannot use the cards"),
			"install nvidia-container-toolkit, then run: "+
				"sudo nvidia-ctk runtime configure --runtime=docker && sudo systemctl restart docker")
	}
	return nil
}

func (l *Launch) checkGPURuntime(info docker.Info) {
	if len(l.Cards) > 0 {
		l.RefuseUnless(RuleGPURuntime, GPURuntimeProblem(info, l.CDI))
	}
}

var requiredCUDA = regexp.MustCompile(`cuda>=(\d+\.\d+)`)

// checkDriver holds the driver to what the image asks of the container toolkit.
func (l *Launch) checkDriver() {
	match := requiredCUDA.FindStringSubmatch(l.Image.Env["NVIDIA_REQUIRE_CUDA"])
	if match == nil || l.Rig.CUDA == "" || slices.Compare(majorMinor(l.Rig.CUDA), majorMinor(match[1])) >= 0 {
		return
	}
	err := fmt.Errorf("%s needs CUDA %s, but driver %s runs at most CUDA %s",
		l.Variant.Image, match[1], l.Rig.Driver, l.Rig.CUDA)
	if l.Image.Env["NVIDIA_DISABLE_REQUIRE"] != "" || l.Setup.Env["NVIDIA_DISABLE_REQUIRE"] != "" {
		l.Warn("%v", err)
		return
	}
	l.RefuseUnless(RuleDriverTooOld, remedy.Attach(err, "install a newer NVIDIA driver, or choose an older image"))
}

func majorMinor(version string) []int {
	var major, minor int
	_, _ = fmt.Sscanf(version, "%d.%d", &major, &minor) // a missing part is 0
	return []int{major, minor}
}
