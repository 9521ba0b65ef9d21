// A stand-in for the driver's checkpoint, for process 1. It refuses calls out of order, as the
// driver does, and the one that STANDIN_CUDA_FAILS names. The stand-in engine reads its state.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { RUNNING, LOCKED, CHECKPOINTED };
enum { NOT_INITIALIZED = 3, ILLEGAL_STATE = 401, NOT_SUPPORTED = 801 };

static const char *state_file = "/cuda-state";
static int initialized;

int cuInit(unsigned flags) {
	initialized = 1;
	return 0;
}

int cuGetErrorString(int code, const char **text) {
	*text = code == NOT_SUPPORTED ? "operation not supported" : "misuse";
	return 0;
}

int cuCheckpointProcessGetState(int pid, int *state) {
	if (!initialized || pid != 1) return NOT_INITIALIZED;
	FILE *file = fopen(state_file, "r");
	*state = file ? fgetc(file) : RUNNING;
	return file ? fclose(file) : 0;
}

static int move(const char *call, int pid, int from, int to) {
	const char *fails = getenv("STANDIN_CUDA_FAILS");
	int state;
	if (fails && !strcmp(fails, call)) return NOT_SUPPORTED;
	if (cuCheckpointProcessGetState(pid, &state) || state != from) return ILLEGAL_STATE;
	if (to == RUNNING) return remove(state_file);
	FILE *file = fopen(state_file, "w");
	fputc(to, file);
	return fclose(file);
}

int cuCheckpointProcessLock(int pid, void *args) { return move("Lock", pid, RUNNING, LOCKED); }
int cuCheckpointProcessCheckpoint(int pid, void *args) { return move("Checkpoint", pid, LOCKED, CHECKPOINTED); }
int cuCheckpointProcessRestore(int pid, void *args) { return move("Restore", pid, CHECKPOINTED, LOCKED); }
int cuCheckpointProcessUnlock(int pid, void *args) { return move("Unlock", pid, LOCKED, RUNNING); }
