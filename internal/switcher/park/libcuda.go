package park

/*
#cgo LDFLAGS: -ldl
#include <dlfcn.h>
#include <stdlib.h>

static int initialize(void *f) { return ((int (*)(unsigned))f)(0); }
static int on_process(void *f, int pid, void *args) { return ((int (*)(int, void *))f)(pid, args); }
static const char *describe(void *f, int code) {
	const char *text = NULL;
	((int (*)(int, const char **))f)(code, &text);
	return text;
}
*/
import "C"

import (
	"errors"
	"fmt"
	"sync"
	"unsafe"
)

// libcuda is the driver's library, which the container runtime puts into the container.
type libcuda struct{ handle unsafe.Pointer }

var driver = sync.OnceValues(func() (libcuda, error) {
	name := C.CString("libcuda.so.1")
	defer C.free(unsafe.Pointer(name))
	cuda := libcuda{C.dlopen(name, C.RTLD_NOW)}
	switch {
	case cuda.handle == nil:
		return cuda, errors.New("libcuda.so.1 cannot be loaded in the container")
	case cuda.symbol(checkpointAPI+"GetState") == nil:
		return cuda, errors.New("this driver has none; it came with driver 570")
	}
	return cuda, cuda.check("cuInit", C.initialize(cuda.symbol("cuInit")))
})

const checkpointAPI = "cuCheckpointProcess"

// arguments is each call's structure of 64 bytes, in which zeros ask for the defaults.
type arguments [8]uint64

func (cuda libcuda) call(step string, pid int) error {
	return cuda.onProcess(step, pid, unsafe.Pointer(new(arguments)))
}

func (cuda libcuda) stateOf(pid int) (int, error) {
	var state C.int
	err := cuda.onProcess("GetState", pid, unsafe.Pointer(&state))
	return int(state), err
}

func (cuda libcuda) onProcess(step string, pid int, args unsafe.Pointer) error {
	return cuda.check(checkpointAPI+step, C.on_process(cuda.symbol(checkpointAPI+step), C.int(pid), args))
}

func (cuda libcuda) symbol(name string) unsafe.Pointer {
	text := C.CString(name)
	defer C.free(unsafe.Pointer(text))
	return C.dlsym(cuda.handle, text)
}

func (cuda libcuda) check(call string, code C.int) error {
	if code == 0 {
		return nil
	}
	text := C.GoString(C.describe(cuda.symbol("cuGetErrorString"), code))
	return fmt.Errorf("%s gave CUDA error %d: %s", call, code, text)
}
