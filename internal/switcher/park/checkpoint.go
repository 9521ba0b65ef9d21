package park

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
)

// The states of a process, as the driver numbers them.
const (
	running = iota
	locked
	checkpointed
)

// The calls that lead from each state off the cards, and back.
var (
	toHost  = map[int][]string{running: {"Lock", "Checkpoint"}, locked: {"Checkpoint"}, checkpointed: {}}
	toCards = map[int][]string{checkpointed: {"Restore", "Unlock"}, locked: {"Unlock"}, running: {}}
)

func checkpoint() error { return move(toHost) }
func restore() error    { return move(toCards) }

func move(calls map[int][]string) error {
	cuda, err := driver()
	if err != nil {
		return err
	}
	unmoved := errors.New("no process in the container uses CUDA")
	for _, pid := range cudaProcesses() {
		state, err := cuda.stateOf(pid)
		if err != nil { // Importing PyTorch loads the driver too.
			if unmoved != nil {
				unmoved = err
			}
			continue
		}
		steps, sound := calls[state]
		if !sound {
			return fmt.Errorf("the driver has given process %d up", pid)
		}
		for _, step := range steps {
			if err := cuda.call(step, pid); err != nil {
				return err
			}
		}
		unmoved = nil
	}
	return unmoved
}

// cudaProcesses returns those of this container's processes that have loaded the driver.
func cudaProcesses() (pids []int) {
	here, _ := os.Readlink("/proc/self/ns/mnt")
	folders, _ := filepath.Glob("/proc/[0-9]*")
	for _, folder := range folders {
		pid, _ := strconv.Atoi(filepath.Base(folder))
		// With "pid: host", other programs are in sight.
		mounts, _ := os.Readlink(folder + "/ns/mnt")
		if mounts != here || pid == os.Getpid() {
			continue
		}
		if mapped, _ := os.ReadFile(folder + "/maps"); bytes.Contains(mapped, []byte("/libcuda.so")) {
			pids = append(pids, pid)
		}
	}
	return pids
}
