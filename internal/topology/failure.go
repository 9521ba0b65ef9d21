package topology

import (
	"errors"
	"fmt"

	"github.com/NVIDIA/go-nvml/pkg/nvml"

	"club/internal/remedy"
)

// Failures of Probe that callers treat specially. Test for them with errors.Is.
var (
	// ErrDriverMismatch follows a driver upgrade. A server that already runs
	// still works, but nothing can start until a reboot.
	ErrDriverMismatch = errors.New("NVIDIA driver/library version mismatch")
	// ErrGPULost means that a card is gone until a power cycle.
	ErrGPULost = errors.New("a GPU has fallen off the bus")
)

const (
	seeDriverLogs = "see what nvidia-smi and sudo dmesg | grep -i -e nvrm -e xid report"
	hasCardBut    = "this machine has an NVIDIA card, but "
)

// driverError is a failed NVML call, in a form that survives the way from the
// child to its parent.
type driverError struct {
	Step string      `json:"step"`
	Code nvml.Return `json:"code"`
	Text string      `json:"text"`
}

func (e *driverError) Error() string { return e.Step + ": " + e.Text }

// explain puts a driver's failure in its owner's words, with the next step.
func explain(err error, machine system) error {
	failure, ok := errors.AsType[*driverError](err)
	if !ok {
		return err
	}
	switch failure.Code {
	case nvml.ERROR_LIB_RM_VERSION_MISMATCH:
		return remedy.Attach(ErrDriverMismatch, "reboot to load the upgraded driver "+
			"(in LXC, install the host's version); a running server works until then, so do not stop it")
	case nvml.ERROR_GPU_IS_LOST, nvml.ERROR_RESET_REQUIRED:
		return remedy.Attach(fmt.Errorf("%s: %w", failure.Step, ErrGPULost),
			"switch the machine off and on; if it happens again, check that card's power cables and riser")
	case nvml.ERROR_LIBRARY_NOT_FOUND:
		return remedy.Attach(errors.New(hasCardBut+"not the driver's libnvidia-ml.so.1"), "%s", machine.installAdvice())
	case nvml.ERROR_DRIVER_NOT_LOADED:
		return remedy.Attach(errors.New(hasCardBut+"the driver is not loaded"), "%s", machine.loadAdvice())
	case nvml.ERROR_NO_PERMISSION:
		return remedy.Attach(failure,
			"give this user access to /dev/nvidia*, usually by joining the video group, and log in again")
	default:
		return remedy.Attach(failure, seeDriverLogs)
	}
}

func (s system) installAdvice() string {
	switch {
	case s.container:
		return "give this container the driver: --gpus all for Docker; " +
			"in LXC, the host's driver version without its kernel module"
	case s.wsl2:
		return "install the NVIDIA driver in Windows, not in Linux, then run wsl --shutdown"
	default:
		return "install the NVIDIA driver (on Ubuntu: sudo ubuntu-drivers install) and reboot"
	}
}

func (s system) loadAdvice() string {
	switch {
	case s.container:
		return "load the driver on the host, then restart this container"
	case s.wsl2:
		return "update the NVIDIA driver in Windows and remove any in Linux, then run wsl --shutdown"
	default:
		return "run sudo modprobe nvidia; if that fails, reinstall the driver for this kernel, " +
			"and check that Secure Boot accepts it and nouveau is off"
	}
}
