package topology

import (
	"fmt"
	"os"
	"path"

	"github.com/NVIDIA/go-nvml/pkg/nvml"
)

func openNVML() nvml.Interface {
	// Some distributions leave WSL2's folder off the library path.
	wslLibrary := path.Join("/", wslDriverDir, "libnvidia-ml.so.1")
	if _, err := os.Stat(wslLibrary); err == nil {
		return nvml.New(nvml.WithLibraryPath(wslLibrary))
	}
	return nvml.New()
}

// queryRig asks the driver for all that it knows of the rig.
func queryRig(lib nvml.Interface) reply {
	q := query{lib: lib}
	if !q.require(lib.Init(), "open the NVIDIA driver") {
		return reply{Failure: q.failure}
	}
	defer func() { _ = lib.Shutdown() }()
	rig := q.rig()
	if q.failure != nil {
		return reply{Failure: q.failure}
	}
	return reply{Rig: &rig}
}

// query is one round of questions to NVML. It keeps the first failure, so that
// the questions read as a list.
type query struct {
	lib     nvml.Interface
	failure *driverError
}

// gpu is a card with the handle to ask more about it.
type gpu struct {
	Card
	device nvml.Device
	links  nvlinks
}

func (q *query) rig() Rig {
	rig := Rig{Pairs: []Pair{}}
	if version, code := q.lib.SystemGetDriverVersion(); code == nvml.SUCCESS {
		rig.Driver = version
	}
	if version, code := q.lib.SystemGetCudaDriverVersion(); code == nvml.SUCCESS {
		rig.CUDA = fmt.Sprintf("%d.%d", version/1000, version%1000/10)
	}
	gpus := q.gpus()
	for i := range gpus {
		gpus[i].links = q.nvlinks(gpus[i], gpus)
	}
	for i, a := range gpus {
		rig.Cards = append(rig.Cards, a.Card)
		if q.virtualized(a) {
			rig.VM = new(true)
		}
		for _, b := range gpus[i+1:] {
			rig.Pairs = append(rig.Pairs, q.pair(a, b))
		}
	}
	rig.Notes = untracedLinks(gpus, rig.Pairs)
	return rig
}

func (q *query) gpus() []gpu {
	count, code := q.lib.DeviceGetCount()
	if !q.require(code, "count the cards") {
		return nil
	}
	if count == 0 {
		q.failure = &driverError{"count the cards", nvml.ERROR_NOT_FOUND, hasCardBut + "the driver lists none"}
	}
	var gpus []gpu
	for index := range count {
		device, code := q.lib.DeviceGetHandleByIndex(index)
		if !q.require(code, "open card %d", index) {
			return nil
		}
		gpus = append(gpus, q.gpu(index, device))
		if q.failure != nil {
			return nil
		}
	}
	return gpus
}

// require fails the query unless the call succeeded.
func (q *query) require(code nvml.Return, step string, args ...any) bool {
	if code != nvml.SUCCESS && q.failure == nil {
		q.failure = &driverError{fmt.Sprintf(step, args...), code, code.Error()}
	}
	return code == nvml.SUCCESS
}

// answered reports whether a call about a detail succeeded. Not knowing is an
// answer too, and only a lost card fails the query.
func (q *query) answered(code nvml.Return, about gpu) bool {
	if code == nvml.ERROR_GPU_IS_LOST || code == nvml.ERROR_RESET_REQUIRED {
		return q.require(code, "read card %d", about.Index)
	}
	return code == nvml.SUCCESS
}

// has must guard each call that a supported driver may lack: calling a missing
// symbol kills the process.
func (q *query) has(symbol string) bool { return q.lib.Extensions().LookupSymbol(symbol) == nil }
