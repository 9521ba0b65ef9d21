package e2e

import (
	"os"
	"slices"
	"testing"
)

// The JSON and the exit codes of the commands that start and stop a server.

const outOfMemory = "STANDIN_LOG=torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB."

func upOnCards(variant string, flags ...string) []string {
	return slices.Concat([]string{"up", variant, "--rig", "rig.json"}, flags)
}

// statusIn returns the status, which must be in the given state.
func (u *user) statusIn(state string) string {
	u.Helper()
	status := u.printed(0, "status")
	u.wantValues("status", status, `{"state": "`+state+`"}`)
	return status
}

// endsAs returns the result of a switch, which must have the given exit code and outcome.
func (u *user) endsAs(exit int, outcome string, args ...string) string {
	u.Helper()
	result := u.printed(exit, args...)
	u.wantValues(args[0], result, `{"outcome": "`+outcome+`"}`)
	return result
}

func TestReleasedFieldsOfASwitch(t *testing.T) {
	u := newReleasedUser(t)
	u.wantFields("status when stopped", u.statusIn("stopped"))
	u.wantFields("up", u.endsAs(0, "verified", upOnCards("pair")...))
	u.wantFields("status when serving", u.statusIn("serving"))
	everySlot := u.command()
	everySlot.Args = []string{u.binary, "status", "--json"} // --slot would leave the others out
	u.wantFields("status of other slots", everySlot.start().exits(0).stdout.String())
	u.wantFields("up --dry-run",
		u.printed(0, upOnCards("agents", "--dry-run")...),
		u.printed(2, upOnCards("agents", "--dry-run", "--set", "model=org/absent")...))
	u.wantFields("up when rolled back",
		u.endsAs(1, "rolled-back", upOnCards("agents", "--env", "STANDIN_EXIT=1", "--env", outOfMemory)...))
	u.wantFields("verify", u.printed(0, "verify"))
	u.wantFields("logs", u.printed(0, "logs"))
	u.wantFields("down", u.printed(0, "down"))
}

func TestReleasedFieldsOfASwitchGoneWrong(t *testing.T) {
	u := newReleasedUser(t)
	u.endsAs(0, "unverified", upOnCards("pair", "--no-verify")...)
	u.wantFields("status with advice", u.statusIn("unverified"))

	garbled := upOnCards("agents", "--keep-failed", "--env", "STANDIN_MODE=exclamations")
	u.wantFields("up when kept", u.endsAs(3, "kept-failed", garbled...))
	u.wantFields("status with advice", u.statusIn("failed"))
	u.wantFields("recover", u.endsAs(0, "rolled-back", "recover"))
}

func TestReleasedFieldsInMidSwitch(t *testing.T) {
	u := newReleasedUser(t)
	booting := u.command(upOnCards("pair", "--env", "STANDIN_BOOT=1h")...).start().reaches("starting the engine")
	u.wantFields("status when starting", u.statusIn("starting"))
	u.check(booting.Process.Signal(os.Interrupt))
	booting.exits(1)
}
